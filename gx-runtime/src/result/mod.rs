//! From a decoded reply, or what a function returned, to the result of a call.

pub(crate) mod counter;
mod envelope;
mod expression;
pub(crate) mod failure;
pub(crate) mod function;
pub(crate) mod item;
pub(crate) mod page;
pub(crate) mod purpose;
pub(crate) mod reply;
mod row_mark;
pub(crate) mod status;
mod typed;
