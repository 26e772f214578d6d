//! The one road that every call takes.

use std::sync::Arc;

use tokio::time::Instant;
use tracing::Instrument;
use tracing::field::Empty;

use crate::egress::Session;
use crate::function::{self, Function};
use crate::input::{self, Mode, Path, Record, View, Violations, check_record};
use crate::request::Writer;
use crate::tool_test::CannedReply;
use crate::{Client, Error, InvalidInput, Output, Request, Tool, reply};

/// A tool's input, whichever tool it is.
pub trait Call: Record + Send + 'static {
    /// What calling the tool with this input does.
    fn action(&self) -> Action;
}

/// What a call does.
pub enum Action {
    /// Sends a request.
    Request(Writer),
    /// Runs `tool.rs`.
    Function(Function),
}

/// Reads an input, and forgets its type.
pub(crate) fn read<I: Call>(fields: &mut input::Fields<'_, '_>) -> Box<dyn Call> {
    Box::new(I::read_fields(fields))
}

/// A call whose input is valid.
pub(crate) enum Prepared {
    Request(Request),
    /// With the input as JSON, if the function may go to a worker.
    Function(Function, Option<String>),
}

impl Prepared {
    pub fn from_arguments(tool: &Tool, arguments: &serde_json::Value, mode: Mode) -> Result<Self, InvalidInput> {
        let mut violations = Violations::default();
        let input = input::read_call(tool, arguments, mode, &mut violations);
        Self::new(tool, &*input, violations)
    }

    pub fn new(tool: &Tool, input: &dyn Call, mut violations: Violations) -> Result<Self, InvalidInput> {
        check_record(input, &Path::Root, &mut violations);
        let prepared = match input.action() {
            Action::Request(writer) => Self::Request(writer.report(&mut violations)),
            Action::Function(function) => {
                let json = tool.policy.memory.and_then(|_| serde_json::to_string(&View::Record(input)).ok());
                Self::Function(function, json)
            }
        };
        violations.into_result().map(|()| prepared)
    }
}

/// Runs a call within its deadline and its span. `canned` answers in place of the network.
pub(crate) async fn run(
    client: &Client,
    tool: &'static Tool,
    prepared: Result<Prepared, InvalidInput>,
    canned: Option<&'static CannedReply>,
    accept: &mut (dyn FnMut(&Output) -> Result<(), Error> + Send),
) -> Result<Output, Error> {
    let span = tracing::info_span!(
        "gx.call",
        tool = tool.name,
        host = Empty,
        status = Empty,
        request_bytes = Empty,
        reply_bytes = Empty,
        attempts = Empty,
        duration_ms = Empty,
        error = Empty,
    );
    let started = Instant::now();
    let deadline = started + tool.policy.timeout;
    let call = async {
        let prepared = prepared?;
        let session = Arc::new(Session::open(client, tool, deadline, canned, span.clone()).await?);
        let outcome = perform(client, &session, prepared).await.and_then(|output| accept(&output).map(|()| output));
        outcome.map_err(|error| session.scrub(error))
    };
    let outcome = tokio::time::timeout_at(deadline, call.instrument(span.clone())).await;
    let outcome = outcome.unwrap_or_else(|_| Err(tool.policy.timed_out()));
    span.record("duration_ms", started.elapsed().as_secs_f64() * 1e3);
    if let Err(error) = &outcome {
        span.record("error", error.kind());
        if let Error::Crashed { detail } = error {
            tracing::error!(parent: &span, tool = tool.name, "the function failed: {detail}");
        }
    }
    outcome
}

async fn perform(client: &Client, session: &Arc<Session>, prepared: Prepared) -> Result<Output, Error> {
    let tool = session.tool();
    match prepared {
        Prepared::Request(request) => {
            let reply = session.send(request).await?;
            session.compute(reply.body.len(), move |redactor| reply.into_output(tool, redactor)).await
        }
        Prepared::Function(function, input) => {
            let json = Box::pin(function::run(client, session, function, input)).await?;
            session.compute(json.len(), move |redactor| reply::function_output(tool, &json, redactor)).await
        }
    }
}

/// Runs a call that came as JSON.
pub(crate) async fn run_untyped(
    client: &Client,
    tool: &'static Tool,
    arguments: &serde_json::Value,
    mode: Mode,
    canned: Option<&'static CannedReply>,
) -> Result<Output, Error> {
    let mut accept =
        |output: &Output| tool.check_result.map_or(Ok(()), |check| check(output.value(), tool.result_rules));
    run(client, tool, Prepared::from_arguments(tool, arguments, mode), canned, &mut accept).await
}
