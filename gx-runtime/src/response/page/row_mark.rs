//! Knows a row again on a later page, without keeping it.

use std::hash::{DefaultHasher, Hash, Hasher};

use gx_core::json::Value;
use gx_core::text::bare_name;

/// Beside those that end in `id`, the fields that make a row differ from every other.
const NAMING_FIELDS: [&str; 8] = ["key", "name", "number", "slug", "sha", "url", "href", "self"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RowMark {
    /// A hash of all of it.
    pub whole: u64,
    /// A hash of its `id` and `type`, which stay when the rest changes.
    pub id: Option<u64>,
    /// Whether a row that is equal to it is certainly the same row.
    pub is_named: bool,
}

impl RowMark {
    pub fn of(row: &Value) -> Self {
        let is_naming = |name: &str| name.ends_with("id") || NAMING_FIELDS.contains(&name);
        Self {
            whole: hash(&row.to_json()),
            id: row.get("id").filter(|id| !id.is_null()).map(|id| hash(&format!("{id} {}", row["type"]))),
            is_named: row.as_object().is_some_and(|object| object.iter().any(|(name, _)| is_naming(&bare_name(name)))),
        }
    }

    /// The same for one row in two states, where its `id` shows that.
    pub fn identity(self) -> u64 {
        self.id.unwrap_or(self.whole)
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
