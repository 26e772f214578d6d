//! Waits for futures on the caller's thread, while one thread in the background drives connections and timers.

use std::io;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle};

use crate::error::Error;
use crate::task::waiting::as_blocking;

static RUNTIME: LazyLock<io::Result<Handle>> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new()
        .name("gx".into())
        .spawn(move || as_blocking(|| runtime.block_on(std::future::pending::<()>())))?;
    Ok(handle)
});

/// Unlike Tokio's own `block_on`, it does not panic within another runtime.
pub(super) fn wait<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let runtime = RUNTIME.as_ref().map_err(|cause| Error::Unavailable(format!("no runtime could start: {cause}")))?;
    let _entered = runtime.enter();
    // A task that is blocked here could never get its budget back.
    as_blocking(|| pollster::block_on(tokio::task::coop::unconstrained(work)))
}
