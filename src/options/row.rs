//! One row of the table of options.

use std::fmt;

use crate::{Error, Options};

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
    pub(super) read: fn(&Options) -> Option<String>,
    /// Stores text that `kind` admits, or `None` to unset the field.
    pub(super) write: fn(&mut Options, Option<&str>) -> Result<(), Refusal>,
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

    pub(super) fn set(&self, options: &mut Options, text: &str) -> Result<(), Error> {
        let written = match self.unset == Some(text) {
            true => (self.write)(options, None),
            false if self.kind.admits(text) => (self.write)(options, Some(text)),
            false => Err(Refusal::Malformed),
        };
        written.map_err(|refusal| {
            Error::Option(match refusal {
                Refusal::Malformed => {
                    format!("{} must be {}, not {text:?}", self.name, self.accepted())
                }
                Refusal::Because(cause) => format!("{} {text:?}: {cause}", self.name),
            })
        })
    }
}

/// Why a text is no value of an option.
#[derive(Debug)]
pub(super) enum Refusal {
    Malformed,
    Because(String),
}

/// A field's type, which is written as text and read from it.
pub(super) trait Value: Sized {
    fn parse(text: &str) -> Result<Self, Refusal>;
    fn text(&self) -> String;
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
    /// Text of the form that these words describe.
    Text(&'static str),
}

impl OptionKind {
    fn admits(self, text: &str) -> bool {
        match self {
            Self::Choice(words) => words.contains(&text),
            Self::Integer { min, max } => text.parse().is_ok_and(|n| (min..=max).contains(&n)),
            Self::Number { min, max } => text.parse().is_ok_and(|x| (min..=max).contains(&x)),
            Self::Text(_) => true,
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
            Self::Text(form) => f.write_str(form),
        }
    }
}
