//! The `livboc` command: a bitmap in, an SVG out.

mod arguments;
mod failure;
mod input;
mod output;
mod report;

use std::process::ExitCode;

use ivboc::Cancel;

use arguments::Arguments;
use failure::Failure;
use output::Output;

fn main() -> ExitCode {
    match Arguments::parse().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(Arguments { input, output, options, quiet }: Arguments) -> Result<(), Failure> {
    let bitmap = input.read()?;
    let output = Output::prepare(output, &input)?;
    let scene = {
        let bar = report::Bar::new(quiet);
        ivboc::vectorize_with(&bitmap, &options, &Cancel::default(), |progress| bar.show(progress))
            .map_err(|cause| Failure::about(&input, cause))?
    };
    output.write(scene.to_svg().as_bytes())?;
    if !quiet {
        report::summary(&output, &scene);
    }
    Ok(())
}
