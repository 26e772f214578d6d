//! Finds the one slip of the keyboard behind a file's errors.
//!
//! The parser and the checks stumble where a slip takes effect, which is often a later line, and they describe the
//! effect. So small repairs are tried near the errors, the likeliest first, and the one that makes the file sound is
//! reported. A repair only chooses the message: no file is ever read other than as it stands.

mod indentation;
mod lines;
mod punctuation;
mod repair;
mod search;

pub(crate) use search::{SyntaxSlip, find_slip};
