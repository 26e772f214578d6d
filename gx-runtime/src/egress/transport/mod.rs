//! What carries one attempt. Only this module touches reqwest.

pub(crate) mod coding;
pub(crate) mod failure;
pub(crate) mod incoming;
pub(crate) mod network;
pub(crate) mod outgoing;
pub(crate) mod tls;
