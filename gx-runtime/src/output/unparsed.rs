//! The JSON text of a result that went straight into its type. Its tree is made only if somebody asks for it.

use std::sync::OnceLock;

use bytes::Bytes;
use gx_core::json::{self, Budget, Value};
use gx_core::pick::Need;

use crate::redact::Redactor;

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

    /// The value, and the keys that are hidden in it.
    pub fn parsed(&self, redactor: &Redactor) -> &(Value, Vec<&'static str>) {
        self.parsed.get_or_init(|| {
            let text = String::from_utf8_lossy(&self.text);
            let value = json::parse_needed(&text, &Need::All, &Budget::new(usize::MAX), redactor.as_scrub());
            (value.unwrap_or_default(), redactor.hidden())
        })
    }
}
