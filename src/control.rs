//! Progress, cancellation and the time limit of a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

use rayon::ThreadPoolBuilder;

use crate::{Error, Options};

/// Stops a run from any thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes every run that was given this token end with [`Error::Cancelled`](crate::Error).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in a few words.
    pub stage: &'static str,
    /// From 0 to 1. It never falls.
    pub fraction: f32,
}

/// The workers' end of a run: it tells them when to stop, and takes their reports to the caller.
pub(crate) struct Control {
    cancel: Cancel,
    deadline: Option<Instant>,
    reports: Sender<Progress>,
}

impl Control {
    /// Runs `work` on threads of its own, while this thread passes its reports to `progress`.
    pub fn run<T: Send>(
        options: &Options,
        cancel: &Cancel,
        progress: impl FnMut(Progress),
        work: impl FnOnce(&Self) -> T + Send,
    ) -> Result<T, Error> {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let pool = ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build()?;
        let (reports, received) = channel();
        let control = Self { cancel: cancel.clone(), deadline, reports };
        let mut result = None;
        let slot = &mut result;
        pool.in_place_scope(|scope| {
            // The reports end when the work drops `control`, by a panic too.
            scope.spawn(move |_| *slot = Some(work(&control)));
            received.into_iter().for_each(progress);
        });
        result.filter(|_| !cancel.is_cancelled()).ok_or(Error::Cancelled)
    }

    /// Nothing stops the run, and nobody hears of it.
    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self { cancel: Cancel::default(), deadline: None, reports: channel().0 }
    }

    pub fn report(&self, stage: &'static str, fraction: f32) {
        log::debug!("{stage}");
        // Nobody listens once the caller's own callback has panicked.
        self.reports.send(Progress { stage, fraction }).ok();
    }

    /// Whether the result is no longer wanted, so that a stage may leave it unfinished.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Whether to make do with what there is.
    pub fn should_stop(&self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
