//! Why a call failed.

mod call;
mod reply;
mod status;
mod transport;
pub(crate) mod wait;

pub use call::Error;
pub use reply::ReplyError;
pub use status::StatusError;
pub use transport::{BoxError, TransportError};
