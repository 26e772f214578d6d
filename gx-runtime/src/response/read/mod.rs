//! Reads a reply, or what a function returned, into a result or a failure.

pub(crate) mod answer;
pub(crate) mod expression;
pub(crate) mod failure;
#[cfg(feature = "functions")]
pub(crate) mod function;
pub(crate) mod item;
pub(crate) mod purpose;
pub(crate) mod status;
pub(crate) mod typed;
pub(crate) mod whole;
