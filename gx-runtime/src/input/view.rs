//! A typed value seen without its type.

use gx_core::json::Number;
use serde::{Serialize, Serializer};

use super::field::List;
use super::{Map, Record};

/// The value of a [`Field`](super::Field).
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "one variant for each type of input")]
pub enum View<'a> {
    Absent,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'a str),
    List(&'a dyn List),
    Record(&'a dyn Record),
    Map(&'a Map),
    Json(&'a serde_json::Value),
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Absent => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Integer(integer) => serializer.serialize_i64(integer),
            // APIs that want an integer refuse `5.0`, and those that want a float take `5`.
            Self::Float(float) => match Number::Float(float).as_i64() {
                Some(whole) => serializer.serialize_i64(whole),
                None => serializer.serialize_f64(float),
            },
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(list) => serializer.collect_seq(list.items().map(|item| item.view()).collect::<Vec<_>>()),
            Self::Record(record) => {
                let mut present = Vec::new();
                record.visit(&mut |name, value, _| present.push((name, value.view())));
                present.retain(|(_, view)| !matches!(view, Self::Absent));
                serializer.collect_map(present)
            }
            Self::Map(map) => map.serialize(serializer),
            Self::Json(json) => json.serialize(serializer),
        }
    }
}
