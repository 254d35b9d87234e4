//! The C API: a shell that converts arguments and results, and holds no logic.
//!
//! cbindgen turns these modules, with their doc comments, into `include/ivboc.h`. A pointer that
//! may be NULL arrives as an `Option` of a reference or a box, which has the same representation.
//! That other pointers are valid is the caller's promise, stated at the top of the header.

// Types have the names that C sees.
#![allow(non_camel_case_types)]

mod bitmap;
mod boundary;
mod options;
mod paint;
mod path;
mod run;
mod scene;

use libc::c_char;

/// The library's version, such as "1.2.3". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
