//! From a decoded reply, or what a function returned, to the result of a call.

mod expression;
pub(crate) mod failure;
pub(crate) mod function;
pub(crate) mod item;
pub(crate) mod page;
pub(crate) mod purpose;
pub(crate) mod reply;
pub(crate) mod status;
mod typed;
