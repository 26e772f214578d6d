//! What a command prints, and how it fails.

use std::fmt::Display;
use std::io::Write;

/// Why a command did not finish.
pub(super) enum Failure {
    /// By a signal, for which this is the exit code.
    Interrupted(u8),
    /// It was asked wrongly.
    Usage(String),
    /// It could not do its job.
    Error(String),
    /// A tool or test failed, and has said so.
    Reported,
}

pub(super) fn usage(cause: impl Display) -> Failure {
    Failure::Usage(cause.to_string())
}

pub(super) fn error(cause: impl Display) -> Failure {
    Failure::Error(cause.to_string())
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
pub(super) fn print(text: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(error(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}
