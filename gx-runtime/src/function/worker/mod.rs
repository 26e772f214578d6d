//! Worker processes: this program started again, where memory and time are hard limits.
//!
//! The two ends talk over a socket that the worker gets as its standard input. The worker holds no key that is not
//! pass-in, so its HTTPS requests go through the parent, and the parent judges its TCP connections.

mod answers;
mod child;
mod parent;
mod pool;
mod process;
mod protocol;
mod seats;
mod system;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};

use child::Served;
pub(super) use pool::WorkerPool;
use process::MEMORY_VARIABLE;

static ENABLED: AtomicBool = AtomicBool::new(false);

/// In a worker, serves calls to `tools` and never returns.
pub(crate) fn enable(tools: impl FnOnce() -> Served) {
    match std::env::var(MEMORY_VARIABLE).ok().and_then(|bytes| bytes.parse().ok()) {
        Some(memory) => child::serve(tools, memory),
        None => ENABLED.store(true, Ordering::Relaxed),
    }
}

/// Whether starting this program again gives a worker. Otherwise it would give a second copy of the service.
pub(super) fn is_enabled() -> bool {
    ENABLED.load(Ordering::Relaxed)
}
