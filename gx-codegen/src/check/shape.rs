//! The vocabulary of inputs, which `items`, `properties` and `output.schema` share.

use gx_core::json::Number;
use gx_core::rule::{Rule, Subject, Type};

use super::inputs::MOST_FIELDS;
use super::{Checker, Entry, Section, all, optional, value};
use crate::model::{Field, Presence, Shape};
use crate::yaml::Kind;

pub(super) const KEYS: &[&str] = &[
    "type",
    "description",
    "required",
    "default",
    "min",
    "max",
    "min_length",
    "max_length",
    "pattern",
    "enum",
    "items",
    "properties",
    "min_items",
    "max_items",
];

pub(super) fn field<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Field<'a>> {
    let section = section(cx, entry)?;
    let shape = shape(cx, &section);
    let required = optional(section.get("required"), |required| cx.flag(required))?;
    let presence = match (section.get("default"), required) {
        (None, Some(false)) => Presence::Optional,
        (None, _) => Presence::Required,
        (Some(default), Some(true)) => {
            let message = format!("`{}` has a default, so it cannot be required", entry.name);
            return cx.error(default.key, message, "remove `required: true`, or the default");
        }
        (Some(default), _) if matches!(default.value.kind, Kind::Null) => {
            return cx.error(
                default,
                "a default cannot be null",
                "write `required: false` instead; for text, use quotes",
            );
        }
        (Some(default), _) => Presence::Default(value::checked(
            cx,
            default,
            shape.as_ref()?,
            &format!("the default of `{}`", entry.name),
        )?),
    };
    Some(Field { name: entry.name, presence, shape: shape? })
}

fn section<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Section<'a>> {
    match entry.value.kind {
        Kind::Text(word) if Type::ALL.iter().any(|ty| ty.name() == word) => {
            cx.mismatch(entry, "a map", &format!("write `{{type: {word}}}`"))
        }
        _ => cx.section(entry, KEYS),
    }
}

fn applies(key: &str, ty: Type) -> Result<(), &'static str> {
    let (fits, whose) = match key {
        "min" | "max" if ty == Type::String => (false, "for a string's length, use `min_length` and `max_length`"),
        "min" | "max" | "min_length" | "max_length" if ty == Type::Array => {
            (false, "for a list's length, use `min_items` and `max_items`; a rule on each item goes in `items`")
        }
        "pattern" | "enum" if ty == Type::Array => (false, "move it into `items`"),
        "min" | "max" => (matches!(ty, Type::Integer | Type::Number), "it is for integers and numbers"),
        "min_length" | "max_length" | "pattern" => (ty == Type::String, "it is for strings"),
        "items" | "min_items" | "max_items" => (ty == Type::Array, "it is for arrays"),
        "properties" => (ty == Type::Object, "it is for objects"),
        "enum" => (ty != Type::Object, "it is for strings, numbers and booleans"),
        _ => (true, ""),
    };
    if fits { Ok(()) } else { Err(whose) }
}

fn shape<'a>(cx: &Checker<'_, 'a>, section: &Section<'a>) -> Option<Shape<'a>> {
    let ty = cx.keyword(cx.require(section, "type", "string")?, &Type::ALL.map(|ty| (ty.name(), ty)))?;
    let before = cx.errors();
    let mut shape = Shape { ty, description: None, bounds: Vec::new(), pattern: None, items: None, properties: None };
    let mut choices = None;
    for &entry in section.entries() {
        if let Err(help) = applies(entry.name, ty) {
            cx.report(entry.key, format!("`{}` does not apply to the type `{}`", entry.name, ty.name()), help);
            continue;
        }
        match entry.name {
            "description" => shape.description = cx.prose(entry, 0..=500).filter(|text| !text.is_empty()),
            "min" => shape.bounds.extend(cx.number(entry).map(Rule::Min)),
            "max" => shape.bounds.extend(cx.number(entry).map(Rule::Max)),
            "min_length" => shape.bounds.extend(cx.count(entry).map(Rule::MinLength)),
            "max_length" => shape.bounds.extend(cx.count(entry).map(Rule::MaxLength)),
            "min_items" => shape.bounds.extend(cx.count(entry).map(Rule::MinItems)),
            "max_items" => shape.bounds.extend(cx.count(entry).map(Rule::MaxItems)),
            "pattern" => shape.pattern = pattern(cx, entry),
            "items" => shape.items = items(cx, entry).map(Box::new),
            "properties" => shape.properties = properties(cx, entry),
            "enum" => choices = Some(entry),
            _ => {}
        }
    }
    check_order(cx, section, &shape.bounds);
    if let Some(entry) = choices.filter(|_| cx.errors() == before) {
        shape.bounds.extend(one_of(cx, entry, &shape));
    }
    let is_sound = cx.errors() == before;
    for entry in ["properties", "min_items", "max_items"].into_iter().filter_map(|name| section.get(name)) {
        cx.addition(entry.key, entry.name);
    }
    is_sound.then_some(shape)
}

