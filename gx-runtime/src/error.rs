//! Why a call failed.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use gx_core::media::Media;
use http::{HeaderMap, StatusCode, header};
use serde::de::DeserializeOwned;

use crate::codec::violation::InvalidInput;
use crate::reply_error::{ReplyError, read_json};

/// Why a call failed. No variant holds a key.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Error {
    /// The arguments break the tool's rules. Nothing was sent.
    InvalidInput(InvalidInput),
    /// A key, vault host or base URL is missing, empty or unusable, or a token endpoint refused it. The API got nothing
    /// that it could act on.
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
    BadReply(ReplyError),
    /// The connection could not be made, or broke. A refused certificate is one such cause.
    Transport(TransportError),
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

    /// The body of the reply behind this error, if there is one and it is JSON of this type. An API's `errors.schema`
    /// generates such a type, and so does a description, whose `ErrorBody` has the variant for the reply's status.
    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        match self {
            Self::Status(reply) => reply.body(),
            Self::BadReply(reply) => read_json(reply.text()?, None),
            _ => None,
        }
    }

    /// The words for a model, which has no other way to read a reply that could not be used.
    pub(crate) fn for_model(&self) -> String {
        match self {
            Self::BadReply(reply) => reply.with_excerpt(),
            _ => self.to_string(),
        }
    }

    /// Adds that the server had accepted the call with `status`. A `BadReply` says so itself.
    pub(crate) fn note_accepted(&mut self, status: u16) {
        let note = format!("; the server had accepted the call (HTTP {status}), so do not repeat it");
        match self {
            Self::Refused(text) | Self::Transport(TransportError { message: text, .. }) => *text += &note,
            Self::Status(reply) => reply.note = note,
            _ => {}
        }
    }

    /// Rewrites each text that a server or a function had a hand in.
    pub(crate) fn rewrite(&mut self, hide: &dyn Fn(&str) -> String) {
        match self {
            Self::Refused(text) | Self::Tool(text) | Self::Unavailable(text) | Self::Crashed { detail: text } => {
                *text = hide(text)
            }
            Self::Transport(failure) => {
                failure.message = hide(&failure.message);
                let cause = failure.cause.as_ref().map(|cause| io::Error::new(cause.kind(), hide(&cause.to_string())));
                failure.cause = cause.map(Arc::new);
            }
            Self::BadReply(bad) => bad.rewrite(hide),
            Self::Status(status) => {
                status.body = hide(&status.body);
                status.message = status.message.as_deref().map(hide);
            }
            Self::InvalidInput(invalid) => invalid.problems_mut().for_each(|text| *text = hide(text)),
            Self::MissingKey { .. } | Self::Timeout { .. } | Self::TooLarge { .. } => {}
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
            Self::Transport(why) => why.fmt(f),
            Self::BadReply(why) => why.fmt(f),
            Self::Tool(why) | Self::Unavailable(why) => f.write_str(why),
            Self::Crashed { .. } => f.write_str("the tool failed with an internal error"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Transport(failure) => failure.source(),
            _ => None,
        }
    }
}

impl From<InvalidInput> for Error {
    fn from(invalid: InvalidInput) -> Self {
        Self::InvalidInput(invalid)
    }
}

/// A reply with a status outside 2xx, with any echoed key hidden.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StatusError {
    /// The status.
    pub status: StatusCode,
    /// The headers.
    pub headers: HeaderMap,
    /// The body as text: up to 1 MiB of JSON, and 32 KiB of anything else.
    pub body: String,
    /// What the API's `errors.message` picks from the body. `Display` shows 2 KiB of it, or else of the body.
    pub message: Option<String>,
    /// What `Display` ends with.
    pub(crate) note: String,
    /// The variant of the tool's `ErrorBody` for this status.
    pub(crate) variant: Option<String>,
}

impl StatusError {
    const SHOWN: usize = 2 << 10;

    /// The body, if it is JSON of this type.
    pub fn body<T: DeserializeOwned>(&self) -> Option<T> {
        read_json(&self.body, self.variant.as_deref())
    }

    /// How many bytes are kept of a body with these headers. JSON is of no use unless it is whole.
    pub(crate) fn kept(headers: &HeaderMap) -> usize {
        let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        if content_type.is_some_and(|value| Media::of(value) == Media::Json) { 1 << 20 } else { 32 << 10 }
    }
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
        if let Some(location) = self.headers.get(header::LOCATION).filter(|_| self.status.is_redirection()) {
            let location = gx_core::text::abridged(&String::from_utf8_lossy(location.as_bytes()), 500);
            write!(f, " (it points to {location}, which was not followed: a GET there is not the same request)")?;
        }
        let body = self.message.as_ref().unwrap_or(&self.body).trim();
        let shown = &body[..body.floor_char_boundary(Self::SHOWN)];
        if !shown.is_empty() {
            write!(f, ": {shown}{}", if shown.len() < body.len() { "…" } else { "" })?;
        }
        f.write_str(&self.note)
    }
}

impl std::error::Error for StatusError {}

/// A connection that could not be made, or broke. It reads as its message.
///
/// Its `source()` is an [`io::Error`] with the kind and the words of the root cause, and with keys hidden.
#[derive(Debug, Clone)]
pub struct TransportError {
    message: String,
    cause: Option<Arc<io::Error>>,
}

impl TransportError {
    pub(crate) fn caused(message: String, kind: io::ErrorKind, cause: String) -> Self {
        Self { message, cause: Some(Arc::new(io::Error::new(kind, cause))) }
    }

    pub(crate) fn prefix(&mut self, words: &str) {
        self.message.insert_str(0, words);
    }
}

impl<T: Into<String>> From<T> for TransportError {
    fn from(message: T) -> Self {
        Self { message: message.into(), cause: None }
    }
}

impl Deref for TransportError {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for TransportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for TransportError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_deref().map(|cause| cause as _)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn a_cause_has_its_keys_hidden_too() {
        let kind = io::ErrorKind::ConnectionReset;
        let mut error = Error::Transport(TransportError::caused("sent k3y".into(), kind, "got k3y".into()));
        error.rewrite(&|text| text.replace("k3y", "[KEY]"));
        let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!((&*error.to_string(), &*cause.to_string(), cause.kind()), ("sent [KEY]", "got [KEY]", kind));
    }
}
