//! What the command tells the user on standard error, and a program on standard output.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ivboc::{Mask, Progress, Scene};
use serde_json::json;

use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::Output;

/// Steps of the bar for each file: finer than a terminal can draw.
const BAR_STEPS: u16 = 1000;

pub struct Messages<'a> {
    arguments: &'a Arguments,
    /// It shows only on a terminal, and is erased when it is dropped.
    bar: ProgressBar,
}

impl<'a> Messages<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        if arguments.quiet || !io::stderr().is_terminal() {
            return Self { arguments, bar: ProgressBar::hidden() };
        }
        let style = ProgressStyle::with_template("{msg:20} {wide_bar} {percent:>3}% {elapsed}");
        let bar = ProgressBar::new(u64::from(BAR_STEPS) * arguments.inputs.len() as u64)
            .with_style(style.expect("the template is well formed"))
            .with_finish(ProgressFinish::AndClear);
        Self { arguments, bar }
    }

    /// With several files, the bar counts those instead.
    pub fn show(&self, progress: Progress) {
        if self.arguments.inputs.len() == 1 {
            self.bar.set_position((progress.fraction * f32::from(BAR_STEPS)) as u64);
            self.bar.set_message(progress.stage);
        }
    }

    /// What became of one input.
    pub fn tell(
        &self,
        input: &Input,
        outcome: &Result<(&Output, Scene), Failure>,
        time: Duration,
    ) -> Result<(), Failure> {
        self.bar.inc(BAR_STEPS.into());
        let record = match outcome {
            Ok((output, scene)) => {
                let ([layers, paths, nodes], page) = (scene.counts(), scene.millimeters());
                let counts = [count(layers, "layer"), count(paths, "path"), count(nodes, "node")];
                self.say(&format!("{output}: {}", counts.join(", ")));
                self.tell_dropped(output, scene);
                json!({
                    "input": input.to_string(), "output": output.to_string(),
                    "width": scene.width, "height": scene.height,
                    "width_mm": page.width, "height_mm": page.height,
                    "layers": layers, "paths": paths, "nodes": nodes,
                    "seconds": time.as_secs_f64(),
                })
            }
            Err(failure) => {
                self.bar.suspend(|| failure.report());
                json!({ "input": input.to_string(), "error": failure.message() })
            }
        };
        if !self.arguments.json {
            return Ok(());
        }
        self.bar.suspend(|| Output::Stdout.write(format!("{record}\n").as_bytes()))
    }

    fn tell_dropped(&self, output: &Output, scene: &Scene) {
        for name in self.arguments.options.masks.iter().map(Mask::name) {
            if !scene.layers.iter().any(|layer| layer.name == name) {
                self.say(&format!("{output}: the mask {name:?} did not pay, and was dropped"));
            }
        }
    }

    pub fn finish(self, failures: usize) {
        let (files, format) = (self.arguments.inputs.len(), self.arguments.options.format);
        if let Some(paints) = format.lacks().filter(|_| failures < files) {
            self.say(&format!(
                "{} has no {paints}, so the tracing used none",
                format.extension().to_uppercase()
            ));
        }
        if files > 1 && failures > 0 {
            self.say(&format!("{failures} of {files} files failed"));
        }
    }

    fn say(&self, text: &str) {
        if !self.arguments.quiet {
            self.bar.suspend(|| line(text));
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints one line. Control characters, which a file name may hold, are shown and not obeyed.
pub fn line(text: &str) {
    let visible = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let line = text.chars().map(visible).collect::<String>() + "\n";
    // With standard error closed, there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}
