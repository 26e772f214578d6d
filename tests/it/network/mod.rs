//! Policy, keys and connections.

pub mod authentication;
pub mod egress;
pub mod hiding;
pub mod oauth;
pub mod transport;
