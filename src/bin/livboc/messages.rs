//! What the command tells the user, all of it on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ivboc::{Progress, Scene, Shape};

/// Steps of the bar: finer than a terminal can draw.
const BAR_STEPS: u16 = 1000;

/// A progress bar that shows only on a terminal, and is erased when it is dropped.
pub struct Bar(Option<ProgressBar>);

impl Bar {
    pub fn new(quiet: bool) -> Self {
        Self((!quiet && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{msg:20} {wide_bar} {percent:>3}% {elapsed}");
            ProgressBar::new(BAR_STEPS.into())
                .with_style(style.expect("the template is well formed"))
                .with_finish(ProgressFinish::AndClear)
        }))
    }

    pub fn show(&self, progress: Progress) {
        if let Some(bar) = &self.0 {
            bar.set_position((progress.fraction * f32::from(BAR_STEPS)) as u64);
            bar.set_message(progress.stage);
        }
    }
}

pub fn summary(output: impl Display, scene: &Scene) {
    let count = |n: usize, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
    line(&format!(
        "{output}: {}, {}, {}",
        count(scene.layers.len(), "layer"),
        count(scene.shapes().count(), "path"),
        count(scene.shapes().map(Shape::nodes).sum(), "node"),
    ));
}

/// Prints one line. Control characters, which a file name may hold, are shown and not obeyed.
pub fn line(text: &str) {
    let visible = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let line = text.chars().map(visible).collect::<String>() + "\n";
    // With standard error closed, there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}
