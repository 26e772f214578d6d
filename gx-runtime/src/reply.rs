//! A successful reply, as a function gets it.

use std::borrow::Cow;

use gx_core::json::{Budget, Value};
use gx_core::pick::Need;
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

use crate::decode::body::{Decoded, Expect, decode};
use crate::decode::headers::next_link;
use crate::decode::json::Parser;
use crate::decode::label::{Label, essence};
use crate::error::Error;
use crate::redact::Redactor;
use crate::result::failure::Failure;

/// A 2xx reply to a function's request, with any echoed key hidden.
#[derive(Debug, Clone)]
pub struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: bytes::Bytes,
}

impl Reply {
    /// The status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// The headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// The target of a `Link` header with `rel="next"`, which may be relative.
    pub fn next_link(&self) -> Option<String> {
        next_link(&self.headers)
    }

    /// The body, decompressed.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as text, decoded by its charset.
    pub fn text(&self) -> Cow<'_, str> {
        Label::of(&self.headers).text(&self.body)
    }

    /// The body as an http tool without `pick` reads it: JSON is its value, NDJSON and events are a list, text is a
    /// string, and an empty body is `null`.
    ///
    /// # Errors
    /// [`Error::BadReply`] if it is binary, or is not what its content type says.
    pub fn value(&self) -> Result<Value, Error> {
        self.decode(Expect::Any)
    }

    /// The body read as JSON, whatever its content type. NDJSON and events are a list, and an empty body is `null`.
    ///
    /// # Errors
    /// [`Error::BadReply`] if it is not JSON of that type.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // Most bodies are one value, which needs no tree on its way to its type.
        let is_list = matches!(Label::of(&self.headers).media, gx_core::media::Media::Lines);
        let first_error = match (!is_list).then(|| serde_json::from_str(&self.text())) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error)) => Some(error).filter(serde_json::Error::is_data),
            None => None,
        };
        T::deserialize(&self.decode(Expect::Json)?).map_err(|error| {
            let why = first_error.map_or_else(|| error.to_string(), |error| error.to_string());
            self.error(Failure::NotJson(why))
        })
    }

    fn decode(&self, expect: Expect) -> Result<Value, Error> {
        // A function's memory is limited as a whole.
        let parser = Parser { need: &Need::All, budget: &Budget::new(usize::MAX), scrub: None };
        match decode(&self.body, Label::of(&self.headers), expect, parser).map_err(|error| self.error(error.into()))? {
            Decoded::Empty => Ok(Value::Null),
            Decoded::Json(value) | Decoded::Values(value) | Decoded::Text(value) => Ok(value),
            Decoded::Binary => Err(self.error(Failure::binary(&essence(&self.headers)))),
        }
    }

    fn error(&self, failure: Failure) -> Error {
        failure.of_reply(self.status, &self.headers, &self.text(), &Redactor::default(), usize::MAX)
    }
}
