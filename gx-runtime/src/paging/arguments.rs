//! The arguments that fetch the next page.

use gx_core::json::Value;
use gx_core::paging::InputPath;
use serde_json::{Map, Value as Json};

use crate::codec::read::Mode;
use crate::codec::violation::InvalidInput;
use crate::prepared::Prepared;
use crate::tool::Tool;

/// `arguments` with the input at `path` set to `value`, and the call that they make.
///
/// A cursor often comes as a number for an input of text, or in a header for an integer, so the input's type decides.
pub(crate) fn with_input(
    tool: &Tool,
    arguments: &Json,
    mode: Mode,
    path: InputPath<'_>,
    value: Json,
) -> Result<(Json, Prepared), InvalidInput> {
    let other = match &value {
        Json::String(text) => serde_json::from_str(text).ok().filter(|json: &Json| !json.is_null()),
        other => Some(other.to_string().into()),
    };
    let attempt = |value| {
        let mut arguments = arguments.clone();
        *place(&mut arguments, path) = value;
        Prepared::from_arguments(tool, &arguments, mode).map(|prepared| (arguments, prepared))
    };
    attempt(value).or_else(|refusal| other.and_then(|other| attempt(other).ok()).ok_or(refusal))
}

/// A cursor as an argument. A number keeps its digits as text, which a float would change.
pub(crate) fn cursor_value(cursor: &Value) -> Json {
    match cursor {
        Value::Decimal(decimal) => decimal.as_str().into(),
        _ => serde_json::to_value(cursor).unwrap_or_else(|_| cursor.to_json().into()),
    }
}

/// The value at `path`, which is `null` if it is absent.
pub(crate) fn input<'a>(arguments: &'a Json, path: InputPath<'_>) -> &'a Json {
    path.iter().fold(arguments, |json, name| &json[*name])
}

/// The value of a counting input, `step` further on.
pub(crate) fn counted_on(current: &Json, start: i64, step: usize) -> Json {
    let text = || current.as_str()?.trim().parse().ok();
    current.as_i64().or_else(text).unwrap_or(start).saturating_add_unsigned(step as u64).into()
}

/// The place at `path`, with any objects on the way made.
pub(crate) fn place<'a>(arguments: &'a mut Json, path: InputPath<'_>) -> &'a mut Json {
    path.iter().fold(arguments, |json, name| {
        if !json.is_object() {
            *json = Map::new().into();
        }
        &mut json[*name]
    })
}
