//! One face for the two kinds of JSON that typed values are read from.

use gx_core::json::{Number, Value};
use gx_core::rule::Subject;
use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Argument(&'a Json),
    Result(&'a Value),
}

impl<'a> Source<'a> {
    pub const NULL: Self = Self::Argument(&Json::Null);

    /// The arguments of a call, where `null` means none.
    pub fn arguments(json: &'a Json) -> Self {
        static NONE: std::sync::LazyLock<Json> = std::sync::LazyLock::new(|| serde_json::json!({}));
        Self::Argument(if json.is_null() { &NONE } else { json })
    }

    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Self::Argument(Json::Null) | Self::Result(Value::Null))
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        match self {
            Self::Argument(Json::Bool(value)) | Self::Result(Value::Bool(value)) => Some(*value),
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self {
            Self::Argument(json) => json.as_str(),
            Self::Result(value) => value.as_str(),
        }
    }

    #[inline]
    pub fn as_number(self) -> Option<Number> {
        match self {
            Self::Argument(json) => Number::from_serde(json.as_number()?),
            Self::Result(value) => value.as_number(),
        }
    }

    #[inline]
    pub fn item_count(self) -> Option<usize> {
        match self {
            Self::Argument(json) => json.as_array().map(Vec::len),
            Self::Result(value) => value.as_array().map(<[Value]>::len),
        }
    }

    #[inline]
    pub fn item(self, index: usize) -> Option<Self> {
        match self {
            Self::Argument(json) => json.get(index).map(Self::Argument),
            Self::Result(value) => value.as_array()?.get(index).map(Self::Result),
        }
    }

    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self, Self::Argument(Json::Object(_)) | Self::Result(Value::Object(_)))
    }

    #[inline]
    pub fn field(self, name: &str) -> Option<Self> {
        match self {
            // Comparing a few keys is quicker than the map's own search, whichever map serde_json was built with.
            Self::Argument(Json::Object(map)) if map.len() <= 8 => {
                map.iter().find(|(key, _)| *key == name).map(|(_, json)| Self::Argument(json))
            }
            Self::Argument(json) => json.as_object()?.get(name).map(Self::Argument),
            Self::Result(value) => value.get(name).map(Self::Result),
        }
    }

    pub fn to_json(self) -> Json {
        match self {
            Self::Argument(json) => json.clone(),
            Self::Result(value) => serde_json::to_value(value).unwrap_or_default(),
        }
    }

    /// The value as a message quotes it.
    pub fn describe(self) -> String {
        match self {
            _ if self.is_object() => "an object".into(),
            _ if self.item_count().is_some() => "an array".into(),
            _ => self.as_str().map_or_else(
                || gx_core::text::abridged(&self.to_json().to_string(), 80),
                |text| Subject::Text(text).to_string(),
            ),
        }
    }
}
