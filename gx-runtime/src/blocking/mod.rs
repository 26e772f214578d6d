//! A client for programs that have no async runtime. It needs the `blocking` feature.
//!
//! ```
//! let client = gx_runtime::blocking::Client::from(gx_runtime::Client::new());
//! ```

mod client;
mod runtime;
mod writer;

pub use client::{BlockingClient as Client, Iter};
