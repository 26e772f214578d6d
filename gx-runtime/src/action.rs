//! What an input does when its tool is called.

use std::any::Any;

use crate::input::{Fields, Record};
use crate::request::Writer;

/// A tool's input, whichever tool it is.
pub trait Call: Record + Send + 'static {
    /// What calling the tool with this input does.
    fn action(&self) -> Action;
}

/// What a call does.
pub enum Action {
    /// Sends a request.
    Request(Writer),
    /// Runs `tool.rs`.
    Function(Function),
}

/// A function with its input, ready to run. Only the `function` module knows its type, which names the context.
pub struct Function(pub(crate) Box<dyn Any + Send>);

/// Reads an input, and forgets its type.
pub(crate) fn read<I: Call>(fields: &mut Fields<'_, '_>) -> Box<dyn Call> {
    Box::new(I::read_fields(fields))
}
