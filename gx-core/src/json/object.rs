use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::{Text, Value};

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
        self.0.iter().find(|(own, _)| **own == *key).map(|(_, value)| value)
    }

    pub(super) fn has_repeats(entries: &[(Text, Value)]) -> bool {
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
        let theirs = Lookup::new(other);
        self.len() == other.len() && self.iter().enumerate().all(|(i, (key, value))| theirs.get(i, key) == Some(value))
    }
}

/// Finds all keys of an object in linear time, however large it is and however it is ordered.
pub struct Lookup<'a> {
    object: &'a Object,
    index: OnceCell<HashMap<&'a str, &'a Value>>,
}

impl<'a> Lookup<'a> {
    /// A lookup in `object`.
    #[inline]
    pub fn new(object: &'a Object) -> Self {
        Self { object, index: OnceCell::new() }
    }

    /// The value under `key`, which is probably at position `likely`.
    #[inline]
    pub fn get(&self, likely: usize, key: &str) -> Option<&'a Value> {
        match self.object.0.get(likely) {
            Some((own, value)) if **own == *key => Some(value),
            _ if self.object.len() <= FEW_KEYS => self.object.get(key),
            _ => {
                let build = || self.object.iter().map(|(key, value)| (&**key, value)).collect();
                self.index.get_or_init(build).get(key).copied()
            }
        }
    }
}
