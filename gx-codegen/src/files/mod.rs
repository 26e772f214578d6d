//! Finds and reads the files of a tools folder.

pub(crate) mod discover;
pub(crate) mod disk;
