//! The picture to trace, from a path, encoded bytes or pixels.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::path::Path;

use libc::c_char;

use super::boundary::{ivboc_error, ivboc_status, produce, required, string};
use crate::Bitmap;

/// A picture in memory.
pub struct ivboc_bitmap(pub(super) Bitmap);

/// Reads a PNG, JPEG, GIF, WebP, BMP or TIFF file. On Windows, `path` is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_bitmap_open(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Option<Box<ivboc_bitmap>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        // SAFETY: the caller passes a C string or NULL.
        let path = file_name(unsafe { string(path, "path") }?)?;
        let bitmap = Bitmap::open(path).map_err(|e| ivboc_error::about(path.display(), e))?;
        Ok(Box::new(ivboc_bitmap(bitmap)))
    })
}

/// Decodes the `length` bytes of a picture file. They are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_bitmap_decode(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Option<Box<ivboc_bitmap>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        // SAFETY: the caller passes `length` readable bytes or NULL.
        let bytes = unsafe { buffer(bytes, length, "bytes") }?;
        Ok(Box::new(ivboc_bitmap(Bitmap::decode(bytes)?)))
    })
}

/// Copies 8-bit RGBA pixels with straight alpha out of a buffer of `length` bytes.
/// Rows run from the top down and start `stride` bytes apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_bitmap_from_rgba(
    pixels: *const u8,
    length: usize,
    width: usize,
    height: usize,
    stride: usize,
    out: Option<&mut MaybeUninit<Option<Box<ivboc_bitmap>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        // SAFETY: the caller passes `length` readable bytes or NULL.
        let pixels = unsafe { buffer(pixels, length, "pixels") }?;
        Ok(Box::new(ivboc_bitmap(Bitmap::from_rgba(width, height, stride, pixels)?)))
    })
}

/// Frees a bitmap. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_bitmap_free(bitmap: Option<Box<ivboc_bitmap>>) {
    drop(bitmap);
}

/// # Safety
/// `start` is NULL, or starts `length` bytes that do not change during the call.
unsafe fn buffer<'a>(start: *const u8, length: usize, name: &str) -> Result<&'a [u8], ivboc_error> {
    if isize::try_from(length).is_err() {
        return Err(ivboc_error::argument(&format!("no buffer has a length of {length}")));
    }
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    required((!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start, length) }), name)
}

#[cfg(unix)]
fn file_name(path: &CStr) -> Result<&Path, ivboc_error> {
    use std::os::unix::ffi::OsStrExt;
    Ok(Path::new(std::ffi::OsStr::from_bytes(path.to_bytes())))
}

#[cfg(not(unix))]
fn file_name(path: &CStr) -> Result<&Path, ivboc_error> {
    super::boundary::utf8(path, "path").map(Path::new)
}
