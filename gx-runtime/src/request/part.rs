//! The pieces that a templated string is made of.

use std::fmt::Write;

use gx_core::json::Number;

use super::{Escape, Place, Slot};
use crate::input::{Field, View};

/// A piece of a path, a query value, a header or a string in a body.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// Text from the tool file, already escaped for its place.
    Text(&'static str),
    /// `{name}`
    Input(&'static str, &'a dyn Field),
    /// `{+name}`
    Slashed(&'static str, &'a dyn Field),
    /// `{name:csv}`, or an array in a header.
    Csv(&'static str, &'a dyn Field),
    /// `{{secret:NAME}}`
    Key(&'static str),
}

impl Part<'_> {
    /// Whether this part takes the whole string away with it.
    #[inline]
    pub(super) fn is_absent(&self) -> bool {
        match self {
            Self::Input(_, value) | Self::Slashed(_, value) => matches!(value.view(), View::Absent),
            Self::Csv(_, value) => match value.view() {
                View::List(list) => list.count() == 0,
                view => matches!(view, View::Absent),
            },
            Self::Text(_) | Self::Key(_) => false,
        }
    }

    #[inline]
    pub(super) fn push(&self, out: &mut String, escape: Escape, place: Place, slots: &mut Vec<Slot>) {
        match *self {
            Self::Text(text) => out.push_str(text),
            Self::Input(_, value) | Self::Slashed(_, value) | Self::Csv(_, value) => push(out, value.view(), escape),
            Self::Key(name) => {
                let start = out.len();
                out.extend(["{{secret:", name, "}}"]);
                slots.push(Slot { name, place, range: start..out.len() });
            }
        }
    }
}

/// Whether a string is left out: its one input is absent. The generator allows no optional input beside another.
#[inline]
pub(super) fn is_dropped(parts: &[Part<'_>]) -> bool {
    let mut inputs = parts.iter().filter(|part| !matches!(part, Part::Text(_)));
    matches!((inputs.next(), inputs.next()), (Some(only), None) if only.is_absent())
}

/// Appends a value as text. A list is joined with commas.
pub(super) fn push(out: &mut String, value: View<'_>, escape: Escape) {
    match value {
        View::Absent => {}
        View::Text(text) => escape.push(out, text),
        View::Bool(value) => out.push_str(if value { "true" } else { "false" }),
        View::Integer(integer) => _ = write!(out, "{integer}"),
        View::Float(float) => _ = write!(out, "{}", Number::Float(float)),
        View::List(list) => {
            for (index, item) in list.items().enumerate() {
                escape.push(out, if index == 0 { "" } else { "," });
                push(out, item.view(), escape);
            }
        }
        View::Json(serde_json::Value::String(text)) => escape.push(out, text),
        View::Json(serde_json::Value::Number(number)) if let Some(number) = Number::from_serde(number) => {
            _ = write!(out, "{number}");
        }
        View::Record(_) | View::Map(_) | View::Json(_) => {
            escape.push(out, &serde_json::to_string(&value).unwrap_or_default());
        }
    }
}
