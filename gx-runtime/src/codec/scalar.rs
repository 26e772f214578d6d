//! Reads the values that hold no typed value in turn. Each error is the complaint, without the place.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gx_core::json::Number;
use gx_core::rule::{self, Type};

use crate::codec::blob::Blob;
use crate::codec::source::Source;

pub(super) fn unsigned(number: Number) -> Result<u64, String> {
    match number {
        Number::Big(integer) => Ok(integer),
        Number::Float(float) if float.fract() != 0.0 => Err(Type::Integer.complaint(number)),
        _ => rule::integer(number)?.try_into().map_err(|_| format!("must be at least 0, got {number}")),
    }
}

/// Base64 text, or `{"text" | "base64", "name", "content_type"}`. Nothing here is ever a path.
pub(super) fn blob(source: Source<'_>) -> Result<Blob, String> {
    let complaint = || {
        let object = r#"{"text" or "base64", "name", "content_type"}"#;
        format!("must be base64 text, or an object {object}, got {}", source.describe())
    };
    if let Some(text) = source.as_str() {
        return from_base64(text).ok_or_else(complaint);
    }
    let [mut text, mut base64, mut name, mut content_type] = [None; 4];
    for (key, value) in source.entries().filter(|(_, value)| !value.is_null()) {
        let field = match key {
            "text" => &mut text,
            "base64" => &mut base64,
            "name" => &mut name,
            "content_type" => &mut content_type,
            _ => return Err(complaint()),
        };
        *field = Some(value.as_str().ok_or_else(complaint)?);
    }
    let blob = match (text, base64) {
        (Some(text), None) => Blob::from(text),
        (None, Some(base64)) => from_base64(base64).ok_or("has a `base64` that is not valid base64")?,
        _ => return Err(complaint()),
    };
    Ok(content_type.into_iter().fold(name.into_iter().fold(blob, Blob::with_name), Blob::with_content_type))
}

/// Servers break lines, leave out the padding and use either alphabet.
fn from_base64(text: &str) -> Option<Blob> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let alphabet = if text.contains(['-', '_']) { &base64::alphabet::URL_SAFE } else { &base64::alphabet::STANDARD };
    GeneralPurpose::new(alphabet, config).decode(text.replace(['\r', '\n'], "")).ok().map(Blob::from)
}
