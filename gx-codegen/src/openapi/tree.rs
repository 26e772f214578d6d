//! A description as a tree that keeps order and places, and is read without complaint: what is absent or of the wrong
//! kind reads as nothing.

use bumpalo::Bump;
use gx_core::json::{Number, Text, Value};

use crate::report::source::Span;

/// Up to this many keys, searching beats an index.
const FEW_KEYS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct JsonNode<'a> {
    /// The key that it stands under, or empty.
    pub key: &'a str,
    pub data: Data<'a>,
    /// Its text, or for a map or a list, its key.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Data<'a> {
    Null,
    Bool(bool),
    /// With its spelling, where printing the number would not give that back.
    Number(Number, Option<&'a str>),
    Text(&'a str),
    List(&'a [JsonNode<'a>]),
    /// The entries, and for many, their positions in the order of their keys.
    Map(&'a [JsonNode<'a>], &'a [u32]),
}

/// Tells one node from an equal one elsewhere.
pub(crate) type NodeId = usize;

impl<'a> Data<'a> {
    /// A map of `entries`. A repeated key keeps its first place and its last value.
    pub fn map(entries: &[JsonNode<'a>], arena: &'a Bump) -> Self {
        let mut order: Vec<u32> = Vec::new();
        let has_repeats = if entries.len() <= FEW_KEYS {
            (1..entries.len()).any(|i| entries[..i].iter().any(|earlier| earlier.key == entries[i].key))
        } else {
            order.extend(0..entries.len() as u32);
            order.sort_by_key(|i| entries[*i as usize].key);
            order.windows(2).any(|pair| entries[pair[0] as usize].key == entries[pair[1] as usize].key)
        };
        if has_repeats {
            let mut last: std::collections::HashMap<_, _> = entries.iter().map(|entry| (entry.key, *entry)).collect();
            return Self::map(&entries.iter().filter_map(|entry| last.remove(entry.key)).collect::<Vec<_>>(), arena);
        }
        Self::Map(arena.alloc_slice_copy(entries), arena.alloc_slice_copy(&order))
    }
}

impl<'a> JsonNode<'a> {
    pub fn id(&self) -> NodeId {
        std::ptr::from_ref(self).addr()
    }

    pub fn get(&self, key: &str) -> Option<&'a Self> {
        let Data::Map(entries, order) = self.data else { return None };
        if order.is_empty() {
            // The macro runs unoptimised, where this loop is several times quicker than an iterator.
            let mut rest = entries;
            while let [entry, after @ ..] = rest {
                if entry.key.len() == key.len() && entry.key == key {
                    return Some(entry);
                }
                rest = after;
            }
            return None;
        }
        let found = order.binary_search_by_key(&key, |i| entries[*i as usize].key).ok()?;
        Some(&entries[order[found] as usize])
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(..))
    }

    pub fn entries(&self) -> &'a [Self] {
        if let Data::Map(entries, _) = self.data { entries } else { &[] }
    }

    pub fn items(&self) -> &'a [Self] {
        if let Data::List(items) = self.data { items } else { &[] }
    }

    /// The entries of a map, or the items of a list.
    pub fn children(&self) -> &'a [Self] {
        if let Data::List(children) | Data::Map(children, _) = self.data { children } else { &[] }
    }

    pub fn as_text(&self) -> Option<&'a str> {
        if let Data::Text(text) = self.data { Some(text) } else { None }
    }

    /// A scalar as it was typed, for where text is expected and YAML saw a number.
    pub fn spelling(&self, arena: &'a Bump) -> Option<&'a str> {
        match self.data {
            Data::Text(text) | Data::Number(_, Some(text)) => Some(text),
            Data::Number(number, None) => Some(arena.alloc_str(&number.to_string())),
            Data::Bool(value) => Some(if value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// A number, even one in quotes.
    pub fn as_number(&self) -> Option<Number> {
        match self.data {
            Data::Number(number, _) => Some(number),
            Data::Text(text) => Number::parse(text),
            _ => None,
        }
    }

    /// A boolean, even one in quotes or in YAML 1.1's words.
    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(value) => Some(value),
            Data::Text("true" | "True" | "yes") => Some(true),
            Data::Text("false" | "False" | "no") => Some(false),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_text()
    }

    /// The text under `key` without the space around it, unless that is all of it.
    pub fn words(&self, key: &str) -> Option<&'a str> {
        self.text(key).map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.get(key).and_then(Self::as_bool) == Some(true)
    }

    pub fn entries_of(&self, key: &str) -> &'a [Self] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub fn items_of(&self, key: &str) -> &'a [Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The texts in the list under `key`.
    pub fn texts_of(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items_of(key).iter().filter_map(Self::as_text)
    }

    pub fn json(&self) -> Value {
        match self.data {
            Data::Null => Value::Null,
            Data::Bool(value) => Value::Bool(value),
            Data::Number(number, _) => Value::Number(number),
            Data::Text(text) => Value::string(text),
            Data::List(items) => items.iter().map(Self::json).collect(),
            Data::Map(entries, _) => Value::object(entries.iter().map(|own| (Text::copy(own.key), own.json()))),
        }
    }
}
