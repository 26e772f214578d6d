//! Runs the `tool.rs` of a function tool, on a thread of its own or in a worker process.

mod connection;
mod ctx;
mod error;
mod thread;
#[cfg(unix)]
mod worker;

use std::pin::Pin;
use std::sync::Arc;

use serde::Serialize;

pub use connection::Connection;
pub use ctx::Ctx;
use ctx::{Grant, Link};
pub use error::ToolError;

use crate::call::Action;
use crate::egress::Session;
use crate::{Client, Error, Registry};

/// A function with its input, ready to run. Its future stays on one thread, so it need not be `Send`.
pub struct Function(Box<dyn FnOnce(Ctx) -> Running + Send>);

type Running = Pin<Box<dyn Future<Output = Result<String, ToolError>>>>;

/// Wraps a call of `run` in a `tool.rs`.
pub fn function<T: Serialize, F: Future<Output = Result<T, ToolError>> + 'static>(
    run: impl FnOnce(Ctx) -> F + Send + 'static,
) -> Action {
    Action::Function(Function(Box::new(|ctx| {
        let running = run(ctx);
        Box::pin(async move { Ok(serde_json::to_string(&running.await?)?) })
    })))
}

/// Holds the result of a `run` to the type that `output.schema` describes.
pub fn returning<Expected>(result: Result<impl Returns<Expected>, ToolError>) -> Result<Expected, ToolError> {
    result.map(Returns::into_expected)
}

#[diagnostic::on_unimplemented(
    message = "`run` in tool.rs returns `{Self}`, but the tool's output.schema describes `{Expected}`",
    label = "in a function tool of this folder",
    note = "return `Result<super::Output, ToolError>`"
)]
pub trait Returns<Expected> {
    fn into_expected(self) -> Expected;
}

impl<T> Returns<T> for T {
    fn into_expected(self) -> T {
        self
    }
}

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
    worker::enable(registry);
    #[cfg(not(unix))]
    drop(registry);
}

/// How a client runs functions.
#[derive(Default)]
pub(crate) struct Runner {
    pub state: Arc<http::Extensions>,
    pub in_process: bool,
    abandoned: thread::Abandoned,
    #[cfg(unix)]
    workers: worker::Pool,
}

impl Runner {
    pub fn limit_workers(&mut self, count: usize) {
        #[cfg(unix)]
        {
            self.workers = worker::Pool::new(count);
        }
        #[cfg(not(unix))]
        let _ = count;
    }
}

/// Runs `function` and gives the JSON of its result. With `input`, it has a memory limit.
pub(crate) async fn run(
    client: &Client,
    session: &Arc<Session>,
    function: Function,
    input: Option<String>,
) -> Result<String, Error> {
    let (runner, tool) = (&client.shared.functions, session.tool());
    match input.filter(|_| !runner.in_process) {
        None => {
            let link = Link::Direct(Arc::clone(session));
            let ctx = Ctx::new(tool, Grant::new(client, session)?, link, Arc::clone(&runner.state));
            thread::run(function, ctx, runner.abandoned.of(tool)).await
        }
        #[cfg(unix)]
        Some(input) if worker::is_enabled() => runner.workers.call(client, session, input).await,
        Some(_) if cfg!(unix) => Err(Error::Unavailable(format!(
            "{} has a memory limit, so it runs in a worker process. Make \
             `gx_runtime::enable_workers(tools::registry);` the first line of main, \
             or build the client with `.in_process()` to run it without the limit",
            tool.name
        ))),
        Some(_) => Err(Error::Unavailable(format!(
            "{} has a memory limit, and this platform has no worker processes. \
             Build the client with `.in_process()` to run it without the limit",
            tool.name
        ))),
    }
}
