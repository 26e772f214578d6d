//! A call's result, and how a model reads it.

mod cut;
mod toon;

use std::fmt;

use gx_core::Format;
use gx_core::json::{Budget, OverBudget, Value};
use http::StatusCode;
use serde::de::DeserializeOwned;

pub(crate) use cut::cut_text;
pub use toon::toon;

use crate::error::Error;
use crate::tool::Tool;

/// The result of a call. `T` is the type that the tool's `output.schema` describes.
#[derive(Clone)]
pub struct Output<T = ()> {
    tool: &'static Tool,
    value: Value,
    status: Option<StatusCode>,
    empty: bool,
    data: T,
}

impl Output {
    pub(crate) fn new(tool: &'static Tool, value: Value, status: Option<StatusCode>) -> Self {
        Self { tool, value, status, empty: false, data: () }
    }

    pub(crate) fn empty(tool: &'static Tool, status: StatusCode) -> Self {
        Self { empty: true, ..Self::new(tool, Value::Null, Some(status)) }
    }

    pub(crate) fn with_data<T>(self, data: T) -> Output<T> {
        Output { tool: self.tool, value: self.value, status: self.status, empty: self.empty, data }
    }
}

impl<T> Output<T> {
    /// The typed result.
    pub fn data(&self) -> &T {
        &self.data
    }

    /// The typed result, by value.
    pub fn into_data(self) -> T {
        self.data
    }

    /// The result as a model reads it, in the tool's format. It is written on each call of this method.
    pub fn text(&self) -> String {
        self.render(self.tool.format)
    }

    /// The result in `format`.
    pub fn render(&self, format: Format) -> String {
        match self.status {
            Some(status) if self.empty && format != Format::Json => format!("done (HTTP {})", status.as_u16()),
            _ => render(&self.value, format, self.tool.table),
        }
    }

    /// The result as JSON, after `pick`.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Reads the result into a type of your own.
    ///
    /// # Errors
    /// [`Error::BadReply`] if it does not fit.
    pub fn parse<U: DeserializeOwned>(&self) -> Result<U, Error> {
        U::deserialize(&self.value)
            .map_err(|error| Error::BadReply(format!("the result does not fit the type asked for: {error}")))
    }

    /// The reply's status. A function has none.
    pub fn status(&self) -> Option<StatusCode> {
        self.status
    }

    /// The result in `format`, in at most `limit` characters, and whether anything was left out.
    pub(crate) fn render_within(&self, format: Format, limit: usize) -> (String, bool) {
        let whole = self.render(format);
        if cut::fits(&whole, limit) {
            return (whole, false);
        }
        let by_rows = cut::cut_rows(&self.value, limit, |value| render(value, format, self.tool.table));
        (by_rows.unwrap_or_else(|| cut_text(whole, limit)), true)
    }
}

/// The same as [`Output::text`].
impl<T> fmt::Display for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Output");
        fields.field("tool", &self.tool.name).field("status", &self.status);
        fields.field("value", &format_args!("{}", self.value)).finish()
    }
}

fn render(value: &Value, format: Format, table: Option<&str>) -> String {
    match (format, value) {
        (Format::Toon | Format::Text, Value::String(text)) => str::to_owned(text),
        (Format::Toon, Value::Array(_)) => toon(value, table),
        (Format::Toon, _) => toon(value, None),
        (Format::Text, Value::Array(items)) if !items.is_empty() && items.iter().all(Value::is_scalar) => {
            let mut lines = String::new();
            items.iter().for_each(|item| lines.extend([&render(item, format, None), "\n"]));
            lines.pop();
            lines
        }
        (Format::Text | Format::Json, _) => value.to_json(),
    }
}

/// Pays for the most that `value` can take as text in any format. Values share parts, so this can far
/// exceed what the value itself takes.
pub(crate) fn afford_rendering(value: &Value, budget: &Budget) -> Result<(), OverBudget> {
    const PUNCTUATION_OR_NUMBER: usize = 32;
    fn escaped(text: &str) -> usize {
        // A count in one byte vectorises.
        let escapes =
            |chunk: &[u8]| chunk.iter().map(|byte| u8::from(matches!(byte, ..b' ' | b'"' | b'\\'))).sum::<u8>();
        text.len() + 5 * text.as_bytes().chunks(224).map(|chunk| usize::from(escapes(chunk))).sum::<usize>()
    }
    fn walk(value: &Value, indent: usize, budget: &Budget) -> Result<(), OverBudget> {
        budget.spend(PUNCTUATION_OR_NUMBER + indent)?;
        match value {
            Value::String(text) => budget.spend(escaped(text)),
            Value::Decimal(decimal) => budget.spend(decimal.as_str().len()),
            Value::Array(items) => items.iter().try_for_each(|item| walk(item, indent + 2, budget)),
            Value::Object(object) => object
                .iter()
                .try_for_each(|(key, value)| budget.spend(escaped(key)).and_then(|()| walk(value, indent + 2, budget))),
            Value::Null | Value::Bool(_) | Value::Number(_) => Ok(()),
        }
    }
    walk(value, 0, budget)
}
