//! Makes a [`Value`] of Rust's scalars and of serde_json's value.

use serde_json::Value as Json;

use crate::json::decimal::Decimal;
use crate::json::number::Number;
use crate::json::text::Text;
use crate::json::value::{Object, Value};

macro_rules! conversions {
    ($($type:ty: |$from:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($from: $type) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    bool: |value| Self::Bool(value);
    i32: |integer| Self::Number(Number::Int(integer.into()));
    i64: |integer| Self::Number(Number::Int(integer));
    u64: |integer| Self::Number(Number::from_i128(integer.into()));
    usize: |count| Self::Number(Number::from_i128(count as i128));
    f64: |float| Number::finite(float).map_or(Self::Null, Self::Number);
    &str: |text| Self::string(text);
    String: |text| Self::string(&text);
    Json: |json| Self::from(&json);
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(number) => match Number::from_serde(number) {
                Some(number) => Self::Number(number),
                None => Self::Decimal(Decimal::new(&number.to_string())),
            },
            Json::String(text) => Self::string(text),
            Json::Array(items) => items.iter().map(Self::from).collect(),
            Json::Object(object) => {
                Self::Object(Object::from_distinct(object.iter().map(|(key, json)| (Text::copy(key), json.into()))))
            }
        }
    }
}
