//! Keys and tokens: where they come from, and where they go in a request.

pub(crate) mod credential;
pub(crate) mod echoes;
pub(crate) mod fill;
pub(crate) mod key_cache;
pub(crate) mod keys;
pub(crate) mod oauth;
pub(crate) mod placeholder;
pub(crate) mod source;
