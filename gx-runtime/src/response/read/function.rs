//! The result of a function tool, from what it returned.

use gx_core::json::{Budget, Value, scrubbed};

use crate::error::Error;
use crate::redact::Redactor;
use crate::response::cost::{charge_rendering, text_size};
use crate::response::decode::json::Parser;
use crate::response::output::Outcome;
use crate::response::read::failure::Failure;
use crate::response::read::purpose::{Extent, Finished, Purpose};
use crate::tool::Tool;

/// What a function returned.
pub(crate) enum Returned {
    /// In this process.
    Value(Value),
    /// From a worker.
    Json(String),
}

impl Returned {
    /// About its size as text, or more than `most` if it is larger than that.
    pub fn size(&self, most: usize) -> usize {
        match self {
            Self::Value(value) => text_size(value, most),
            Self::Json(json) => json.len(),
        }
    }

    pub fn into_json(self) -> String {
        match self {
            Self::Value(value) => value.to_json(),
            Self::Json(json) => json,
        }
    }

    pub fn finish(self, tool: &'static Tool, redactor: &Redactor, purpose: Purpose) -> Result<Finished, Error> {
        self.read(tool, redactor, purpose).map_err(|failure| failure.of_function(tool.policy.reply_limit()))
    }

    fn read(self, tool: &'static Tool, redactor: &Redactor, purpose: Purpose) -> Result<Finished, Failure> {
        let (budget, scrub) = (&Budget::new(tool.policy.reply_limit()), redactor.as_scrub());
        let value = match self {
            Self::Value(value) => scrub.and_then(|scrub| scrubbed(&value, scrub)).unwrap_or(value),
            Self::Json(json) => Parser::whole(budget, scrub).one(&json)?,
        };
        charge_rendering(&value, budget)?;
        if purpose.extent == Extent::Rows && value.as_array().is_none() {
            return Err(Failure::Unusable("the function's result is not a list, so it has no rows".into()));
        }
        let mut outcome = Outcome::new(tool, value);
        outcome.hidden_keys = redactor.hidden();
        Ok(Finished { data: (purpose.read)(&mut outcome, budget)?, outcome: Box::new(outcome), page: None })
    }
}
