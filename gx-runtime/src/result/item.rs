//! The rows that one value of a stream gives.

use gx_core::json::{Budget, Value};
use gx_core::media::Media;

use crate::codec::direct::{Direct, Scratch};
use crate::codec::typed::Typed;
use crate::decode::body::Decoded;
use crate::decode::json::Parser;
use crate::decode::stream::Item;
use crate::error::Error;
use crate::output::Outcome;
use crate::output::head::Head;
use crate::result::expression::Subject;
use crate::result::failure::Failure;
use crate::result::purpose::{Data, Read};
use crate::tool::Tool;

/// A reply that is still arriving.
pub(crate) struct Arriving {
    pub tool: &'static Tool,
    pub head: Head,
    pub media: Media,
}

impl Arriving {
    /// Gives `read` the list of the item's rows.
    pub fn rows(&self, item: &Item, read: Read, budget: &Budget) -> Result<Data, Error> {
        let rows = self.pick(item, budget).and_then(|rows| read(&mut Outcome::new(self.tool, rows), budget));
        rows.map_err(|failure| self.error(failure, &item.text))
    }

    /// Reads the value at the start of `text` straight into `row`, if it is regular, and gives the length of its text.
    #[inline]
    pub fn regular_row(&self, text: &str, row: &mut dyn Typed, scratch: &mut Scratch) -> Option<usize> {
        let budget = &Budget::new(self.tool.policy.reply_limit());
        Direct::new(text, budget, self.head.redactor.as_scrub()).first(row, scratch)
    }

    pub fn error(&self, failure: Failure, text: &str) -> Error {
        let (Head { status, raw, redactor, .. }, room) = (&self.head, self.tool.policy.reply_limit() / 4);
        failure.general(self.tool).unwrap_or_else(|| failure.of_reply(*status, raw, text, redactor, room))
    }

    fn pick(&self, item: &Item, budget: &Budget) -> Result<Value, Failure> {
        let (tool, head) = (self.tool, &self.head);
        budget.spend(item.text.capacity())?;
        let value = item.parse(Parser { need: tool.plan().need, budget, scrub: head.redactor.as_scrub() })?;
        // Plain JSON that is a list is no stream of lists, but the list of the rows.
        let is_whole_list = value.as_array().is_some() && !matches!(self.media, Media::Lines | Media::Events);
        let (list, alone) = (Decoded::Values(Value::from_iter([value.clone()])), Decoded::Json(value.clone()));
        // An expression such as `[?a].b` is written for the list that `call` reads, and finds nothing in one object.
        let takes_list = |expr: Option<&gx_core::pick::Expr<'_>>| {
            value.as_array().is_none() && expr.is_some_and(|expr| expr.takes_items())
        };
        let subject =
            |expr| Subject { head, body: if takes_list(expr) { &list } else { &alone }, budget, hides_keys: true };
        subject(tool.plan().error).check(tool)?;
        Ok(match subject(tool.plan().pick).pick(tool)?.unwrap_or_default() {
            rows @ Value::Array(_) if is_whole_list || takes_list(tool.plan().pick) => rows,
            row => Value::from_iter([row]),
        })
    }
}
