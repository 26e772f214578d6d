//! MCP both ways: a [`Server`] offers a registry to clients, and [`Servers`] brings remote tools into one.

mod cancellation;
mod child;
mod config;
mod connection;
mod env_file;
mod envelope;
mod error;
mod http;
mod identity;
mod lines;
mod listener;
mod pipes;
pub(crate) mod relay;
mod remote;
mod server;
mod stdio;
mod tool_filter;
mod variables;

pub(crate) use child::Children;
pub use config::Servers;
pub use error::McpError;
pub use http::{HttpAccess, HttpService};
pub use server::{Caller, Server};
pub use stdio::Stdio;
