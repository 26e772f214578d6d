//! Builds only the needed part of a JSON text, within a budget.

use crate::json::budget::{Budget, OverBudget};
use crate::json::decimal::Decimal;
use crate::json::number::Number;
use crate::json::scan::{MAX_DEPTH, ParseError, Quoted, Scanner, Token};
use crate::json::scrub::{Scrub, scrubbed_field, with_scrubbed_keys};
use crate::json::text::Text;
use crate::json::value::{Object, Value};
use crate::pick::Need;

impl From<OverBudget> for ParseError {
    fn from(OverBudget: OverBudget) -> Self {
        Self::TooLarge
    }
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
    let mut parser = Parser::new(source, budget, scrub);
    let value = parser.value(need, MAX_DEPTH)?;
    parser.scanner.peek().map_or(Ok(value), |_| Err(parser.scanner.expected("the end")))
}

/// As [`parse_needed`], for a text of any number of values, one after another.
pub fn parse_each(
    source: &str,
    need: &'static Need<'static>,
    budget: &Budget,
    scrub: Option<&dyn Scrub>,
) -> Result<Vec<Value>, ParseError> {
    let (mut parser, mut values) = (Parser::new(source, budget, scrub), Vec::new());
    while parser.scanner.peek().is_some() {
        push(&mut values, parser.value(need, MAX_DEPTH)?, budget)?;
    }
    Ok(values)
}

/// Builds values from a text.
pub struct Parser<'a> {
    /// Where it stands. A caller may read the values that it wants no tree of from this.
    pub scanner: Scanner<'a>,
    budget: &'a Budget,
    scrub: Option<&'a dyn Scrub>,
    shortest_scrubbed: usize,
    // Shared by all open arrays and objects, so that each takes one allocation of the right size.
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    unescaped: String,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `source`.
    #[inline]
    pub fn new(source: &'a str, budget: &'a Budget, scrub: Option<&'a dyn Scrub>) -> Self {
        let (scanner, shortest_scrubbed) = (Scanner::new(source), scrub.map_or(usize::MAX, Scrub::shortest));
        Self {
            scanner,
            budget,
            scrub,
            shortest_scrubbed,
            items: Vec::new(),
            entries: Vec::new(),
            unescaped: String::new(),
        }
    }

    /// The scrub, unless `text` is too short for it. Removing escapes makes no text longer.
    #[inline]
    fn scrub_for(&self, text: &str) -> Option<&'a dyn Scrub> {
        self.scrub.filter(|_| text.len() >= self.shortest_scrubbed)
    }

    #[inline]
    fn scrubbed_field(&self, key: Option<&str>, value: Value) -> Value {
        value.as_str().and_then(|text| scrubbed_field(key?, &value, self.scrub_for(text)?)).unwrap_or(value)
    }

    /// All of the next value, which may nest `levels` deep.
    #[inline]
    pub fn whole_value(&mut self, levels: usize) -> Result<Value, ParseError> {
        self.value(&Need::All, levels)
    }

    fn value(&mut self, need: &'static Need<'static>, levels: usize) -> Result<Value, ParseError> {
        let inner_levels = || levels.checked_sub(1).ok_or(ParseError::TooDeep);
        Ok(match self.scanner.token()? {
            Token::Null => Value::Null,
            Token::Bool(value) => Value::Bool(value),
            Token::Number(digits) => match self.scrub_for(digits).and_then(|scrub| scrub.number(digits)) {
                Some(replacement) => Value::String(copy(&replacement, self.budget)?),
                None => number(digits, self.budget)?,
            },
            Token::String(quoted) => {
                let (budget, scrub) = (self.budget, self.scrub_for(quoted.raw));
                let text = self.text(quoted)?;
                Value::String(match scrub.and_then(|scrub| scrub.text(text)) {
                    Some(replacement) => budget.spend(replacement.len()).and_then(|()| copy(&replacement, budget))?,
                    None => copy(text, budget)?,
                })
            }
            Token::Array => self.array(need, inner_levels()?)?,
            Token::Object => Value::Object(self.object(need, inner_levels()?)?),
        })
    }

    #[inline]
    fn text(&mut self, quoted: Quoted<'a>) -> Result<&str, OverBudget> {
        if quoted.has_escapes {
            self.budget.spend(quoted.raw.len().saturating_sub(self.unescaped.capacity()))?;
        }
        Ok(quoted.text(&mut self.unescaped))
    }

    fn array(&mut self, need: &'static Need<'static>, levels: usize) -> Result<Value, ParseError> {
        let start = self.items.len();
        while self.scanner.next_item(self.items.len() == start)? {
            let item = self.value(need, levels)?;
            push(&mut self.items, item, self.budget)?;
        }
        self.budget.allocate::<Value>(self.items.len() - start)?;
        Ok(self.items.drain(start..).collect())
    }

    fn object(&mut self, need: &'static Need<'static>, levels: usize) -> Result<Object, ParseError> {
        let (start, budget, mut has_entries) = (self.entries.len(), self.budget, false);
        while let Some(key) = self.scanner.next_key(!has_entries)? {
            let key = self.text(key)?;
            let wanted = match *need {
                Need::All => Some((copy(key, budget)?, need)),
                Need::Values(need) => Some((copy(key, budget)?, need)),
                Need::Fields(fields) => {
                    fields.iter().find(|(name, _)| *name == key).map(|(name, need)| (Text::from(*name), need))
                }
            };
            match wanted {
                Some((key, need)) => {
                    let value = self.value(need, levels)?;
                    let value = self.scrubbed_field(Some(&key), value);
                    push(&mut self.entries, (key, value), budget)?;
                }
                None => self.scanner.skip(levels)?,
            }
            has_entries = true;
        }
        budget.allocate::<(Text, Value)>((self.entries.len() - start).max(1))?;
        // An empty object is falsy, so one that was not empty keeps a key that nothing reads.
        if self.entries.len() == start && has_entries {
            return Ok(Object::from_distinct([(Text::from("\0"), Value::Null)]));
        }
        let object: Object = self.entries.drain(start..).collect();
        match self
            .scrub
            .filter(|_| !matches!(need, Need::Fields(_)))
            .and_then(|scrub| with_scrubbed_keys(&object, scrub))
        {
            Some(scrubbed) => {
                scrubbed.iter().try_for_each(|(key, _)| budget.allocate::<u8>(key.len()))?;
                Ok(scrubbed)
            }
            None => Ok(object),
        }
    }
}

