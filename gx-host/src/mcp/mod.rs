//! MCP both ways: a [`Server`] offers a registry to clients, and [`Servers`] brings remote tools into one.

mod child;
mod config;
mod error;
mod http;
mod identity;
mod remote;
mod server;
mod stdio;

pub use config::Servers;
pub use error::McpError;
pub use http::{HttpAccess, HttpService};
pub use server::{Caller, Server};
pub use stdio::Stdio;
