//! What a model is told of a call's outcome.

use http::header::LOCATION;
use serde_json::Value as Json;

use crate::error::Error;
use crate::registry::discovery::fields::{advice, select};
use crate::registry::spec::{Binary, ToolResult};
use crate::registry::structured::{keep_rows, shorten};
use crate::response::output::{Content, Outcome};
use crate::response::text::cut::{Shown, cut_text, fits};

pub(super) fn failure(error: &Error) -> ToolResult {
    let result = ToolResult::error(error.for_model()).with("error", error.kind());
    let status = match error {
        Error::Status(reply) => Some(reply.status),
        Error::BadReply(reply) => reply.status(),
        _ => None,
    };
    status.into_iter().fold(result, |result, status| result.with("status", status.as_u16()))
}

/// How a result is written for a model.
#[derive(Clone, Copy)]
pub(super) struct Presentation<'a> {
    pub format: Option<gx_core::Format>,
    /// The most characters.
    pub limit: usize,
    /// The paths to keep, if the model can choose. None of them means all.
    pub fields: Option<&'a [String]>,
}

/// `next` is the arguments that fetch the next page, and `typed` the result as its schema has it.
pub(super) fn success(
    mut outcome: Outcome,
    Presentation { format, limit, fields }: Presentation<'_>,
    next: Option<Json>,
    mut typed: Option<Json>,
) -> ToolResult {
    let (whole, mut warning) = (outcome.value().clone(), None);
    if let Some(fields) = fields.filter(|_| matches!(outcome.content, Content::Value | Content::Text(_))) {
        let kept;
        (kept, warning) = select(&whole, fields, limit);
        outcome.set_value(kept);
    }
    let can_advise = fields.is_some() && warning.is_none();
    let more = outcome.has_more.then(|| next.as_ref().map_or(Outcome::MORE.into(), more_with));
    let mut note = warning.into_iter().chain(more).reduce(|first, second| format!("{first}\n{second}"));
    let last_line = note.take_if(|note| !outcome.is_only_json(format) && 2 * note.len() <= limit);
    let render = |lines: &[&Option<String>]| {
        let end: String = lines.iter().copied().flatten().map(|line| format!("\n{line}")).collect();
        let (content, shown) = outcome.render_within(format, limit.saturating_sub(end.len()));
        (content + &end, shown)
    };
    let (mut content, mut shown) = render(&[&last_line]);
    if can_advise && shown != Shown::All {
        (content, shown) = render(&[&advice(&whole, limit), &last_line]);
    }
    match (&mut typed, shown) {
        (Some(typed), Shown::Rows(count)) => keep_rows(typed, count),
        (Some(typed), Shown::Start) => shorten(typed, limit),
        _ => {}
    }
    let (binary, withheld) = match binary(&outcome) {
        Ok(binary) => (binary, None),
        Err(why) => (None, Some(format!("[the content itself is left out, since it {why}]"))),
    };
    // In JSON an empty reply is `null`, which does not say where the new thing is.
    let has_location = outcome.head.as_ref().is_some_and(|head| head.raw.contains_key(LOCATION));
    let location = (has_location && outcome.is_only_json(format)).then(|| outcome.in_words()).flatten();
    let facts: [(_, Option<Json>); 7] = [
        ("status", outcome.head.as_ref().map(|head| head.status.as_u16().into())),
        ("cut", (shown != Shown::All).then_some(true.into())),
        ("more", outcome.has_more.then_some(true.into())),
        ("next", next),
        ("note", note.or(withheld).or(location).map(Json::from)),
        ("result", typed),
        ("hidden_keys", (!outcome.hidden_keys.is_empty()).then(|| outcome.hidden_keys.clone().into())),
    ];
    let known = facts.into_iter().filter_map(|(key, value)| Some((key, value?)));
    known.fold(ToolResult { binary, ..ToolResult::ok(content) }, |result, (key, value)| result.with(key, value))
}

/// A custom tool's result with only `fields`, as far as it is JSON or has a typed result.
pub(super) fn with_fields(mut result: ToolResult, fields: &[String], limit: usize) -> ToolResult {
    if !result.success || (fields.is_empty() && fits(&result.content, limit)) {
        return result;
    }
    let typed = || gx_core::json::to_value(result.metadata.get("result")?).ok();
    let whole = gx_core::json::parse(&result.content).ok().or_else(typed).filter(|whole| !whole.is_scalar());
    let whole = whole.unwrap_or_else(|| gx_core::json::Value::string(""));
    let (kept, mut last_line) = select(&whole, fields, limit);
    if kept != whole {
        result.content = kept.to_json();
    }
    if last_line.is_none() && !fits(&result.content, limit) {
        last_line = advice(&whole, limit);
    }
    let end = last_line.map(|line| format!("\n{line}")).unwrap_or_default();
    result = within(result, limit.saturating_sub(end.len()));
    result.content += &end;
    result
}

/// The result of calling `name`, as the registry hands it out.
pub(super) fn finished(result: ToolResult, name: &str, arguments: Json, limit: usize) -> ToolResult {
    ToolResult { tool_name: name.to_owned(), ..within(result, limit) }.with("arguments", arguments)
}

fn within(mut result: ToolResult, limit: usize) -> ToolResult {
    if fits(&result.content, limit) {
        return result;
    }
    result.content = cut_text(result.content, limit);
    result.metadata.get_mut("result").into_iter().for_each(|typed| shorten(typed, limit));
    result.with("cut", true)
}

fn more_with(arguments: &Json) -> String {
    format!("[more: for the next page, call this tool with {arguments}]")
}

/// The bytes of a binary result, or why a model may not have them.
pub(super) fn binary(outcome: &Outcome) -> Result<Option<Box<Binary>>, &'static str> {
    let (Content::Binary(bytes, content_type), Some(head)) = (&outcome.content, &outcome.head) else { return Ok(None) };
    // Beside the bytes, a protocol holds them in base64 and again in its message.
    if bytes.len() > Binary::LARGEST.min(outcome.tool.policy.reply_limit() / 4) {
        return Err("is too large");
    }
    if head.redactor.is_in(bytes) {
        return Err("holds a key");
    }
    Ok(Some(Box::new(Binary { content_type: content_type.clone(), bytes: bytes.clone() })))
}
