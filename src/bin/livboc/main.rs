//! The `livboc` command: a bitmap in, an SVG out.

mod arguments;
mod failure;
mod input;
mod messages;
mod output;

use std::process::ExitCode;

use ivboc::Cancel;

use arguments::{Arguments, Task};
use failure::Failure;
use output::{Output, REPORT, SVG};

fn main() -> ExitCode {
    let outcome = Task::parse().and_then(|task| match task {
        Task::Trace(arguments) => run(arguments),
        Task::ListDevices => Output::Stdout.write((ivboc::devices().join("\n") + "\n").as_bytes()),
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(Arguments { input, output, report, options, quiet }: Arguments) -> Result<(), Failure> {
    let bitmap = input.read()?;
    // A report stands in for the SVG, unless that is asked for too.
    let output = (output.is_some() || report.is_none())
        .then(|| Output::prepare(output, &input, SVG))
        .transpose()?;
    let report = report.map(|name| Output::prepare(Some(name), &input, REPORT)).transpose()?;
    if let (Some(output), Some(report)) = (&output, &report)
        && output.is_same(report)
    {
        return Err(Failure::about(report, "the SVG goes there; give --report another name"));
    }
    let scene = {
        let bar = messages::Bar::new(quiet);
        ivboc::vectorize_with(&bitmap, &options, &Cancel::default(), |progress| bar.show(progress))
            .map_err(|cause| Failure::about(&input, cause))?
    };
    output.iter().try_for_each(|output| output.write(scene.to_svg().as_bytes()))?;
    report.iter().try_for_each(|report| report.write(scene.to_report(&bitmap).as_bytes()))?;
    if let Some(written) = output.or(report).filter(|_| !quiet) {
        messages::summary(written, &scene);
    }
    Ok(())
}
