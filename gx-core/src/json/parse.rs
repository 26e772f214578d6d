//! Builds only the needed part of a JSON text, within a budget.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Budget, Number, Object, OverBudget, Text, Value};
use crate::pick::Need;

/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 128;

/// With `arbitrary_precision`, serde_json presents some numbers as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// Why a text was not read.
#[derive(Debug)]
pub enum ParseError {
    /// It is not JSON.
    Syntax(serde_json::Error),
    /// It nests past [`MAX_DEPTH`].
    TooDeep,
    /// Its value does not fit the budget.
    TooLarge,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(f),
            Self::TooDeep => write!(f, "it nests deeper than {MAX_DEPTH} levels"),
            Self::TooLarge => f.write_str("it is too large"),
        }
    }
}

impl std::error::Error for ParseError {}

/// Rewrites what must not be kept as it is.
pub trait Scrub {
    /// The replacement for a string or key, if it needs one.
    fn text(&self, text: &str) -> Option<String>;
    /// The replacement for a number, if it needs one.
    fn number(&self, number: Number) -> Option<String>;
}

/// Parses all of `source`.
pub fn parse(source: &str) -> Result<Value, ParseError> {
    parse_needed(source, &Need::All, &Budget::new(usize::MAX), None)
}

/// Parses `source`, leaving out the fields that `need` does not name.
pub fn parse_needed(
    source: &str,
    need: &'static Need<'static>,
    budget: &Budget,
    scrub: Option<&dyn Scrub>,
) -> Result<Value, ParseError> {
    let mut parser = Parser { source, budget, scrub, items: Vec::new(), entries: Vec::new(), refusal: None };
    let mut json = serde_json::Deserializer::from_str(source);
    json.disable_recursion_limit();
    let value = Seed { parser: &mut parser, need, levels_left: MAX_DEPTH }.deserialize(&mut json);
    let value = value.and_then(|value| json.end().map(|()| value));
    value.map_err(|error| parser.refusal.unwrap_or(ParseError::Syntax(error)))
}

struct Parser<'a> {
    source: &'a str,
    budget: &'a Budget,
    scrub: Option<&'a dyn Scrub>,
    // Shared by all open arrays and objects, so that each takes one allocation of the right size.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    refusal: Option<ParseError>,
}

impl Parser<'_> {
    #[cold]
    fn refuse<E: de::Error>(&mut self, refusal: ParseError) -> E {
        E::custom(self.refusal.insert(refusal))
    }

    #[inline]
    fn afford<T, E: de::Error>(&mut self, paid: Result<T, OverBudget>) -> Result<T, E> {
        paid.map_err(|OverBudget| self.refuse(ParseError::TooLarge))
    }

    fn text<E: de::Error>(&mut self, text: &str) -> Result<Text, E> {
        // The second payment is for the copy that unescaping or scrubbing may hold meanwhile.
        let borrowed = self.is_in_source(text);
        self.afford(self.budget.allocate::<u8>(text.len() * if borrowed { 1 } else { 2 }))?;
        match self.scrub.and_then(|scrub| scrub.text(text)) {
            Some(scrubbed) => self.afford(self.budget.allocate::<u8>(scrubbed.len())).map(|()| scrubbed.into()),
            None => Ok(Text::copy(text)),
        }
    }

    fn number<E: de::Error>(&mut self, number: Option<Number>) -> Result<Value, E> {
        let number = number.ok_or_else(|| E::custom("number out of range"))?;
        match self.scrub.and_then(|scrub| scrub.number(number)) {
            Some(scrubbed) => self.text(&scrubbed).map(Value::String),
            None => Ok(Value::Number(number)),
        }
    }

    fn is_in_source(&self, text: &str) -> bool {
        self.source.as_bytes().as_ptr_range().contains(&text.as_ptr())
    }
}

/// Pushes `item`, paying first for any growth.
#[inline]
fn push<T>(stack: &mut Vec<T>, item: T, budget: &Budget) -> Result<(), OverBudget> {
    if stack.len() == stack.capacity() {
        let more = stack.len().max(16);
        budget.allocate::<T>(more)?;
        stack.reserve_exact(more);
    }
    stack.push(item);
    Ok(())
}

struct Seed<'p, 'a> {
    parser: &'p mut Parser<'a>,
    need: &'static Need<'static>,
    levels_left: usize,
}

