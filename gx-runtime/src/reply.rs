//! A successful reply, and the result that it gives.

use std::borrow::Cow;

use gx_core::json::{self, Budget, OverBudget, ParseError, Value};
use gx_core::pick::{Expr, Need};
use gx_core::text::abridged;
use http::{HeaderMap, StatusCode, header};
use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::output::{Output, afford_rendering};
use crate::pick::{PickError, evaluate, is_truthy};
use crate::redact::Redactor;
use crate::tool::Tool;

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

    /// The body, decompressed.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as text, decoded by its charset.
    pub fn text(&self) -> Cow<'_, str> {
        self.encoding().decode(&self.body).0
    }

    /// The body read as JSON.
    ///
    /// # Errors
    /// [`Error::BadReply`] if it is not JSON of that type.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let text = self.text();
        serde_json::from_str(&text).map_err(|error| self.not_json(&text, &error, &Redactor::default()))
    }

    fn content_type(&self) -> Option<&str> {
        self.headers.get(header::CONTENT_TYPE)?.to_str().ok()
    }

    fn media_type(&self) -> Option<mime::Mime> {
        self.content_type()?.parse().ok()
    }

    fn encoding(&self) -> &'static encoding_rs::Encoding {
        let named =
            || encoding_rs::Encoding::for_label(self.media_type()?.get_param(mime::CHARSET)?.as_ref().as_bytes());
        named().unwrap_or(encoding_rs::UTF_8)
    }

    fn not_json(&self, text: &str, cause: &dyn std::error::Error, redactor: &Redactor) -> Error {
        let content_type = redactor.start_of(self.content_type().unwrap_or("no content type"), 200);
        let start = redactor.start_of(text.trim_start(), 300);
        Error::BadReply(format!("the reply ({content_type}) is not the expected JSON ({cause}); it starts: {start}"))
    }

    /// The result of an http tool.
    pub(crate) fn into_output(self, tool: &'static Tool, redactor: &Redactor) -> Result<Output, Error> {
        let too_large = |OverBudget| tool.policy.too_large();
        let budget = Budget::new(tool.policy.reply_limit());
        budget.spend(self.body.len()).map_err(too_large)?;
        let text = self.text_within(&budget).map_err(too_large)?;
        if text.trim_start().is_empty() {
            return Ok(Output::empty(tool, self.status));
        }
        let claims_json =
            || self.media_type().is_some_and(|t| t.subtype() == mime::JSON || t.suffix() == Some(mime::JSON));
        let parsed = json::parse_needed(&text, tool.need, &budget, redactor.as_scrub());
        let reply = match parsed {
            Err(ParseError::Syntax(cause)) if tool.pick.is_some() || claims_json() => {
                return Err(self.not_json(&text, &cause, redactor));
            }
            Err(ParseError::Syntax(_)) => {
                budget.allocate::<u8>(text.len()).map_err(too_large)?;
                Value::string(&redactor.text(&text))
            }
            parsed => parsed.map_err(|error| unreadable(tool, &error))?,
        };
        let apply = |field: &str, expr: &Expr<'static>| match evaluate(expr, &reply, &budget) {
            Ok(value) => afford_rendering(&value, &budget).map(|()| value).map_err(too_large),
            Err(PickError::TooLarge) => Err(tool.policy.too_large()),
            Err(PickError::InvalidType(why)) => Err(Error::BadReply(format!("the reply does not fit {field}: {why}"))),
        };
        if let Some(failure) = tool.error.map(|error| apply("response.error", error)).transpose()?.filter(is_truthy) {
            let message = failure.as_str().map_or_else(|| failure.to_json(), str::to_owned);
            return Err(Error::Tool(abridged(&message, 2000)));
        }
        Ok(Output::new(tool, apply("response.pick", tool.pick.unwrap_or(&Expr::Current))?, Some(self.status)))
    }

    fn text_within(&self, budget: &Budget) -> Result<Cow<'_, str>, OverBudget> {
        let encoding = self.encoding();
        // Any other body is copied, and one byte can decode to three.
        match (encoding == encoding_rs::UTF_8)
            .then(|| encoding.decode_without_bom_handling_and_without_replacement(&self.body))
        {
            Some(Some(Cow::Borrowed(text))) => Ok(text.trim_start_matches('\u{feff}').into()),
            _ => budget.allocate::<u8>(3 * self.body.len()).map(|()| self.text()),
        }
    }
}

/// The result of a function tool, from the JSON of what it returned.
pub(crate) fn function_output(tool: &'static Tool, json: &str, redactor: &Redactor) -> Result<Output, Error> {
    let budget = Budget::new(tool.policy.reply_limit());
    let value = json::parse_needed(json, &Need::All, &budget, redactor.as_scrub()).map_err(|e| unreadable(tool, &e))?;
    afford_rendering(&value, &budget).map_err(|OverBudget| tool.policy.too_large())?;
    Ok(Output::new(tool, value, None))
}

fn unreadable(tool: &Tool, error: &ParseError) -> Error {
    match error {
        ParseError::TooLarge => tool.policy.too_large(),
        _ => Error::BadReply(format!("the JSON is refused: {error}")),
    }
}
