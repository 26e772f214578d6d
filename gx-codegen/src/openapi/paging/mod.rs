//! How an operation pages. OpenAPI has no word for it, so it shows only in the names of inputs and fields.

pub(super) mod entry;
pub(super) mod signs;
pub(super) mod slots;
