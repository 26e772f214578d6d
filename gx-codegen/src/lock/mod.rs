//! `gx.lock`, and what it approves.

pub(crate) mod file;
pub(crate) mod grant;
