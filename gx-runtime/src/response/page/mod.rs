//! What a reply says of its place in a list of pages.

pub(crate) mod counter;
pub(crate) mod envelope;
pub(crate) mod position;
pub(crate) mod row_mark;
