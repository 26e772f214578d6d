//! The error for a 2xx reply that cannot be used.

use std::fmt;

use gx_core::json::{self, AsVariant};
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

/// Why a reply cannot be used. Its message gives the place and the cause, and quotes nothing, so it can be logged.
///
/// The server has done what was asked, and its reply may be the only record of that. So the error holds the reply,
/// with keys hidden, where that was read whole.
#[derive(Clone)]
pub struct ReplyError {
    message: String,
    /// What the message goes on with for a model: the start of the reply or of the result.
    excerpt: Option<Box<str>>,
    reply: Option<Box<(StatusCode, HeaderMap, String)>>,
}

impl ReplyError {
    pub(crate) fn holding(message: String, status: StatusCode, headers: HeaderMap, text: String) -> Self {
        Self { message, excerpt: None, reply: Some(Box::new((status, headers, text))) }
    }

    pub(crate) fn showing(self, excerpt: Option<String>) -> Self {
        Self { excerpt: excerpt.map(Into::into), ..self }
    }

    pub(crate) fn excerpt(&self) -> Option<&str> {
        self.excerpt.as_deref()
    }

    pub(crate) fn with_excerpt(&self) -> String {
        format!("{}{}", self.message, self.excerpt().unwrap_or_default())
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
        self.excerpt = self.excerpt().map(|excerpt| hide(excerpt).into());
    }
}

impl<T: Into<String>> From<T> for ReplyError {
    fn from(message: T) -> Self {
        Self { message: message.into(), excerpt: None, reply: None }
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Without the reply, which may hold secrets.
impl fmt::Debug for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.message, f)
    }
}

impl std::error::Error for ReplyError {}

/// A generated union is read as `variant`, if it has that.
pub(crate) fn read_json<T: DeserializeOwned>(text: &str, variant: Option<&str>) -> Option<T> {
    let value = json::parse(text).ok()?;
    match variant {
        Some(variant) => T::deserialize(AsVariant(&value, variant)).ok(),
        None => T::deserialize(&value).ok(),
    }
}
