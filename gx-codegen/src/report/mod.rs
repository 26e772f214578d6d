//! Places in files, and the problems found there.

pub(crate) mod diagnostic;
pub(crate) mod source;