#[inline]
fn copy(text: &str, budget: &Budget) -> Result<Text, OverBudget> {
    budget.allocate::<u8>(text.len()).map(|()| Text::copy(text))
}

/// The number that JSON writes as `digits`.
fn number(digits: &str, budget: &Budget) -> Result<Value, OverBudget> {
    // A float writes any 15 digits back, but not a final zero, nor a small number without an exponent.
    let is_plain = |(whole, fraction): (&str, &str)| {
        whole.len() + fraction.len() <= 15
            && !fraction.contains(['e', 'E'])
            && (fraction == "0" || !fraction.ends_with('0'))
            && !(whole.trim_start_matches('-') == "0" && fraction.starts_with("0000"))
    };
    let exact = match digits.parse() {
        Ok(integer) => (digits != "-0").then_some(Number::Int(integer)),
        Err(_) if digits.split_once('.').is_some_and(is_plain) => digits.parse().ok().map(Number::Float),
        Err(_) => digits.parse().ok().map(Number::Big),
    };
    match exact {
        Some(number) => Ok(Value::Number(number)),
        None => budget.allocate::<u8>(digits.len()).map(|()| Value::Decimal(Decimal::new(digits))),
    }
}

/// Pushes `item`, charging first for any growth.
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

#[cfg(test)]
mod tests {
    use super::*;

    const ONLY_A: Need<'static> = Need::Fields(&[("a", Need::All)]);

    fn only_a(source: &str) -> Result<Value, ParseError> {
        parse_needed(source, &ONLY_A, &Budget::new(usize::MAX), None)
    }

