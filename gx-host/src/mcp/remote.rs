//! Brings the tools of MCP servers into a registry.

use std::sync::Arc;
use std::time::Duration;

use gx_runtime::{Redactor, Registry, Spec, ToolResult};
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ClientConfig, ContentBlock, EmbeddedResource,
    ProtocolVersion, ResourceContents, Tool,
};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError};
use serde_json::Value;
use tokio::time::timeout;

use super::child::Process;
use super::config::{Entry, Launch, Secrets, Servers};
use super::error::McpError;
use super::identity::implementation;
use crate::http::{HIDDEN, HttpOptions, redactor, root_cause};

type Session = RunningService<RoleClient, ClientConfig>;

impl Servers {
    /// Connects to all servers at once. Gives their tools, each named `<server>.<tool>`, and what failed.
    /// One server's failure leaves the others working. A child process ends when its tools are dropped.
    pub async fn connect(self) -> (Registry, Vec<McpError>) {
        let connecting = self.entries.iter().map(|(name, entry)| Remote::connect(name, entry, &self));
        let (mut registry, mut failures) = (Registry::new(), Vec::new());
        for connected in futures_util::future::join_all(connecting).await {
            match connected {
                Ok((remote, tools)) => {
                    failures.extend(tools.into_iter().filter_map(|tool| remote.register(tool, &mut registry).err()))
                }
                Err(failure) => failures.push(failure),
            }
        }
        (registry, failures)
    }
}

/// What is needed to say why a server failed.
struct Reporter {
    name: String,
    redactor: Redactor,
    timeout: Duration,
    process: Option<Process>,
}

impl Reporter {
    async fn failure(&self, what: &str) -> McpError {
        const SHOWN: usize = 1000;
        let mut text = format!("the MCP server `{}` {}", self.name, self.redactor.message(what));
        if let Some(process) = &self.process {
            let stderr =
                self.redactor.message(&process.stderr().await).replace(|c: char| c.is_control() && c != '\n', " ");
            let end = stderr[stderr.ceil_char_boundary(stderr.len().saturating_sub(SHOWN))..].trim();
            text.extend((!end.is_empty()).then(|| format!("; its stderr ends:\n{end}")));
        }
        McpError(text)
    }

    async fn ask<T>(&self, doing: &str, request: impl Future<Output = Result<T, ServiceError>>) -> Result<T, McpError> {
        let what = match timeout(self.timeout, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(ServiceError::McpError(refusal))) => {
                let text = format!("the MCP server `{}` refused {doing}: {}", self.name, refusal.message);
                return Err(McpError(self.redactor.message(&text)));
            }
            Ok(Err(ServiceError::TransportClosed)) => "has stopped".into(),
            Ok(Err(why)) => format!("failed {doing}: {}", root_cause(&why)),
            Err(_) => format!("did not answer within {:?} when asked {doing}", self.timeout),
        };
        Err(self.failure(&what).await)
    }
}

struct Remote {
    session: Session,
    reporter: Reporter,
}

