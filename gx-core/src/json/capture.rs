//! Takes a [`Value`] from any deserializer. From serde_json's it takes the text, so that order and digits stay.

use std::fmt;

use serde_core::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::json::parse::parse;
use crate::json::serialize::{RAW_VALUE, is_raw_json};
use crate::json::value::Value;

/// A value, and the variant of a union that it is, if the deserializer knows that. See [`AsVariant`](super::AsVariant).
pub struct Captured {
    /// All that the deserializer gave.
    pub value: Value,
    /// The variant's name.
    pub variant: Option<String>,
}

impl<'de> Deserialize<'de> for Captured {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE, Capturing)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Captured::deserialize(deserializer).map(|captured| captured.value)
    }
}

fn plain<E>(value: impl Into<Value>) -> Result<Captured, E> {
    Ok(Captured { value: value.into(), variant: None })
}

struct Capturing;

impl<'de> Visitor<'de> for Capturing {
    type Value = Captured;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Captured, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Captured, D::Error> {
        Captured::deserialize(deserializer)
    }

    fn visit_none<E>(self) -> Result<Captured, E> {
        plain(Value::Null)
    }

    fn visit_unit<E>(self) -> Result<Captured, E> {
        plain(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Captured, E> {
        plain(value)
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Captured, E> {
        plain(integer)
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Captured, E> {
        plain(integer)
    }

    fn visit_f64<E>(self, float: f64) -> Result<Captured, E> {
        plain(float)
    }

    fn visit_str<E>(self, text: &str) -> Result<Captured, E> {
        plain(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Captured, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element::<Value>()? {
            items.push(item);
        }
        plain(Value::from_iter(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Captured, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = access.next_key::<String>()? {
            if entries.is_empty() && is_raw_json(&key) {
                let value = parse(&access.next_value::<String>()?).map_err(A::Error::custom)?;
                let variant = access.next_entry::<String, String>()?.map(|(_, variant)| variant);
                return Ok(Captured { value, variant });
            }
            entries.push((key, access.next_value::<Value>()?));
        }
        plain(Value::object(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_order_and_digits_of_text_and_reads_what_serde_has_buffered() {
        let text = r#"{"z":[1.10,123456789012345678901234567890],"a":null}"#;
        assert_eq!(serde_json::from_str::<Value>(text).unwrap().to_json(), text);

        #[derive(serde::Deserialize)]
        struct Outer {
            #[serde(flatten)]
            inner: Value,
        }
        let text = r#"{"z":[1.5,"x",true,-1],"a":null}"#;
        assert_eq!(serde_json::from_str::<Outer>(text).unwrap().inner.to_json(), text);
    }
}
