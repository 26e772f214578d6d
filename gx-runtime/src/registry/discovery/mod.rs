//! Four tools that stand for all the others: a model searches, reads one tool's inputs, and calls it.

pub(super) mod describe;
pub(super) mod fields;
pub(super) mod index;
mod outline;
pub(super) mod search;
mod synonyms;
pub(super) mod tools;
mod vocabulary;
mod words;
