//! The command line. Its options come from the library's table.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use ivboc::{OptionRow, Options};

use crate::failure::Failure;
use crate::input::Input;

/// The file name that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// What the command line asks for.
pub enum Task {
    Trace(Arguments),
    ListDevices,
}

pub struct Arguments {
    pub input: Input,
    pub output: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub options: Options,
    pub quiet: bool,
}

impl Task {
    /// For `--help`, `--version` and a malformed line, clap prints its text and exits.
    pub fn parse() -> Result<Self, Failure> {
        let mut matches = command().get_matches();
        if matches.get_flag("devices") {
            return Ok(Self::ListDevices);
        }
        let mut options = Options::default();
        for row in Options::TABLE {
            if let Some(text) = matches.get_one::<String>(row.name) {
                // The library's message starts with the option's name.
                options.set(row.name, text).map_err(|e| Failure::Usage(format!("--{e}")))?;
            }
        }
        Ok(Self::Trace(Arguments {
            input: Input::new(matches.remove_one("input").expect("clap requires it")),
            output: matches.remove_one("output"),
            report: matches.remove_one("report"),
            options,
            quiet: matches.get_flag("quiet"),
        }))
    }
}

fn command() -> Command {
    let input = Arg::new("input")
        .value_name("IN")
        .value_parser(value_parser!(PathBuf))
        .required(true)
        .help("A PNG, JPEG, GIF, WebP, BMP or TIFF file, or - for standard input");
    let output = Arg::new("output")
        .short('o')
        .long("output")
        .value_name("OUT.svg")
        .value_parser(value_parser!(PathBuf))
        .help("The SVG file, or - for standard output\n[default: IN with the extension .svg]");
    let report = Arg::new("report")
        .long("report")
        .value_name("OUT.html")
        .value_parser(value_parser!(PathBuf))
        .help(
            "A page with the picture, the result, its nodes and its error; add -o for the SVG too",
        );
    let quiet = Arg::new("quiet")
        .short('q')
        .long("quiet")
        .action(ArgAction::SetTrue)
        .help("Print nothing but errors");
    let devices = Arg::new("devices")
        .long("devices")
        .action(ArgAction::SetTrue)
        .exclusive(true)
        .help("Say what each back end would run on");
    Command::new("livboc")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .args_override_self(true)
        .args([input, output, report])
        .args(Options::TABLE.iter().map(flag))
        .args([quiet, devices])
        .after_help("Example:\n  livboc logo.png -o logo.svg")
}

fn flag(row: &OptionRow) -> Arg {
    Arg::new(row.name)
        .long(row.name)
        .value_name(row.placeholder)
        // So that the table, not clap, explains what is wrong with -1.
        .allow_negative_numbers(true)
        .help(format!("{}\n[{}; default: {}]", row.help, row.accepted(), row.default_value()))
}
