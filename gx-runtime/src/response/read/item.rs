//! The rows that one value of a stream gives.

use gx_core::json::{Budget, Value};
use gx_core::media::Media;
use gx_core::pick::Expr;

use crate::codec::convert::Telling;
use crate::codec::direct::{Direct, Scratch};
use crate::codec::typed::Typed;
use crate::error::Error;
use crate::response::decode::body::Decoded;
use crate::response::decode::json::Parser;
use crate::response::decode::label::Label;
use crate::response::decode::stream::Item;
use crate::response::head::Head;
use crate::response::message::Response;
use crate::response::output::Outcome;
use crate::response::read::expression::Subject;
use crate::response::read::failure::Failure;
use crate::response::read::purpose::{Data, Purpose};

impl Response {
    /// Reads the list of the item's rows for `purpose`.
    pub fn rows(&self, item: &Item, is_first: bool, purpose: Purpose, budget: &Budget) -> Result<Data, Error> {
        let rows = self.outcome(item, purpose, budget).and_then(|mut outcome| {
            // Later values may be heartbeats.
            outcome.telling = if is_first { Telling::FirstItem } else { Telling::Nothing };
            (purpose.read)(&mut outcome, budget)
        });
        rows.map_err(|failure| self.value_error(failure, item.text()))
    }

    fn outcome(&self, item: &Item, purpose: Purpose, budget: &Budget) -> Result<Outcome, Failure> {
        budget.spend(item.text().len())?;
        let mut outcome = Outcome::new(self.tool, self.pick(item, true, budget)?);
        let may_be_altered =
            || !self.head.redactor.hidden().is_empty() || self.tool.plan().pick.is_some_and(Expr::reads_head);
        if purpose.is_for_key_holder && may_be_altered() {
            outcome.intact = Some(self.pick(item, false, budget)?);
        }
        Ok(outcome)
    }

    /// Reads the value at the start of `text` straight into `row`, if it is regular, and gives the length of its text.
    #[inline]
    pub fn regular_row(&self, text: &str, row: &mut dyn Typed, scratch: &mut Scratch) -> Option<usize> {
        let budget = &Budget::new(self.memory);
        Direct::new(text, budget).first(row, scratch)
    }

    pub fn value_error(&self, failure: Failure, text: &str) -> Error {
        let (Head { status, raw, redactor, .. }, room) = (&self.head, self.memory / 4);
        failure.general(self.memory).unwrap_or_else(|| failure.of_reply(*status, raw, text, redactor, room))
    }

    fn pick(&self, item: &Item, hides_keys: bool, budget: &Budget) -> Result<Value, Failure> {
        let (tool, head) = (self.tool, &self.head);
        let scrub = head.redactor.as_scrub().filter(|_| hides_keys);
        let (value, event) = item.parse(Parser::of_tool(tool.plan(), budget, scrub))?;
        // Plain JSON that is a list is no stream of lists, but the list of the rows.
        let is_whole_list =
            value.as_array().is_some() && !matches!(Label::of(&head.raw).media, Media::Lines | Media::Events);
        let (list, alone) = (
            Decoded::Values(Value::from_iter([value.clone()]), Vec::from_iter(event.clone())),
            Decoded::Json(value.clone()),
        );
        // An expression such as `[?a].b` is written for the list that `call` reads, and finds nothing in one object.
        let takes_list =
            |expr: Option<&Expr<'_>>| value.as_array().is_none() && expr.is_some_and(|expr| expr.takes_items());
        let subject = |expr| Subject {
            head,
            body: if takes_list(expr) { &list } else { &alone },
            event: event.as_ref(),
            budget,
            hides_keys,
        };
        if hides_keys {
            subject(tool.plan().error).check(tool)?;
        }
        Ok(match subject(tool.plan().pick).pick(tool)?.unwrap_or_default() {
            rows @ Value::Array(_) if is_whole_list || takes_list(tool.plan().pick) => rows,
            row => Value::from_iter([row]),
        })
    }
}
