//! Chooses where a function runs.

use std::sync::Arc;

use super::ctx::Ctx;
use super::direct::{Callee, LocalLink};
use super::thread;
#[cfg(unix)]
use super::worker;
use crate::egress::Session;
use crate::error::Error;
use crate::response::read::function::Returned;
use crate::tool::input::Function;

/// How a client runs functions.
#[derive(Default)]
pub(crate) struct Runner {
    pub state: Arc<http::Extensions>,
    pub in_process: bool,
    abandoned: thread::Abandoned,
    #[cfg(unix)]
    workers: worker::WorkerPool,
}

impl Runner {
    pub fn limit_workers(&mut self, count: usize) {
        #[cfg(unix)]
        {
            self.workers = worker::WorkerPool::new(count);
        }
        #[cfg(not(unix))]
        let _ = count;
    }

    /// Runs `function` and gives its result. With `input`, it has a memory limit. `depth` is how many
    /// functions are waiting for it.
    pub async fn run(
        &self,
        session: &Arc<Session>,
        function: Function,
        input: Option<String>,
        callee: Callee,
        depth: usize,
    ) -> Result<Returned, Error> {
        let (tool, link) = (session.tool(), LocalLink::new(session, callee)?);
        #[cfg(not(unix))]
        let _ = depth;
        match input.filter(|_| !self.in_process) {
            None => {
                let ctx = Ctx::new(tool, link.grant(), Box::new(link), Arc::clone(&self.state));
                thread::run(function, ctx, self.abandoned.of(tool)).await
            }
            #[cfg(unix)]
            Some(input) if worker::is_enabled() => self.workers.call(link, input, depth).await.map(Returned::Json),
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
}
