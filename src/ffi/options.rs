//! Options, set by name and text.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::LazyLock;

use libc::c_char;
use serde_json::{Value, json};

use super::bitmap::ivboc_bitmap;
use super::boundary::{
    c_string, guard, ivboc_error, ivboc_status, produce, required, string, utf8,
};
use crate::{Mask, OptionKind, OptionRow, Options};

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

/// Marks an object, which becomes a layer with this name unless it does not lower the error.
/// The object is what is opaque in `mask`, or if all of it is, what is light. The mask must have
/// the size of the picture, and is not needed afterwards. `name` is one line of UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_options_add_mask(
    options: Option<&mut ivboc_options>,
    name: *const c_char,
    mask: Option<&ivboc_bitmap>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    guard(error, || {
        // SAFETY: the caller passes a C string or NULL.
        let name = utf8(unsafe { string(name, "name") }?, "name")?;
        required(options, "options")?.0.masks.push(Mask::new(name, &required(mask, "mask")?.0)?);
        Ok(())
    })
}

/// Frees options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_options_free(options: Option<Box<ivboc_options>>) {
    drop(options);
}

/// The table of options as static JSON text, from which a host can build its dialog.
/// It is an array of objects with "name", "help", "accepted" (the values, in words), "default",
/// "unset" (the word that unsets the option, or null) and "kind". The kind "choice" comes with
/// "choices", "integer" and "number" with "min" and "max", and "text" with nothing more.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_options_table() -> *const c_char {
    static TABLE: LazyLock<CString> = LazyLock::new(|| {
        c_string(&Value::from_iter(Options::TABLE.iter().map(describe)).to_string())
    });
    TABLE.as_ptr()
}

fn describe(row: &OptionRow) -> Value {
    let mut object = match row.kind {
        OptionKind::Choice(words) => json!({ "kind": "choice", "choices": words }),
        OptionKind::Integer { min, max } => json!({ "kind": "integer", "min": min, "max": max }),
        OptionKind::Number { min, max } => json!({ "kind": "number", "min": min, "max": max }),
        OptionKind::Text(_) => json!({ "kind": "text" }),
    };
    object["name"] = row.name.into();
    object["help"] = row.help.into();
    object["accepted"] = row.accepted().into();
    object["default"] = row.default_value().into();
    object["unset"] = row.unset.into();
    object
}
