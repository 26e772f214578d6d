//! Answers `tools/list` and `tools/call` from a registry.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use gx_runtime::{Binary, Provider, Registry};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult, PaginatedRequestParams,
    ResourceContents, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::error::McpError;
use super::identity::{self, implementation};

/// How long running calls get to finish once a server is to stop. An orchestrator usually waits 30 seconds.
pub(super) const GRACE: Duration = Duration::from_secs(25);

/// Whom a call is for. Put one in a request's extensions, after your own authentication, and the key provider
/// and functions see it.
#[derive(Debug, Clone)]
pub struct Caller(pub Arc<str>);

/// Offers the tools that a registry lists to MCP clients. It keeps no state between requests.
#[derive(Clone)]
pub struct Server {
    registry: Registry,
    tools: Arc<[Tool]>,
    permits: Arc<Semaphore>,
    name: Arc<str>,
    instructions: Arc<str>,
}

impl Server {
    /// The most calls at one time, unless [`max_calls`](Self::max_calls) says otherwise.
    pub const MAX_CALLS: NonZeroUsize = NonZeroUsize::new(128).unwrap();

    /// A server of `registry`.
    ///
    /// # Errors
    /// If a tool cannot be described to a client.
    pub fn new(registry: Registry) -> Result<Self, McpError> {
        let definitions = registry.definitions(Provider::Mcp, false).map_err(|why| McpError(why.to_string()))?;
        let tools: Vec<Tool> = serde_json::from_str(&definitions.to_json()).map_err(|why| McpError(why.to_string()))?;
        let (name, instructions) = identity::of_server(&registry);
        Ok(Self {
            registry,
            tools: tools.into(),
            name: name.into(),
            instructions: instructions.into(),
            permits: Arc::new(Semaphore::new(Self::MAX_CALLS.get())),
        })
    }

    /// Sets the name that clients show. Unless set, it is that of the tools' API, or `gx`.
    #[must_use]
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), ..self }
    }

    /// Sets what clients tell the model about this server. Unless set, it is the descriptions of the tools' APIs.
    #[must_use]
    pub fn instructions(self, instructions: impl AsRef<str>) -> Self {
        Self { instructions: instructions.as_ref().into(), ..self }
    }

    /// Sets the most calls at one time. One more gets a failed result that tells it to try again.
    #[must_use]
    pub fn max_calls(self, count: NonZeroUsize) -> Self {
        Self { permits: Arc::new(Semaphore::new(count.get().min(Semaphore::MAX_PERMITS))), ..self }
    }

    pub(super) fn free_calls(&self) -> usize {
        self.permits.available_permits()
    }
}

/// A wrapper, so that rmcp is no part of this crate's API.
#[derive(Clone)]
pub(super) struct Handler(pub Server);

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let Server { name, instructions, .. } = &self.0;
        let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(implementation(name));
        if instructions.is_empty() { info } else { info.with_instructions(&**instructions) }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Server { registry, permits, .. } = &self.0;
        let spec =
            registry.spec(&request.name).map_err(|unknown| ErrorData::invalid_params(unknown.to_string(), None))?;
        let Ok(_permit) = permits.try_acquire() else {
            let busy = "the server has too many calls running, so this one was not made; try again shortly";
            return Ok(CallToolResult::error(vec![ContentBlock::text(busy)]).into());
        };
        // Nothing else of the HTTP request goes any further.
        let head = context.extensions.get::<axum::http::request::Parts>();
        let acting = head
            .and_then(|head| head.extensions.get::<Caller>())
            .map(|caller| registry.for_caller(Arc::clone(&caller.0)));
        let call = acting
            .as_ref()
            .unwrap_or(registry)
            .execute(&spec.name, request.arguments.map_or(Value::Null, Value::Object));
        let Some(mut result) = context.ct.run_until_cancelled(call).await else {
            return Err(ErrorData::internal_error("the call was cancelled", None));
        };
        let mut content = vec![ContentBlock::text(result.content)];
        content.extend(result.binary.map(|binary| binary_content(&spec.name, &binary)));
        content.extend(result.metadata.get("note").and_then(Value::as_str).map(ContentBlock::text));
        if !result.success {
            return Ok(CallToolResult::error(content).into());
        }
        let mut reply = CallToolResult::success(content);
        let typed = result.metadata.get_mut("result").filter(|_| spec.output_schema.is_some());
        reply.structured_content = typed.map(|typed| spec.structured_content(typed.take()));
        Ok(reply.into())
    }
}

fn binary_content(tool: &str, binary: &Binary) -> ContentBlock {
    let (data, content_type) = (binary.base64(), &binary.content_type);
    match content_type.split('/').next() {
        Some("image") => ContentBlock::image(data, content_type),
        Some("audio") => ContentBlock::audio(data, content_type),
        _ => ContentBlock::resource(
            ResourceContents::blob(data, format!("gx://result/{tool}")).with_mime_type(content_type),
        ),
    }
}
