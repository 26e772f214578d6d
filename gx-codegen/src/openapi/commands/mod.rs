//! What `gx import` and `gx eject` work out. Only the command line needs these, so no user's build compiles them.

pub(crate) mod changes;
mod eject;
mod entries;
pub(crate) mod folder;
pub(crate) mod import;
mod keys;
mod paging;
mod type_text;
mod yaml_text;
