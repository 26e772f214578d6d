//! Locks, boxed futures, and work on other threads.

pub(crate) mod offload;
pub(crate) mod sync;
pub(crate) mod waiting;
