//! Writes a value in each format.

use gx_core::Format;
use gx_core::json::Value;

use crate::response::text::cut::main_list;
use crate::response::text::toon::{makes_table, toon};

pub(in crate::response) fn render(value: &Value, format: Format, table: Option<&str>) -> String {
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

/// TOON is shorter than compact JSON only for a table, so that is all it is chosen for. A string stays as it is.
pub(in crate::response) fn fitting_format(value: &Value) -> Format {
    // In a record, a short list of labels is no reason to indent all the rest.
    let is_most = |rows: &[Value]| 2 * rows.iter().map(scalars).sum::<usize>() >= scalars(value);
    let is_table = main_list(value).is_some_and(|rows| makes_table(rows) && is_most(rows));
    if is_table || value.as_str().is_some() { Format::Toon } else { Format::Json }
}

fn scalars(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(scalars).sum(),
        Value::Object(object) => object.iter().map(|(_, value)| scalars(value)).sum(),
        _ => 1,
    }
}
