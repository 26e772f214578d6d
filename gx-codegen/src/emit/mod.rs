//! Writes Rust for checked APIs. Nothing here can fail.
//!
//! Text from a file reaches the output only as a string literal, as an escaped doc comment,
//! or as an identifier that `names` has built from ASCII letters and digits.

mod builder;
mod calls;
mod chains;
mod client;
mod constant;
mod declare;
mod docs;
mod field;
#[cfg(feature = "cli")]
pub(crate) mod first_call;
mod folder;
mod graph;
pub(crate) mod item;
mod keys;
mod layout;
mod likeness;
mod names;
mod namespace;
mod naming;
mod own;
mod policy;
#[cfg(feature = "pretty")]
pub(crate) mod pretty;
mod record;
mod schema;
mod scope;
mod setters;
#[cfg(feature = "cli")]
pub(crate) mod surface;
mod table;
mod tags;
mod tests;
mod tool;
mod traits;
mod union;
mod variants;

#[cfg(feature = "pretty")]
pub(crate) use folder::only;
pub(crate) use folder::{Faulty, RUNTIME, folder};
