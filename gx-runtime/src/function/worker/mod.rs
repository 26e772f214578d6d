//! Worker processes: this program started again, where memory and time are hard limits.
//!
//! The two ends talk over a socket that is the worker's standard input. The worker holds no key that is not
//! pass-in, so its HTTPS requests go through the parent, and the parent judges its TCP connections.

mod child;
mod pool;
mod process;
mod protocol;

use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use child::Parent;
pub(super) use pool::Pool;

use crate::{Client, Registry};

/// Set only in a worker, to its memory limit in bytes.
const MEMORY_VARIABLE: &str = "GX_WORKER_MEMORY";

static ENABLED: AtomicBool = AtomicBool::new(false);

pub(super) fn enable(registry: impl FnOnce(Client) -> Registry) {
    match std::env::var(MEMORY_VARIABLE).ok().and_then(|bytes| bytes.parse().ok()) {
        Some(memory) => child::serve(registry, memory),
        None => ENABLED.store(true, Ordering::Relaxed),
    }
}

/// Whether starting this program again gives a worker. Otherwise it would give a second copy of the service.
pub(super) fn is_enabled() -> bool {
    ENABLED.load(Ordering::Relaxed)
}
