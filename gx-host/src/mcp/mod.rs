//! MCP both ways: a [`Server`] offers a registry to clients, and [`Servers`] brings remote tools into one.

mod child;
mod config;
mod http;
mod remote;
mod server;
mod stdio;

use std::fmt;

pub use config::Servers;
pub use http::{Caller, HttpAccess, HttpService};
pub use server::Server;
pub use stdio::Stdio;

/// Why an MCP server, or the file that names it, cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct McpError(String);

impl fmt::Display for McpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for McpError {}

fn implementation() -> rmcp::model::Implementation {
    rmcp::model::Implementation::new("gx", env!("CARGO_PKG_VERSION"))
}
