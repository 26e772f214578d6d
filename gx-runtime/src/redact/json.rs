//! Hides keys in JSON, value by value.

use std::borrow::Cow;

use gx_core::json::{self, Budget, Scrub};
use gx_core::pick::Need;

use super::marks::into_text;
use super::redactor::Redactor;

impl Redactor {
    /// As [`text`](Self::text), for JSON, which stays JSON and keeps every field.
    pub fn json<'a>(&self, json: &'a str) -> Cow<'a, str> {
        if self.is_in(json.as_bytes()) { self.rewrite_json(json, usize::MAX) } else { json.into() }
    }

    /// A reply's body, as [`json`](Self::json) if it is an object or an array whose values fit in `memory` bytes.
    pub(crate) fn body<'a>(&self, body: &'a [u8], memory: usize) -> Cow<'a, [u8]> {
        if !self.is_in(body) {
            return body.into();
        }
        match str::from_utf8(body).ok().filter(|text| text.trim_start().starts_with(['{', '['])) {
            Some(json) => self.rewrite_json(json, memory).into_owned().into_bytes().into(),
            None => self.bytes(body),
        }
    }

    fn rewrite_json<'a>(&self, json: &'a str, memory: usize) -> Cow<'a, str> {
        let hidden = json::parse_needed(json, &Need::All, &Budget::new(memory), Some(self));
        hidden.map_or_else(|_| self.text(json), |value| value.to_json().into())
    }

    pub(crate) fn as_scrub(&self) -> Option<&dyn Scrub> {
        self.set().map(|_| self as &dyn Scrub)
    }
}

impl Scrub for Redactor {
    fn shortest(&self) -> usize {
        self.set().map_or(usize::MAX, |set| set.in_results().shortest())
    }

    fn text(&self, text: &str) -> Option<String> {
        self.hide_in_result(text.as_bytes()).map(into_text)
    }

    fn number(&self, digits: &str) -> Option<String> {
        Scrub::text(self, digits)
    }

    fn field(&self, key: &str, text: &str) -> Option<String> {
        self.whole_field(key, text.as_bytes())
    }
}
