//! One face for the two kinds of JSON that typed values are read from.

use std::borrow::Cow;

use gx_core::json::{Decimal, Number, Value};
use gx_core::rule::Subject;
use gx_core::text::abridged;
use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Serde(&'a Json),
    Ordered(&'a Value),
}

impl<'a> Source<'a> {
    /// This as the arguments of a call, where `null` means none.
    pub fn or_no_arguments(self) -> Self {
        static NONE: std::sync::LazyLock<Json> = std::sync::LazyLock::new(|| serde_json::json!({}));
        if self.is_null() { Self::Serde(&NONE) } else { self }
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

    /// The number as it was written, where a float would not write it so.
    #[inline]
    pub fn as_decimal(self) -> Option<&'a Decimal> {
        if let Self::Ordered(Value::Decimal(decimal)) = self { Some(decimal) } else { None }
    }

    /// Whether it is a number past 2^53 that a parser has made a float of, and that may so have become another.
    pub fn is_rounded_id(self) -> bool {
        self.as_decimal().is_none()
            && self.as_number().is_some_and(|number| number.is_large() && number.may_be_rounded())
    }

    /// The first scalar in the value, at any depth, that `is_wanted`.
    pub fn find(self, is_wanted: &dyn Fn(Self) -> bool) -> Option<Self> {
        if self.item_count().is_some() {
            self.items().find_map(|item| item.find(is_wanted))
        } else if self.is_object() {
            self.entries().find_map(|(_, value)| value.find(is_wanted))
        } else {
            is_wanted(self).then_some(self)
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

    pub fn to_ordered(self) -> Value {
        match self {
            Self::Serde(json) => json.into(),
            Self::Ordered(value) => value.clone(),
        }
    }

    /// A scalar as the tag of a union.
    pub fn as_tag(self) -> Option<Cow<'a, str>> {
        let subject = self.as_str().map(Subject::Text);
        let subject = subject.or_else(|| self.as_bool().map(Subject::Bool));
        subject.or_else(|| self.as_number().map(Subject::Number)).map(gx_core::union::spelling)
    }

    /// The kind of the value, for a message that must not quote it.
    pub fn kind(self) -> &'static str {
        match self {
            _ if self.is_object() => "an object",
            _ if self.item_count().is_some() => "an array",
            _ if self.as_str().is_some() => "a string",
            _ if self.as_bool().is_some() => "a boolean",
            _ if self.is_null() => "null",
            _ => "a number",
        }
    }

    /// The value as a message quotes it.
    pub fn describe(self) -> String {
        match self {
            _ if self.is_object() || self.item_count().is_some() => self.kind().into(),
            _ if let Some(text) = self.as_str() => Subject::Text(text).to_string(),
            Self::Serde(json) => abridged(&json.to_string(), 80),
            Self::Ordered(value) => abridged(&value.to_json(), 80),
        }
    }
}
