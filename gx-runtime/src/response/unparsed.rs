//! The JSON text of a result that went straight into its type. Its tree is made only if somebody asks for it.

use std::sync::OnceLock;

use bytes::Bytes;
use gx_core::json::{self, Budget, Scrub, Value};
use gx_core::pick::Expr;

use crate::redact::Redactor;
use crate::response::pick::evaluate::evaluate;
use crate::tool::Tool;

#[derive(Clone)]
pub(crate) struct Unparsed {
    text: Bytes,
    parsed: OnceLock<(Value, Vec<&'static str>)>,
}

impl Unparsed {
    /// `text` is valid JSON with this many `values`. `None` unless its tree and its rendering will fit in `budget`.
    pub fn within(text: Bytes, values: usize, budget: &Budget) -> Option<Self> {
        // A key and a value, each with an allocation of its own, and a line of text.
        const EACH_VALUE: usize = 160;
        budget.spend(values.saturating_mul(EACH_VALUE).saturating_add(2 * text.len())).ok()?;
        Some(Self { text, parsed: OnceLock::new() })
    }

    /// The value after the tool's `pick`, and the keys that are hidden in it.
    pub fn parsed(&self, tool: &Tool, redactor: &Redactor) -> &(Value, Vec<&'static str>) {
        self.parsed.get_or_init(|| (self.picked(tool, redactor.as_scrub()), redactor.hidden()))
    }

    /// The same value, with no key hidden.
    pub fn intact(&self, tool: &Tool) -> Value {
        self.picked(tool, None)
    }

    fn picked(&self, tool: &Tool, scrub: Option<&dyn Scrub>) -> Value {
        let text = String::from_utf8_lossy(&self.text);
        let budget = &Budget::new(usize::MAX);
        let reply = json::parse_needed(&text, tool.plan().need, budget, scrub).unwrap_or_default();
        evaluate(tool.plan().pick.unwrap_or(&Expr::Current), &reply, budget).unwrap_or_default()
    }
}
