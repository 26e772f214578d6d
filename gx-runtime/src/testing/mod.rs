//! A local server that stands in for real APIs in tests. It needs the `testing` feature.
//!
//! ```
//! use gx_runtime::testing::{Canned, StandIn};
//!
//! # tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
//! let api = StandIn::start(["api.github.com"]).await?;
//! api.reply(Canned::json(r#"[{"number": 1}]"#));
//! let client = api.client().key("GITHUB_TOKEN", "made-up").build()?;
//! // Call tools with `client`, then look at `api.requests()`.
//! # Ok::<(), Box<dyn std::error::Error>>(()) })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canned;
mod identity;
mod received;
mod stand_in;
mod tokens;

pub use canned::Canned;
pub use identity::Identity;
pub use received::Received;
pub use stand_in::StandIn;
pub use tokens::{MemoryStore, TokenEndpoint};
