//! The one road that every call takes.

use std::sync::Arc;

use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use crate::codec::convert::{Misfit, read_result};
use crate::codec::read::Mode;
use crate::codec::typed::Typed;
use crate::codec::violation::InvalidInput;
use crate::egress::{Deadline, Egress, Session};
use crate::error::Error;
use crate::function::Runner;
use crate::output::Output;
use crate::prepared::Prepared;
use crate::reply::{self, Reply};
use crate::tool::Tool;

/// Checks a result while the call's keys can still be hidden in a complaint about it.
pub(crate) type Accept<'a> = &'a mut (dyn FnMut(&Output) -> Result<(), Error> + Send);

/// Makes the calls of one caller.
#[derive(Clone)]
pub(crate) struct Dispatcher {
    pub egress: Arc<Egress>,
    pub functions: Arc<Runner>,
    pub caller: Option<Arc<str>>,
}

impl Dispatcher {
    /// Runs a call within its deadline and its span.
    pub async fn run(
        &self,
        tool: &'static Tool,
        prepared: Result<Prepared, InvalidInput>,
        accept: Accept<'_>,
    ) -> Result<Output, Error> {
        let (span, started, deadline) = (span(tool), Instant::now(), Deadline::new(tool.policy.timeout));
        let call = async {
            let prepared = prepared?;
            let session = self.open(tool, deadline.clone(), span.clone()).await?;
            let outcome = self.perform(&session, prepared).await.and_then(|output| accept(&output).map(|()| output));
            outcome.map_err(|error| session.scrub(error))
        };
        let outcome = deadline.bound(call.instrument(span.clone())).await;
        record_end(&span, tool, started, outcome.as_ref().err());
        outcome
    }

    /// Runs a call that came as JSON.
    pub async fn run_untyped(
        &self,
        tool: &'static Tool,
        arguments: &serde_json::Value,
        mode: Mode,
    ) -> Result<Output, Error> {
        let promised = tool.result.filter(|_| tool.output_schema.is_some());
        let mut accept = |output: &Output| promised.map_or(Ok(()), |blank| read_typed(&mut *blank(), tool, output));
        self.run(tool, Prepared::from_arguments(tool, arguments, mode), &mut accept).await
    }

    /// Fetches the tool's keys. Run it, and all that the session does, under [`Deadline::bound`].
    pub async fn open(&self, tool: &'static Tool, deadline: Deadline, span: Span) -> Result<Arc<Session>, Error> {
        Session::open(Arc::clone(&self.egress), tool, self.caller.clone(), deadline, span).await.map(Arc::new)
    }

    async fn perform(&self, session: &Arc<Session>, prepared: Prepared) -> Result<Output, Error> {
        let tool = session.tool();
        match prepared {
            Prepared::Request(request) => {
                let incoming = session.send(request).await?;
                let body = incoming.body.whole(tool.policy.reply_limit()).await?;
                let reply = Reply { status: incoming.status, headers: incoming.headers, body };
                session.compute(reply.body.len(), move |redactor| reply.into_output(tool, redactor)).await
            }
            Prepared::Function(function, input) => {
                let json = Box::pin(self.functions.run(session, function, input)).await?;
                session.compute(json.len(), move |redactor| reply::function_output(tool, &json, redactor)).await
            }
        }
    }
}

/// Reads a result into `target`, which is a blank of its type.
pub(crate) fn read_typed(target: &mut dyn Typed, tool: &Tool, output: &Output) -> Result<(), Error> {
    let budget = gx_core::json::Budget::new(tool.policy.reply_limit());
    read_result(target, output.value(), &budget).map_err(|misfit| match misfit {
        Misfit::Differs(places) => {
            Error::BadReply(format!("the result does not fit the tool's output.schema: {places}"))
        }
        Misfit::TooLarge => tool.policy.too_large(),
    })
}

/// The span of one call. The egress fills in what it learns.
pub(crate) fn span(tool: &Tool) -> Span {
    tracing::info_span!(
        "gx.call",
        tool = tool.name,
        host = Empty,
        status = Empty,
        request_bytes = Empty,
        reply_bytes = Empty,
        attempts = Empty,
        duration_ms = Empty,
        error = Empty,
    )
}

pub(crate) fn record_end(span: &Span, tool: &Tool, started: Instant, error: Option<&Error>) {
    span.record("duration_ms", started.elapsed().as_secs_f64() * 1e3);
    if let Some(error) = error {
        span.record("error", error.kind());
        if let Error::Crashed { detail } = error {
            tracing::error!(parent: span, tool = tool.name, "the function failed: {detail}");
        }
    }
}
