//! Makes a [`Value`] of any type that serde can write, as serde_json would write its text.

use serde_core::ser::{self, Error as _, Serialize, Serializer};
use serde_json::Error;

use crate::json::number::Number;
use crate::json::parse::parse;
use crate::json::scan::{MAX_DEPTH, ParseError};
use crate::json::text::Text;
use crate::json::value::Value;

/// `value` as JSON, with its fields in their own order.
///
/// # Errors
/// If `value` refuses, has a key that is a list or an object, or nests past [`MAX_DEPTH`].
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
    value.serialize(ToValue { depth: 0 })
}

/// The name under which serde_json's `RawValue` asks for JSON text.
pub(crate) const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Whether a type's name is one by which serde_json hands over JSON text: `RawValue`, or a number of any length.
pub(crate) fn is_raw_json(name: &str) -> bool {
    name.starts_with("$serde_json::private::")
}

#[derive(Clone, Copy)]
struct ToValue {
    depth: usize,
}

impl ToValue {
    fn open(self, variant: Option<&'static str>) -> Result<Compound, Error> {
        match self.depth + 1 + usize::from(variant.is_some()) {
            depth @ ..=MAX_DEPTH => {
                Ok(Compound { inner: Self { depth }, variant, is_raw: false, keys: Vec::new(), values: Vec::new() })
            }
            _ => Err(Error::custom(ParseError::TooDeep)),
        }
    }
}

macro_rules! scalars {
    ($($method:ident($($name:ident: $type:ty),*) => $value:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<Value, Error> {
            Ok($value)
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($name:tt: $type:ty),*) => $variant:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<Compound, Error> {
            self.open($variant)
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    scalars! {
        serialize_bool(value: bool) => Value::Bool(value);
        serialize_i8(integer: i8) => Value::Number(Number::Int(integer.into()));
        serialize_i16(integer: i16) => Value::Number(Number::Int(integer.into()));
        serialize_i32(integer: i32) => Value::Number(Number::Int(integer.into()));
        serialize_i64(integer: i64) => Value::Number(Number::Int(integer));
        serialize_i128(integer: i128) => parse(&integer.to_string()).unwrap_or_default();
        serialize_u8(integer: u8) => Value::Number(Number::Int(integer.into()));
        serialize_u16(integer: u16) => Value::Number(Number::Int(integer.into()));
        serialize_u32(integer: u32) => Value::Number(Number::Int(integer.into()));
        serialize_u64(integer: u64) => Value::Number(Number::from_i128(integer.into()));
        serialize_u128(integer: u128) => parse(&integer.to_string()).unwrap_or_default();
        // Widening would turn 0.1 into 0.10000000149011612.
        serialize_f32(float: f32) => parse(&format!("{float:?}")).unwrap_or_default();
        serialize_f64(float: f64) => Number::finite(float).map_or(Value::Null, Value::Number);
        serialize_char(character: char) => Value::string(character.encode_utf8(&mut [0; 4]));
        serialize_str(text: &str) => Value::string(text);
        serialize_bytes(bytes: &[u8]) => bytes.iter().map(|byte| Value::from(usize::from(*byte))).collect();
        serialize_none() => Value::Null;
        serialize_unit() => Value::Null;
        serialize_unit_struct(_name: &'static str) => Value::Null;
        serialize_unit_variant(_name: &'static str, _index: u32, variant: &'static str) => Value::String(variant.into());
    }

    compounds! {
        serialize_seq(_: Option<usize>) => None;
        serialize_tuple(_: usize) => None;
        serialize_tuple_struct(_: &'static str, _: usize) => None;
        serialize_tuple_variant(_: &'static str, _: u32, variant: &'static str, _: usize) => Some(variant);
        serialize_map(_: Option<usize>) => None;
        serialize_struct_variant(_: &'static str, _: u32, variant: &'static str, _: usize) => Some(variant);
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound, Error> {
        Ok(Compound { is_raw: is_raw_json(name), ..self.open(None)? })
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(Value::object([(variant, value.serialize(self.open(None)?.inner)?)]))
    }
}

/// A list or an object under construction.
struct Compound {
    inner: ToValue,
    /// The variant of an enum that it stands under.
    variant: Option<&'static str>,
    is_raw: bool,
    keys: Vec<Text>,
    values: Vec<Value>,
}

impl Compound {
    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.values.push(value.serialize(self.inner)?);
        Ok(())
    }

    fn list(self) -> Result<Value, Error> {
        Ok(under(self.variant, self.values.into_iter().collect()))
    }

    fn object(self) -> Result<Value, Error> {
        match &self.values[..] {
            [Value::String(json)] if self.is_raw => parse(json).map_err(Error::custom),
            _ => Ok(under(self.variant, Value::object(self.keys.into_iter().zip(self.values)))),
        }
    }
}

fn under(variant: Option<&'static str>, value: Value) -> Value {
    variant.into_iter().fold(value, |value, variant| Value::object([(variant, value)]))
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($key:ident)?) => $end:ident;)*) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                $(self.keys.push($key.into());)?
                self.push(value)
            }

            fn end(self) -> Result<Value, Error> {
                self.$end()
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() => list;
    SerializeTuple::serialize_element() => list;
    SerializeTupleStruct::serialize_field() => list;
    SerializeTupleVariant::serialize_field() => list;
    SerializeStruct::serialize_field(key) => object;
    SerializeStructVariant::serialize_field(key) => object;
}

impl ser::SerializeMap for Compound {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.keys.push(match key.serialize(self.inner)? {
            Value::String(text) => text,
            Value::Null | Value::Array(_) | Value::Object(_) => return Err(Error::custom("key must be a string")),
            scalar => scalar.to_json().into(),
        });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<Value, Error> {
        self.object()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};
    use serde_json::value::RawValue;

    use super::*;

    #[derive(Serialize, Deserialize)]
    enum Shape {
        Unit,
        Newtype(Option<f32>),
        Tuple(u128, char),
        Struct { z: BTreeMap<i32, bool>, a: Box<RawValue> },
    }

    #[test]
    fn goes_both_ways_as_serde_json_does() {
        let text = r#"["Unit",{"Newtype":0.1},{"Newtype":null},{"Tuple":[123456789012345678901234567890,"é"]},{"Struct":{"z":{"-1":true},"a":{"b":[1.10],"a":2}}}]"#;
        let shapes = Vec::<Shape>::deserialize(&parse(text).unwrap()).unwrap();
        assert_eq!(serde_json::to_string(&shapes).unwrap(), text);
        assert_eq!(to_value(&shapes).unwrap().to_json(), text);
        assert!(Shape::deserialize(&parse(r#"{"Tuple":[1,"a",2]}"#).unwrap()).is_err());
    }

    #[test]
    fn a_long_number_keeps_its_digits_through_serde() {
        let value = parse("[0.12345678901234567891,1.50]").unwrap();
        assert_eq!(serde_json::to_string(&value).unwrap(), "[0.12345678901234567891,1.50]");
    }
}
