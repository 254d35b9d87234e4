//! The one table of options that serves every interface.

use std::fmt;
use std::time::Duration;

use crate::Error;

/// An amount of effort and a choice of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// Least effort.
    Fast,
    /// The default.
    Balanced,
    /// Searches and refines for longer.
    Best,
    /// The published method, in its published configuration.
    Paper,
}

/// Which shapes become a centre line with a width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strokes {
    /// Ribbons of even width, where that is simpler and as faithful.
    Auto,
    /// None.
    Never,
    /// Every line, even if its width varies: for plotters and engravers.
    Always,
}

/// What rasterizes the shapes while they are refined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// The GPU if there is one and the job repays its start-up, and otherwise the CPU.
    Auto,
    /// The CPU.
    Cpu,
    /// The first NVIDIA GPU. It is an error if that does not start.
    Cuda,
}

/// The settings of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How much effort to spend.
    pub preset: Preset,
    /// The most paths that the result may have.
    pub max_paths: Option<usize>,
    /// From 0 to 10. Each step up halves the price of a node.
    pub detail: f32,
    /// Which shapes become strokes.
    pub strokes: Strokes,
    /// Whether a paint may be a gradient.
    pub gradients: bool,
    /// Whether circles, ellipses and rectangles are written as those SVG elements, and not as
    /// paths.
    pub primitives: bool,
    /// When this has passed, the best result so far is returned.
    pub time_limit: Option<Duration>,
    /// Seeds the Bayesian optimiser.
    pub seed: u64,
    /// Worker threads; `None` is one for each core.
    pub threads: Option<usize>,
    /// What rasterizes the shapes.
    pub backend: Backend,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            preset: Preset::Balanced,
            max_paths: None,
            detail: 5.0,
            strokes: Strokes::Auto,
            gradients: true,
            primitives: true,
            time_limit: None,
            seed: 0,
            threads: None,
            backend: Backend::Auto,
        }
    }
}

/// The presets and their names, in the same order.
const PRESETS: [Preset; 4] = [Preset::Fast, Preset::Balanced, Preset::Best, Preset::Paper];
const PRESET_NAMES: [&str; 4] = ["fast", "balanced", "best", "paper"];
/// The same for strokes, back ends, and a choice between yes and no.
const STROKES: [Strokes; 3] = [Strokes::Auto, Strokes::Never, Strokes::Always];
const STROKES_NAMES: [&str; 3] = ["auto", "never", "always"];
const BACKENDS: [Backend; 3] = [Backend::Auto, Backend::Cpu, Backend::Cuda];
const BACKEND_NAMES: [&str; 3] = ["auto", "cpu", "cuda"];
const ALLOWED: [bool; 2] = [true, false];
const ALLOWED_NAMES: [&str; 2] = ["auto", "never"];

/// Paths. More than any picture within the size limit has pixels.
const MOST_PATHS: u64 = 1_000_000_000;
/// Seconds, about 11 days. A bound keeps the deadline within the clock's range.
const LONGEST_TIME: f64 = 1_000_000.0;
/// Threads. Above any machine's cores, and below where a typing slip would exhaust the system.
const MOST_THREADS: u64 = 1024;