impl Remote {
    async fn connect(name: &str, entry: &Entry, servers: &Servers) -> Result<(Arc<Self>, Vec<Tool>), McpError> {
        let mut reporter =
            Reporter { name: name.to_owned(), redactor: Redactor::default(), timeout: servers.timeout, process: None };
        let opening = async {
            let (launch, Secrets { keys, others }) = entry.launch(&servers.workspace)?;
            reporter.redactor = redactor(&keys, &others);
            note_neighbours(&reporter.redactor, &launch, &keys);
            let modern = ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::LATEST],
                legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
            };
            // Some older servers exit, or answer outside the protocol, when they meet the newer opening.
            match open(&launch, modern, &servers.http, &mut reporter.process).await {
                Err(_) => open(&launch, ClientLifecycleMode::Initialize, &servers.http, &mut reporter.process).await,
                opened => opened,
            }
        };
        let session = match timeout(servers.timeout, opening).await {
            Ok(Ok(session)) => session,
            Ok(Err(why)) => return Err(reporter.failure(&why).await),
            Err(_) => {
                return Err(reporter
                    .failure(&format!("did not answer within {:?} of connecting", servers.timeout))
                    .await);
            }
        };
        let tools = reporter.ask("to list its tools", session.list_all_tools()).await?;
        Ok((Arc::new(Self { session, reporter }), tools))
    }

    fn register(self: &Arc<Self>, tool: Tool, registry: &mut Registry) -> Result<(), McpError> {
        let hidden = |text: &str| self.reporter.redactor.text(text).into_owned();
        let json = |schema: &rmcp::model::JsonObject| {
            self.reporter.redactor.json(&Value::Object(schema.clone()).to_string()).into_owned()
        };
        let name = format!("{}.{}", self.reporter.name, tool.name);
        let mut spec = Spec::new(name, hidden(&tool.description.unwrap_or_default()), json(&tool.input_schema));
        let annotations = tool.annotations.unwrap_or_default();
        spec.title = tool.title.or(annotations.title).map(|title| hidden(&title).into());
        spec.read_only = annotations.read_only_hint.unwrap_or(false);
        spec.output_schema = tool.output_schema.map(|schema| json(&schema).into());
        let remote = Arc::clone(self);
        let execute = move |arguments: Value| {
            let mut request = CallToolRequestParams::new(tool.name.clone());
            request.arguments = if let Value::Object(arguments) = arguments { Some(arguments) } else { None };
            Arc::clone(&remote).call(request)
        };
        registry.register(spec, execute).map_err(|why| McpError(why.to_string()))
    }

    async fn call(self: Arc<Self>, request: CallToolRequestParams) -> ToolResult {
        match self.reporter.ask("to run the call", self.session.call_tool(request)).await {
            Ok(result) => self.result(result),
            Err(failure) => ToolResult::error(failure.0).with("error", "transport"),
        }
    }

    fn result(&self, result: CallToolResult) -> ToolResult {
        let (redactor, is_error) = (&self.reporter.redactor, result.is_error == Some(true));
        let in_error = |text: String| if is_error { redactor.message(&text) } else { text };
        let hidden = |text: String| in_error(redactor.text(&text).into_owned());
        let structured = result.structured_content.map(|json| in_error(redactor.json(&json.to_string()).into_owned()));
        let text = hidden(result.content.into_iter().map(describe).collect::<Vec<_>>().join("\n"));
        let content = structured.clone().filter(|_| text.is_empty()).unwrap_or(text);
        let outcome = if is_error { ToolResult::error(content) } else { ToolResult::ok(content) };
        let structured = structured.and_then(|json| serde_json::from_str::<Value>(&json).ok());
        structured.into_iter().fold(outcome, |outcome, json| outcome.with("result", json))
    }
}

/// Notes the variable or header that each key goes in.
fn note_neighbours(redactor: &Redactor, launch: &Launch, keys: &[String]) {
    let (Launch::Stdio { env: named, .. } | Launch::Http { headers: named, .. }) = launch;
    for (name, value) in named {
        for (before, after) in keys.iter().filter_map(|key| value.split_once(key.as_str())) {
            redactor.sent_between(HIDDEN, format!("{name}={before}"), after);
        }
    }
}

async fn open(
    launch: &Launch,
    mode: ClientLifecycleMode,
    http: &HttpOptions,
    process: &mut Option<Process>,
) -> Result<Session, String> {
    let client = ClientConfig::new(ClientCapabilities::default(), implementation())
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
    let opened = match launch {
        Launch::Stdio { command, args, env, folder } => {
            let (started, pipes) = Process::start(command, args, env, folder)
                .map_err(|why| format!("could not start `{command}`: {why}"))?;
            *process = Some(started);
            client.serve_with_lifecycle(pipes, mode).await
        }
        Launch::Http { url, headers } => {
            let header = |(name, value): &(String, String)| {
                let mut value = reqwest::header::HeaderValue::from_str(value.trim()).ok()?;
                value.set_sensitive(true);
                Some((name.parse().ok()?, value))
            };
            let headers =
                headers.iter().map(header).collect::<Option<_>>().ok_or("has a header that HTTP does not allow")?;
            let config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers);
            client.serve_with_lifecycle(StreamableHttpClientTransport::with_client(http.client()?, config), mode).await
        }
    };
    opened.map_err(|why| match why {
        rmcp::service::ClientInitializeError::ConnectionClosed(_) => "stopped before it answered".into(),
        rmcp::service::ClientInitializeError::TransportError { error, .. } => {
            format!("cannot be reached: {}", root_cause(&error))
        }
        why => format!("did not open a session: {why}"),
    })
}

/// A block as text. A model reads results as text, so one of another kind is only named.
fn describe(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(text) => text.text,
        ContentBlock::Image(image) => format!("[an image, {}]", image.mime_type),
        ContentBlock::Audio(audio) => format!("[audio, {}]", audio.mime_type),
        ContentBlock::ResourceLink(link) => format!("[a link to {}]", link.uri),
        ContentBlock::Resource(EmbeddedResource {
            resource: ResourceContents::TextResourceContents { text, .. },
            ..
        }) => text,
        _ => "[binary content]".into(),
    }
}
