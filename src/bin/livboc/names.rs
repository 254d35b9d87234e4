//! Which output belongs to which input. None overwrites an input, or another output.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::arguments::{Arguments, STANDARD_STREAM, is_folder};
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Output, folder_of};

/// Extensions that promise a format. Another one under such a name would mislead.
const FORMATS: [&str; 15] = [
    "svg", "html", "pdf", "eps", "ps", "dxf", "svgz", "png", "jpg", "jpeg", "gif", "webp", "bmp",
    "tif", "tiff",
];

/// There is at least one.
pub struct Outputs {
    pub drawing: Option<Output>,
    pub report: Option<Output>,
}

impl Outputs {
    pub fn main(&self) -> &Output {
        self.drawing.as_ref().or(self.report.as_ref()).expect("there is an output")
    }
}

/// For each input. They are checked here, so that a mistake shows before the tracing, not after.
pub fn outputs(arguments: &Arguments) -> Result<Vec<Result<Outputs, Failure>>, Failure> {
    let Arguments { inputs, output, report, .. } = arguments;
    let (folder, extension) =
        (output.as_ref().filter(|name| is_folder(name)), arguments.options.format.extension());
    if let ([input], None) = (&inputs[..], folder) {
        let outputs = single(input, arguments);
        if arguments.json
            && outputs.as_ref().is_ok_and(|all| {
                [&all.drawing, &all.report].iter().any(|one| matches!(one, Some(Output::Stdout)))
            })
        {
            return Err(Failure::Usage("--json needs standard output; give -o a file".into()));
        }
        return Ok(vec![outputs]);
    }
    let paths = Option::<Vec<_>>::from_iter(inputs.iter().map(Input::path));
    let paths = match paths {
        _ if folder.is_none() && output.is_some() => {
            Err("for several inputs, give -o a folder, as in -o out/")
        }
        _ if report.is_some() => Err("--report takes one input, and no folder for -o"),
        None => {
            Err("standard input has no name for its output; trace it alone, and give -o a file")
        }
        Some(paths) => Ok(paths),
    };
    let paths = paths.map_err(|cause| Failure::Usage(cause.into()))?;
    if let Some(folder) = folder {
        fs::create_dir_all(folder).map_err(|cause| Failure::about(folder.display(), cause))?;
    }
    let drawings = several(&paths, folder.map(PathBuf::as_path), extension).into_iter();
    Ok(drawings.map(|drawing| Ok(Outputs { drawing: Some(drawing?), report: None })).collect())
}

fn single(
    input: &Input,
    Arguments { output, report, options, .. }: &Arguments,
) -> Result<Outputs, Failure> {
    let extension = options.format.extension();
    let drawing = match (output, input.path().filter(|path| path.is_file())) {
        (Some(name), _) => Some(named(name, input, "-o", extension)?),
        // A report stands in for the drawing, unless that is asked for too.
        _ if report.is_some() => None,
        (None, Some(path)) => several(&[path], None, extension).pop().transpose()?,
        (None, None) => Some(Output::Stdout),
    };
    let report = report.as_ref().map(|name| named(name, input, "--report", "html")).transpose()?;
    match (&drawing, &report) {
        (Some(drawing), Some(report)) if drawing.place() == report.place() => {
            Err(Failure::about(report, "the drawing goes there; give --report another name"))
        }
        _ => Ok(Outputs { drawing, report }),
    }
}

/// An output that the user named with `flag`.
fn named(name: &Path, input: &Input, flag: &str, own: &str) -> Result<Output, Failure> {
    let refuse = |cause: String| Err(Failure::about(name.display(), cause));
    let extension = name.extension().unwrap_or_default();
    if name.as_os_str() == STANDARD_STREAM {
        Ok(Output::Stdout)
    } else if input.is_at(name) {
        refuse(format!("this is the input; give {flag} another name"))
    } else if is_folder(name) {
        refuse(format!("this is a folder; give {flag} a file name"))
    } else if FORMATS.iter().any(|&other| other != own && extension.eq_ignore_ascii_case(other)) {
        refuse(format!(
            "the output is {}; give {flag} a name that ends in .{own}",
            own.to_uppercase()
        ))
    } else {
        Output::at(name)
    }
}

/// Outputs that are named after their inputs, and lie in `folder` or else beside them.
fn several(
    inputs: &[&Path],
    folder: Option<&Path>,
    extension: &str,
) -> Vec<Result<Output, Failure>> {
    let name = |input: &Path, stem: Option<&std::ffi::OsStr>| {
        let name =
            OsString::from_iter([stem.unwrap_or_default(), ".".as_ref(), extension.as_ref()]);
        folder.unwrap_or(input.parent().unwrap_or(input)).join(name)
    };
    // Many file systems take upper and lower case for the same.
    let key = |path: &Path| {
        path.to_str().map_or_else(|| path.into(), |text| PathBuf::from(text.to_lowercase()))
    };
    let mut claims = HashMap::new();
    for input in inputs {
        *claims.entry(key(&name(input, input.file_stem()))).or_insert(0) += 1;
    }
    let sources =
        HashSet::<_>::from_iter(inputs.iter().filter_map(|input| input.canonicalize().ok()));
    let mut owners = HashMap::new();
    let output = |&input: &&Path| {
        // So a.png and a.jpg give a.png.svg and a.jpg.svg.
        let is_shared = claims[&key(&name(input, input.file_stem()))] > 1;
        let name = name(input, if is_shared { input.file_name() } else { input.file_stem() });
        let refuse = |cause: String| Err(Failure::about(name.display(), cause));
        let real = name.canonicalize().ok();
        if real.as_ref().is_some_and(|real| sources.contains(real)) {
            return refuse("this is an input; give -o another name or folder".into());
        }
        if real.is_some()
            && folder_of(&name).canonicalize().ok() == folder_of(input).canonicalize().ok()
        {
            // It may well be the drawing that the bitmap was exported from.
            return refuse("this file exists; to replace it, name it with -o".into());
        }
        let output = Output::at(&name)?;
        match owners.insert(output.place().map(|place| key(&place)), input.to_owned()) {
            Some(other) => refuse(format!(
                "{} and {} would both go here; the second is left out",
                other.display(),
                input.display()
            )),
            None => Ok(output),
        }
    };
    inputs.iter().map(output).collect()
}
