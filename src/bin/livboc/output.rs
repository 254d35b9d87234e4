//! Where the drawing goes. A file is replaced whole or not at all.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::arguments::STANDARD_STREAM;
use crate::failure::Failure;
use crate::input::Input;

/// Extensions that promise a format. Another one under such a name would mislead.
const FORMATS: [&str; 15] = [
    "svg", "html", "pdf", "eps", "ps", "dxf", "svgz", "png", "jpg", "jpeg", "gif", "webp", "bmp",
    "tif", "tiff",
];

/// Folders whose entries stand for open descriptors, as the target of /dev/stdout does.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/proc", "/dev/fd"];

/// A flag that names an output, and the extension of what goes there.
#[derive(Clone, Copy)]
pub struct Kind(&'static str, &'static str);

pub const SVG: Kind = Kind("-o", "svg");
pub const REPORT: Kind = Kind("--report", "html");

pub enum Output {
    Stdout,
    /// A device, a pipe or an open descriptor, which can be written to but not replaced.
    Stream(PathBuf),
    /// A regular file, which need not exist. `target` is where the links from `name` lead.
    File {
        name: PathBuf,
        target: PathBuf,
    },
}

impl Output {
    /// Chooses the output and checks it, so that a mistake shows before the tracing, not after.
    pub fn prepare(
        requested: Option<PathBuf>,
        input: &Input,
        Kind(flag, own): Kind,
    ) -> Result<Self, Failure> {
        let (name, named_by_user) = match (requested, input) {
            (Some(name), _) if name.as_os_str() != STANDARD_STREAM => (name, true),
            (None, Input::File(path)) if path.is_file() => (path.with_extension(own), false),
            _ => return Ok(Self::Stdout),
        };
        let refuse = |cause: String| Err(Failure::about(name.display(), cause));
        let extension = name.extension().unwrap_or_default();
        if input.is_at(&name) {
            refuse(format!("this is the input; give {flag} another name"))
        } else if name.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator) {
            refuse(format!("this is a folder; give {flag} a file name"))
        } else if !named_by_user && name.exists() {
            // It may well be the drawing that the bitmap was exported from.
            refuse(format!("this file exists; to replace it, name it with {flag}"))
        } else if FORMATS.iter().any(|&other| other != own && extension.eq_ignore_ascii_case(other))
        {
            refuse(format!(
                "the output is {}; give {flag} a name that ends in .{own}",
                own.to_uppercase()
            ))
        } else {
            Self::at(&name).map_err(|cause| Failure::about(name.display(), cause))
        }
    }

    fn at(name: &Path) -> io::Result<Self> {
        match fs::metadata(name) {
            Ok(metadata) if !metadata.is_file() => return Ok(Self::Stream(name.into())),
            // Renaming over a file would ignore its write protection.
            Ok(_) => drop(File::options().write(true).open(name)?),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        // `canonicalize` fails on a link to a file that is yet to be made. `metadata` ruled out
        // loops.
        let mut target = name.to_owned();
        loop {
            let folder = folder_of(&target);
            if !folder.is_dir() {
                let cause = format!("the folder {} does not exist", folder.display());
                return Err(io::Error::new(ErrorKind::NotFound, cause));
            }
            let real_folder = folder.canonicalize()?;
            if DESCRIPTOR_FOLDERS.iter().any(|special| real_folder.starts_with(special)) {
                return Ok(Self::Stream(name.into()));
            }
            if !target.is_symlink() {
                // Shows that the folder takes new files, and leaves none behind if the run is
                // killed.
                tempfile::tempfile_in(folder)?;
                return Ok(Self::File { name: name.into(), target });
            }
            target = folder.join(target.read_link()?);
        }
    }

    /// Whether the two would overwrite each other, or run together.
    pub fn is_same(&self, other: &Self) -> bool {
        let place = |file: &Path| {
            (folder_of(file).canonicalize().ok(), file.file_name().map(ToOwned::to_owned))
        };
        match (self, other) {
            (Self::File { target: a, .. }, Self::File { target: b, .. }) => place(a) == place(b),
            _ => matches!((self, other), (Self::Stdout, Self::Stdout)),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        let written = match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            // Appending keeps what a shell's `>>` means to keep.
            Self::Stream(path) => {
                File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes))
            }
            Self::File { target, .. } => replace(target, bytes),
        };
        written.map_err(|cause| match cause.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::about(self, cause),
        })
    }
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    // Made as any new file is, since tempfile's own files are private to their owner.
    let mut draft = tempfile::Builder::new()
        .prefix(".livboc-")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(target)?;
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Stream(name) | Self::File { name, .. } => name.display().fmt(f),
        }
    }
}
