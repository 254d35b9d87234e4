//! Why the command fails: one line and an exit status.

use std::fmt::Display;
use std::process::ExitCode;

use crate::messages;

/// The exit status of a wrong command line, as clap gives it.
const USAGE: u8 = 2;

#[derive(Clone)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A file could not be read, traced or written.
    File(String),
    /// The reader of the output has left, as `head` does. That needs no message.
    ClosedPipe,
}

impl Failure {
    pub fn about(file: impl Display, cause: impl Display) -> Self {
        Self::File(format!("{file}: {cause}"))
    }

    pub fn message(&self) -> Option<&str> {
        if let Self::Usage(message) | Self::File(message) = self { Some(message) } else { None }
    }

    pub fn report(&self) {
        if let Some(message) = self.message() {
            messages::line(&format!("livboc: {message}"));
        }
    }

    pub fn status(&self) -> ExitCode {
        match self {
            Self::Usage(_) => ExitCode::from(USAGE),
            Self::File(_) | Self::ClosedPipe => ExitCode::FAILURE,
        }
    }
}
