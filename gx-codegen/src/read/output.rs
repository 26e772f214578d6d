//! `response`, `output` and `errors`

use gx_core::Format;
use gx_core::pick::Expr;
use gx_core::text::abridged;

use crate::model::api::{Errors, Output, Response};
use crate::model::types::{Presence, TypeId};
use crate::pick;
use crate::read::reader::{Entry, Reader};
use crate::read::section::Section;
use crate::read::template::Templates;
use crate::read::types::TypeReader;
use crate::yaml::Content;

pub(crate) const KEYS: &[&str] = &["format", "as", "schema"];
pub(crate) const RESPONSE_KEYS: &[&str] = &["pick", "error"];
pub(crate) const ERRORS_KEYS: &[&str] = &["schema", "message"];

/// `inputs` are the names of the tool's inputs.
pub(crate) fn response<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, inputs: &[&'a str]) -> Response<'a> {
    let Some(section) = cx.section(entry, RESPONSE_KEYS) else { return Response::default() };
    let [pick, error] = ["pick", "error"].map(|name| expression(cx, section.get(name)?, inputs));
    if let Some(entry) = section.get("pick").filter(|_| pick.is_some_and(|pick| pick.reads_head())) {
        cx.addition(entry, "header() or status()");
    }
    section.get("error").inspect(|error| cx.addition(error.key, "response.error"));
    Response { pick, error, ..Response::default() }
}

pub(crate) fn expression<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, inputs: &[&'a str]) -> Option<Expr<'a>> {
    let text = cx.text(entry)?;
    warn_of_traps(cx, entry, text, inputs);
    pick::lower(text, cx.context.arena).map(Some).unwrap_or_else(|faults| {
        for fault in faults {
            let message = format!("in `{}`: {}", entry.name, fault.message);
            cx.report(cx.span(entry.value).within(fault.span), message, fault.help);
        }
        None
    })
}

/// Valid JMESPath that is hardly ever what was meant.
fn warn_of_traps<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, text: &str, inputs: &[&'a str]) {
    let span = cx.span(entry.value);
    let operands = text.match_indices('=').map(|(equals, _)| text.len() - text[equals + 1..].trim_start().len());
    for start in operands.chain((text.trim() == "null").then_some(0)) {
        let word = text[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        if matches!(word, "true" | "false" | "null") {
            cx.warn(
                span.within(start..start + word.len()),
                format!("in JMESPath, a bare {word} is the name of a field"),
                format!("for the value, write `{word}` with the backticks"),
            );
        }
    }
    if let Some(range) = Templates::new(cx, inputs).first_input(text) {
        let help = "filter in the request, or write a function tool";
        cx.warn(span.within(range), format!("inputs are not filled in `{}`", entry.name), help);
    }
}

/// What `output` sets. `entry` may be absent.
pub(crate) fn output<'a>(types: &mut TypeReader<'_, '_, 'a>, entry: Option<Entry<'a>>) -> Output<'a> {
    let cx = types.cx;
    let section = entry.and_then(|entry| output_section(cx, entry, KEYS));
    let get = |name| section.as_ref()?.get(name);
    Output {
        by_status: &[],
        format: get("format").and_then(|format| cx.keyword(format, &Format::NAMES)),
        table: get("as").and_then(|name| cx.prose(name, 1..=200)),
        schema: get("schema").and_then(|entry| {
            cx.addition(entry.key, "output.schema");
            schema(types, entry)
        }),
        row: None,
    }
}

pub(crate) fn output_section<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, keys: &[&'static str]) -> Option<Section<'a>> {
    match entry.value.kind {
        Content::Text(word) => cx.mismatch(entry, "a map", &format!("write `{{format: {}}}`", abridged(word, 20))),
        _ => cx.section(entry, keys),
    }
}

pub(crate) fn errors<'a>(types: &mut TypeReader<'_, '_, 'a>, entry: Entry<'a>) -> Errors<'a> {
    let Some(section) = types.cx.section(entry, ERRORS_KEYS) else { return Errors::default() };
    Errors {
        by_status: &[],
        schema: section.get("schema").and_then(|entry| schema(types, entry)),
        message: section.get("message").and_then(|entry| expression(types.cx, entry, &[])),
    }
}

fn schema<'a>(types: &mut TypeReader<'_, '_, 'a>, entry: Entry<'a>) -> Option<TypeId> {
    let cx = types.cx;
    if matches!(entry.value.kind, Content::Map(pairs) if !pairs.is_empty()
        && pairs.iter().all(|(key, value)| matches!(value.kind, Content::Map(_)) && !matches!(key.kind, Content::Text("items" | "properties" | "<<"))))
    {
        let help = "write `{type: object, properties: {…}}`, or for rows `{type: array, items: {type: object, properties: {…}}}`";
        return cx.error(entry.key, "`schema` describes the result as a whole, so it starts with a `type`", help);
    }
    let field = types.field(entry);
    if matches!(field.presence, Presence::Default(_)) {
        let help = "write `required: false` if it may be null";
        return cx.error(entry.key, "the result as a whole cannot have a default", help);
    }
    types.types[field.ty].nullable |= matches!(field.presence, Presence::Optional);
    Some(field.ty)
}
