//! A small change to one line, and how to describe it.

use std::ops::Range;

/// How much a line looks as if it needs a repair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// The line is odd, and is not after the repair.
    Strong,
    /// Only the errors near it speak for the repair.
    Weak,
}

pub(super) struct Repair {
    /// The bytes of the file to replace.
    pub range: Range<usize>,
    pub replacement: String,
    /// Where the message points.
    pub offset: usize,
    pub evidence: Evidence,
    pub kind: RepairKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RepairKind {
    /// Moves the line to this column.
    Indent(usize),
    Quote,
    /// Any other, by its cause and its fix.
    Punctuation(&'static str, &'static str),
}

impl Repair {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.range.start], &self.replacement, &source[self.range.end..]].concat()
    }

    /// The repaired line, or of a long one, the part around the repair.
    pub fn excerpt(&self, source: &str) -> String {
        const AROUND: usize = 30;
        let before = source[..self.range.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let after = source[self.range.end..].split('\n').next().unwrap_or_default();
        let after = after.split(" #").next().unwrap_or_default().trim_end();
        let near_before = &before[before.ceil_char_boundary(before.len().saturating_sub(AROUND))..];
        let near_after = &after[..after.floor_char_boundary(AROUND)];
        let dots = |near: &str, whole: &str| if near.len() < whole.len() { "…" } else { "" };
        let replacement = gx_core::text::abridged(&self.replacement, 4 * AROUND);
        [dots(near_before, before), near_before, &replacement, near_after, dots(near_after, after)].concat()
    }
}
