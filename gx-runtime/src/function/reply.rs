//! A successful reply, as a function gets it.

use std::borrow::Cow;

use gx_core::json::{Budget, Value};
use gx_core::media::Media;
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::redact::Redactor;
use crate::response::decode::body::{Decoded, Expect, decode};
use crate::response::decode::headers::next_link;
use crate::response::decode::json::Parser;
use crate::response::decode::label::{Label, essence};
use crate::response::read::failure::{Failure, reported};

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
        if Label::of(&self.headers).media != Media::Lines
            && let Ok(value) = serde_json::from_str(&self.text())
        {
            return Ok(value);
        }
        T::deserialize(&self.decode(Expect::Json)?).map_err(|error| self.error(Failure::NotJson(error.to_string())))
    }

    fn decode(&self, expect: Expect) -> Result<Value, Error> {
        // A function's memory is limited as a whole.
        let budget = &Budget::new(usize::MAX);
        let parser = Parser::whole(budget, None);
        match decode(&self.body, Label::of(&self.headers), expect, parser).map_err(|error| self.error(error.into()))? {
            Decoded::Empty => Ok(Value::Null),
            Decoded::Json(value) | Decoded::Values(value, _) | Decoded::Text(value) => Ok(value),
            Decoded::Binary => Err(self.error(Failure::binary(&essence(&self.headers)))),
        }
    }

    fn error(&self, failure: Failure) -> Error {
        if let Failure::Reported(report) = &failure {
            return reported(report);
        }
        failure.of_reply(self.status, &self.headers, &self.text(), &Redactor::default(), usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(content_type: &str, body: &'static [u8]) -> Reply {
        let headers = [(http::header::CONTENT_TYPE, content_type.parse().unwrap())].into_iter().collect();
        Reply { status: StatusCode::OK, headers, body: body.into() }
    }

    #[test]
    fn a_function_reads_each_kind_as_an_http_tool_does() {
        for (content_type, body) in
            [("text/html", "[1]"), ("application/jsonl", "1\n"), ("text/event-stream", "data: 1\n\n")]
        {
            assert_eq!(reply(content_type, body.as_bytes()).json::<Vec<u8>>().unwrap(), [1], "{content_type}");
        }
        assert_eq!(reply("text/plain ; charset=latin1", b"1.10\xe9").value().unwrap().as_str(), Some("1.10é"));
        assert_eq!(reply("application/json", b"").json::<Option<u8>>().unwrap(), None);
        assert!(reply("image/png", b"1").value().unwrap_err().to_string().ends_with("binary (image/png)"));
        assert_eq!(reply("application/json", b"[1]").json::<u8>().unwrap_err().body(), Some([1]));
    }
}
