//! What can go wrong, in words for the user.

/// Why a call failed. The message names the cause; callers that know a file name add it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes or pixels are not a picture that can be read.
    #[error("{0}")]
    Picture(String),
    /// An option's name or value is wrong.
    #[error("{0}")]
    Option(String),
    /// The run was cancelled through its [`Cancel`](crate::Cancel) token.
    #[error("cancelled")]
    Cancelled,
    /// The GPU was asked for by name, and cannot be used.
    #[error("cannot use the cuda back end: {0}")]
    Device(String),
    /// The system would not start the worker threads.
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}
