//! Numbers of `format: decimal`.

use std::fmt;
use std::str::FromStr;

use gx_core::json;

use crate::codec::typed::{Blank, Place, Typed, View};

/// A number of `format: decimal`, with its digits and its scale: `1.10` is sent as `1.10`. Two are equal by value.
///
/// It does no arithmetic. The feature `rust_decimal` converts it.
///
/// ```
/// let price: gx_runtime::Decimal = "12345678901234567.80".parse()?;
/// assert_eq!(price.as_str(), "12345678901234567.80");
/// # Ok::<(), gx_runtime::DecimalError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Decimal(json::Decimal);

impl Decimal {
    /// The number, as JSON writes it.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The nearest float, unless the number is too large for one.
    pub fn to_f64(&self) -> Option<f64> {
        self.0.nearest().map(json::Number::as_f64)
    }
}

/// A text or a float that is no decimal number.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecimalError;

impl fmt::Display for DecimalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not a decimal number as JSON writes one, such as 1.10")
    }
}

impl std::error::Error for DecimalError {}

impl FromStr for Decimal {
    type Err = DecimalError;

    fn from_str(text: &str) -> Result<Self, DecimalError> {
        json::Decimal::parse(text).map(Self).ok_or(DecimalError)
    }
}

impl From<i64> for Decimal {
    fn from(integer: i64) -> Self {
        Self(json::Number::Int(integer).into())
    }
}

/// With the fewest digits that give this float.
impl TryFrom<f64> for Decimal {
    type Error = DecimalError;

    fn try_from(float: f64) -> Result<Self, DecimalError> {
        json::Number::finite(float).map(|number| Self(number.into())).ok_or(DecimalError)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A precision would cut the text, and not round the number.
        f.pad_integral(!self.as_str().starts_with('-'), "", self.as_str().trim_start_matches('-'))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Typed for Decimal {
    fn view(&self) -> View<'_> {
        View::Decimal(&self.0)
    }

    fn place(&mut self) -> Place<'_> {
        Place::Decimal(&mut self.0)
    }
}

impl Blank for Decimal {
    fn blank() -> Self {
        Self::from(0)
    }
}

#[cfg(feature = "rust_decimal")]
impl From<rust_decimal::Decimal> for Decimal {
    fn from(number: rust_decimal::Decimal) -> Self {
        number.to_string().parse().expect("rust_decimal writes plain digits")
    }
}

/// It fails where `rust_decimal` would have to round.
#[cfg(feature = "rust_decimal")]
impl TryFrom<&Decimal> for rust_decimal::Decimal {
    type Error = rust_decimal::Error;

    fn try_from(number: &Decimal) -> Result<Self, rust_decimal::Error> {
        exactly(number.as_str())
    }
}

#[cfg(feature = "rust_decimal")]
pub(super) fn exactly(text: &str) -> Result<rust_decimal::Decimal, rust_decimal::Error> {
    if !text.contains(['e', 'E']) {
        return rust_decimal::Decimal::from_str_exact(text);
    }
    let converted = rust_decimal::Decimal::from_scientific(text)?;
    let is_exact = json::Decimal::parse(text) == json::Decimal::parse(&converted.to_string());
    if is_exact { Ok(converted) } else { Err(rust_decimal::Error::Underflow) }
}
