//! Builds only the needed part of a JSON text, within a budget.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::depth::nests_deeper;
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
    let mut parser =
        Parser { source, budget, scrub, items: Vec::new(), entries: Vec::new(), skipped: None, refusal: None };
    let mut json = serde_json::Deserializer::from_str(source);
    json.disable_recursion_limit();
    let value = Seed { parser: &mut parser, need, levels_left: MAX_DEPTH }.deserialize(&mut json);
    let value = value.and_then(|value| json.end().and_then(|()| parser.settle(source.len())).map(|()| value));
    value.map_err(|error| parser.refusal.unwrap_or(ParseError::Syntax(error)))
}

struct Parser<'a> {
    source: &'a str,
    budget: &'a Budget,
    scrub: Option<&'a dyn Scrub>,
    // Shared by all open arrays and objects, so that each takes one allocation of the right size.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    /// The end of the key whose value was last skipped, and how deep that value may be.
    skipped: Option<(usize, usize)>,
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
        let borrowed = self.offset(text).is_some();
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

    /// Where `text` starts in the source, if it is a part of it.
    #[inline]
    fn offset(&self, text: &str) -> Option<usize> {
        Some(text.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr()))
            .filter(|offset| *offset < self.source.len())
    }

    /// Checks the depth of the value that was last skipped, now that it is known to end before `end`.
    #[inline]
    fn settle<E: de::Error>(&mut self, end: usize) -> Result<(), E> {
        let Some((key_end, levels)) = self.skipped.take().filter(|(key_end, levels)| end - key_end > 2 * levels) else {
            return Ok(());
        };
        let value = self.source.as_bytes()[key_end..end].splitn(2, |byte| *byte == b':').last().unwrap_or_default();
        if nests_deeper(value, levels) { Err(self.refuse(ParseError::TooDeep)) } else { Ok(()) }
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

    /// Skips the value of `key`.
    #[inline]
    fn skip<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        match self.parser.offset(key) {
            Some(start) => {
                map.next_value::<IgnoredAny>()?;
                self.parser.skipped = Some((start + key.len(), self.levels_left));
            }
            // A key with an escape does not say where it stands. Asking for the value's text is slower.
            None if nests_deeper(map.next_value::<&RawValue>()?.get().as_bytes(), self.levels_left) => {
                return Err(self.parser.refuse(ParseError::TooDeep));
            }
            None => {}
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
        if matches!(next, Some(Cow::Borrowed(key)) if key == NUMBER_KEY && self.parser.offset(key).is_none()) {
            return self.parser.number(Number::parse(&map.next_value::<String>()?));
        }
        self.descend()?;
        let (start, budget) = (self.parser.entries.len(), self.parser.budget);
        let mut skipped = None;
        while let Some(key) = next {
            if let Some(offset) = self.parser.offset(&key) {
                self.parser.settle(offset)?;
            }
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
                self.skip(&key, &mut map)?;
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
        for key in ["a", "b", "", "\\u0062"] {
            let nested = |levels: usize| format!(r#"{{"{key}":{}"\"[["{}}}"#, "[".repeat(levels), "]".repeat(levels));
            assert!(only_a(&nested(MAX_DEPTH - 1)).is_ok());
            assert!(matches!(only_a(&nested(MAX_DEPTH)), Err(ParseError::TooDeep)));
            assert!(matches!(only_a(&nested(100_000)), Err(ParseError::TooDeep)));
            assert!(matches!(only_a(&format!(r#"[{},{{"a":1}}]"#, nested(MAX_DEPTH - 1))), Err(ParseError::TooDeep)));
            assert!(only_a(&format!(r#"[{{"{key}" : []}},{}[]]"#, "[],".repeat(200))).is_ok());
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
