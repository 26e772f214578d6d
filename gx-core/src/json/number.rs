use std::cmp::Ordering;
use std::fmt;

/// 2^53. Below it a float holds every integer.
pub(crate) const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;

/// A JSON number. Integers are exact to 64 bits, signed or not, also when compared with floats.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    /// An integer.
    Int(i64),
    /// An integer above `i64::MAX`.
    Big(u64),
    /// Any other finite number.
    Float(f64),
}

impl Number {
    /// Parses the JSON spelling of a number.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_serde(&text.parse().ok()?)
    }

    /// Converts a number of serde_json, unless it is too large for a float.
    #[inline]
    pub fn from_serde(number: &serde_json::Number) -> Option<Self> {
        (number.as_i64().map(Self::Int))
            .or_else(|| number.as_u64().map(Self::Big))
            .or_else(|| number.as_f64().and_then(Self::finite))
    }

    /// `float`, unless it is infinite or not a number.
    pub fn finite(float: f64) -> Option<Self> {
        float.is_finite().then_some(Self::Float(float))
    }

    /// `integer`, exactly if it fits in 64 bits.
    #[inline]
    pub fn from_i128(integer: i128) -> Self {
        (i64::try_from(integer).map(Self::Int))
            .or_else(|_| u64::try_from(integer).map(Self::Big))
            .unwrap_or(Self::Float(integer as f64))
    }

    /// The value, if it is held as an integer.
    #[inline]
    pub fn as_i128(self) -> Option<i128> {
        match self {
            Self::Int(integer) => Some(integer.into()),
            Self::Big(integer) => Some(integer.into()),
            Self::Float(_) => None,
        }
    }

    /// The value, if it is certainly this integer. From 2^53 up, a float may have been rounded when it was read.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match self {
            Self::Int(integer) => Some(integer),
            Self::Big(_) => None,
            Self::Float(float) => (float.fract() == 0.0 && float.abs() < EXACT_INTEGERS).then_some(float as i64),
        }
    }

    /// The float that stands for this number, unless that would be written back as another integer.
    #[inline]
    pub fn to_float(self) -> Option<f64> {
        let float = self.as_f64();
        let is_kept = !self.is_large() || float.to_string() == self.to_string();
        is_kept.then_some(float)
    }

    /// Whether it is 2^53 or more in size.
    #[inline]
    pub fn is_large(self) -> bool {
        self.as_f64().abs() >= EXACT_INTEGERS
    }

    /// Whether it is a float with all of its digits in use, as one is that a parser has rounded.
    pub fn may_be_rounded(self) -> bool {
        const CERTAIN_DIGITS: usize = 15;
        let Self::Float(float) = self else { return false };
        let scientific = format!("{float:e}");
        scientific.bytes().take_while(|byte| *byte != b'e').filter(u8::is_ascii_digit).count() > CERTAIN_DIGITS
    }

    /// The nearest float.
    #[inline]
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(integer) => integer as f64,
            Self::Big(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.as_i128(), other.as_i128()) {
            return left.cmp(&right);
        }
        // Rounding an integer keeps order but can make a tie, which the whole numbers then break.
        let whole = |number: &Self| number.as_i128().unwrap_or(number.as_f64() as i128);
        let (left, right) = (self.as_f64() + 0.0, other.as_f64() + 0.0);
        left.total_cmp(&right).then_with(|| whole(self).cmp(&whole(other)))
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

/// Plain decimal: no exponent, no `.0` and no `-0`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(integer) => integer.fmt(f),
            Self::Big(integer) => integer.fmt(f),
            Self::Float(float) => (float + 0.0).fmt(f),
        }
    }
}

impl serde_core::Serialize for Number {
    fn serialize<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Int(integer) => serializer.serialize_i64(integer),
            Self::Big(integer) => serializer.serialize_u64(integer),
            Self::Float(float) => serializer.serialize_f64(float),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number::{Big, Float, Int};

    #[test]
    fn orders_integers_and_floats_exactly() {
        let ascending =
            [Float(-1e300), Int(i64::MIN), Float(-0.5), Int(0), Float(9007199254740992.0), Int(9007199254740993)];
        assert!(ascending.is_sorted_by(|a, b| a < b));
        assert!(Int(i64::MAX) < Float(9223372036854775808.0) && Big(u64::MAX) < Float(18446744073709551616.0));
        assert_eq!(Float(-0.0), Int(0));
    }

    #[test]
    fn prints_plain_decimals() {
        let printed = [Float(1e-7), Float(5.0), Float(-0.0), Float(1e21)].map(|number| number.to_string());
        assert_eq!(printed, ["0.0000001", "5", "0", "1000000000000000000000"]);
    }
}
