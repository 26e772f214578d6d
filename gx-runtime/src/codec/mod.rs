//! Reads, checks and writes generated types: inputs and results alike.
//!
//! A generated type is its declaration and a table. It shows itself through [`typed::Typed`], and the code here, which
//! is compiled once, does the rest.

pub(crate) mod blob;
pub(crate) mod check;
pub(crate) mod containers;
pub(crate) mod convert;
pub(crate) mod debug;
pub(crate) mod decimal;
pub(crate) mod declared;
pub(crate) mod deep;
pub(crate) mod derive;
pub(crate) mod direct;
pub(crate) mod fields;
pub(crate) mod formatted;
pub(crate) mod kept;
mod macros;
pub(crate) mod own;
pub(crate) mod parts;
pub(crate) mod read;
pub(crate) mod rest;
mod scalar;
pub(crate) mod source;
pub(crate) mod typed;
pub(crate) mod violation;
pub(crate) mod write;
