//! Where the bitmap comes from.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ivboc::{Bitmap, Error};
use same_file::Handle;

use crate::arguments::STANDARD_STREAM;
use crate::failure::Failure;

pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    pub fn new(path: PathBuf) -> Self {
        if path.as_os_str() == STANDARD_STREAM { Self::Stdin } else { Self::File(path) }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn read(&self) -> Result<Bitmap, Failure> {
        let bitmap = match self {
            Self::Stdin => read_stdin(),
            Self::File(path) => Bitmap::open(path),
        };
        bitmap.map_err(|cause| Failure::about(self, cause))
    }

    /// Whether `path` is the regular file that the input is read from, under any name.
    pub fn is_at(&self, path: &Path) -> bool {
        // Opening a named pipe to identify it would wait for its other end.
        let identify = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let own = match self {
            Self::Stdin => Handle::stdin().ok(),
            Self::File(own) => identify(own),
        };
        own.is_some() && own == identify(path)
    }
}

fn read_stdin() -> Result<Bitmap, Error> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Bitmap::decode(&bytes)
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
