//! The arguments that fetch the next page.

use gx_core::json::{self, Value};
use gx_core::paging::InputPath;

use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::codec::violation::InvalidInput;
use crate::request::prepared::Prepared;
use crate::tool::Tool;
use crate::tool::input::Call;

/// `arguments` with the input at `path` set to `value`, and the input and the call that they make.
///
/// A cursor often comes as a number for an input of text, or in a header for an integer, so the input's type decides.
pub(crate) fn with_input(
    tool: &Tool,
    arguments: &Value,
    mode: Mode,
    path: InputPath<'_>,
    value: Value,
) -> Result<(Value, Box<dyn Call>, Prepared), InvalidInput> {
    let other = match &value {
        Value::String(text) => json::parse(text).ok().filter(|json| !json.is_null()),
        other => Some(other.to_json().into()),
    };
    let attempt = |value| {
        let arguments = arguments.with(path, value);
        Prepared::with_input(tool, Source::Ordered(&arguments), mode)
            .map(|(input, prepared)| (arguments, input, prepared))
    };
    attempt(value).or_else(|refusal| other.and_then(|other| attempt(other).ok()).ok_or(refusal))
}

/// A cursor as an argument. A number keeps its digits as text, which a float would change.
pub(crate) fn cursor_value(cursor: &Value) -> Value {
    match cursor {
        Value::Decimal(decimal) => decimal.as_str().into(),
        _ => cursor.clone(),
    }
}
