//! A value as a file has it, before a type says how to read it.

use gx_core::json::{Number, Value};

use crate::report::source::{Sink, Span};

/// A default, an `enum` value or a test's input.
#[derive(Clone)]
pub(crate) struct Written<'a> {
    pub key: Span,
    pub value: Span,
    pub kind: WrittenKind<'a>,
}

#[derive(Clone)]
pub(crate) enum WrittenKind<'a> {
    Null,
    Bool(bool),
    /// `None` for one that JSON cannot hold exactly.
    Number(Option<Number>),
    Text(&'a str),
    List(Vec<Written<'a>>),
    Map(Vec<(&'a str, Written<'a>)>),
}

impl<'a> Written<'a> {
    /// The value, unless there is nothing of it to point at.
    pub fn span(&self) -> Span {
        match self.kind {
            WrittenKind::Null | WrittenKind::List(_) | WrittenKind::Map(_) => self.key,
            _ => self.value,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, WrittenKind::Null)
    }

    /// The value under `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let WrittenKind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// A scalar as it was typed.
    pub fn text(&self, sink: &Sink<'a>) -> Option<&'a str> {
        match self.kind {
            WrittenKind::Text(text) => Some(text),
            WrittenKind::List(_) | WrittenKind::Map(_) => None,
            _ => sink.typed(self.value),
        }
    }

    /// The value with YAML's own types. `inexact` is given each number that JSON cannot hold, which becomes `null`.
    pub fn json(&self, inexact: &mut dyn FnMut(Span)) -> Value {
        match &self.kind {
            WrittenKind::Null => Value::Null,
            WrittenKind::Bool(value) => Value::Bool(*value),
            WrittenKind::Number(Some(number)) => Value::Number(*number),
            WrittenKind::Number(None) => {
                inexact(self.value);
                Value::Null
            }
            WrittenKind::Text(text) => Value::string(text),
            WrittenKind::List(items) => items.iter().map(|item| item.json(inexact)).collect(),
            WrittenKind::Map(entries) => {
                Value::object(entries.iter().map(|(name, value)| ((*name).to_owned(), value.json(inexact))))
            }
        }
    }
}

pub(crate) fn report_inexact(sink: &Sink<'_>, number: Span) {
    sink.error(number, "JSON cannot hold this number exactly", "put it in quotes, to send it as text");
}
