//! A body against the `Content-Type` that its tool sets.

use gx_core::json::Value;
use gx_core::media::Media;
use gx_core::template::Style;

use crate::model::api::Operation;
use crate::model::request::{Body, Part, Payload, Request, content_type};
use crate::model::types::{Kind, Types};
use crate::report::source::Sink;

/// What a body is at its top level.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    Text,
    List,
    Object,
    /// Bytes, a scalar, or whatever the caller gives.
    Other,
}

/// Reports a body that cannot be written as its type says, and tells whether there was a warning.
pub(super) fn check(sink: &Sink<'_>, types: &Types<'_>, operation: &Operation<'_>, request: &Request<'_>) -> bool {
    let (span, label) = (operation.spans.payload, content_type(&request.headers));
    let is_set = request.headers.iter().any(|header| header.name.is_header("Content-Type"));
    let media = label.map(Media::of).or((!is_set).then_some(Media::Json));
    let sent =
        |what: &str| format!("this body is sent as {what}, but its `Content-Type` is `{}`", label.unwrap_or_default());
    let (message, help) = match (&request.payload, media) {
        (Some(Payload::Multipart(_)), _) if is_set => {
            if media != Some(Media::Multipart) || label.is_some_and(|label| label.to_lowercase().contains("boundary")) {
                let message = "`multipart` needs a `Content-Type` with a boundary that gx chooses";
                sink.error(span, message, "remove the header; gx writes it");
            }
            return false;
        }
        (Some(Payload::Form(_)), Some(media)) if is_set && media != Media::Form => {
            (sent("a form"), "remove the header, or write `body` in place of `form`")
        }
        (Some(Payload::Body(body)), Some(media)) => match (top(types, operation, body), media) {
            (Top::Text, Media::Json) if looks_encoded(body) => (
                "this body is sent as one JSON string, in quotes".into(),
                "write JSON as a YAML map, without quotes around it; for a form, use `form`; for text, set a `Content-Type`",
            ),
            (Top::List | Top::Object, Media::Multipart) => {
                (sent("JSON"), "write `multipart` in place of `body`, without the header")
            }
            (Top::List, Media::Form) => (sent("JSON"), "write a map, which is sent as a form"),
            (Top::Object, Media::Lines) => (sent("JSON"), "write a list, whose items are sent one a line"),
            (Top::List | Top::Object, Media::Xml | Media::Text | Media::Events) => {
                (sent("JSON"), "write the text as one string, in which `{name:json}` writes an input as JSON")
            }
            _ => return false,
        },
        _ => return false,
    };
    sink.warn(span, message, help);
    true
}

fn top(types: &Types<'_>, operation: &Operation<'_>, body: &Body<'_>) -> Top {
    match body {
        Body::Text(parts) => match parts[..] {
            [Part::Input(own)] if own.style == Style::Plain => {
                match operation.inputs.iter().find(|field| field.name == own.input).map(|field| types.kind(field.ty)) {
                    Some(Kind::List(_)) => Top::List,
                    Some(Kind::Map(_) | Kind::Record { .. }) => Top::Object,
                    _ => Top::Other,
                }
            }
            _ => Top::Text,
        },
        Body::Fixed(Value::String(_)) => Top::Text,
        Body::Fixed(Value::Array(_)) | Body::List(_) => Top::List,
        Body::Fixed(Value::Object(_)) | Body::Object(_) => Top::Object,
        Body::Fixed(_) => Top::Other,
    }
}

/// Whether a string is itself JSON, a form or XML, which its author hardly wants inside JSON's quotes.
fn looks_encoded(body: &Body<'_>) -> bool {
    let text: String = match body {
        Body::Text(parts) if matches!(parts[..], [Part::Input(own)] if own.style == Style::Json) => return true,
        Body::Text(parts) => parts.iter().map(|part| if let Part::Text(text) = part { text } else { "x" }).collect(),
        Body::Fixed(value) => value.as_str().unwrap_or_default().into(),
        _ => return false,
    };
    text.starts_with(['{', '[']) && text.contains('"')
        || text.contains('=')
        || text.starts_with('<') && text.contains("</")
}
