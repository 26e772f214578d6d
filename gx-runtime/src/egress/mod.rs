//! The way out. Only this module touches reqwest or the value of a key.

mod coding;
mod credential;
mod deadline;
mod echoes;
mod exchange;
mod failure;
mod fill;
mod guard;
mod hop;
pub(crate) mod incoming;
mod key_cache;
mod keys;
mod marks;
mod network;
mod oauth;
mod origin;
mod placeholder;
mod reach;
mod retry;
mod session;
mod shared;
mod site;
mod source;
mod tls;
mod transport;
mod upload;

pub(crate) use deadline::Deadline;
pub(crate) use network::{Network, NetworkSettings};
pub(crate) use oauth::SharedStore;
pub use oauth::{StoreError, TokenId, TokenStore};
pub(crate) use placeholder::Placeholders;
pub use retry::retry_after;
pub(crate) use session::Session;
pub(crate) use shared::Egress;
pub use source::KeyRequest;
pub(crate) use source::KeySource;
#[cfg(feature = "testing")]
pub(crate) use tls::{fingerprint, protocols};
