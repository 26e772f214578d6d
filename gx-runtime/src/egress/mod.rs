//! The way out. Only this module touches reqwest or the value of a key.

mod coding;
mod deadline;
mod echoes;
mod failure;
mod guard;
mod hop;
pub(crate) mod incoming;
mod keys;
mod network;
mod placeholder;
mod retry;
mod session;
mod shared;
mod tls;
mod transport;

pub(crate) use deadline::Deadline;
pub use keys::KeyRequest;
pub(crate) use keys::KeySource;
pub(crate) use network::{Network, NetworkSettings};
pub(crate) use placeholder::Placeholders;
pub use retry::retry_after;
pub(crate) use session::Session;
pub(crate) use shared::Egress;
#[cfg(feature = "testing")]
pub(crate) use tls::{fingerprint, protocols};