const TABLE: &[OptionRow] = &[
    OptionRow {
        name: "preset",
        placeholder: "NAME",
        help: "How much effort to spend; paper runs the published method",
        kind: OptionKind::Choice(&PRESET_NAMES),
        unset: None,
        read: |options| translate(options.preset, PRESETS, PRESET_NAMES).map(Into::into),
        write: |options, text| {
            options.preset = translate(text, PRESET_NAMES, PRESETS).unwrap_or(options.preset)
        },
    },
    OptionRow {
        name: "detail",
        placeholder: "LEVEL",
        help: "Higher keeps more shapes and nodes: each step up halves the price of a node",
        kind: OptionKind::Number { min: 0.0, max: 10.0 },
        unset: None,
        read: |options| Some(options.detail.to_string()),
        write: |options, text| options.detail = text.parse().unwrap_or(options.detail),
    },
    OptionRow {
        name: "max-paths",
        placeholder: "N",
        help: "The most paths that the result may have",
        kind: OptionKind::Integer { min: 1, max: MOST_PATHS },
        unset: Some("none"),
        read: |options| options.max_paths.map(|paths| paths.to_string()),
        write: |options, text| options.max_paths = text.parse().ok(),
    },
    OptionRow {
        name: "strokes",
        placeholder: "WHEN",
        help: "Draw lines as a centre line with a width; always also takes uneven ones, for plotters",
        kind: OptionKind::Choice(&STROKES_NAMES),
        unset: None,
        read: |options| translate(options.strokes, STROKES, STROKES_NAMES).map(Into::into),
        write: |options, text| {
            options.strokes = translate(text, STROKES_NAMES, STROKES).unwrap_or(options.strokes)
        },
    },
    OptionRow {
        name: "gradients",
        placeholder: "WHEN",
        help: "Paint with linear and radial gradients; never gives flat colours only",
        kind: OptionKind::Choice(&ALLOWED_NAMES),
        unset: None,
        read: |options| translate(options.gradients, ALLOWED, ALLOWED_NAMES).map(Into::into),
        write: |options, text| {
            options.gradients = translate(text, ALLOWED_NAMES, ALLOWED).unwrap_or(options.gradients)
        },
    },
    OptionRow {
        name: "primitives",
        placeholder: "WHEN",
        help: "Write circles, ellipses and rectangles as such; never writes paths only",
        kind: OptionKind::Choice(&ALLOWED_NAMES),
        unset: None,
        read: |options| translate(options.primitives, ALLOWED, ALLOWED_NAMES).map(Into::into),
        write: |options, text| {
            options.primitives =
                translate(text, ALLOWED_NAMES, ALLOWED).unwrap_or(options.primitives)
        },
    },
    OptionRow {
        name: "time-limit",
        placeholder: "SECONDS",
        help: "After this many seconds, return the best result so far",
        kind: OptionKind::Number { min: 0.0, max: LONGEST_TIME },
        unset: Some("none"),
        read: |options| options.time_limit.map(|limit| limit.as_secs_f64().to_string()),
        write: |options, text| options.time_limit = text.parse().ok().map(Duration::from_secs_f64),
    },
    OptionRow {
        name: "seed",
        placeholder: "N",
        help: "Seeds the search; the same seed gives the same result",
        kind: OptionKind::Integer { min: 0, max: u64::MAX },
        unset: None,
        read: |options| Some(options.seed.to_string()),
        write: |options, text| options.seed = text.parse().unwrap_or(options.seed),
    },
    OptionRow {
        name: "threads",
        placeholder: "N",
        help: "Worker threads; auto is one for each core",
        kind: OptionKind::Integer { min: 1, max: MOST_THREADS },
        unset: Some("auto"),
        read: |options| options.threads.map(|threads| threads.to_string()),
        write: |options, text| options.threads = text.parse().ok(),
    },
    OptionRow {
        name: "backend",
        placeholder: "NAME",
        help: "What refines the shapes; auto takes an NVIDIA GPU for jobs that repay its start-up",
        kind: OptionKind::Choice(&BACKEND_NAMES),
        unset: None,
        read: |options| translate(options.backend, BACKENDS, BACKEND_NAMES).map(Into::into),
        write: |options, text| {
            options.backend = translate(text, BACKEND_NAMES, BACKENDS).unwrap_or(options.backend)
        },
    },
];

/// The entry of `to` in the place where `from` has `value`.
fn translate<A: PartialEq, B, const N: usize>(value: A, from: [A; N], to: [B; N]) -> Option<B> {
    from.into_iter().zip(to).find(|(entry, _)| *entry == value).map(|(_, entry)| entry)
}

