//! Writes TOON 4, with two-space indents and commas.

use std::fmt::Write;

use gx_core::json::{Decimal, Lookup, Number, Object, Value};

/// `value` as a TOON document, under the key `name` if there is one.
pub fn toon(value: &Value, name: Option<&str>) -> String {
    let mut encoder = Encoder(String::new());
    match (name, value) {
        (Some(name), _) => encoder.field(name, value, 0),
        (None, Value::Array(items)) if items.is_empty() => encoder.0.push_str("[]"),
        (None, Value::Array(items)) => encoder.array(items, 0),
        (None, Value::Object(object)) => match keyed_header(object) {
            Some(header) => encoder.keyed_table(object, header, 0),
            None => encoder.fields(object, 0),
        },
        (None, _) => encoder.scalar(value),
    }
    encoder.0
}

pub(super) fn makes_table(rows: &[Value]) -> bool {
    table_header(rows.iter()).is_some()
}

/// The row that names the columns, if `rows` make a table.
fn table_header<'a>(mut rows: impl Iterator<Item = &'a Value>) -> Option<&'a Object> {
    let first = rows.next()?;
    (fits_columns(first, first) && rows.all(|row| fits_columns(first, row))).then_some(first.as_object()?)
}

fn keyed_header(object: &Object) -> Option<&Object> {
    table_header(object.iter().map(|(_, row)| row)).filter(|_| object.len() >= 2)
}

fn fits_columns(header: &Value, cell: &Value) -> bool {
    match (header, cell) {
        (Value::Object(columns), Value::Object(row)) => {
            let cells = Lookup::new(row);
            !row.is_empty()
                && columns.len() == row.len()
                && (columns.iter().enumerate())
                    .all(|(i, (key, column))| cells.get(i, key).is_some_and(|cell| fits_columns(column, cell)))
        }
        _ => header.is_scalar() && cell.is_scalar(),
    }
}

/// Each method writes from the current position, which is on a line at `depth`.
struct Encoder(String);

impl Encoder {
    fn line(&mut self, depth: usize) {
        self.0.push('\n');
        (0..depth).for_each(|_| self.0.push_str("  "));
    }

    fn fields(&mut self, object: &Object, depth: usize) {
        for (index, (key, value)) in object.iter().enumerate() {
            if index > 0 {
                self.line(depth);
            }
            self.field(key, value, depth);
        }
    }

    fn field(&mut self, key: &str, value: &Value, depth: usize) {
        self.key(key);
        match value {
            Value::Array(items) if items.is_empty() => self.0.push_str(": []"),
            Value::Array(items) => self.array(items, depth),
            Value::Object(object) if object.is_empty() => self.0.push(':'),
            Value::Object(object) if let Some(header) = keyed_header(object) => self.keyed_table(object, header, depth),
            Value::Object(object) => {
                self.0.push(':');
                self.line(depth + 1);
                self.fields(object, depth + 1);
            }
            _ => {
                self.0.push_str(": ");
                self.scalar(value);
            }
        }
    }

    fn array(&mut self, items: &[Value], depth: usize) {
        let Some(header) = table_header(items.iter()) else { return self.list(items, depth) };
        _ = write!(self.0, "[{}]", items.len());
        self.columns(header);
        self.0.push(':');
        for row in items {
            self.line(depth + 1);
            self.cells(header, row);
        }
    }

    fn keyed_table(&mut self, object: &Object, header: &Object, depth: usize) {
        _ = write!(self.0, "[{}:]", object.len());
        self.columns(header);
        self.0.push(':');
        for (key, row) in object.iter() {
            self.line(depth + 1);
            self.key(key);
            self.0.push_str(": ");
            self.cells(header, row);
        }
    }

