//! Writes Rust for checked APIs. Nothing here can fail.
//!
//! Text from a file reaches the output only as a string literal, as an escaped doc comment,
//! or as an identifier that `names` has built from ASCII letters and digits.

mod builder;
mod chains;
mod constant;
mod declare;
mod docs;
mod folder;
mod graph;
pub(crate) mod item;
mod layout;
mod names;
mod naming;
mod policy;
#[cfg(feature = "pretty")]
pub(crate) mod pretty;
mod request;
mod schema;
mod scope;
mod table;
mod tags;
mod tests;
mod tool;

#[cfg(feature = "pretty")]
pub(crate) use folder::only;
pub(crate) use folder::{Faulty, RUNTIME, folder};
