//! A result as a model reads it.

pub(crate) mod cut;
pub(crate) mod outcome;
pub(crate) mod render;
pub(crate) mod toon;
