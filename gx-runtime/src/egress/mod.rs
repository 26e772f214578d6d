//! The way out. Only this module touches reqwest or the value of a key.

mod body;
mod hop;
mod keys;
mod network;
mod placeholder;
mod policy;
mod redact;
mod retry;
mod session;
mod spelling;
mod tls;

pub use keys::KeyRequest;
pub(crate) use keys::KeySource;
pub(crate) use network::{Network, NetworkSettings};
pub(crate) use placeholder::Placeholders;
pub use redact::Redactor;
pub(crate) use session::Session;
#[cfg(feature = "testing")]
pub(crate) use tls::{fingerprint, protocols};