impl<'a> Seed<'_, 'a> {
    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or_else(|| self.parser.refuse(ParseError::TooDeep))?;
        Ok(())
    }

    fn inner(&mut self, need: &'static Need<'static>) -> Seed<'_, 'a> {
        Seed { parser: self.parser, need, levels_left: self.levels_left }
    }

    fn skip<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        if nests_deeper(map.next_value::<&RawValue>()?.get(), self.levels_left) {
            return Err(self.parser.refuse(ParseError::TooDeep));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        self.parser.number(Some(Number::Int(value)))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        self.parser.number(Some(Number::from_i128(value.into())))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        self.parser.number(Number::finite(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.parser.text(text).map(Value::String)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut seq: A) -> Result<Value, A::Error> {
        self.descend()?;
        let (start, budget, need) = (self.parser.items.len(), self.parser.budget, self.need);
        while let Some(item) = seq.next_element_seed(self.inner(need))? {
            let pushed = push(&mut self.parser.items, item, budget);
            self.parser.afford(pushed)?;
        }
        self.parser.afford(budget.allocate::<Value>(self.parser.items.len() - start))?;
        Ok(self.parser.items.drain(start..).collect())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Value, A::Error> {
        let mut next = map.next_key_seed(Key)?;
        if matches!(next, Some(Cow::Borrowed(key)) if key == NUMBER_KEY && !self.parser.is_in_source(key)) {
            return self.parser.number(Number::parse(&map.next_value::<String>()?));
        }
        self.descend()?;
        let (start, budget) = (self.parser.entries.len(), self.parser.budget);
        let mut skipped = None;
        while let Some(key) = next {
            let wanted = match *self.need {
                Need::All => Some((self.parser.text(&key)?, self.need)),
                Need::Values(need) => Some((self.parser.text(&key)?, need)),
                Need::Fields(fields) => {
                    fields.iter().find(|(name, _)| *name == key).map(|(name, need)| (Text::from(*name), need))
                }
            };
            if let Some((key, need)) = wanted {
                let entry = (key, map.next_value_seed(self.inner(need))?);
                let pushed = push(&mut self.parser.entries, entry, budget);
                self.parser.afford(pushed)?;
            } else {
                self.skip(&mut map)?;
                skipped.get_or_insert(key);
            }
            next = map.next_key_seed(Key)?;
        }
        let kept = self.parser.entries.len() - start;
        self.parser.afford(budget.allocate::<(Text, Value)>(kept.max(1)))?;
        Ok(Value::Object(match skipped {
            // An empty object is falsy, so one that was not empty keeps a key that nothing reads.
            Some(key) if kept == 0 => Object::from_distinct([(self.parser.text(&key)?, Value::Null)]),
            _ => self.parser.entries.drain(start..).collect(),
        }))
    }
}

struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Cow<'de, str>;

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_str<E: de::Error>(self, key: &'de str) -> Result<Self::Value, E> {
        Ok(Cow::Borrowed(key))
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok(Cow::Owned(key.to_owned()))
    }
}

/// Whether valid JSON nests past `levels`. serde_json does not count what it skips.
#[inline]
fn nests_deeper(json: &str, levels: usize) -> bool {
    if json.len() <= 2 * levels || !json.starts_with(['[', '{']) {
        return false;
    }
    // This count vectorises, and settles nearly every value. `[` and `{` differ in one bit.
    let openers = |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(byte | 0x20 == b'{')).sum::<u8>());
    if json.as_bytes().chunks(224).map(openers).sum::<usize>() <= levels {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == levels => return true,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONLY_A: Need<'static> = Need::Fields(&[("a", Need::All)]);

    fn only_a(source: &str) -> Result<Value, ParseError> {
        parse_needed(source, &ONLY_A, &Budget::new(usize::MAX), None)
    }

    #[test]
    fn keeps_order_and_integers() {
        let source = r#"{"z":18446744073709551615,"a":-9223372036854775808,"m":[0.1,2.638344616030823e-256]}"#;
        assert_eq!(parse(source).unwrap().to_json(), source);
        assert_eq!(parse(r#"{"a":1,"b":2,"a":3}"#).unwrap().to_json(), r#"{"a":3,"b":2}"#);
        let lookalike = r#"{"$serde_json::private::Number":"1"}"#;
        assert_eq!(parse(lookalike).unwrap().to_json(), lookalike);
    }

    #[test]
    fn refuses_depth_whether_kept_or_skipped() {
        for key in ["a", "b"] {
            let nested = |levels: usize| format!(r#"{{"{key}":{}"\"[["{}}}"#, "[".repeat(levels), "]".repeat(levels));
            assert!(only_a(&nested(MAX_DEPTH - 1)).is_ok());
            assert!(matches!(only_a(&nested(MAX_DEPTH)), Err(ParseError::TooDeep)));
            assert!(matches!(only_a(&nested(100_000)), Err(ParseError::TooDeep)));
        }
    }

    #[test]
    fn pays_only_for_what_it_keeps() {
        let within = |key: &str| {
            let source = format!(r#"{{"{key}":[{}0]}}"#, "0,".repeat(10_000));
            parse_needed(&source, &ONLY_A, &Budget::new(10_000), None)
        };
        assert!(within("b").is_ok());
        assert!(matches!(within("a"), Err(ParseError::TooLarge)));
    }
}
