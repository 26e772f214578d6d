//! Reads the values that hold no typed value in turn.

use gx_core::json::{Decimal, Number};
use gx_core::rule::{self, Type};

use crate::codec::blob::Blob;
use crate::codec::source::Source;

/// Why a number is not of its type.
#[derive(Clone, Copy)]
pub(super) enum NumberFault {
    Fraction,
    Range,
    Negative,
    ChangedByFloat,
    /// It came as a float, from a parser that may have dropped digits.
    MayBeRounded,
}

impl NumberFault {
    pub fn complaint(self, given: &str) -> String {
        match self {
            Self::Fraction => Type::Integer.complaint(given),
            Self::Range => rule::beyond_64_bits(given),
            Self::Negative => format!("must be at least 0, got {given}"),
            Self::ChangedByFloat => rule::changed_by_float(given),
            Self::MayBeRounded => format!("may have lost digits on its way here, so give it in quotes; got {given}"),
        }
    }
}

#[inline]
pub(super) fn integer(number: Number) -> Result<i64, NumberFault> {
    number.as_i64().ok_or(if number.as_f64().fract() == 0.0 { NumberFault::Range } else { NumberFault::Fraction })
}

pub(super) fn unsigned(number: Number) -> Result<u64, NumberFault> {
    match number {
        Number::Big(integer) => Ok(integer),
        _ => integer(number)?.try_into().map_err(|_| NumberFault::Negative),
    }
}

/// `number` is the nearest to `source`, which a caller gave if it `is_argument`.
#[inline]
pub(super) fn float(number: Number, source: Source<'_>, is_argument: bool) -> Result<f64, NumberFault> {
    if !number.is_large() {
        return Ok(number.as_f64());
    }
    if is_argument && source.is_rounded_id() {
        return Err(NumberFault::MayBeRounded);
    }
    source.as_decimal().map_or_else(|| number.to_float(), Decimal::to_float).ok_or(NumberFault::ChangedByFloat)
}

/// `None` if `source` is no number.
pub(super) fn decimal(source: Source<'_>, is_argument: bool) -> Option<Result<Decimal, NumberFault>> {
    if let Some(decimal) = source.as_decimal() {
        return Some(Ok(decimal.clone()));
    }
    Some(match source.as_number()? {
        number if is_argument && number.may_be_rounded() => Err(NumberFault::MayBeRounded),
        // A parser leaves `5.0` a float, and its scale is 1.
        Number::Float(float) if let Some(decimal) = Decimal::parse(&format!("{float:?}")) => Ok(decimal),
        number => Ok(number.into()),
    })
}

pub(super) fn blob_complaint(given: &str) -> String {
    format!(r#"must be base64 text, or an object {{"text" or "base64", "name", "content_type"}}, got {given}"#)
}

/// Why a value is no `bytes`.
pub(super) enum BlobFault {
    Shape,
    InnerBase64,
}

/// Base64 text, or `{"text" | "base64", "name", "content_type"}`. Nothing here is ever a path.
pub(super) fn blob(source: Source<'_>) -> Result<Blob, BlobFault> {
    if let Some(text) = source.as_str() {
        return Blob::from_base64(text).ok_or(BlobFault::Shape);
    }
    let [mut text, mut base64, mut name, mut content_type] = [None; 4];
    for (key, value) in source.entries().filter(|(_, value)| !value.is_null()) {
        let field = match key {
            "text" => &mut text,
            "base64" => &mut base64,
            "name" => &mut name,
            "content_type" => &mut content_type,
            _ => return Err(BlobFault::Shape),
        };
        *field = Some(value.as_str().ok_or(BlobFault::Shape)?);
    }
    let blob = match (text, base64) {
        (Some(text), None) => Blob::from(text),
        (None, Some(base64)) => Blob::from_base64(base64).ok_or(BlobFault::InnerBase64)?,
        _ => return Err(BlobFault::Shape),
    };
    Ok(content_type.into_iter().fold(name.into_iter().fold(blob, Blob::with_name), Blob::with_content_type))
}
