//! A typed value seen without its type.

use gx_core::json::Number;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::field::List;
use super::{Field, Map, Record, Visitor};

/// The value of a [`Field`].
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
                let is_present = |value: &dyn Field| !matches!(value.view(), View::Absent);
                let mut count = 0;
                record.visit(&mut Visitor(&mut |_, value, _| count += usize::from(is_present(value))));
                let (mut map, mut written) = (serializer.serialize_map(Some(count))?, Ok(()));
                record.visit(&mut Visitor(&mut |name, value, _| {
                    if written.is_ok() && is_present(value) {
                        written = map.serialize_entry(name, &value.view());
                    }
                }));
                written.and_then(|()| map.end())
            }
            Self::Map(map) => map.serialize(serializer),
            Self::Json(json) => json.serialize(serializer),
        }
    }
}
