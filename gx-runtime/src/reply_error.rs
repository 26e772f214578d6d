//! The error for a 2xx reply that cannot be used.

use std::fmt;
use std::ops::Deref;

use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

/// Why a reply cannot be used. It reads as its message.
///
/// The server has done what was asked, and its reply may be the only record of that. So the error holds the reply,
/// with keys hidden, where that was read whole.
#[derive(Clone)]
pub struct ReplyError {
    message: String,
    reply: Option<Box<(StatusCode, HeaderMap, String)>>,
}

impl ReplyError {
    pub(crate) fn holding(message: String, status: StatusCode, headers: HeaderMap, text: String) -> Self {
        Self { message, reply: Some(Box::new((status, headers, text))) }
    }

    /// The reply's status.
    pub fn status(&self) -> Option<StatusCode> {
        self.reply.as_deref().map(|(status, ..)| *status)
    }

    /// The reply's headers.
    pub fn headers(&self) -> Option<&HeaderMap> {
        self.reply.as_deref().map(|(_, headers, _)| headers)
    }

    /// The reply's body, as far as the tool's `memory` has room for a copy.
    pub fn text(&self) -> Option<&str> {
        self.reply.as_deref().map(|(.., text)| &**text)
    }

    /// The reply had its keys hidden when it was stored.
    pub(crate) fn rewrite(&mut self, hide: &dyn Fn(&str) -> String) {
        self.message = hide(&self.message);
    }
}

impl<T: Into<String>> From<T> for ReplyError {
    fn from(message: T) -> Self {
        Self { message: message.into(), reply: None }
    }
}

impl Deref for ReplyError {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Without the body, which may be very long.
impl fmt::Debug for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.message, f)
    }
}

impl std::error::Error for ReplyError {}

pub(crate) fn read_json<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(&gx_core::json::parse(text).ok()?).ok()
}
