//! The masks that the command line names.

use std::path::{Path, PathBuf};

use ivboc::{Bitmap, Mask};

use crate::failure::Failure;

/// The file itself, or those in a folder that are not hidden.
pub fn files(path: PathBuf) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let entries = path.read_dir().and_then(Result::<Vec<_>, _>::from_iter);
    let entries = entries.map_err(|cause| Failure::about(path.display(), cause))?;
    let shown =
        entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(shown.map(|entry| entry.path()).filter(|file| !file.is_dir()));
    files.sort();
    if files.is_empty() {
        Err(Failure::about(path.display(), "the folder holds no masks"))
    } else {
        Ok(files)
    }
}

/// The file's name without its extension names the object.
pub fn read(file: &Path) -> Result<Mask, Failure> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let mask = Bitmap::open(file).and_then(|bitmap| Mask::new(name, &bitmap));
    mask.map_err(|cause| Failure::about(file.display(), cause))
}
