//! Results go to standard output and the rest to standard error, in colour on a terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Why a command did not finish.
pub enum Failure {
    Usage(String),
    Error(String),
    /// Diagnostics have said why.
    Reported,
}

impl Failure {
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::Error(format!("{}: {cause}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        if let Self::Usage(message) | Self::Error(message) = &self {
            say(format_args!("{BAD}error{BAD:#}: {message}"));
        }
        if matches!(self, Self::Usage(_)) { ExitCode::from(2) } else { ExitCode::FAILURE }
    }
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<(), Failure> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn say(text: impl Display) {
    _ = writeln!(anstream::stderr(), "{text}");
}

/// A line in the manner of Cargo's.
pub fn status(verb: &str, text: impl Display) {
    say(format_args!("{GOOD}{verb:>12}{GOOD:#} {text}"));
}
