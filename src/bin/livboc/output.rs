//! Where the drawing goes.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::replace::replace;

/// Folders whose entries stand for open descriptors, as the target of /dev/stdout does.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/proc", "/dev/fd"];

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
    /// Checks that something can be written there.
    pub fn at(name: &Path) -> Result<Self, Failure> {
        Self::follow(name).map_err(|cause| Failure::about(name.display(), cause))
    }

    fn follow(name: &Path) -> io::Result<Self> {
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

    /// The same for two that would overwrite each other, or run together.
    pub fn place(&self) -> Option<PathBuf> {
        match self {
            Self::Stdout => None,
            Self::Stream(name) => Some(name.clone()),
            Self::File { target, .. } => {
                Some(folder_of(target).canonicalize().ok()?.join(target.file_name()?))
            }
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

pub fn folder_of(file: &Path) -> &Path {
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
