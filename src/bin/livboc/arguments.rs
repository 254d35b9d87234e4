//! The command line. Its options come from the library's table.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, ValueHint, value_parser};
use clap_complete::Shell;
use ivboc::{OptionKind, OptionRow, Options};

use crate::failure::Failure;
use crate::input::Input;
use crate::masks;

/// The file name that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// What the command line asks for.
pub enum Task {
    Trace(Box<Arguments>),
    Print(Vec<u8>),
}

pub struct Arguments {
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub options: Options,
    pub quiet: bool,
    pub json: bool,
}

impl Task {
    /// For `--help`, `--version` and a malformed line, clap prints its text and exits.
    pub fn parse() -> Result<Self, Failure> {
        let (mut matches, mut text) = (command().get_matches(), Vec::new());
        if matches.get_flag("devices") {
            return Ok(Self::Print((ivboc::devices().join("\n") + "\n").into()));
        }
        if let Some(shell) = matches.remove_one::<Shell>("completions") {
            clap_complete::generate(shell, &mut with_choices(command()), "livboc", &mut text);
            return Ok(Self::Print(text));
        }
        if matches.get_flag("man") {
            clap_mangen::Man::new(command()).render(&mut text).expect("a Vec takes any bytes");
            return Ok(Self::Print(text));
        }
        let (mut options, output) = (Options::default(), matches.remove_one::<PathBuf>("output"));
        let file = output.as_ref().filter(|name| !is_folder(name));
        if let Some(extension) = file.and_then(|name| name.extension()?.to_str()) {
            // Any other extension leaves the default.
            options.set("format", &extension.to_lowercase()).ok();
        }
        // The library's messages start with the option's name.
        let usage = |error| Failure::Usage(format!("--{error}"));
        for row in Options::TABLE {
            if let Some(text) = matches.get_one::<String>(row.name) {
                options.set(row.name, text).map_err(usage)?;
            }
        }
        let mut mask_files = Vec::new();
        for path in matches.remove_many("masks").into_iter().flatten() {
            mask_files.extend(masks::files(path)?);
        }
        options.masks =
            mask_files.iter().map(|file| masks::read(file)).collect::<Result<_, _>>()?;
        options.validate().map_err(usage)?;
        Ok(Self::Trace(Box::new(Arguments {
            inputs: matches
                .remove_many("input")
                .expect("clap requires one")
                .map(Input::new)
                .collect(),
            output,
            report: matches.remove_one("report"),
            options,
            quiet: matches.get_flag("quiet"),
            json: matches.get_flag("json"),
        })))
    }
}

/// Whether it is one, or is written as one.
pub fn is_folder(name: &Path) -> bool {
    name.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator)
}

fn command() -> Command {
    let path = |name, placeholder| {
        Arg::new(name)
            .value_name(placeholder)
            .value_parser(value_parser!(PathBuf))
            .value_hint(ValueHint::AnyPath)
    };
    let switch = |name, help| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    let input = path("input", "IN")
        .action(ArgAction::Append)
        .required(true)
        .help("PNG, JPEG, GIF, WebP, BMP or TIFF files, or - for standard input");
    let output = path("output", "OUT").short('o').long("output").help(
        "An .svg, .pdf, .eps, .dxf or .png file, a folder/, or - for standard output\n\
         [default: IN with the format's extension]",
    );
    let report = path("report", "OUT.html").long("report").help(
        "A page with the picture, the result, its nodes and its error; add -o for the drawing too",
    );
    let masks = path("masks", "PATH").long("masks").action(ArgAction::Append).help(
        "A picture that is white on an object, or a folder of them; may be repeated\n\
         Each object becomes a layer with its file's name, and can be moved whole",
    );
    let completions = Arg::new("completions")
        .long("completions")
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .help("Print a script that completes this command in a shell");
    let alone = [
        switch("devices", "Say what each back end would run on"),
        completions,
        switch("man", "Print the manual page"),
    ];
    Command::new("livboc")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .args_override_self(true)
        .args([input, output, report, masks])
        .args(Options::TABLE.iter().map(flag))
        .arg(switch("json", "Print each file's figures, or its error, as a line of JSON"))
        .arg(switch("quiet", "Print nothing but errors").short('q'))
        .args(alone.map(|arg| arg.exclusive(true)))
        .after_help("Examples:\n  livboc logo.png -o logo.svg\n  livboc *.png -o cut/ --format dxf --colors 3 --width 120mm")
}

/// For completion only. In parsing, the table explains what is wrong with a word.
fn with_choices(command: Command) -> Command {
    Options::TABLE.iter().fold(command, |command, row| match row.kind {
        OptionKind::Choice(words) => {
            command.mut_arg(row.name, |arg| arg.value_parser(PossibleValuesParser::new(words)))
        }
        _ => command,
    })
}

fn flag(row: &OptionRow) -> Arg {
    Arg::new(row.name)
        .long(row.name)
        .value_name(row.placeholder)
        // So that the table, not clap, explains what is wrong with -1.
        .allow_negative_numbers(true)
        .help(format!("{}\n[{}; default: {}]", row.help, row.accepted(), row.default_value()))
}