    #[test]
    fn keeps_order_and_every_digit() {
        let numbers = "18446744073709551615,-9223372036854775808,123456789012345678901234567890,0.12345678901234567891,\
            0.1,1.10,5.0,-0,-0.0,0.0001,0.00001,2E+3,1e400,2.638344616030823e-256,123456789012345.6";
        let source = format!(r#"{{"z":[{numbers}],"a":null}}"#);
        assert_eq!(parse(&source).unwrap().to_json(), source);
        assert_eq!(parse(r#"{"a":1,"b":2,"a":3}"#).unwrap().to_json(), r#"{"a":3,"b":2}"#);
    }

    #[test]
    fn numbers_are_equal_by_value() {
        assert_eq!(parse("[1.10,2e3,-0,1e400]").unwrap(), parse("[1.1,2000,0,10.0e399]").unwrap());
        assert_ne!(parse("100000000000000000000001").unwrap(), parse("100000000000000000000002").unwrap());
    }

    #[test]
    fn half_an_emoji_is_a_replacement_character() {
        assert_eq!(
            parse(r#""\ud83d\ude00 \ud83d \ude00\ud83d\u0041""#).unwrap().as_str(),
            Some("😀 \u{fffd} \u{fffd}\u{fffd}A")
        );
    }

    #[test]
    fn agrees_with_serde_json_on_random_text() {
        let pieces =
            r#"{ } [ ] , : " "a" "a": \ \n \u00e9 \u12 é 0 1 - . e + true null nul 12345678 {"a": [[ ]] "\"" ! #"#;
        let pieces: Vec<&str> = pieces.split(' ').chain([" ", "\n", "\u{1}", "\u{7f}"]).collect();
        let (mut rng, mut valid) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..200_000 {
            let text: String = (0..rng.usize(1..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            for text in [format!("\"{text}\""), format!("{{\"b\":[{text}]}}"), text] {
                let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
                assert_eq!((parse(&text).is_ok(), only_a(&text).is_ok()), (is_json, is_json), "{text}");
                if let Ok(expected) = serde_json::from_str::<serde_json::Value>(&text) {
                    let written = parse(&text).unwrap().to_json();
                    assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap(), expected, "{text}");
                    valid += 1;
                }
            }
        }
        assert!(valid > 30_000, "{valid}");
    }

    #[test]
    fn reads_values_one_after_another() {
        let values = parse_each("{\"a\":1}\r\n\n[2] 3\"x\"", &Need::All, &Budget::new(usize::MAX), None).unwrap();
        assert_eq!(Value::from_iter(values).to_json(), r#"[{"a":1},[2],3,"x"]"#);
        assert_eq!(parse("[1,\n 2 x").unwrap_err().to_string(), "expected `,` or `]` at line 2 column 4");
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
    fn charges_only_for_what_it_keeps() {
        let within = |key: &str| {
            let source = format!(r#"{{"{key}":[{}0]}}"#, "0,".repeat(10_000));
            parse_needed(&source, &ONLY_A, &Budget::new(10_000), None)
        };
        assert!(within("b").is_ok());
        assert!(matches!(within("a"), Err(ParseError::TooLarge)));
    }

    struct Sevens;

    impl Scrub for Sevens {
        fn text(&self, text: &str) -> Option<String> {
            text.contains('7').then(|| "[K]".into())
        }

        fn number(&self, digits: &str) -> Option<String> {
            self.text(digits)
        }
    }

    #[test]
    fn scrubbing_loses_no_field() {
        let source = r#"{"a7":[7,"x7",8],"[K]":2,"b7":3}"#;
        let expected = r#"{"[K] (2)":["[K]","[K]",8],"[K]":2,"[K] (3)":3}"#;
        assert_eq!(parse_needed(source, &Need::All, &Budget::new(9999), Some(&Sevens)).unwrap().to_json(), expected);
        assert_eq!(crate::json::scrub::scrubbed(&parse(source).unwrap(), &Sevens).unwrap().to_json(), expected);
    }
}
