//! Rewrites the parts of a value that must not be kept as they are.

use std::collections::HashSet;

use crate::json::text::Text;
use crate::json::value::{Object, Value};

/// Says what must not be kept, and what stands in its place.
pub trait Scrub {
    /// No string or number of fewer bytes needs a replacement, so a parser need not ask.
    fn shortest(&self) -> usize {
        0
    }

    /// The replacement for a string or key, if it needs one.
    fn text(&self, text: &str) -> Option<String>;
    /// The replacement for the number that is written so, if it needs one.
    fn number(&self, digits: &str) -> Option<String>;
    /// The replacement for a string that only its key gives away, if it needs one.
    fn field(&self, _key: &str, _text: &str) -> Option<String> {
        None
    }
}

/// `value` with `scrub` applied throughout, or `None` if that changes nothing.
pub fn scrubbed(value: &Value, scrub: &dyn Scrub) -> Option<Value> {
    let string = |text: String| Value::String(text.into());
    match value {
        Value::Null | Value::Bool(_) => None,
        Value::Number(number) => scrub.number(&number.to_string()).map(string),
        Value::Decimal(decimal) => scrub.number(decimal.as_str()).map(string),
        Value::String(text) => scrub.text(text).map(string),
        Value::Array(items) => {
            let mut changed: Option<Vec<Value>> = None;
            for (index, item) in items.iter().enumerate() {
                if let Some(item) = scrubbed(item, scrub) {
                    changed.get_or_insert_with(|| items.to_vec())[index] = item;
                }
            }
            changed.map(Value::from_iter)
        }
        Value::Object(object) => {
            let mut changed: Option<Vec<(Text, Value)>> = None;
            for (index, (key, value)) in object.iter().enumerate() {
                if let Some(value) = scrubbed_field(key, value, scrub).or_else(|| scrubbed(value, scrub)) {
                    changed.get_or_insert_with(|| object.to_vec())[index].1 = value;
                }
            }
            let changed = changed.map(Object::from_distinct);
            with_scrubbed_keys(changed.as_ref().unwrap_or(object), scrub).or(changed).map(Value::Object)
        }
    }
}

#[inline]
pub(crate) fn scrubbed_field(key: &str, value: &Value, scrub: &dyn Scrub) -> Option<Value> {
    Some(Value::String(scrub.field(key, value.as_str()?)?.into()))
}

/// `object` with its keys scrubbed, if any needs it. Keys that would become equal are numbered, so no field is lost.
pub(crate) fn with_scrubbed_keys(object: &Object, scrub: &dyn Scrub) -> Option<Object> {
    object.iter().find_map(|(key, _)| scrub.text(key))?;
    let mut taken: HashSet<String> = object.iter().map(|(key, _)| str::to_owned(key)).collect();
    let mut numbers = 2..;
    Some(Object::from_distinct(object.iter().map(|(key, value)| {
        let Some(name) = scrub.text(key) else { return (key.clone(), value.clone()) };
        let mut candidates = [name.clone()].into_iter().chain(numbers.by_ref().map(|n: usize| format!("{name} ({n})")));
        (candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default().into(), value.clone())
    })))
}
