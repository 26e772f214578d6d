use std::sync::Arc;

use serde_core::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::json::number::Number;

/// A JSON number as it was written, such as `1.10`, `2e3` or an amount of 30 digits.
#[derive(Debug, Clone)]
pub struct Decimal(Arc<str>);

impl Decimal {
    /// `text` is a number by JSON's grammar.
    pub(crate) fn new(text: &str) -> Self {
        Self(text.into())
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

/// As a float where that loses nothing. Otherwise as raw JSON, which only serde_json knows how to write.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.lossless() {
            Some(float) => serializer.serialize_f64(float),
            None => serde_json::from_str::<&RawValue>(&self.0).map_err(ser::Error::custom)?.serialize(serializer),
        }
    }
}
