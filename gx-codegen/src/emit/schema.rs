//! JSON Schema 2020-12 for a tool's arguments and its result.

use gx_core::json::Value;
use gx_core::rule::{Rule, Subject};

use crate::model::{Field, Presence, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// Objects are closed.
    Arguments,
    /// Objects may have more fields, and what may be absent may be null, as `pick` makes it.
    Result,
}

type Keywords = Vec<(&'static str, Value)>;

pub(super) fn arguments(inputs: &[Field<'_>]) -> String {
    let mut keywords = vec![("type", Value::String("object".into()))];
    record(inputs, Side::Arguments, &mut keywords);
    Value::object(keywords).to_json()
}

pub(super) fn result(schema: &Field<'_>) -> String {
    field(schema, Side::Result).to_json()
}

fn record(fields: &[Field<'_>], side: Side, keywords: &mut Keywords) {
    keywords.push((
        "properties",
        Value::object(fields.iter().map(|own| (gx_core::json::Text::copy(own.name), field(own, side)))),
    ));
    let required = fields.iter().filter(|field| matches!(field.presence, Presence::Required));
    if required.clone().next().is_some() {
        keywords.push(("required", required.map(|field| Value::string(field.name)).collect()));
    }
    if side == Side::Arguments {
        keywords.push(("additionalProperties", Value::Bool(false)));
    }
}

fn field(field: &Field<'_>, side: Side) -> Value {
    let mut keywords = shape(&field.shape, side, side == Side::Result && !matches!(field.presence, Presence::Required));
    if let Presence::Default(default) = &field.presence {
        keywords.push(("default", default.clone()));
    }
    Value::object(keywords)
}

fn shape(shape: &Shape<'_>, side: Side, nullable: bool) -> Keywords {
    let ty = Value::String(shape.ty.name().into());
    let mut keywords = vec![("type", if nullable { [ty, Value::string("null")].into_iter().collect() } else { ty })];
    keywords.extend(shape.description.map(|text| ("description", Value::string(text))));
    keywords.extend(shape.rules().filter_map(|rule| {
        Some(match rule {
            Rule::Min(min) => ("minimum", Value::Number(min)),
            Rule::Max(max) => ("maximum", Value::Number(max)),
            Rule::MinLength(min) => ("minLength", min.into()),
            Rule::MaxLength(max) => ("maxLength", max.into()),
            Rule::MinItems(min) => ("minItems", min.into()),
            Rule::MaxItems(max) => ("maxItems", max.into()),
            Rule::Matches(pattern) => ("pattern", Value::string(pattern.source())),
            Rule::OneOf(values) => ("enum", values.iter().map(json).chain(nullable.then_some(Value::Null)).collect()),
            Rule::Format(format) => ("format", Value::string(format.name())),
            Rule::Each(_) => return None,
        })
    }));
    keywords.extend(shape.items.as_ref().map(|items| ("items", Value::object(self::shape(items, side, false)))));
    if let Some(fields) = &shape.properties {
        record(fields, side, &mut keywords);
    }
    keywords
}

fn json(subject: &Subject<'_>) -> Value {
    match *subject {
        Subject::Bool(value) => Value::Bool(value),
        Subject::Number(number) => Value::Number(number),
        Subject::Text(text) => Value::string(text),
        Subject::List(length) => length.into(),
    }
}
