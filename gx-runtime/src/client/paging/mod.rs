//! From one page to the next.

mod arguments;
mod circle;
pub(crate) mod pager;
mod parameters;
