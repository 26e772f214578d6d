//! What a reply's `Content-Type` says, and its body as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use gx_core::json::{Budget, OverBudget};
use gx_core::media::Media;
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use mediatype::{MediaType, ReadParams, names};

#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub media: Media,
    pub encoding: &'static Encoding,
}

impl Label {
    pub fn of(headers: &HeaderMap) -> Self {
        if let Some(b"application/json" | b"application/json; charset=utf-8") =
            headers.get(CONTENT_TYPE).map(AsRef::as_ref)
        {
            return Self { media: Media::Json, encoding: UTF_8 };
        }
        let content_type = content_type(headers).unwrap_or_default();
        Self { media: Media::of(&content_type), encoding: charset(&content_type).unwrap_or(UTF_8) }
    }

    pub fn text(self, body: &[u8]) -> Cow<'_, str> {
        self.encoding.decode(body).0
    }

    /// As [`text`](Self::text), charging first for any copy.
    pub fn text_within<'a>(self, body: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>, OverBudget> {
        let as_it_is = || UTF_8.decode_without_bom_handling_and_without_replacement(body);
        match (self.encoding == UTF_8).then(as_it_is).flatten() {
            Some(Cow::Borrowed(text)) => Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into()),
            // One byte can decode to three.
            _ => budget.allocate::<u8>(body.len().saturating_mul(3)).map(|()| self.text(body)),
        }
    }
}

pub(crate) fn content_type(headers: &HeaderMap) -> Option<Cow<'_, str>> {
    headers.get(CONTENT_TYPE).map(|value| String::from_utf8_lossy(value.as_bytes()))
}

/// The content type without its parameters, as in `image/png`.
pub(crate) fn essence(headers: &HeaderMap) -> String {
    let parsed = || Some(MediaType::parse(&content_type(headers)?).ok()?.essence().to_string().to_ascii_lowercase());
    parsed().unwrap_or_else(|| "application/octet-stream".into())
}

fn charset(content_type: &str) -> Option<&'static Encoding> {
    let parsed = MediaType::parse(content_type).ok()?;
    Encoding::for_label_no_replacement(parsed.get_param(names::CHARSET)?.unquoted_str().as_bytes())
}
