//! Runs the `tool.rs` of a function tool, on a thread of its own or in a worker process.

mod code;
mod connection;
mod ctx;
mod error;
mod grant;
mod link;
mod runner;
mod thread;
#[cfg(unix)]
pub(crate) mod worker;

pub use code::{function, returning};
pub use connection::Connection;
pub use ctx::Ctx;
pub use error::ToolError;
pub(crate) use runner::Runner;
