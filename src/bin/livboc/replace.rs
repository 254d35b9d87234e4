//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::output::folder_of;

/// Holds Ctrl-C back while a draft lies in the user's folder.
struct Signals {
    may_end: Arc<AtomicBool>,
    /// The number of one that was held back.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Mutex<Signals>> = LazyLock::new(|| {
    let signals = Signals { may_end: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, signals.pending.clone(), signal as usize)
            .and_then(|_| flag::register_conditional_default(signal, signals.may_end.clone()))
            .expect("these signals can be caught");
    }
    signals.into()
});

pub fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let signals = SIGNALS.lock().expect("nothing panics under this lock");
    signals.may_end.store(false, SeqCst);
    let written = through_draft(target, bytes);
    signals.may_end.store(true, SeqCst);
    match signals.pending.load(SeqCst) {
        0 => written,
        signal => low_level::emulate_default_handler(signal as i32),
    }
}

fn through_draft(target: &Path, bytes: &[u8]) -> io::Result<()> {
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
