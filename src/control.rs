//! Progress, cancellation and the time limit of a run.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use crate::{Error, Options};

/// How long the stages may take to wind up after the time limit, before they are broken off.
const GRACE: Duration = Duration::from_millis(60);
/// A loop of cheap steps passes a checkpoint once in this many.
const STEPS_BETWEEN: usize = 1 << 12;

thread_local! {
    /// That of the run to which this thread belongs.
    static ALARM: OnceCell<Arc<Alarm>> = const { OnceCell::new() };
}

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
    alarm: Arc<Alarm>,
    reports: Sender<Progress>,
}

#[derive(Default)]
struct Alarm {
    cancel: Cancel,
    deadline: Option<Instant>,
    /// Whether there is something to fall back on if the deadline breaks the work off.
    is_armed: AtomicBool,
}

/// What a checkpoint unwinds with.
struct BrokenOff;

/// Leaves the work at once if its run is cancelled or overdue. It unwinds, as a panic does but in
/// silence, so that no stage has to cope with a half-made input.
#[inline]
pub(crate) fn checkpoint() {
    let rings = |alarm: &Arc<Alarm>| {
        let is_overdue = |deadline: Instant| {
            alarm.is_armed.load(Ordering::Relaxed) && deadline.elapsed() > GRACE
        };
        alarm.cancel.is_cancelled() || alarm.deadline.is_some_and(is_overdue)
    };
    if cfg!(panic = "unwind") && ALARM.with(|alarm| alarm.get().is_some_and(rings)) {
        resume_unwind(Box::new(BrokenOff));
    }
}

/// A [`checkpoint`] for step number `step` of a loop.
#[inline(always)]
pub(crate) fn checkpoint_at(step: usize) {
    if step.is_multiple_of(STEPS_BETWEEN) {
        checkpoint();
    }
}

/// None if a checkpoint broke the work off.
pub(crate) fn unless_broken_off<T>(work: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Err(panic) if !panic.is::<BrokenOff>() => resume_unwind(panic),
        outcome => outcome.ok(),
    }
}

impl Control {
    /// Runs `work` on threads of its own, while this thread passes its reports to `progress`.
    pub fn run<T: Send>(
        options: &Options,
        cancel: &Cancel,
        mut progress: impl FnMut(Progress),
        work: impl FnOnce(&Self) -> T + Send,
    ) -> Result<T, Error> {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let alarm = Arc::new(Alarm { cancel: cancel.clone(), deadline, ..Alarm::default() });
        let (reports, received) = channel();
        let control = Self { alarm: alarm.clone(), reports };
        let pool = ThreadPoolBuilder::new()
            .num_threads(options.threads.unwrap_or(0))
            .start_handler(move |_| ALARM.with(|own| drop(own.set(alarm.clone()))))
            .build()?;
        let mut result = None;
        let slot = &mut result;
        pool.in_place_scope(|scope| {
            // The reports end when the work drops `control`, by a panic too.
            scope.spawn(move |_| *slot = unless_broken_off(|| work(&control)));
            // Parts of a drawing go through the stages again.
            let mut reached = 0.0;
            for report in received {
                if report.fraction >= reached {
                    reached = report.fraction;
                    progress(report);
                }
            }
        });
        result.filter(|_| !cancel.is_cancelled()).ok_or(Error::Cancelled)
    }

    /// Nothing stops the run, and nobody hears of it.
    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self { alarm: Arc::default(), reports: channel().0 }
    }

    /// None if the time limit, or cancelling, broke `work` off.
    pub fn until_overdue<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.alarm.is_armed.store(true, Ordering::Relaxed);
        let outcome = unless_broken_off(work);
        self.alarm.is_armed.store(false, Ordering::Relaxed);
        checkpoint();
        outcome
    }

    pub fn report(&self, stage: &'static str, fraction: f32) {
        log::debug!("{stage}");
        // Nobody listens once the caller's own callback has panicked.
        self.reports.send(Progress { stage, fraction }).ok();
    }

    /// Whether the result is no longer wanted, so that a stage may leave it unfinished.
    pub fn is_cancelled(&self) -> bool {
        self.alarm.cancel.is_cancelled()
    }

    /// Whether to make do with what there is.
    pub fn should_stop(&self) -> bool {
        self.is_cancelled()
            || self.alarm.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
