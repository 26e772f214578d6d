//! How a client runs function tools.

use std::sync::Arc;

use tokio::time::Instant;

use super::builder::ClientBuilder;
use super::dispatcher::Dispatcher;
use crate::egress::Session;
use crate::error::Error;
use crate::function::Callee;
use crate::response::read::purpose::{Finished, Purpose};
use crate::task::offload::MOST_INLINE;
use crate::tool::input::Function;

/// How many functions can wait for each other.
const MOST_NESTED: usize = 8;

impl ClientBuilder {
    /// Gives functions a value of this type, such as a pool, through [`Ctx::state`](crate::Ctx::state).
    pub fn state<T: Send + Sync + 'static>(mut self, state: T) -> Self {
        Arc::make_mut(&mut self.functions.state).insert(Arc::new(state));
        self
    }

    /// Runs every function in this process, so that `memory` limits do not bind them.
    pub fn in_process(mut self) -> Self {
        self.functions.in_process = true;
        self
    }

    /// The most worker processes at one time: 32 unless set. Further calls wait, within their timeout.
    /// One tool gets at most three quarters of them, and never the last. The calls that functions make have as many
    /// again, at each depth.
    pub fn max_workers(mut self, count: usize) -> Self {
        self.functions.limit_workers(count);
        self
    }
}

impl Dispatcher {
    /// The way that the function of `session` calls other tools.
    fn callee(&self, session: &Session) -> Callee {
        let (depth, until) = (self.nesting.map_or(1, |(depth, _)| depth + 1), session.deadline().at());
        let (nested, timed_out) =
            (Self { nesting: Some((depth, until)), ..self.clone() }, session.deadline().timed_out());
        Arc::new(move |tool, prepared| {
            let nested = nested.clone();
            let timed_out = timed_out.clone();
            Box::pin(async move {
                if depth > MOST_NESTED {
                    return Err(Error::Refused(format!("tools call each other more than {MOST_NESTED} deep")));
                }
                // The function reads the result into its type, perhaps in another process.
                match nested.run(tool, Ok(prepared), Purpose::FOR_FUNCTION).await {
                    Err(Error::Timeout { .. }) if Instant::now() >= until => Err(timed_out),
                    finished => finished.map(|finished| *finished.outcome),
                }
            })
        })
    }

    pub(super) async fn run_function(
        &self,
        session: &Arc<Session>,
        function: Function,
        input: Option<String>,
        purpose: Purpose,
    ) -> Result<Finished, Error> {
        let (tool, depth) = (session.tool(), self.nesting.map_or(0, |(depth, _)| depth));
        let returned = self.functions.run(session, function, input, self.callee(session), depth).await?;
        let size = returned.size(MOST_INLINE);
        session.compute(size, move |redactor| returned.finish(tool, redactor, purpose)).await
    }
}