fn check_order<'a>(cx: &Checker<'_, 'a>, section: &Section<'a>, bounds: &[Rule<'a>]) {
    let count = |count: usize| Number::Int(count as i64);
    let (mut low, mut high) = (None, None);
    for bound in bounds {
        match *bound {
            Rule::Min(min) => low = Some(("min", min)),
            Rule::MinLength(min) => low = Some(("min_length", count(min))),
            Rule::MinItems(min) => low = Some(("min_items", count(min))),
            Rule::Max(max) => high = Some(("max", max)),
            Rule::MaxLength(max) => high = Some(("max_length", count(max))),
            Rule::MaxItems(max) => high = Some(("max_items", count(max))),
            _ => {}
        }
    }
    if let (Some((low_key, low)), Some((high_key, high))) = (low, high)
        && let Some(entry) = section.get(low_key).filter(|_| low > high)
    {
        cx.report(
            entry,
            format!("`{low_key}` is {low}, above `{high_key}`, which is {high}"),
            "no value could pass; swap them",
        );
    }
}

fn pattern<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<std::rc::Rc<gx_core::pattern::Pattern<'a>>> {
    let pattern = cx.context.pattern(cx.text(entry)?);
    if pattern.source().contains('\u{8}') {
        return cx.error(
            entry,
            "in double quotes, YAML reads `\\b` as a backspace",
            "put the pattern in single quotes",
        );
    }
    let Some(fault) = pattern.fault() else { return Some(pattern) };
    let help = match fault {
        _ if fault.contains("not supported") => {
            "patterns run in linear time, so they have no lookaround or backreferences"
        }
        _ if fault.contains("size limit") => "bound the length with `max_length`, not with a large repetition",
        _ => "write a regular expression as JSON Schema takes it; single quotes keep its backslashes",
    };
    cx.error(entry, format!("the pattern cannot be used: {fault}"), help)
}

fn items<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Shape<'a>> {
    let section = section(cx, entry)?;
    for entry in ["required", "default"].into_iter().filter_map(|name| section.get(name)) {
        cx.report(entry.key, format!("`{}` does not apply to `items`", entry.name), "move it to the array itself");
    }
    shape(cx, &section)
}

/// These names go on the wire as they are, so they may be any text.
fn properties<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Vec<Field<'a>>> {
    let entries = cx.map(entry)?;
    cx.at_most(entry, entries.len(), MOST_FIELDS)?;
    all(entries.into_iter().map(|entry| field(cx, entry)))
}

fn one_of<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, shape: &Shape<'a>) -> Option<Rule<'a>> {
    let mut allowed: Vec<Subject<'a>> = Vec::new();
    let items = cx.list(entry, 100)?;
    if items.is_empty() {
        return cx.error(entry, "`enum` is empty, so no value could pass", "list the values, or remove it");
    }
    for item in items {
        match value::checked_scalar(cx, item, shape, "this `enum` value") {
            Some(value) if allowed.contains(&value) => {
                cx.report(item, format!("{value} is in `enum` twice"), "remove one")
            }
            value => allowed.extend(value),
        }
    }
    Some(Rule::OneOf(cx.context.arena.alloc_slice_copy(&allowed)))
}
