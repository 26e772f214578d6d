//! The error for a connection that failed.

use std::sync::Arc;
use std::{fmt, io};

/// Any error, as layers and transports give it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A connection that could not be made, or broke.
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

    pub(super) fn is_timeout(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.kind() == io::ErrorKind::TimedOut)
    }

    pub(super) fn suffix(&mut self, words: &str) {
        self.message += words;
    }

    pub(super) fn rewrite(&mut self, hide: &dyn Fn(&str) -> String) {
        self.message = hide(&self.message);
        let cause = self.cause.as_ref().map(|cause| io::Error::new(cause.kind(), hide(&cause.to_string())));
        self.cause = cause.map(Arc::new);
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
