//! The `livboc` command: bitmaps in, drawings out.

mod arguments;
mod failure;
mod input;
mod masks;
mod messages;
mod names;
mod output;
mod replace;

use std::num::NonZero;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use ivboc::{Cancel, Options, Scene};

use arguments::{Arguments, Task};
use failure::Failure;
use input::Input;
use messages::Messages;
use names::Outputs;
use output::Output;

fn main() -> ExitCode {
    let outcome = Task::parse().and_then(|task| match task {
        Task::Trace(arguments) => trace_all(&arguments),
        Task::Print(text) => Output::Stdout.write(&text).map(|()| ExitCode::SUCCESS),
    });
    outcome.inspect_err(Failure::report).unwrap_or_else(|failure| failure.status())
}

/// Files share the threads, and one that fails stops no other.
fn trace_all(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let files = Vec::from_iter(arguments.inputs.iter().zip(names::outputs(arguments)?));
    let (messages, mut options) = (Messages::new(arguments), arguments.options.clone());
    let mut workers = 1;
    if files.len() > 1 {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = options.threads.unwrap_or_else(cores);
        workers = threads.min(files.len());
        options.threads = Some(threads / workers);
    }
    let (next, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let Some((input, outputs)) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            let start = Instant::now();
            let outcome = outputs.as_ref().map_err(Failure::clone).and_then(|outputs| {
                Ok((outputs.main(), trace(input, outputs, &options, &messages)?))
            });
            let is_told = messages
                .tell(input, &outcome, start.elapsed())
                .inspect_err(Failure::report)
                .is_ok();
            failures.fetch_add((outcome.is_err() || !is_told).into(), Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        (1..workers).for_each(|_| drop(scope.spawn(work)));
        work();
    });
    let failures = failures.into_inner();
    messages.finish(failures);
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn trace(
    input: &Input,
    outputs: &Outputs,
    options: &Options,
    messages: &Messages,
) -> Result<Scene, Failure> {
    let bitmap = input.read()?;
    let scene = ivboc::vectorize_with(&bitmap, options, &Cancel::default(), |progress| {
        messages.show(progress)
    })
    .map_err(|cause| Failure::about(input, cause))?;
    outputs.drawing.iter().try_for_each(|output| output.write(&scene.to_file()))?;
    outputs
        .report
        .iter()
        .try_for_each(|report| report.write(scene.to_report(&bitmap).as_bytes()))?;
    Ok(scene)
}
