//! What the `gx` command asks of a folder.

pub(crate) mod folder;
pub(crate) mod list;
pub(crate) mod schema;
