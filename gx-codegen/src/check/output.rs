//! `response` and `output`

use gx_core::Format;
use gx_core::pick::Expr;
use gx_core::rule::Type;
use gx_core::text::{listed, nearest};

use super::inputs::Inputs;
use super::template::{Token, scan};
use super::{Checker, Entry, Spot, optional, shape};
use crate::model::{Field, Output, Presence, Response, Shape};
use crate::pick::{self, Built};
use crate::yaml::Kind;

pub(super) const KEYS: &[&str] = &["format", "as", "schema"];
pub(super) const RESPONSE_KEYS: &[&str] = &["pick", "error"];

pub(super) fn response<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, inputs: &Inputs<'a>) -> Option<Response<'a>> {
    let section = cx.section(entry, RESPONSE_KEYS)?;
    section.get("error").inspect(|error| cx.addition(error.key, "response.error"));
    let [pick, error] = ["pick", "error"].map(|name| optional(section.get(name), |entry| expression(cx, entry)));
    section.entries().iter().for_each(|entry| _ = warn_of_traps(cx, *entry, inputs));
    Some(Response { pick: pick?, error: error? })
}

/// Valid JMESPath that is hardly ever what was meant.
fn warn_of_traps<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, inputs: &Inputs<'a>) -> Option<()> {
    let text = cx.document.text(entry.value)?;
    let operands = text.match_indices('=').map(|(equals, _)| text.len() - text[equals + 1..].trim_start().len());
    for start in operands.chain((text.trim() == "null").then_some(0)) {
        let word = text[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        if matches!(word, "true" | "false" | "null") {
            let spot = Spot(entry.value, Some(start..start + word.len()));
            cx.warn(
                spot,
                format!("in JMESPath, a bare {word} is the name of a field"),
                format!("for the value, write `{word}` with the backticks"),
            );
        }
    }
    let (_, span) =
        scan(text).into_iter().find(|(token, _)| matches!(token, Token::Input(name, _) if inputs.declares(name)))?;
    cx.warn(
        Spot(entry.value, Some(span)),
        format!("inputs are not filled in `{}`", entry.name),
        "filter in the request, or write a function tool",
    );
    Some(())
}

fn expression<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Expr<'a>> {
    pick::lower(cx.text(entry)?, cx.context.arena).map(Some).unwrap_or_else(|faults| {
        for fault in faults {
            cx.report(
                Spot(entry.value, Some(fault.span)),
                format!("in `{}`: {}", entry.name, fault.message),
                fault.help,
            );
        }
        None
    })
}

pub(super) fn output<'a>(
    cx: &Checker<'_, 'a>,
    entry: Option<Entry<'a>>,
    default_format: Format,
    response: Option<&Response<'a>>,
) -> Option<Output<'a>> {
    let Some(entry) = entry else { return Some(Output { format: default_format, table: None, schema: None }) };
    if let Kind::Text(word) = entry.value.kind {
        return cx.mismatch(entry, "a map", &format!("write `{{format: {}}}`", gx_core::text::abridged(word, 20)));
    }
    let section = cx.section(entry, KEYS)?;
    let format = optional(section.get("format"), |format| cx.keyword(format, &Format::NAMES));
    let table = optional(section.get("as"), |name| cx.prose(name, 1..=200));
    let schema =
        optional(section.get("schema"), |entry| schema(cx, entry, response.and_then(|response| response.pick)));
    Some(Output { format: format?.unwrap_or(default_format), table: table?, schema: schema? })
}

fn schema<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, pick: Option<Expr<'a>>) -> Option<Field<'a>> {
    cx.addition(entry.key, "output.schema");
    if matches!(entry.value.kind, Kind::Map(pairs) if !pairs.is_empty()
        && pairs.iter().all(|(key, value)| matches!(value.kind, Kind::Map(_)) && !matches!(key.kind, Kind::Text("items" | "properties" | "<<"))))
    {
        let help = "write `{type: object, properties: {…}}`, or for rows `{type: array, items: {type: object, properties: {…}}}`";
        return cx.error(entry.key, "`schema` describes the result as a whole, so it starts with a `type`", help);
    }
    let field = shape::field(cx, entry)?;
    if matches!(field.presence, Presence::Default(_)) {
        return cx.error(
            entry.key,
            "the result as a whole cannot have a default",
            "write `required: false` if it may be null",
        );
    }
    compare(cx, entry, &field.shape, &pick.map_or(Built::Unknown, |pick| pick::built(&pick)));
    Some(field)
}

/// Reports where `shape`, which `entry` declares, disagrees with what `pick` builds.
fn compare<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, shape: &Shape<'a>, built: &Built<'a>) -> Option<()> {
    let inner = |entry: Entry<'a>, name: &str| cx.map(entry)?.into_iter().find(|own| own.name == name);
    match (built, shape.ty) {
        (Built::Unknown, _) => Some(()),
        (Built::List(item), Type::Array) => compare(cx, inner(entry, "items")?, shape.items.as_ref()?, item),
        (Built::Object(keys), Type::Object) => {
            let (fields, properties) = (shape.properties.as_ref()?, inner(entry, "properties")?);
            let is_declared = |name: &str| fields.iter().any(|field| field.name == name);
            let mut undeclared: Vec<&str> =
                keys.iter().map(|(name, _)| *name).filter(|name| !is_declared(name)).collect();
            for (field, own) in fields.iter().zip(cx.map(properties)?) {
                if let Some((_, built)) = keys.iter().find(|(name, _)| *name == field.name) {
                    compare(cx, own, &field.shape, built);
                    continue;
                }
                let meant = nearest(field.name, undeclared.iter().copied());
                undeclared.retain(|name| Some(*name) != meant);
                let help = meant
                    .map_or("add it to `pick`, or remove it here".into(), |meant| format!("did you mean `{meant}`?"));
                cx.report(own.key, format!("`pick` builds no key `{}`", field.name), help);
            }
            if !undeclared.is_empty() {
                let message = format!("`pick` builds {}, which the schema lacks", listed(undeclared));
                cx.report(properties.key, message, "declare it here, or remove it from `pick`");
            }
            Some(())
        }
        (Built::List(_) | Built::Object(_), ty) => {
            let what = if matches!(built, Built::List(_)) { "array" } else { "object" };
            let message = format!("`pick` builds an {what} here, but the schema says `{}`", ty.name());
            cx.error(inner(entry, "type")?, message, format!("write `type: {what}`, or change `pick`"))
        }
    }
}
