//! Brings the tools of MCP servers into a registry.

use std::sync::Arc;

use gx_runtime::{Redactor, Registry, Spec, ToolResult};
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, EmbeddedResource, ResourceContents, Tool};
use serde_json::Value;
use tokio::sync::Mutex;

use super::config::{Entry, Launch, Servers};
use super::connection::{Connection, Connector};
use super::error::McpError;
use super::variables::Secrets;
use crate::http::{HIDDEN, redactor};

impl Servers {
    /// Connects to all servers at once. Gives their tools, each named `<server>.<tool>`, and what failed.
    /// One server's failure leaves the others working. A server that stops is started again by the next call,
    /// and a child process ends when its tools are dropped.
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

struct Remote {
    connector: Connector,
    connection: Mutex<Arc<Connection>>,
}

impl Remote {
    async fn connect(name: &str, entry: &Entry, servers: &Servers) -> Result<(Arc<Self>, Vec<Tool>), McpError> {
        let refused = |why: String| McpError::of_server(name, &why);
        let (launch, Secrets { keys, others }) = entry.launch(&servers.workspace).map_err(refused)?;
        let filter = entry.tool_filter().map_err(refused)?;
        let redactor = redactor(&keys, &others);
        note_neighbours(&redactor, &launch, &keys);
        let connector = Connector {
            name: name.to_owned(),
            launch,
            redactor,
            timeout: servers.timeout,
            http: servers.http.clone(),
            children: servers.children.clone(),
        };
        let connection = connector.connect().await?;
        let mut tools = connector.ask(&connection, "to list its tools", connection.session.list_all_tools()).await?;
        tools.retain(|tool| filter.admits(&[&tool.name, &format!("{name}.{}", tool.name)]));
        let connection = Mutex::new(Arc::new(connection));
        Ok((Arc::new(Self { connector, connection }), tools))
    }

    /// The connection, made anew if the server has stopped.
    async fn connection(&self) -> Result<Arc<Connection>, McpError> {
        let Connector { name, timeout, .. } = &self.connector;
        // Calls that wait behind a start that hangs must not each add their own wait.
        let mut connection = tokio::time::timeout(*timeout, self.connection.lock())
            .await
            .map_err(|_| McpError::of_server(name, &format!("has stopped, and did not start within {timeout:?}")))?;
        if connection.has_stopped() {
            tracing::info!("connecting to the MCP server `{name}` again");
            *connection = Arc::new(self.connector.connect().await?);
        }
        Ok(Arc::clone(&connection))
    }

    fn register(self: &Arc<Self>, tool: Tool, registry: &mut Registry) -> Result<(), McpError> {
        let hidden = |text: &str| self.connector.redactor.text(text).into_owned();
        let json = |schema: &rmcp::model::JsonObject| {
            self.connector.redactor.json(&Value::Object(schema.clone()).to_string()).into_owned()
        };
        let name = format!("{}.{}", self.connector.name, tool.name);
        let mut spec = Spec::new(name, hidden(&tool.description.unwrap_or_default()), json(&tool.input_schema));
        let annotations = tool.annotations.unwrap_or_default();
        spec.title = tool.title.or(annotations.title).map(|title| hidden(&title).into());
        spec.read_only = annotations.read_only_hint.unwrap_or(false);
        spec.destructive = annotations.destructive_hint;
        spec.idempotent = annotations.idempotent_hint.unwrap_or(false);
        spec.output_schema = tool.output_schema.map(|schema| json(&schema).into());
        let remote = Arc::clone(self);
        let execute = move |arguments: Value| {
            let mut request = CallToolRequestParams::new(tool.name.clone());
            request.arguments = if let Value::Object(arguments) = arguments { Some(arguments) } else { None };
            Arc::clone(&remote).call(request)
        };
        registry.register(spec, execute).map_err(|why| McpError(why.to_string()))
    }

    /// A call during which the server stops is not repeated, since it may have had its effect.
    async fn call(self: Arc<Self>, request: CallToolRequestParams) -> ToolResult {
        let answer = async {
            let connection = self.connection().await?;
            self.connector.ask(&connection, "to run the call", connection.session.call_tool(request)).await
        };
        match answer.await {
            Ok(result) => self.result(result),
            Err(failure) => ToolResult::error(failure.0).with("error", "transport"),
        }
    }

    fn result(&self, result: CallToolResult) -> ToolResult {
        let (redactor, is_error) = (&self.connector.redactor, result.is_error == Some(true));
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
