//! The start of a worker process.

use crate::client::Client;
use crate::registry::set::Registry;

/// Lets function tools with a `memory` limit run in worker processes. Make it the first line of `main`:
///
/// ```no_run
/// # mod tools { pub fn registry(_: gx_runtime::Client) -> gx_runtime::Registry { gx_runtime::Registry::new() } }
/// gx_runtime::enable_workers(tools::registry);
/// ```
///
/// A worker is this program, started again with no arguments. In a worker this function serves calls to
/// the tools of `registry` and never returns. Anywhere else it returns at once, without calling `registry`.
///
/// A worker shares no memory with its parent. To give its functions state, pass a closure that builds a
/// client with [`state`](crate::ClientBuilder::state).
pub fn enable_workers(registry: impl FnOnce(Client) -> Registry) {
    #[cfg(unix)]
    crate::function::worker::enable(|| {
        let registry = registry(Client::new());
        registry.included().map(|(tool, client)| (tool, client.dispatcher.functions.state.clone())).collect()
    });
    #[cfg(not(unix))]
    drop(registry);
}
