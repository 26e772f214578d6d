//! JSON, as one value or as several in a row.

use gx_core::json::{self, Budget, ParseError, Scrub, Value};
use gx_core::pick::Need;
use gx_core::plan::{EventRows, Plan};

/// How JSON is read: which parts, within what budget, and with what hidden.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'a> {
    pub need: &'static Need<'static>,
    pub budget: &'a Budget,
    pub scrub: Option<&'a dyn Scrub>,
    pub events: EventRows,
}

impl<'a> Parser<'a> {
    /// For a function, which reads all of a reply.
    pub fn whole(budget: &'a Budget, scrub: Option<&'a dyn Scrub>) -> Self {
        Self { need: &Need::All, budget, scrub, events: EventRows::Data }
    }

    pub fn of_tool(plan: &Plan<'static>, budget: &'a Budget, scrub: Option<&'a dyn Scrub>) -> Self {
        Self { need: plan.need, budget, scrub, events: plan.events }
    }

    pub fn one(self, text: &str) -> Result<Value, ParseError> {
        json::parse_needed(text, self.need, self.budget, self.scrub)
    }

    pub fn each(self, text: &str) -> Result<Vec<Value>, ParseError> {
        json::parse_each(text, self.need, self.budget, self.scrub)
    }

    /// `text` as a string, with no parsing.
    pub fn string(self, text: &str) -> Result<Value, ParseError> {
        self.budget.allocate::<u8>(text.len())?;
        let hidden = self.scrub.and_then(|scrub| scrub.text(text));
        self.budget.spend(hidden.as_ref().map_or(0, String::len))?;
        Ok(Value::string(hidden.as_deref().unwrap_or(text)))
    }

    /// The value of `text` where it is JSON, or else the text.
    pub fn one_or_string(self, text: &str) -> Result<Value, ParseError> {
        match self.one(text) {
            Err(ParseError::Syntax(_)) => self.string(text),
            parsed => parsed,
        }
    }
}

/// Whether `text` opens an object or a list.
pub(super) fn opens_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}
