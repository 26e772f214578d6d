//! The two ways into a user's build: the macro and build.rs.

#[cfg(feature = "pretty")]
pub(crate) mod build;
pub(crate) mod cache;
pub(crate) mod expand;
pub(crate) mod watch;