    fn list(&mut self, items: &[Value], depth: usize) {
        _ = write!(self.0, "[{}]:", items.len());
        let inline = items.iter().all(Value::is_scalar);
        for (index, item) in items.iter().enumerate() {
            if inline {
                self.0.push(if index == 0 { ' ' } else { ',' });
            } else {
                self.line(depth + 1);
                self.0.push_str(if item.as_object().is_some_and(|object| object.is_empty()) { "-" } else { "- " });
            }
            match item {
                Value::Array(inner) => self.list(inner, depth + 1),
                Value::Object(object) => self.fields(object, depth + 2),
                _ => self.scalar(item),
            }
        }
    }

    fn columns(&mut self, header: &Object) {
        for (index, (key, column)) in header.iter().enumerate() {
            self.0.push(if index == 0 { '{' } else { ',' });
            self.key(key);
            if let Value::Object(group) = column {
                self.columns(group);
            }
        }
        self.0.push('}');
    }

    fn cells(&mut self, header: &Object, row: &Value) {
        let Some(cells) = row.as_object().map(|object| Lookup::new(object)) else { return };
        for (index, (key, column)) in header.iter().enumerate() {
            if index > 0 {
                self.0.push(',');
            }
            let cell = cells.get(index, key).unwrap_or(&Value::Null);
            match column {
                Value::Object(group) => self.cells(group, cell),
                _ => self.scalar(cell),
            }
        }
    }

    fn key(&mut self, key: &str) {
        let bare = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.');
        if bare { self.0.push_str(key) } else { self.quoted(key) }
    }

    fn scalar(&mut self, value: &Value) {
        match value {
            Value::String(text) if needs_quotes(text) => self.quoted(text),
            Value::String(text) => self.0.push_str(text),
            Value::Number(Number::Float(float)) if float.abs() >= 1e21 => {
                self.0.push_str(&format!("{float:e}").replace('e', "e+"));
            }
            Value::Number(Number::Float(float)) if *float != 0.0 && float.abs() < 1e-6 => {
                _ = write!(self.0, "{float:e}")
            }
            Value::Number(number) => _ = write!(self.0, "{number}"),
            Value::Decimal(decimal) => self.decimal(decimal),
            Value::Bool(value) => self.0.push_str(if *value { "true" } else { "false" }),
            Value::Null | Value::Array(_) | Value::Object(_) => self.0.push_str("null"),
        }
    }

    /// TOON has one spelling for each number, with no final zeros. No other digit is lost.
    fn decimal(&mut self, decimal: &Decimal) {
        let digits = decimal.as_str();
        let is_long_integer = digits.len() > "-0".len() && !digits.contains(['.', 'e', 'E']);
        match decimal.lossless().filter(|_| !is_long_integer) {
            Some(float) => self.scalar(&Value::Number(Number::Float(float))),
            None if is_long_integer || digits.contains(['e', 'E']) => self.0.push_str(digits),
            None => self.0.push_str(digits.trim_end_matches('0').trim_end_matches('.')),
        }
    }

    fn quoted(&mut self, text: &str) {
        gx_core::json::push_quoted(&mut self.0, text);
    }
}

fn needs_quotes(text: &str) -> bool {
    let is_structural =
        |byte: u8| byte < b' ' || matches!(byte, b':' | b'"' | b'\\' | b'[' | b']' | b'{' | b'}' | b',');
    matches!(text, "" | "true" | "false" | "null")
        || text.starts_with([' ', '-', '#'])
        || text.ends_with(' ')
        || text.bytes().any(is_structural)
        || looks_numeric(text)
}

/// Whether `text` is `[+-]?digits(.digits)?(e[+-]?digits)?`.
fn looks_numeric(text: &str) -> bool {
    fn after_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
    }
    fn after_integer(text: &str) -> Option<&str> {
        after_digits(text.strip_prefix(['+', '-']).unwrap_or(text))
    }
    after_integer(text)
        .and_then(|rest| rest.strip_prefix('.').map_or(Some(rest), after_digits))
        .and_then(|rest| rest.strip_prefix(['e', 'E']).map_or(Some(rest), after_integer))
        .is_some_and(str::is_empty)
}
