//! From one page to the next.

pub(crate) mod arguments;
mod circle;
pub(crate) mod pager;
pub(crate) mod parameters;
