//! The name and data of each event in a `text/event-stream`.

use gx_core::json::{ParseError, Value};
use gx_core::pick::Need;

use crate::response::decode::json::{Parser, opens_json};

/// Many APIs close a stream with this, which is no value.
const DONE: &str = "[DONE]";

/// The name of an event that reports a failure.
const ERROR: &str = "error";

pub(crate) struct Event {
    name: Option<String>,
    pub data: String,
}

/// What an event is to its tool.
pub(crate) enum EventValue {
    Row {
        name: Value,
        row: Value,
    },
    /// The failure that the stream ends with.
    Error(Value),
}

impl Event {
    fn done() -> Self {
        Self { name: None, data: DONE.into() }
    }

    pub fn is_error(&self) -> bool {
        self.name.as_deref() == Some(ERROR)
    }

    pub fn read(&self, parser: Parser<'_>) -> Result<EventValue, ParseError> {
        if self.is_error() && !parser.events.lists_error() {
            let words = if self.data.trim().is_empty() { "the stream reported an error" } else { &self.data };
            return Parser { need: &Need::All, ..parser }.one_or_string(words).map(EventValue::Error);
        }
        let name = self.name.as_ref().map_or(Ok(Value::String("message".into())), |name| parser.string(name))?;
        let data = parser.one_or_string(&self.data)?;
        // Some servers put both into the data.
        let is_whole_row =
            data.get("event").is_some_and(|own| self.name.is_none() || *own == name && data.get("data").is_some());
        if !parser.events.is_named() || is_whole_row {
            return Ok(EventValue::Row { name, row: data });
        }
        parser.budget.allocate::<Value>(4)?;
        Ok(EventValue::Row { row: Value::object([("event", name.clone()), ("data", data)]), name })
    }
}

/// The stream stops inside an event.
pub(super) struct CutOff;

#[derive(Default)]
pub(super) struct Events {
    line: String,
    name: Option<String>,
    data: Option<String>,
    /// A line feed that comes next belongs to the last line's end.
    is_after_return: bool,
    /// The last event was [`DONE`], which counts as data if another event follows.
    is_done: bool,
}

impl Events {
    /// Takes `input` up to the end of the next event, and gives that.
    pub fn next(&mut self, input: &mut &str) -> Option<Event> {
        while !input.is_empty() {
            if self.data.is_some() && std::mem::take(&mut self.is_done) {
                return Some(Event::done());
            }
            if std::mem::take(&mut self.is_after_return) {
                *input = input.strip_prefix('\n').unwrap_or(input);
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', input.as_bytes()) else {
                self.line.push_str(std::mem::take(input));
                break;
            };
            self.line.push_str(&input[..end]);
            self.is_after_return = input.as_bytes()[end] == b'\r';
            *input = &input[end + 1..];
            if !self.line.is_empty() {
                self.take_line();
            } else if let Some(event) = self.take_event() {
                return Some(event);
            }
        }
        None
    }

    /// What is left when the body ends, one event for each call. Servers omit the last blank line, so an event that
    /// lacks it counts if it is plainly whole.
    pub fn finish(&mut self) -> Result<Option<Event>, CutOff> {
        let has_open_line = !self.line.trim().is_empty() && !self.line.starts_with(':');
        self.take_line();
        let is_whole = match self.data.as_deref() {
            Some(DONE) => true,
            Some(data) if opens_json(data) => serde_json::from_str::<serde::de::IgnoredAny>(data).is_ok(),
            _ => !has_open_line,
        };
        match is_whole {
            false => Err(CutOff),
            true if self.data.is_some() && std::mem::take(&mut self.is_done) => Ok(Some(Event::done())),
            true => Ok(self.take_event()),
        }
    }

    pub fn held(&self) -> usize {
        self.line.len() + self.name.iter().chain(&self.data).map(String::len).sum::<usize>()
    }

    fn take_line(&mut self) {
        let (field, value) = self.line.split_once(':').unwrap_or((&self.line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match (field, &mut self.data) {
            ("data", Some(data)) => data.extend(["\n", value]),
            ("data", None) => self.data = Some(value.into()),
            ("event", _) => self.name = (!value.is_empty()).then(|| value.into()),
            _ => {}
        }
        self.line.clear();
    }

    /// An event without data is none, unless it is an error.
    fn take_event(&mut self) -> Option<Event> {
        let name = self.name.take();
        let data = self.data.take().or_else(|| (name.as_deref() == Some(ERROR)).then(String::new))?;
        self.is_done = data == DONE;
        (!self.is_done).then_some(Event { name, data })
    }
}
