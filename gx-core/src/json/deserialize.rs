//! Reads a [`Value`] into any type that serde can, as serde_json would read its text.

use serde_core::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde_core::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_core::forward_to_deserialize_any;

use crate::json::mismatch::Mismatch as Error;
use crate::json::number::Number;
use crate::json::serialize::{RAW_VALUE, is_raw_json};
use crate::json::value::{Object, Value};

type Entries<'de, I> = MapDeserializer<'de, I, Error>;

fn entries(object: &Object) -> Entries<'_, impl Iterator<Item = (MapKey<'_>, &Value)>> {
    MapDeserializer::new(object.iter().map(|(key, value)| (MapKey(key), value)))
}

/// Methods that serde_json answers from the text of a scalar, if `$text` gives one.
macro_rules! from_text {
    (|$own:ident| $text:expr; $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let $own = &self;
            let Some(text) = ($text) else { return self.deserialize_any(visitor) };
            let mut json = serde_json::Deserializer::from_str(text);
            json.$method(visitor).and_then(|value| json.end().map(|()| value)).map_err(Error::custom)
        }
    )*};
}

impl<'de> Deserializer<'de> for &'de Value {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(Number::Int(integer @ ..0)) => visitor.visit_i64(*integer),
            Value::Number(Number::Int(integer)) => visitor.visit_u64(integer.unsigned_abs()),
            Value::Number(Number::Big(integer)) => visitor.visit_u64(*integer),
            Value::Number(Number::Float(float)) => visitor.visit_f64(*float),
            Value::Decimal(decimal) => match decimal.to_float() {
                Some(_) => {
                    let mut json = serde_json::Deserializer::from_str(decimal.as_str());
                    json.deserialize_any(visitor).map_err(Error::custom)
                }
                None => Err(Error::custom("a number has more digits than a 64-bit float can hold")),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Value::Object(object) => entries(object).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if is_raw_json(name) {
            return visitor.visit_map(MapDeserializer::new([(RAW_VALUE, self.to_json())].into_iter()));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Value::String(text) => visitor.visit_enum((&**text).into_deserializer()),
            Value::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(object)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    from_text! {
        |value| if let Value::Decimal(decimal) = *value { Some(decimal.as_str()) } else { None };
        deserialize_i128 deserialize_u128 deserialize_f32 deserialize_f64
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        struct identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for &'de Value {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A value that is known to be the variant with this name. A generated union reads it so, and any other type as the
/// value alone.
pub struct AsVariant<'de>(pub &'de Value, pub &'de str);

impl<'de> Deserializer<'de> for AsVariant<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if !is_raw_json(name) {
            return visitor.visit_newtype_struct(self);
        }
        // `RawValue` reads the first entry alone.
        let entries = [(RAW_VALUE, self.0.to_json()), ("variant", self.1.to_owned())];
        visitor.visit_map(MapDeserializer::new(entries.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

/// A key, which may stand for a number or a boolean.
struct MapKey<'de>(&'de str);

impl<'de> Deserializer<'de> for MapKey<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    from_text! {
        |key| Some(key.0);
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_u8
        deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32 deserialize_f64
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for MapKey<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
