//! The constraints that a tool file can put on a value.

use std::fmt;

use crate::json::decimal::Decimal;
use crate::json::number::Number;
use crate::pattern::{Effort, Pattern};
use crate::string_format::StringFormat;
use crate::text::{abridged, counted};

/// One constraint.
#[derive(Debug, Clone, Copy)]
pub enum Rule<'a> {
    /// `min`
    Min(Number),
    /// `max`
    Max(Number),
    /// `min_length`
    MinLength(usize),
    /// `max_length`
    MaxLength(usize),
    /// `min_items`
    MinItems(usize),
    /// `max_items`
    MaxItems(usize),
    /// `pattern`
    Matches(&'a Pattern<'a>),
    /// `format`, on a string
    Format(StringFormat),
    /// `enum`
    OneOf(&'a [Subject<'a>]),
    /// The rules of `items`, which whoever walks the list applies to each item.
    Each(&'a [Rule<'a>]),
    /// No constraint: the number may also come as a string of its digits.
    MayBeQuoted,
}

/// What a rule looks at.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject<'a> {
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A string.
    Text(&'a str),
    /// A list of this many items.
    List(usize),
}

impl Subject<'_> {
    /// The nearest number, which is all that a bound needs.
    pub fn of_decimal(decimal: &Decimal) -> Self {
        let beyond_floats = if decimal.as_str().starts_with('-') { f64::MIN } else { f64::MAX };
        Self::Number(Number::parse(decimal.as_str()).unwrap_or(Number::Float(beyond_floats)))
    }
}

impl Rule<'_> {
    /// Whether `subject` keeps this rule. A rule for another type of value holds.
    #[inline(always)]
    pub fn holds(&self, subject: Subject<'_>, effort: &mut Effort) -> bool {
        // The usual bounds are small enough to stand in each caller.
        match (*self, subject) {
            (Self::Min(Number::Int(min)), Subject::Number(Number::Int(number))) => number >= min,
            (Self::Max(Number::Int(max)), Subject::Number(Number::Int(number))) => number <= max,
            (Self::MaxLength(max), Subject::Text(text)) if text.len() <= max => true,
            _ => self.holds_in_general(subject, effort),
        }
    }

    fn holds_in_general(&self, subject: Subject<'_>, effort: &mut Effort) -> bool {
        match (*self, subject) {
            (Self::Min(min), Subject::Number(number)) => number >= min,
            (Self::Max(max), Subject::Number(number)) => number <= max,
            (Self::MinLength(min), Subject::Text(text)) => text.chars().take(min).count() == min,
            (Self::MaxLength(max), Subject::Text(text)) => text.chars().count() <= max,
            (Self::MinItems(min), Subject::List(length)) => length >= min,
            (Self::MaxItems(max), Subject::List(length)) => length <= max,
            (Self::Matches(pattern), Subject::Text(text)) => pattern.is_match(text, effort),
            (Self::Format(format), Subject::Text(text)) => format.accepts(text),
            (Self::OneOf(allowed), _) => allowed.contains(&subject),
            _ => true,
        }
    }

    /// Says how `subject` breaks this rule: "must be at least 1, got 0". Text is quoted only if it `may_quote`.
    pub fn complaint(&self, subject: Subject<'_>, effort: Effort, may_quote: bool) -> String {
        match (self, subject) {
            (Self::Matches(pattern), _) if effort.is_spent() => {
                format!("takes too long to match against the pattern {}; send less text", pattern.source())
            }
            (_, Subject::Text(text)) if !may_quote => {
                format!("{self}, got {}", counted(text.chars().count(), "character"))
            }
            (Self::MinLength(_) | Self::MaxLength(_), Subject::Text(text)) => {
                format!("{self}, got {}: {subject}", text.chars().count())
            }
            _ => format!("{self}, got {subject}"),
        }
    }
}

/// The rule as a demand: "must be at least 1".
impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Min(min) => write!(f, "must be at least {min}"),
            Self::Max(max) => write!(f, "must be at most {max}"),
            Self::MinLength(min) => write!(f, "must have at least {}", counted(min, "character")),
            Self::MaxLength(max) => write!(f, "must have at most {}", counted(max, "character")),
            Self::MinItems(min) => write!(f, "must have at least {}", counted(min, "item")),
            Self::MaxItems(max) => write!(f, "must have at most {}", counted(max, "item")),
            Self::Matches(pattern) => write!(f, "must match the pattern {}", pattern.source()),
            Self::Format(format) => write!(f, "must be {}", format.described()),
            Self::OneOf(allowed) => {
                write!(f, "must be one of {}", allowed.iter().map(Subject::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Each(_) => f.write_str("must have valid items"),
            Self::MayBeQuoted => f.write_str("may be in quotes"),
        }
    }
}

/// The value as a message quotes it, cut short if it is long.
impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => serde_json::Value::from(abridged(text, 80)).fmt(f),
            Self::List(length) => f.write_str(&counted(length, "item")),
        }
    }
}

/// The `type` of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in a tool file")]
pub enum Type {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

impl Type {
    /// Every type.
    pub const ALL: [Self; 6] = [Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Array, Self::Object];

    /// The name in a tool file and in JSON Schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "array",
            Self::Object => "object",
        }
    }

    /// Says that `given` is not of this type: "must be an integer, got 5.5".
    pub fn complaint(self, given: impl fmt::Display) -> String {
        let article = if self.name().starts_with(['a', 'i', 'o']) { "an" } else { "a" };
        format!("must be {article} {}, got {given}", self.name())
    }
}

/// `number` as an `integer` input, or the complaint.
pub fn integer(number: Number) -> Result<i64, String> {
    number.as_i64().ok_or_else(|| match number {
        Number::Float(float) if float.fract() != 0.0 => Type::Integer.complaint(number),
        _ => beyond_64_bits(number),
    })
}

/// The complaint about a whole number that is too large, or that a float may have rounded.
pub fn beyond_64_bits(given: impl fmt::Display) -> String {
    format!("must be an integer that fits in 64 bits, written in plain digits, got {given}")
}

/// The complaint about a number past 2^53 that a float would change.
pub fn changed_by_float(given: impl fmt::Display) -> String {
    format!("must be a number that a 64-bit float can hold, got {given}")
}
