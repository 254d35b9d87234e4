//! Options, set by name and text.

use std::mem::MaybeUninit;

use libc::c_char;

use super::boundary::{guard, ivboc_error, ivboc_status, produce, required, string, utf8};
use crate::Options;

/// The settings of a run.
pub struct ivboc_options(pub(super) Options);

/// Makes options that have their default values.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_options_new(
    out: Option<&mut MaybeUninit<Option<Box<ivboc_options>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || Ok(Box::new(ivboc_options(Options::default()))))
}

/// Sets an option as the command's `--name value` does, for example "max-paths" to "46".
/// A failure leaves the options unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_options_set(
    options: Option<&mut ivboc_options>,
    name: *const c_char,
    value: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    guard(error, || {
        // SAFETY: the caller passes C strings or NULL.
        let (name, value) = unsafe { (string(name, "name")?, string(value, "value")?) };
        Ok(required(options, "options")?.0.set(utf8(name, "name")?, utf8(value, "value")?)?)
    })
}

/// Frees options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_options_free(options: Option<Box<ivboc_options>>) {
    drop(options);
}
