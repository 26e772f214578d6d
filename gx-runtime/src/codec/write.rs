//! Writes typed values through serde.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::json::Number;
use serde::ser::{Error as _, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::codec::typed::View;

/// APIs that want an integer refuse `5.0`, and those that want a float take `5`.
#[inline]
pub(crate) fn without_point(number: Number) -> Number {
    number.as_i64().map_or(number, Number::Int)
}

/// As the JSON that reads back into the same value.
impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Absent | Self::Null => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Number(number) => without_point(number).serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(blob) => {
                let base64 = STANDARD.encode(blob.read().map_err(S::Error::custom)?);
                let labels = [("name", blob.name()), ("content_type", blob.content_type())];
                let mut entries: Vec<_> = labels.into_iter().filter_map(|(key, label)| Some((key, label?))).collect();
                if entries.is_empty() {
                    return serializer.serialize_str(&base64);
                }
                entries.push(("base64", &base64));
                serializer.collect_map(entries)
            }
            Self::List(list) => {
                let mut items = serializer.serialize_seq(Some(list.measure().0))?;
                list.items().try_for_each(|item| items.serialize_element(&item.view()))?;
                items.end()
            }
            Self::Record(_) | Self::Map(_) => {
                let mut count = 0;
                self.entries(&mut |_, _| count += 1);
                let (mut map, mut written) = (serializer.serialize_map(Some(count))?, Ok(()));
                self.entries(&mut |key, value| {
                    if written.is_ok() {
                        written = map.serialize_entry(key, &value);
                    }
                });
                written.and_then(|()| map.end())
            }
            Self::Union(.., member) => member.view().serialize(serializer),
            Self::Object(object) => object.serialize(serializer),
            Self::Json(json) => json.serialize(serializer),
        }
    }
}
