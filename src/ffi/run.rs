//! Tracing, with progress and cancellation.

use std::mem::MaybeUninit;

use libc::{c_char, c_void};

use super::bitmap::ivboc_bitmap;
use super::boundary::{c_string, guard, ivboc_error, ivboc_status, produce, required};
use super::options::ivboc_options;
use super::scene::ivboc_scene;
use crate::{Cancel, Progress, vectorize_with};

/// A token that stops the runs that it was given to.
pub struct ivboc_cancel(Cancel);

/// Is told how far a run has come, on the thread that called ivboc_vectorize.
/// `stage` is a few words, valid during the call. `fraction` runs from 0 to 1 and never falls.
/// The function must return: it may neither throw nor longjmp.
pub type ivboc_progress_fn =
    Option<unsafe extern "C" fn(user_data: *mut c_void, stage: *const c_char, fraction: f32)>;

/// Traces a bitmap, and returns when it is done. `options`, `cancel` and `progress` may be NULL.
/// `user_data` is only passed on to `progress`. The scene does not depend on the other handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ivboc_vectorize(
    bitmap: Option<&ivboc_bitmap>,
    options: Option<&ivboc_options>,
    cancel: Option<&ivboc_cancel>,
    progress: ivboc_progress_fn,
    user_data: *mut c_void,
    out: Option<&mut MaybeUninit<Option<Box<ivboc_scene>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || {
        let options = options.map(|options| options.0.clone()).unwrap_or_default();
        let cancel = cancel.map(|cancel| cancel.0.clone()).unwrap_or_default();
        let report = |Progress { stage, fraction, .. }| {
            if let Some(progress) = progress {
                // SAFETY: the function and its data are the caller's; the text outlives the call.
                unsafe { progress(user_data, c_string(stage).as_ptr(), fraction) }
            }
        };
        let scene = vectorize_with(&required(bitmap, "bitmap")?.0, &options, &cancel, report)?;
        Ok(Box::new(ivboc_scene::new(scene)))
    })
}

/// Makes a token that is not yet triggered.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_cancel_new(
    out: Option<&mut MaybeUninit<Option<Box<ivboc_cancel>>>>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    produce(out, error, || Ok(Box::new(ivboc_cancel(Cancel::default()))))
}

/// Makes every run with this token, now or later, end with IVBOC_ERROR_CANCELLED.
/// Any thread may call it, and so may a progress function.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_cancel_trigger(
    cancel: Option<&ivboc_cancel>,
    error: Option<&mut MaybeUninit<Option<Box<ivboc_error>>>>,
) -> ivboc_status {
    guard(error, || required(cancel, "cancel").map(|cancel| cancel.0.cancel()))
}

/// Frees a token that no call is using. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn ivboc_cancel_free(cancel: Option<Box<ivboc_cancel>>) {
    drop(cancel);
}
