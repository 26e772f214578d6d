//! Tools by name, for callers that have JSON and not types: models, MCP clients and scripts.

mod arguments;
mod definitions;
mod discover;
mod discovery;
mod echo;
mod entry;
mod error;
mod execute;
mod name;
mod named_call;
mod prose;
mod result;
mod schema;
mod set;
mod spec;
mod structured;
#[cfg(feature = "functions")]
pub(crate) mod workers;

pub use arguments::Arguments;
pub use definitions::Provider;
pub use error::RegistryError;
pub use named_call::{Delivery, OnRow};
pub use set::{Registry, registry};
pub use spec::{Binary, PendingCall, Spec, ToolResult};
