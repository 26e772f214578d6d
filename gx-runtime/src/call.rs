//! The one road that every call takes.

use std::sync::Arc;

use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span};
use url::Url;

use crate::action::Call;
use crate::blocking::MOST_INLINE;
use crate::codec::read::Mode;
use crate::egress::{Deadline, Egress, Session};
use crate::error::Error;
use crate::function::{Callee, Runner};
use crate::output::Output;
use crate::output::head::Head;
use crate::prepared::Prepared;
use crate::result::purpose::{Finished, Purpose};
use crate::result::reply::WholeReply;
use crate::result::status::with_message;
use crate::sync::BoxFuture;
use crate::tool::Tool;

/// How many functions can wait for each other.
const MOST_NESTED: usize = 8;

/// Makes the calls of one caller.
#[derive(Clone)]
pub(crate) struct Dispatcher {
    pub egress: Arc<Egress>,
    pub functions: Arc<Runner>,
    pub caller: Option<Arc<str>>,
    /// For the calls that a function makes: how many functions are waiting for them, and until when.
    pub nesting: Option<(usize, Instant)>,
}

impl Dispatcher {
    /// Runs a typed call. Behind the box, the road is compiled here once, and not again in each user's crate.
    #[inline(never)]
    pub fn call(
        &self,
        tool: &'static Tool,
        input: Box<dyn Call>,
        purpose: Purpose,
    ) -> BoxFuture<'_, Result<Finished, Error>> {
        Box::pin(async move { self.run(tool, Prepared::without_blocking(tool, input).await, purpose).await })
    }

    /// Runs a call within its deadline and its span.
    pub fn run(
        &self,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
        purpose: Purpose,
    ) -> impl Future<Output = Result<Finished, Error>> {
        self.run_at(tool, prepared, None, purpose)
    }

    /// As [`Self::run`]. With `page`, the request goes to that URL, which a server gave for its next page.
    pub async fn run_at(
        &self,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
        page: Option<Url>,
        purpose: Purpose,
    ) -> Result<Finished, Error> {
        let (span, started) = (span(tool), Instant::now());
        let deadline =
            Deadline::counted_from(started, tool.policy.timeout).within(self.nesting.map(|(_, until)| until));
        let call = async {
            let prepared = prepared?;
            let session = self.open(tool, deadline.clone(), span.clone()).await?;
            self.perform(&session, prepared, page, purpose).await.map_err(|error| explain(&session, error))
        };
        // Pinned here, the call's kilobytes are not copied into each future around it.
        let outcome = deadline.bound(std::pin::pin!(call).instrument(span.clone())).await;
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
        let prepared = Prepared::from_arguments(tool, arguments, mode).map_err(Error::from);
        self.run(tool, prepared, Purpose::CHECKED).await?.into_output()
    }

    /// Fetches the tool's keys. Run it, and all that the session does, under [`Deadline::bound`].
    pub async fn open(&self, tool: &'static Tool, deadline: Deadline, span: Span) -> Result<Arc<Session>, Error> {
        Session::open(Arc::clone(&self.egress), tool, self.caller.clone(), deadline, span).await.map(Arc::new)
    }

    /// The way that the function of `session` calls other tools.
    fn callee(&self, session: &Session) -> Callee {
        let (depth, until) = (self.nesting.map_or(1, |(depth, _)| depth + 1), session.deadline().at());
        let (nested, outer) = (Self { nesting: Some((depth, until)), ..self.clone() }, session.tool());
        Arc::new(move |tool, prepared| {
            let nested = nested.clone();
            Box::pin(async move {
                if depth > MOST_NESTED {
                    return Err(Error::Refused(format!("tools call each other more than {MOST_NESTED} deep")));
                }
                // The function reads the result into its type, perhaps in another process.
                match nested.run(tool, Ok(prepared), Purpose::FOR_FUNCTION).await {
                    Err(Error::Timeout { .. }) if Instant::now() >= until => Err(outer.policy.timed_out()),
                    finished => finished.map(|finished| finished.outcome),
                }
            })
        })
    }

    async fn perform(
        &self,
        session: &Arc<Session>,
        prepared: Prepared,
        page: Option<Url>,
        purpose: Purpose,
    ) -> Result<Finished, Error> {
        let tool = session.tool();
        match prepared {
            Prepared::Request(request) => {
                let incoming = match page {
                    Some(url) => Box::pin(session.send_to_page(request, url)).await?,
                    None => session.send(request).await?,
                };
                let body = incoming.body.whole(tool.policy.reply_limit()).await?;
                let head = Head::new(incoming.status, incoming.headers, session.redactor());
                let reply =
                    WholeReply { tool, url: incoming.url, is_get: incoming.method == http::Method::GET, head, body };
                let size = reply.body.len();
                let reading =
                    session.compute_on_budget(size, reply, move |reply, budget| reply.interpret(purpose, budget));
                reading.await.map(|(reply, interpreted)| reply.finish(interpreted))
            }
            Prepared::Function(function, input) => {
                let (callee, depth) = (self.callee(session), self.nesting.map_or(0, |(depth, _)| depth));
                let returned = Box::pin(self.functions.run(session, function, input, callee, depth)).await?;
                let size = returned.size(MOST_INLINE);
                session.compute(size, move |redactor| returned.finish(tool, redactor, purpose)).await
            }
        }
    }
}

/// `error` as the caller gets it: in the API's own words, and with keys hidden.
pub(crate) fn explain(session: &Session, error: Error) -> Error {
    session.scrub(with_message(session.tool(), error))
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
    if !span.is_disabled() {
        span.record("duration_ms", started.elapsed().as_secs_f64() * 1e3);
    }
    if let Some(error) = error {
        span.record("error", error.kind());
        if let Error::Crashed { detail } = error {
            tracing::error!(parent: span, tool = tool.name, "the function failed: {detail}");
        }
    }
}
