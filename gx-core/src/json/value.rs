//! A JSON value, and the object that holds more of them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::{Deref, Index};
use std::sync::Arc;

use serde_core::{Serialize, Serializer};

use crate::json::decimal::Decimal;
use crate::json::number::Number;
use crate::json::text::Text;

/// An immutable JSON value that keeps key order and every digit. Cloning one copies nothing.
#[derive(Debug, Clone, Default)]
#[allow(missing_docs, reason = "JSON's own types")]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    /// A number that [`Number`] would not write back as it came.
    Decimal(Decimal),
    String(Text),
    Array(Arc<[Value]>),
    Object(Object),
}

impl Value {
    /// The value under `key`, if this is an object that has one.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    /// The text, if this is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The number, if this is one. For a [`Decimal`], that is the nearest float.
    #[inline]
    pub fn as_number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Decimal(decimal) => decimal.nearest(),
            _ => None,
        }
    }

    /// The boolean, if this is one.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The items, if this is an array.
    #[inline]
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is an object.
    #[inline]
    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Whether this is `null`.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether this is neither an array nor an object.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Object(_))
    }

    /// JSON's name for this value's type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(_) | Self::Decimal(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        }
    }

    /// An object with these entries, in this order.
    pub fn object<K: Into<Text>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Object(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The value under the keys of `path`, which is `null` if it is absent.
    pub fn at(&self, path: &[&str]) -> &Self {
        path.iter().fold(self, |value, key| &value[*key])
    }

    /// This value without the entry under the keys of `path`.
    #[must_use]
    pub fn without(&self, path: &[&str]) -> Self {
        let Some((last, parents)) = path.split_last() else { return self.clone() };
        let Self::Object(parent) = self.at(parents) else { return self.clone() };
        let others = parent.iter().filter(|(key, _)| **key != **last).cloned();
        self.with(parents, Self::Object(Object::from_distinct(others)))
    }

    /// This value with `new` under the keys of `path`, and with any objects on the way made.
    #[must_use]
    pub fn with(&self, path: &[&str], new: Self) -> Self {
        let [key, inner @ ..] = path else { return new };
        let entry = (Text::copy(key), self[*key].with(inner, new));
        let entries = self.as_object().map_or(&[][..], |object| object);
        Self::Object(entries.iter().cloned().chain([entry]).collect())
    }

    /// A string with a copy of `text`.
    pub fn string(text: &str) -> Self {
        Self::String(Text::copy(text))
    }
}

/// Numbers are equal by value, and the order of keys does not matter.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Decimal(left), Self::Decimal(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            (Self::Array(left), Self::Array(right)) => Arc::ptr_eq(left, right) || left == right,
            (Self::Object(left), Self::Object(right)) => Arc::ptr_eq(&left.0, &right.0) || left == right,
            _ => self.as_number().is_some_and(|left| Some(left) == other.as_number()),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::Array(items.into_iter().collect())
    }
}

/// `null` where there is no such key, as in serde_json.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize(serializer),
            Self::Decimal(decimal) => decimal.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items.iter()),
            Self::Object(object) => serializer.collect_map(object.iter().map(|(key, value)| (&**key, value))),
        }
    }
}

/// Up to this many keys, searching beats hashing.
const FEW_KEYS: usize = 32;

/// The entries of a JSON object, in order, with no key twice.
#[derive(Debug, Clone, Default)]
pub struct Object(Arc<[(Text, Value)]>);

impl Object {
    /// An object of entries whose keys are known to differ.
    #[inline]
    pub fn from_distinct(entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        Self(entries.into_iter().collect())
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        find(&self.0, key)
    }

    /// Whether a key stands twice in `entries`.
    pub fn has_repeats(entries: &[(Text, Value)]) -> bool {
        if entries.len() <= FEW_KEYS {
            return (1..entries.len()).any(|i| entries[..i].iter().any(|(key, _)| *key == entries[i].0));
        }
        let mut keys: Vec<&str> = entries.iter().map(|(key, _)| &**key).collect();
        keys.sort_unstable_by_key(|key| (key.len(), *key));
        keys.windows(2).any(|pair| pair[0] == pair[1])
    }
}

/// A repeated key keeps its first place and its last value, as in JavaScript.
impl FromIterator<(Text, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        let entries: Arc<[(Text, Value)]> = entries.into_iter().collect();
        if !Self::has_repeats(&entries) {
            return Self(entries);
        }
        let mut last: HashMap<&str, &Value> = entries.iter().map(|(key, value)| (&**key, value)).collect();
        Self(entries.iter().filter_map(|(key, _)| Some((key.clone(), last.remove(&**key)?.clone()))).collect())
    }
}

impl Deref for Object {
    type Target = [(Text, Value)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Order does not matter.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        Lookup::new(self).equals(other)
    }
}

/// Finds all keys of an object in linear time, however large it is and however it is ordered.
pub struct Lookup<'a> {
    entries: &'a [(Text, Value)],
    index: OnceCell<HashMap<&'a str, &'a Value>>,
}

impl<'a> Lookup<'a> {
    /// A lookup in the entries of an object.
    #[inline]
    pub fn new(entries: &'a [(Text, Value)]) -> Self {
        Self { entries, index: OnceCell::new() }
    }

    /// The value under `key`, which is probably at position `likely`.
    #[inline]
    pub fn get(&self, likely: usize, key: &str) -> Option<&'a Value> {
        match self.entries.get(likely) {
            Some((own, value)) if **own == *key => Some(value),
            _ if self.entries.len() <= FEW_KEYS => find(self.entries, key),
            _ => {
                let build = || self.entries.iter().map(|(key, value)| (&**key, value)).collect();
                self.index.get_or_init(build).get(key).copied()
            }
        }
    }

    /// Whether `others` are the same entries, in any order.
    pub fn equals(&self, others: &[(Text, Value)]) -> bool {
        let is_here = |(position, (key, value)): (usize, &(Text, Value))| self.get(position, key) == Some(value);
        self.entries.len() == others.len() && others.iter().enumerate().all(is_here)
    }
}

#[inline]
fn find<'a>(entries: &'a [(Text, Value)], key: &str) -> Option<&'a Value> {
    entries.iter().find(|(own, _)| **own == *key).map(|(_, value)| value)
}
