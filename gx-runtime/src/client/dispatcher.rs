//! The one road that every call takes.

use std::sync::Arc;

use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use crate::client::answers::MockHandlers;
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::egress::ReplyBody;
use crate::egress::{Deadline, Egress, PageLink, Session};
use crate::error::Error;
#[cfg(feature = "functions")]
use crate::function::Runner;
use crate::request::Options;
use crate::request::prepared::Prepared;
use crate::response::message::Response;
use crate::response::output::Output;
use crate::response::page::counter::Counter;
use crate::response::read::answer;
use crate::response::read::purpose::{Finished, Purpose};
use crate::response::read::status::with_message;
use crate::task::sync::BoxFuture;
use crate::tool::Tool;
use crate::tool::input::Call;

/// Users filter by it, so it does not follow this module's path.
const LOG_TARGET: &str = "gx_runtime::call";

/// What a call for a page has beside its input.
#[derive(Default)]
pub(crate) struct PageAsked {
    /// Where the request goes, if a server gave that for its next page.
    pub link: Option<Box<PageLink>>,
    pub counter: Option<Box<Counter>>,
    pub is_later: bool,
}

impl PageAsked {
    /// For a call of `input` whose next page is not fetched.
    fn alone(tool: &Tool, input: &dyn Call) -> Self {
        let counted = tool.plan().paging.filter(|paging| paging.scheme.is_counted());
        let counter = counted.and_then(|paging| Counter::new(paging.scheme, &input.view().to_value().ok()?, false));
        Self { link: None, counter: counter.map(Box::new), is_later: false }
    }
}

/// Makes the calls of one caller.
#[derive(Clone)]
pub(crate) struct Dispatcher {
    pub egress: Arc<Egress>,
    #[cfg(feature = "functions")]
    pub functions: Arc<Runner>,
    pub caller: Option<Arc<str>>,
    pub options: Arc<Options>,
    pub mock: Option<Arc<dyn MockHandlers>>,
    /// For the calls that a function makes: how many functions are waiting for them, and until when.
    pub nesting: Option<(usize, Instant)>,
}

impl Dispatcher {
    /// Runs a typed call.
    pub fn call(
        &self,
        tool: &'static Tool,
        input: Box<dyn Call>,
        purpose: Purpose,
    ) -> BoxFuture<'_, Result<Finished, Error>> {
        let page = PageAsked::alone(tool, &*input);
        match Prepared::if_quick(tool, &*input) {
            Some(prepared) => {
                let prepared = prepared.map(|prepared| self.divert(input, prepared)).map_err(Error::from);
                self.run_at(tool, prepared, page, purpose)
            }
            None => Box::pin(async move {
                let prepared = Prepared::on_another_thread(tool, input)
                    .await
                    .map(|(input, prepared)| self.divert(input, prepared));
                self.run_at(tool, prepared, page, purpose).await
            }),
        }
    }

    /// What is run for `input`: its `prepared` call, unless a mock answers it.
    pub fn divert(&self, input: Box<dyn Call>, prepared: Prepared) -> Prepared {
        if self.mock.is_some() { Prepared::Mocked(input) } else { prepared }
    }

    /// Runs a call within its deadline and its span.
    pub fn run(
        &self,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
        purpose: Purpose,
    ) -> BoxFuture<'_, Result<Finished, Error>> {
        self.run_at(tool, prepared, PageAsked::default(), purpose)
    }

    /// As [`Self::run`], for one page among others.
    ///
    /// Behind the box, the road is compiled here once, and not again in each user's crate. An `async fn` holds its
    /// arguments twice and is copied into its caller's future, so this road has few of them, and boxes its rare ways.
    pub fn run_at(
        &self,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
        page: PageAsked,
        purpose: Purpose,
    ) -> BoxFuture<'_, Result<Finished, Error>> {
        if let (Some(mock), Ok(Prepared::Mocked(input))) = (&self.mock, &prepared) {
            return Box::pin(std::future::ready(answer::finish(
                tool,
                mock.answer(tool, &**input),
                page.counter,
                purpose,
            )));
        }
        Box::pin(async move {
            let (span, started) = (span(tool), Instant::now());
            let deadline = Deadline::counted_from(started, self.options.timeout_for(tool))
                .within(self.nesting.map(|(_, until)| until));
            let call = std::pin::pin!(async {
                let prepared = prepared?;
                let session = self.open(tool, &deadline, &span).await?;
                let finished = match prepared {
                    Prepared::Request(request) => {
                        fetch(&session, session.send(request, page.link, page.is_later), page.counter, purpose).await
                    }
                    Prepared::Mocked(_) => Err(Error::Unavailable("the client has no mock".into())),
                    #[cfg(feature = "functions")]
                    Prepared::Function(function, input) => {
                        Box::pin(self.run_function(&session, function, input, purpose)).await
                    }
                };
                finished.map_err(|error| explain(&session, error))
            });
            let outcome = deadline.bound(call.instrument(span.clone())).await;
            record_end(&span, tool, started, outcome.as_ref().err());
            outcome
        })
    }

    /// Runs a call that came as JSON.
    pub async fn run_untyped(
        &self,
        tool: &'static Tool,
        arguments: &serde_json::Value,
        mode: Mode,
    ) -> Result<Output, Error> {
        let prepared = Prepared::from_arguments(tool, Source::Serde(arguments), mode).map_err(Error::from);
        self.run(tool, prepared, Purpose::CHECKED).await?.into_output()
    }

    /// Fetches the tool's keys. Run it, and all that the session does, under [`Deadline::bound`].
    pub fn open(
        &self,
        tool: &'static Tool,
        deadline: &Deadline,
        span: &Span,
    ) -> impl Future<Output = Result<Arc<Session>, Error>> {
        Session::open(&self.egress, tool, self.caller.as_ref(), &self.options, deadline, span)
    }
}

/// Reads the whole reply that `sending` gets.
#[expect(clippy::manual_async_fn, reason = "a block holds `sending` once")]
fn fetch(
    session: &Session,
    sending: impl Future<Output = Result<(Response, ReplyBody), Error>>,
    counter: Option<Box<Counter>>,
    purpose: Purpose,
) -> impl Future<Output = Result<Finished, Error>> {
    async move {
        let reply = {
            let (response, mut body) = sending.await?;
            Response { body: body.whole(response.memory).await?, counter, ..response }
        };
        let reading =
            session.compute_on_budget(reply.body.len(), reply, move |reply, budget| reply.interpret(purpose, budget));
        reading.await.map(|(reply, interpreted)| reply.finish(interpreted))
    }
}

/// `error` as the caller gets it: in the API's own words, and with keys hidden.
pub(crate) fn explain(session: &Session, error: Error) -> Error {
    session.scrub(with_message(session.tool(), error))
}

/// The span of one call. The egress fills in what it learns.
pub(crate) fn span(tool: &Tool) -> Span {
    tracing::info_span!(
        target: LOG_TARGET,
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
            tracing::error!(target: LOG_TARGET, parent: span, tool = tool.name, "the function failed: {detail}");
        }
    }
}
