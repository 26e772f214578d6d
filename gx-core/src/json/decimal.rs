use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_core::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::json::number::{EXACT_INTEGERS, Number};
use crate::json::scan::{Scanner, Token};

/// A JSON number as it was written, such as `1.10`, `2e3` or an amount of 30 digits.
#[derive(Debug, Clone)]
pub struct Decimal(Arc<str>);

impl Decimal {
    /// `text` is a number by JSON's grammar.
    pub(crate) fn new(text: &str) -> Self {
        Self(text.into())
    }

    /// `text`, if it is a number by JSON's grammar.
    pub fn parse(text: &str) -> Option<Self> {
        matches!(Scanner::new(text).token(), Ok(Token::Number(digits)) if digits == text).then(|| Self::new(text))
    }

    /// The number as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The nearest float, unless the number is too large for one.
    pub fn nearest(&self) -> Option<Number> {
        Number::finite(self.0.parse().ok()?)
    }

    /// The nearest float, if writing that gives the same value.
    pub fn lossless(&self) -> Option<f64> {
        let float = self.nearest()?.as_f64();
        (normalised(&format!("{float:e}")) == normalised(&self.0)).then_some(float)
    }

    /// The float that stands for this number. A fraction is rounded, but past 2^53 it may be an id, and never is.
    pub fn to_float(&self) -> Option<f64> {
        let float = self.nearest()?.as_f64();
        // C prints a float with 17 digits, where fewer would do.
        let is_printed_float = || self.has_exponent() && normalised(&format!("{float:.16e}")) == normalised(&self.0);
        (float.abs() < EXACT_INTEGERS || self.lossless().is_some() || is_printed_float()).then_some(float)
    }

    fn has_exponent(&self) -> bool {
        self.0.contains(['e', 'E'])
    }
}

impl From<Number> for Decimal {
    fn from(number: Number) -> Self {
        Self::new(&number.to_string())
    }
}

/// The sign, the significant digits, and the power of ten of the last of them.
fn normalised(text: &str) -> (bool, String, i64) {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole.trim_start_matches('-'), fraction].concat();
    let significant = digits.trim_end_matches('0');
    let shift = (digits.len() - significant.len()) as i64 - fraction.len() as i64;
    match significant.trim_start_matches('0') {
        "" => (false, String::new(), 0),
        digits => (text.starts_with('-'), digits.into(), exponent.parse().unwrap_or(i64::MAX).saturating_add(shift)),
    }
}

/// Exactly, by value.
impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || normalised(&self.0) == normalised(&other.0)
    }
}

impl Eq for Decimal {}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        normalised(&self.0).hash(state);
    }
}

/// As a plain number where that loses no digit, not even a final zero. Otherwise as raw JSON, which only serde_json
/// knows how to write.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Ok(integer) = self.0.parse() {
            return serializer.serialize_i64(integer);
        }
        match self.lossless() {
            Some(float) if self.has_exponent() || format!("{float:?}") == *self.0 => serializer.serialize_f64(float),
            _ => serde_json::from_str::<&RawValue>(&self.0).map_err(ser::Error::custom)?.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_stands_only_for_what_it_does_not_change() {
        for kept in ["0.33333333333333333333", "1e300", "1.0000000000000001e+300", "100000000000000000000000"] {
            assert!(Decimal::new(kept).to_float().is_some(), "{kept}");
        }
        for changed in ["9007199254740993.0", "9.007199254740993e15", "18446744073709551616", "1e400"] {
            assert_eq!(Decimal::new(changed).to_float(), None, "{changed}");
        }
        let floats = [1 << 53, (1 << 53) + 1, 1 << 60, 10_i64.pow(18)].map(|integer| Number::Int(integer).to_float());
        assert_eq!(floats, [Some(9007199254740992.0), None, None, Some(1e18)]);
    }
}
