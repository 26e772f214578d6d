//! Calls whose reply is used as it arrives.

pub(crate) mod download;
mod open;
pub(crate) mod rows;
pub(crate) mod values;
