//! Statuses, errors, argument checks, and the one place where panics stop.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use libc::c_char;

use crate::Error;

/// How a call ended. The numbers never change.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ivboc_status {
    /// Success.
    IVBOC_OK = 0,
    /// A required pointer is NULL, an index is out of range, or text is not UTF-8.
    IVBOC_ERROR_ARGUMENT = 1,
    /// A file could not be read.
    IVBOC_ERROR_IO = 2,
    /// The bytes or pixels are not a picture that can be read.
    IVBOC_ERROR_PICTURE = 3,
    /// An option's name or value is wrong.
    IVBOC_ERROR_OPTION = 4,
    /// The run was cancelled through its token.
    IVBOC_ERROR_CANCELLED = 5,
    /// The system refused a resource, such as threads or the GPU.
    IVBOC_ERROR_SYSTEM = 6,
    /// A bug in the library. Handles stay valid.
    IVBOC_ERROR_INTERNAL = 7,
}

/// Why a call failed.
pub struct ivboc_error {
    status: ivboc_status,
    message: CString,
}

/// The cause in words for the user, as UTF-8. It lives as long as the error. NULL gives "".
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_error_message(error: Option<&ivboc_error>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

/// Frees an error. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_error_free(error: Option<Box<ivboc_error>>) {
    drop(error);
}

impl ivboc_error {
    pub(super) fn argument(message: &str) -> Self {
        Self { status: ivboc_status::IVBOC_ERROR_ARGUMENT, message: c_string(message) }
    }

    /// An error of the library about the thing called `subject`.
    pub(super) fn about(subject: impl std::fmt::Display, error: Error) -> Self {
        Self { message: c_string(&format!("{subject}: {error}")), ..error.into() }
    }
}

impl From<Error> for ivboc_error {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Io(_) => ivboc_status::IVBOC_ERROR_IO,
            Error::Picture(_) => ivboc_status::IVBOC_ERROR_PICTURE,
            Error::Option(_) => ivboc_status::IVBOC_ERROR_OPTION,
            Error::Cancelled => ivboc_status::IVBOC_ERROR_CANCELLED,
            Error::Device(_) | Error::Threads(_) => ivboc_status::IVBOC_ERROR_SYSTEM,
        };
        Self { status, message: c_string(&error.to_string()) }
    }
}

/// Runs the body of a call, and reports its failure or its panic as a status and an error.
pub(super) fn guard(
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
    body: impl FnOnce() -> Result<(), ivboc_error>,
) -> ivboc_status {
    // No body leaves a handle half changed, so each is fit for use after a panic.
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        let message = c_string(&format!("internal error: {cause}"));
        Err(ivboc_error { status: ivboc_status::IVBOC_ERROR_INTERNAL, message })
    });
    let status = result.as_ref().err().map_or(ivboc_status::IVBOC_OK, |failure| failure.status);
    if let Some(error) = error {
        error.write(result.err().map(Box::new));
    }
    status
}

/// As [`guard`], for a call whose result is a pointer. `out` is NULL unless the body succeeds.
pub(super) fn produce<P>(
    out: Option<&mut MaybeUninit<Option<P>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
    body: impl FnOnce() -> Result<P, ivboc_error>,
) -> ivboc_status {
    guard(error, || {
        let out = required(out, "out")?.write(None);
        *out = Some(body()?);
        Ok(())
    })
}

pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Result<T, ivboc_error> {
    pointer.ok_or_else(|| ivboc_error::argument(&format!("{name} is NULL")))
}

/// # Safety
/// `pointer` is NULL, or starts a NUL-terminated string that outlives the call.
pub(super) unsafe fn string<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<&'a CStr, ivboc_error> {
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    required((!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }), name)
}

pub(super) fn utf8<'a>(text: &'a CStr, name: &str) -> Result<&'a str, ivboc_error> {
    text.to_str().map_err(|_| ivboc_error::argument(&format!("{name} is not UTF-8")))
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("no NUL is left")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let mut slot = MaybeUninit::new(None);
        let status = guard(Some(&mut slot), || panic!("knot {} is lost", 7));
        assert_eq!(status, ivboc_status::IVBOC_ERROR_INTERNAL);
        // SAFETY: the slot was initialised above.
        let error = unsafe { slot.assume_init() }.unwrap();
        assert_eq!(error.message.as_c_str(), c"internal error: knot 7 is lost");
    }
}
