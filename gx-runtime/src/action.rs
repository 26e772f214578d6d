//! A tool's input, whichever tool it is.

use std::any::Any;

use crate::codec::typed::{Record, Typed};

/// The input of any tool.
pub trait Call: Record + Typed + Send + 'static {
    /// The tool's `tool.rs` with a copy of this input. An http tool has none.
    fn function(&self) -> Option<Function>;
}

/// A function with its input, ready to run. Only the `function` module knows its type, which names the context.
pub struct Function(pub(crate) Box<dyn Any + Send>);
