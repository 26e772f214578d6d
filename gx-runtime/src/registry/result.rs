//! What a model is told of a call's outcome.

use http::header::LOCATION;
use serde_json::Value as Json;

use crate::error::Error;
use crate::output::{Content, Outcome};
use crate::registry::spec::{Binary, ToolResult};

pub(super) fn failure(error: &Error) -> ToolResult {
    let result = ToolResult::error(error.to_string()).with("error", error.kind());
    let status = match error {
        Error::Status(reply) => Some(reply.status),
        Error::BadReply(reply) => reply.status(),
        _ => None,
    };
    status.into_iter().fold(result, |result, status| result.with("status", status.as_u16()))
}

/// The result in at most `limit` characters. `next` is the arguments that fetch the next page.
pub(super) fn success(
    outcome: &Outcome,
    format: Option<gx_core::Format>,
    limit: usize,
    next: Option<Json>,
) -> ToolResult {
    let mut note = outcome.has_more.then(|| next.as_ref().map_or(Outcome::MORE.into(), more_with));
    let last_line = note.take_if(|note| !outcome.is_only_json(format) && 2 * note.len() <= limit);
    let (mut content, is_cut) =
        outcome.render_within(format, limit - last_line.as_ref().map_or(0, |line| line.len() + 1));
    last_line.iter().for_each(|line| content.extend(["\n", line]));
    let (binary, withheld) = match binary(outcome) {
        Ok(binary) => (binary, None),
        Err(why) => (None, Some(format!("[the content itself is left out, since it {why}]"))),
    };
    // In JSON an empty reply is `null`, which does not say where the new thing is.
    let has_location = outcome.head.as_ref().is_some_and(|head| head.raw.contains_key(LOCATION));
    let location = (has_location && outcome.is_only_json(format)).then(|| outcome.in_words()).flatten();
    let facts: [(_, Option<Json>); 6] = [
        ("status", outcome.head.as_ref().map(|head| head.status.as_u16().into())),
        ("cut", is_cut.then_some(true.into())),
        ("more", outcome.has_more.then_some(true.into())),
        ("next", next),
        ("note", note.or(withheld).or(location).map(Json::from)),
        ("hidden_keys", (!outcome.hidden_keys.is_empty()).then(|| outcome.hidden_keys.clone().into())),
    ];
    let known = facts.into_iter().filter_map(|(key, value)| Some((key, value?)));
    known.fold(ToolResult { binary, ..ToolResult::ok(content) }, |result, (key, value)| result.with(key, value))
}

fn more_with(arguments: &Json) -> String {
    format!("[more: for the next page, call this tool with {arguments}]")
}

/// The bytes of a binary result, or why a model may not have them.
pub(super) fn binary(outcome: &Outcome) -> Result<Option<Binary>, &'static str> {
    let (Content::Binary(bytes, content_type), Some(head)) = (&outcome.content, &outcome.head) else { return Ok(None) };
    // Beside the bytes, a protocol holds them in base64 and again in its message.
    if bytes.len() > Binary::LARGEST.min(outcome.tool.policy.reply_limit() / 4) {
        return Err("is too large");
    }
    if head.redactor.is_in(bytes) {
        return Err("holds a key");
    }
    Ok(Some(Binary { content_type: content_type.clone(), bytes: bytes.clone() }))
}
