//! The data of each event in a `text/event-stream`.

use crate::decode::json::opens_json;

/// Many APIs close a stream with this, which is no value.
const DONE: &str = "[DONE]";

/// The stream stops inside an event.
pub(super) struct CutOff;

#[derive(Default)]
pub(super) struct Events {
    line: String,
    data: Option<String>,
    /// A line feed that comes next belongs to the last line's end.
    is_after_return: bool,
    /// The last event was [`DONE`], which counts as data if another event follows.
    is_done: bool,
}

impl Events {
    /// Takes `input` up to the end of the next event, and gives that event's data.
    pub fn next(&mut self, input: &mut &str) -> Option<String> {
        while !input.is_empty() {
            if self.data.is_some() && std::mem::take(&mut self.is_done) {
                return Some(DONE.into());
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
            } else if let Some(data) = self.take_data() {
                return Some(data);
            }
        }
        None
    }

    /// What is left when the body ends, one event for each call. Servers omit the last blank line, so an event that
    /// lacks it counts if it is plainly whole.
    pub fn finish(&mut self) -> Result<Option<String>, CutOff> {
        let has_open_line = !self.line.trim().is_empty() && !self.line.starts_with(':');
        self.take_line();
        let is_whole = match self.data.as_deref() {
            Some(DONE) => true,
            Some(data) if opens_json(data) => serde_json::from_str::<serde::de::IgnoredAny>(data).is_ok(),
            _ => !has_open_line,
        };
        match is_whole {
            false => Err(CutOff),
            true if self.data.is_some() && std::mem::take(&mut self.is_done) => Ok(Some(DONE.into())),
            true => Ok(self.take_data()),
        }
    }

    pub fn held(&self) -> usize {
        self.line.len() + self.data.as_ref().map_or(0, String::len)
    }

    fn take_line(&mut self) {
        let (field, value) = self.line.split_once(':').unwrap_or((&self.line, ""));
        if field == "data" {
            let value = value.strip_prefix(' ').unwrap_or(value);
            match &mut self.data {
                Some(data) => data.extend(["\n", value]),
                None => self.data = Some(value.into()),
            }
        }
        self.line.clear();
    }

    fn take_data(&mut self) -> Option<String> {
        let data = self.data.take()?;
        self.is_done = data == DONE;
        (!self.is_done).then_some(data)
    }
}
