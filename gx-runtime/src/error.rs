//! Why a call failed.

use std::fmt;
use std::time::Duration;

use http::{HeaderMap, StatusCode, header};
use serde::{Deserialize, Serialize};

use crate::{InvalidInput, http_serde};

/// Why a call failed. No variant holds a key, and `Display` gives text that is fit for a model.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// The arguments break the tool's rules. Nothing was sent.
    InvalidInput(InvalidInput),
    /// A key or vault host is missing, empty or unusable. Nothing was sent.
    MissingKey {
        /// Its name.
        name: String,
        /// What is wrong with it: "is not set".
        problem: String,
    },
    /// The tool's policy does not allow a host, an address, a redirect or a use of a key.
    Refused(String),
    /// The server answered with a status outside 2xx.
    Status(Box<StatusError>),
    /// The call did not end within its `timeout`.
    Timeout {
        /// The tool's `timeout`.
        limit: Duration,
    },
    /// The reply, what is built from it, or a function's memory would pass the limit.
    TooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// The reply is not what the tool expects: not JSON, nested too deep, or at odds with `pick` or `output.schema`.
    BadReply(String),
    /// The connection could not be made, or broke. A refused certificate is one such cause.
    Transport(String),
    /// The tool reported a failure: a [`ToolError`](crate::ToolError), or a truthy `response.error`.
    Tool(String),
    /// A function panicked, or returned an error that was not written for the model.
    Crashed {
        /// What happened, for logs. `Display` leaves it out.
        detail: String,
    },
    /// A function could not be started.
    Unavailable(String),
}

impl Error {
    /// The variant's name in snake case, for logs and metrics.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::InvalidInput(_) => "invalid_input",
            Self::MissingKey { .. } => "missing_key",
            Self::Refused(_) => "refused",
            Self::Status(_) => "status",
            Self::Timeout { .. } => "timeout",
            Self::TooLarge { .. } => "too_large",
            Self::BadReply(_) => "bad_reply",
            Self::Transport(_) => "transport",
            Self::Tool(_) => "tool",
            Self::Crashed { .. } => "crashed",
            Self::Unavailable(_) => "unavailable",
        }
    }

    /// The texts that a server or a function had a hand in.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Refused(text)
            | Self::BadReply(text)
            | Self::Transport(text)
            | Self::Tool(text)
            | Self::Unavailable(text)
            | Self::Crashed { detail: text } => vec![text],
            Self::Status(status) => vec![&mut status.body],
            Self::InvalidInput(invalid) => invalid.problems_mut().collect(),
            Self::MissingKey { .. } | Self::Timeout { .. } | Self::TooLarge { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidInput(invalid) => invalid.fmt(f),
            Self::MissingKey { name, problem } => write!(f, "the key {name} {problem}"),
            Self::Refused(why) => write!(f, "refused by the tool's policy: {why}"),
            Self::Status(status) => status.fmt(f),
            Self::Timeout { limit } => write!(f, "the call timed out after {limit:?}"),
            Self::TooLarge { limit } => write!(f, "too large: the call passed its memory limit of {} MB", limit >> 20),
            Self::BadReply(why) | Self::Transport(why) | Self::Tool(why) | Self::Unavailable(why) => f.write_str(why),
            Self::Crashed { .. } => f.write_str("the tool failed with an internal error"),
        }
    }
}

impl std::error::Error for Error {}

impl From<InvalidInput> for Error {
    fn from(invalid: InvalidInput) -> Self {
        Self::InvalidInput(invalid)
    }
}

/// A reply with a status outside 2xx, with any echoed key hidden.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatusError {
    /// The status.
    #[serde(with = "http_serde::status")]
    pub status: StatusCode,
    /// The headers.
    #[serde(with = "http_serde::headers")]
    pub headers: HeaderMap,
    /// The first 32 KiB of the body, as text. `Display` shows the first 2 KiB.
    pub body: String,
}

impl StatusError {
    pub(crate) const KEPT: usize = 32 << 10;
    const SHOWN: usize = 2 << 10;
}

impl fmt::Display for StatusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HTTP {}", self.status.as_u16())?;
        if let Some(reason) = self.status.canonical_reason() {
            write!(f, " {reason}")?;
        }
        if let Some(wait) = self.headers.get(header::RETRY_AFTER).and_then(|wait| wait.to_str().ok()) {
            write!(f, " (Retry-After: {})", gx_core::text::abridged(wait, 40))?;
        }
        let body = self.body.trim();
        let shown = &body[..body.floor_char_boundary(Self::SHOWN)];
        match shown.len() {
            0 => Ok(()),
            length => write!(f, ": {shown}{}", if length < body.len() { "…" } else { "" }),
        }
    }
}