impl Options {
    /// Every option that [`set`](Self::set) takes.
    pub const TABLE: &[OptionRow] = TABLE;

    /// Sets an option from its name and its value as text. An error leaves the options unchanged.
    ///
    /// ```
    /// let mut options = ivboc::Options::default();
    /// options.set("max-paths", "46")?;
    /// assert_eq!(options.max_paths, Some(46));
    /// # Ok::<(), ivboc::Error>(())
    /// ```
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let row = TABLE.iter().find(|row| row.name == name).ok_or_else(|| {
            let names: Vec<_> = TABLE.iter().map(|row| row.name).collect();
            Error::Option(format!("unknown option {name:?}; the options are {}", names.join(", ")))
        })?;
        row.check(text)?;
        (row.write)(self, text);
        Ok(())
    }

    /// Holds fields that were assigned directly to the ranges of the table.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        TABLE.iter().try_for_each(|row| row.check(&row.value(self)))
    }
}

/// One option, as every interface presents it.
#[derive(Debug)]
pub struct OptionRow {
    /// Lower case with hyphens. The command's flag is `--name`.
    pub name: &'static str,
    /// Stands for the value in a usage line.
    pub placeholder: &'static str,
    /// What the option does, in one line.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: OptionKind,
    /// A further value, for an option that need not be set: the word that unsets it.
    pub unset: Option<&'static str>,
    /// The field as text, or `None` if it is unset.
    read: fn(&Options) -> Option<String>,
    /// Stores text that `check` has accepted.
    write: fn(&mut Options, &str),
}

impl OptionRow {
    /// The option's value in `options`, as text that [`Options::set`] takes.
    pub fn value(&self, options: &Options) -> String {
        (self.read)(options).unwrap_or_else(|| self.unset.unwrap_or_default().into())
    }

    /// The value that the option has until it is set.
    pub fn default_value(&self) -> String {
        self.value(&Options::default())
    }

    /// The values that the option takes, in words.
    pub fn accepted(&self) -> String {
        match self.unset {
            Some(word) => format!("{}, or {word}", self.kind),
            None => self.kind.to_string(),
        }
    }

    fn check(&self, text: &str) -> Result<(), Error> {
        if self.unset == Some(text) || self.kind.admits(text) {
            return Ok(());
        }
        Err(Error::Option(format!("{} must be {}, not {text:?}", self.name, self.accepted())))
    }
}

/// The values that an option takes. Ranges include both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionKind {
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A whole number.
    Integer {
        /// The least value.
        min: u64,
        /// The greatest value.
        max: u64,
    },
    /// A number that may have a fraction, written with a point.
    Number {
        /// The least value.
        min: f64,
        /// The greatest value.
        max: f64,
    },
}

impl OptionKind {
    fn admits(self, text: &str) -> bool {
        match self {
            Self::Choice(words) => words.contains(&text),
            Self::Integer { min, max } => text.parse().is_ok_and(|n| (min..=max).contains(&n)),
            Self::Number { min, max } => text.parse().is_ok_and(|x| (min..=max).contains(&x)),
        }
    }
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Integer { min, max: u64::MAX } => write!(f, "a 64-bit whole number from {min}"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_assigned_directly_are_held_to_the_table() {
        let valid = Options::default();
        valid.validate().unwrap();
        for (options, name) in [
            (Options { detail: f32::NAN, ..valid.clone() }, "detail"),
            (Options { detail: 10.5, ..valid.clone() }, "detail"),
            (Options { max_paths: Some(0), ..valid.clone() }, "max-paths"),
            (Options { threads: Some(0), ..valid.clone() }, "threads"),
            (Options { time_limit: Some(Duration::MAX), ..valid.clone() }, "time-limit"),
        ] {
            let message = options.validate().unwrap_err().to_string();
            assert!(message.starts_with(&format!("{name} must be")), "{message}");
        }
    }
}
