//! Turns a call by name into a result, whatever goes wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

use serde_json::Value as Json;

use super::arguments::{Arguments, bytes_input};
use super::entry::{Entry, Handler};
use super::named_call::{Delivery, NamedCall};
use super::result::{Presentation, failure, finished, with_fields};
use super::schema::nulls::without_absent;
use super::set::Registry;
use super::spec::{PendingCall, ToolResult};
use crate::client::Client;
use crate::codec::read::Mode;
use crate::error::Error;
use crate::request::Request;
use crate::request::prepared::Prepared;
use crate::tool::Tool;

impl Registry {
    /// Calls a tool by its name, or by the name that it has in [`definitions`](Self::definitions).
    ///
    /// Every failure, an unknown name or bad arguments included, is a result that a model can act on.
    /// Dropping the future cancels the call.
    pub async fn execute(&self, name: &str, arguments: Json) -> ToolResult {
        self.deliver(name, arguments.into(), Delivery::Content).await
    }

    /// As [`execute`](Self::execute), for a program that wants more of a reply than a model gets: every page, a
    /// stream, or the body itself. Only [`Delivery::Content`] is cut, and a custom tool takes no other.
    pub async fn deliver(&self, name: &str, arguments: Arguments, delivery: Delivery<'_>) -> ToolResult {
        match self.find(name) {
            Ok(entry @ Entry { handler: Handler::Discovery(step, behind), .. }) if is_plain(&arguments, &delivery) => {
                Box::pin(self.run_step(entry, *step, behind, arguments.json)).await
            }
            Ok(entry) => self.run(entry, arguments, delivery, None).await,
            Err(error) => {
                let unknown = ToolResult::error(error.to_string()).with("error", "unknown_tool");
                finished(unknown, name, arguments.json, self.max_content)
            }
        }
    }

    /// `fields` is there when the model can choose what to keep of the result, and empty if it keeps all.
    pub(super) async fn run(
        &self,
        entry: &Entry,
        arguments: Arguments,
        delivery: Delivery<'_>,
        fields: Option<&[String]>,
    ) -> ToolResult {
        let limit = if matches!(delivery, Delivery::Content) { self.max_content } else { usize::MAX };
        let result = self.call(entry, &arguments, delivery, fields).await;
        finished(result, &entry.spec.name, arguments.json, limit)
    }

    /// The request that a call would send, without keys. `None` for a tool that is not an http tool.
    ///
    /// # Errors
    /// The result that [`execute`](Self::execute) would give for an unknown name or bad arguments.
    pub fn dry_run(&self, name: &str, arguments: &Json) -> Result<Option<Request>, ToolResult> {
        self.dry_run_with(name, &arguments.clone().into())
    }

    /// As [`dry_run`](Self::dry_run), with files, which are not opened.
    ///
    /// # Errors
    /// As for [`dry_run`](Self::dry_run).
    pub fn dry_run_with(&self, name: &str, arguments: &Arguments) -> Result<Option<Request>, ToolResult> {
        let failed = |result: ToolResult| {
            ToolResult { tool_name: name.into(), ..result }.with("arguments", arguments.json.clone())
        };
        let entry = self
            .find(name)
            .map_err(|error| failed(ToolResult::error(error.to_string()).with("error", "unknown_tool")))?;
        let Handler::Included(tool, client) = &entry.handler else { return Ok(None) };
        match self.named_call(tool, client, arguments, None).prepare() {
            Ok(Prepared::Request(mut request)) => {
                client.dispatcher.egress.show_base_url(tool, &mut request);
                Ok(Some(request))
            }
            Ok(_) => Ok(None),
            Err(invalid) => Err(failed(failure(&invalid.into()))),
        }
    }

    /// Whether `input` of this tool takes a file. See [`Arguments::with_file`].
    pub fn takes_file(&self, name: &str, input: &str) -> bool {
        matches!(self.find(name), Ok(Entry { handler: Handler::Included(tool, _), .. }) if bytes_input(tool, input).is_some())
    }

    async fn call(
        &self,
        entry: &Entry,
        arguments: &Arguments,
        delivery: Delivery<'_>,
        fields: Option<&[String]>,
    ) -> ToolResult {
        for hook in self.hooks.iter().chain(&entry.hooks) {
            let caller = match &entry.handler {
                Handler::Included(_, client) => self.acting(client).dispatcher.caller.clone(),
                _ => self.caller.clone(),
            };
            let call = PendingCall { spec: entry.spec.clone(), arguments: arguments.json.clone(), caller };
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
            Handler::Included(tool, client) => {
                self.named_call(tool, &self.acting(client), arguments, fields).deliver(delivery).await
            }
            Handler::Custom(execute) if is_plain(arguments, &delivery) => match self.as_object(&arguments.json) {
                Some(object) => {
                    let object = without_absent(object, &entry.spec.schema);
                    let result =
                        contained(async { execute(object).await }).await.unwrap_or_else(|crash| failure(&crash));
                    fields.into_iter().fold(result, |result, fields| with_fields(result, fields, self.max_content))
                }
                None => ToolResult::error("invalid input: the arguments must be a JSON object")
                    .with("error", "invalid_input"),
            },
            _ => failure(&Error::Unavailable(format!(
                "{} is not from a tool file, so it takes only JSON and gives only its content",
                entry.spec.name
            ))),
        }
    }

    fn as_object(&self, arguments: &Json) -> Option<Json> {
        match arguments {
            Json::String(text) if self.mode == Mode::Repair => serde_json::from_str(text).ok(),
            _ => Some(arguments.clone()),
        }
        .filter(Json::is_object)
    }

    fn named_call<'a>(
        &self,
        tool: &'static Tool,
        client: &'a Client,
        arguments: &'a Arguments,
        fields: Option<&'a [String]>,
    ) -> NamedCall<'a> {
        let presentation = Presentation { format: self.format, limit: self.max_content, fields };
        NamedCall { tool, dispatcher: &client.dispatcher, arguments, mode: self.mode, presentation }
    }
}

/// Whether a call is of the kind that a model makes.
fn is_plain(arguments: &Arguments, delivery: &Delivery<'_>) -> bool {
    !arguments.has_files() && matches!(delivery, Delivery::Content)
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
