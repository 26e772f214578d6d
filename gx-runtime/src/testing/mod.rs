//! What stands in for real APIs in tests: a mock, and a local server. They need the `testing` feature.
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

#[cfg(feature = "testing")]
mod canned;
#[cfg(feature = "registry")]
mod expected_request;
#[cfg(feature = "testing")]
mod identity;
#[cfg(feature = "testing")]
mod mock;
#[cfg(feature = "testing")]
mod received;
#[cfg(feature = "testing")]
mod stand_in;
#[cfg(feature = "testing")]
mod tokens;
#[cfg(feature = "registry")]
pub(crate) mod tool_test;
#[cfg(not(feature = "registry"))]
pub(crate) mod unavailable;

#[cfg(feature = "testing")]
pub use self::{
    canned::Canned,
    identity::Identity,
    mock::{Mock, blank, failure},
    received::Received,
    stand_in::StandIn,
    tokens::{MemoryStore, TokenEndpoint},
};
