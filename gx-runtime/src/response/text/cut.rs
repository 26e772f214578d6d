//! Shortens content for a model, and says what is missing.

use gx_core::json::Value;
use gx_core::text::head;

/// How much of a result its text shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shown {
    All,
    /// This many rows of its main list, and all else.
    Rows(usize),
    /// Its first characters.
    Start,
}

pub(crate) fn fits(text: &str, limit: usize) -> bool {
    text.len() <= limit || head(text, limit).len() == text.len()
}

/// Renders `value` with as many rows of its main list as fit, if any do.
pub(crate) fn cut_rows(value: &Value, limit: usize, render: impl Fn(&Value) -> String) -> Option<(String, Shown)> {
    let rows = main_list(value)?;
    let with = |kept: usize| {
        let text = render(&replace(value, rows, &rows[..kept].iter().cloned().collect()));
        format!("{text}\n[cut: showing the first {kept} of {} rows]", rows.len())
    };
    // Doubling before halving keeps each trial near the size of the limit, however long the list.
    let (mut fitting, mut too_many) = (0, 1);
    while too_many < rows.len() && fits(&with(too_many), limit) {
        (fitting, too_many) = (too_many, rows.len().min(2 * too_many));
    }
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        *if fits(&with(middle), limit) { &mut fitting } else { &mut too_many } = middle;
    }
    (fitting > 0).then(|| (with(fitting), Shown::Rows(fitting)))
}

/// The value itself if it is a list, or else the longest list among its fields, at any depth.
pub(super) fn main_list(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Object(object) => object.iter().filter_map(|(_, value)| main_list(value)).max_by_key(|rows| rows.len()),
        _ => value.as_array(),
    }
}

fn replace(value: &Value, rows: &[Value], kept: &Value) -> Value {
    match value {
        Value::Array(items) if std::ptr::eq(&**items, rows) => kept.clone(),
        Value::Object(object) => {
            Value::object(object.iter().map(|(key, value)| (key.clone(), replace(value, rows, kept))))
        }
        _ => value.clone(),
    }
}

/// Cuts `text` to `limit` characters, note included, at the end of a line if one is near.
pub(crate) fn cut_text(text: String, limit: usize) -> String {
    if fits(&text, limit) {
        return text;
    }
    let total = text.chars().count();
    let note = |kept: usize| format!("\n[cut: showing the first {kept} of {total} characters]");
    let start = head(&text, limit.saturating_sub(note(limit).len()));
    let kept = start.rfind('\n').filter(|end| *end > start.len() / 2).map_or(start, |end| &start[..end]);
    format!("{kept}{}", note(kept.chars().count()))
}
