//! Puts a registry to work. One line makes a crate into a program that lists, calls, tests and serves its tools:
//!
//! ```no_run
//! # mod tools { pub fn registry(_: gx_runtime::Client) -> gx_runtime::Registry { gx_runtime::Registry::new() } }
//! fn main() -> std::process::ExitCode {
//!     gx_host::main(tools::registry)
//! }
//! ```
//!
//! The features `mcp`, `agent` and `lua`, all on by default, each add the module of that name and its commands.

#[cfg(feature = "agent")]
pub mod agent;
mod cli;
#[cfg(any(feature = "agent", feature = "mcp"))]
mod http;
#[cfg(feature = "lua")]
pub mod lua;
#[cfg(feature = "mcp")]
pub mod mcp;
mod text_file;
mod token_files;

use std::process::ExitCode;

use gx_runtime::{Client, ClientBuilder, Registry};
#[cfg(any(feature = "agent", feature = "mcp"))]
pub use http::HttpOptions;
pub use token_files::TokenFiles;

/// Runs the command line on the tools of `registry`, with worker processes enabled.
///
/// The exit code is 0 when done, 1 when a tool or a test failed, and 2 for wrong usage.
pub fn main(registry: impl Fn(Client) -> Registry) -> ExitCode {
    main_with(|client| client, registry)
}

/// As [`main()`], with a say in the client's settings, such as state for functions or a key provider.
/// `configure` runs in each worker process too.
pub fn main_with(
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
    registry: impl Fn(Client) -> Registry,
) -> ExitCode {
    cli::start_logging();
    gx_runtime::enable_workers(|plain| registry(configure(Client::builder()).build().unwrap_or(plain)));
    cli::run(&configure, &registry)
}
