//! Turns a call by name into a result, whatever goes wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

use serde_json::Value as Json;

use super::schema::nulls::without_absent;
use super::{Entry, Handler, PendingCall, Registry, ToolResult};
use crate::client::Client;
use crate::codec::read::Mode;
use crate::error::Error;
use crate::output::cut_text;
use crate::prepared::Prepared;
use crate::request::Request;
use crate::tool::Tool;

impl Registry {
    /// Calls a tool by its name, or by the name that it has in [`definitions`](Self::definitions).
    ///
    /// Every failure, an unknown name or bad arguments included, is a result that a model can act on.
    /// Dropping the future cancels the call.
    pub async fn execute(&self, name: &str, arguments: Json) -> ToolResult {
        let arguments = if arguments.is_null() { Json::Object(Default::default()) } else { arguments };
        let (name, mut result) = match self.find(name) {
            Ok(entry) => (&*entry.spec.name, self.call(entry, &arguments).await),
            Err(error) => (name, ToolResult::error(error.to_string()).with("error", "unknown_tool")),
        };
        result.tool_name = name.to_owned();
        let length = result.content.len();
        result.content = cut_text(result.content, self.max_content);
        if result.content.len() != length {
            result = result.with("cut", true);
        }
        result.with("arguments", arguments)
    }

    /// The request that a call would send, without keys. `None` for a tool that is not an http tool.
    ///
    /// # Errors
    /// The result that [`execute`](Self::execute) would give for an unknown name or bad arguments.
    pub fn dry_run(&self, name: &str, arguments: &Json) -> Result<Option<Request>, ToolResult> {
        let failed =
            |result: ToolResult| ToolResult { tool_name: name.into(), ..result }.with("arguments", arguments.clone());
        let entry = self
            .find(name)
            .map_err(|error| failed(ToolResult::error(error.to_string()).with("error", "unknown_tool")))?;
        let Handler::Included(tool, client) = &entry.handler else { return Ok(None) };
        match Prepared::from_arguments(tool, arguments, self.mode) {
            Ok(Prepared::Request(mut request)) => {
                client.dispatcher.egress.show_base_url(tool, &mut request);
                Ok(Some(request))
            }
            Ok(Prepared::Function(..)) => Ok(None),
            Err(invalid) => Err(failed(failure(&invalid.into()))),
        }
    }

    async fn call(&self, entry: &Entry, arguments: &Json) -> ToolResult {
        for hook in self.hooks.iter().chain(&entry.hooks) {
            let caller = match &entry.handler {
                Handler::Included(_, client) => self.acting(client).dispatcher.caller.clone(),
                Handler::Custom(_) => self.caller.clone(),
            };
            let call = PendingCall { spec: entry.spec.clone(), arguments: arguments.clone(), caller };
            match contained(async { hook(call).await }).await {
                Ok(Ok(())) => {}
                Ok(Err(why)) => {
                    return ToolResult::error(format!("the call was not approved: {why}"))
                        .with("error", "not_approved");
                }
                Err(crash) => return failure(&crash),
            }
        }
        match &entry.handler {
            Handler::Included(tool, client) => self.call_included(tool, &self.acting(client), arguments).await,
            Handler::Custom(execute) => match self.as_object(arguments) {
                Some(object) => {
                    let object = without_absent(object, &entry.spec.schema);
                    contained(async { execute(object).await }).await.unwrap_or_else(|crash| failure(&crash))
                }
                None => ToolResult::error("invalid input: the arguments must be a JSON object")
                    .with("error", "invalid_input"),
            },
        }
    }

    fn as_object(&self, arguments: &Json) -> Option<Json> {
        match arguments {
            Json::String(text) if self.mode == Mode::Repair => serde_json::from_str(text).ok(),
            _ => Some(arguments.clone()),
        }
        .filter(Json::is_object)
    }

    async fn call_included(&self, tool: &'static Tool, client: &Client, arguments: &Json) -> ToolResult {
        let output = match client.dispatcher.run_untyped(tool, arguments, self.mode).await {
            Ok(output) => output,
            Err(error) => return failure(&error),
        };
        let (content, cut) = output.render_within(self.format.unwrap_or(tool.format), self.max_content);
        let facts = [
            ("status", output.status().map(|status| status.as_u16().into())),
            ("cut", cut.then_some(true.into())),
            ("result", tool.output_schema.and_then(|_| serde_json::to_value(output.value()).ok())),
        ];
        let known = facts.into_iter().filter_map(|(key, value)| Some((key, value?)));
        known.fold(ToolResult::ok(content), |result, (key, value): (_, Json)| result.with(key, value))
    }
}

fn failure(error: &Error) -> ToolResult {
    let result = ToolResult::error(error.to_string()).with("error", error.kind());
    if let Error::Status(reply) = error { result.with("status", reply.status.as_u16()) } else { result }
}

/// Turns a panic in the application's code into an error. The panic hook has reported it already.
async fn contained<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|cx| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(cx))) {
        Ok(progress) => progress.map(Ok),
        Err(_) => Poll::Ready(Err(Error::Crashed { detail: "it panicked".into() })),
    })
    .await
}
