//! Runs the `tool.rs` of a function tool, on a thread of its own or in a worker process.

mod code;
mod connection;
mod ctx;
mod direct;
mod error;
mod grant;
mod lifetime;
mod link;
mod reply;
mod reply_stream;
mod runner;
mod thread;
#[cfg(unix)]
pub(crate) mod worker;

pub use code::{function, returning};
pub use connection::Connection;
pub use ctx::Ctx;
pub(crate) use direct::Callee;
pub use error::ToolError;
pub use reply::Reply;
pub use reply_stream::ReplyStream;
pub(crate) use runner::Runner;
