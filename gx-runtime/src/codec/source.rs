//! One face for the two kinds of JSON that typed values are read from.

use gx_core::json::{Number, Value};
use gx_core::rule::Subject;
use gx_core::text::abridged;
use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Serde(&'a Json),
    Ordered(&'a Value),
}

impl<'a> Source<'a> {
    /// The arguments of a call, where `null` means none.
    pub fn arguments(json: &'a Json) -> Self {
        static NONE: std::sync::LazyLock<Json> = std::sync::LazyLock::new(|| serde_json::json!({}));
        Self::Serde(if json.is_null() { &NONE } else { json })
    }

    /// Tells this value from any other that is being read.
    pub fn address(self) -> usize {
        match self {
            Self::Serde(json) => std::ptr::from_ref(json).addr(),
            Self::Ordered(value) => std::ptr::from_ref(value).addr(),
        }
    }

    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Self::Serde(Json::Null) | Self::Ordered(Value::Null))
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        match self {
            Self::Serde(Json::Bool(value)) | Self::Ordered(Value::Bool(value)) => Some(*value),
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self {
            Self::Serde(json) => json.as_str(),
            Self::Ordered(value) => value.as_str(),
        }
    }

    #[inline]
    pub fn as_number(self) -> Option<Number> {
        match self {
            Self::Serde(json) => Number::from_serde(json.as_number()?),
            Self::Ordered(value) => value.as_number(),
        }
    }

    #[inline]
    pub fn item_count(self) -> Option<usize> {
        match self {
            Self::Serde(json) => json.as_array().map(Vec::len),
            Self::Ordered(value) => value.as_array().map(<[Value]>::len),
        }
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |index| match self {
            Self::Serde(json) => json.get(index).map(Self::Serde),
            Self::Ordered(value) => value.as_array()?.get(index).map(Self::Ordered),
        })
    }

    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self, Self::Serde(Json::Object(_)) | Self::Ordered(Value::Object(_)))
    }

    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let (mut serde, mut ordered) = match self {
            Self::Serde(json) => (json.as_object().map(|object| object.iter()), [].iter()),
            Self::Ordered(value) => (None, value.as_object().map_or([].iter(), |object| object.iter())),
        };
        std::iter::from_fn(move || match &mut serde {
            Some(entries) => entries.next().map(|(key, json)| (key.as_str(), Self::Serde(json))),
            None => ordered.next().map(|(key, value)| (&**key, Self::Ordered(value))),
        })
    }

    /// As [`entries`](Self::entries), but quicker.
    #[inline(always)]
    pub fn each_entry(self, mut visit: impl FnMut(&'a str, Self)) {
        match self {
            Self::Serde(Json::Object(object)) => object.iter().for_each(|(key, json)| visit(key, Self::Serde(json))),
            Self::Ordered(Value::Object(object)) => {
                object.iter().for_each(|(key, value)| visit(key, Self::Ordered(value)))
            }
            _ => {}
        }
    }

    pub fn field(self, name: &str) -> Option<Self> {
        match self {
            Self::Serde(json) => json.get(name).map(Self::Serde),
            Self::Ordered(value) => value.get(name).map(Self::Ordered),
        }
    }

    /// The scalars in the value that are not `null`, and about the bytes that it takes as a `serde_json::Value`.
    pub fn measure(self) -> (usize, usize) {
        // A map allocates room for 11 entries at a time, and may use only half of it.
        const ENTRY: usize = size_of::<(String, Json)>();
        let sum = |(scalars, bytes), (more_scalars, more_bytes)| (scalars + more_scalars, bytes + more_bytes);
        match self.item_count() {
            Some(count) => self.items().map(Self::measure).fold((0, count * size_of::<Json>()), sum),
            None if self.is_object() => {
                let entry = |(key, value): (&str, Self)| sum(value.measure(), (0, 2 * ENTRY + key.len()));
                self.entries().map(entry).fold((0, 11 * ENTRY), sum)
            }
            None => (usize::from(!self.is_null()), self.as_str().map_or(0, str::len)),
        }
    }

    /// `None` if it holds a number that is too large for serde_json.
    pub fn to_json(self) -> Option<Json> {
        match self {
            Self::Serde(json) => Some(json.clone()),
            Self::Ordered(value) => serde_json::to_value(value).ok(),
        }
    }

    /// The value as a message quotes it.
    pub fn describe(self) -> String {
        match self {
            _ if self.is_object() => "an object".into(),
            _ if self.item_count().is_some() => "an array".into(),
            _ if let Some(text) = self.as_str() => Subject::Text(text).to_string(),
            Self::Serde(json) => abridged(&json.to_string(), 80),
            Self::Ordered(value) => abridged(&value.to_json(), 80),
        }
    }
}
