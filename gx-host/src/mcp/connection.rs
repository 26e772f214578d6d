//! One connection to an MCP server, and the words for how it fails.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gx_runtime::Redactor;
use rmcp::model::{ClientCapabilities, ClientConfig, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError};
use tokio::time::timeout;

use super::child::{Children, Process};
use super::config::Launch;
use super::error::McpError;
use super::identity;
use crate::http::{HttpOptions, root_cause};

type Session = RunningService<RoleClient, ClientConfig>;

/// What is needed to connect to one server, as often as it stops.
pub(super) struct Connector {
    pub name: String,
    pub launch: Launch,
    pub redactor: Redactor,
    pub timeout: Duration,
    pub http: HttpOptions,
    pub children: Children,
}

pub(super) struct Connection {
    pub session: Session,
    process: Option<Process>,
    is_broken: AtomicBool,
}

impl Connection {
    pub fn has_stopped(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed) || self.session.is_transport_closed()
    }
}

impl Connector {
    pub async fn connect(&self) -> Result<Connection, McpError> {
        let mut process = None;
        let opening = async {
            let modern = ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::LATEST],
                legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
            };
            // Some older servers exit, or answer outside the protocol, when they meet the newer opening.
            match self.open(modern, &mut process).await {
                Err(_) => self.open(ClientLifecycleMode::Initialize, &mut process).await,
                opened => opened,
            }
        };
        let what = match timeout(self.timeout, opening).await {
            Ok(Ok(session)) => return Ok(Connection { session, process, is_broken: AtomicBool::new(false) }),
            Ok(Err(why)) => why,
            Err(_) => format!("did not answer within {:?} of connecting", self.timeout),
        };
        Err(self.failure(&what, process.as_ref()).await)
    }

    /// Waits for the answer to a request on `connection`.
    pub async fn ask<T>(
        &self,
        connection: &Connection,
        doing: &str,
        request: impl Future<Output = Result<T, ServiceError>>,
    ) -> Result<T, McpError> {
        let what = match timeout(self.timeout, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(ServiceError::McpError(refusal))) => {
                return Err(self.failure(&format!("refused {doing}: {}", refusal.message), None).await);
            }
            Ok(Err(ServiceError::ResponseTooLarge { max_line_length })) => {
                return Err(self.failure(&too_large(max_line_length), None).await);
            }
            Ok(Err(why)) if is_stop(&why, connection) => {
                connection.is_broken.store(true, Ordering::Relaxed);
                "has stopped".into()
            }
            Ok(Err(why)) => format!("failed {doing}: {}", root_cause(&why)),
            Err(_) => format!("did not answer within {:?} when asked {doing}", self.timeout),
        };
        Err(self.failure(&what, connection.process.as_ref()).await)
    }

    async fn failure(&self, what: &str, process: Option<&Process>) -> McpError {
        const SHOWN: usize = 1000;
        let McpError(mut text) = McpError::of_server(&self.name, &self.redactor.message(what));
        if let Some(process) = process {
            let stderr =
                self.redactor.message(&process.stderr().await).replace(|c: char| c.is_control() && c != '\n', " ");
            let end = stderr[stderr.ceil_char_boundary(stderr.len().saturating_sub(SHOWN))..].trim();
            text.extend((!end.is_empty()).then(|| format!("; its stderr ends:\n{end}")));
        }
        McpError(text)
    }

    async fn open(&self, mode: ClientLifecycleMode, process: &mut Option<Process>) -> Result<Session, String> {
        let client = ClientConfig::new(ClientCapabilities::default(), identity::client())
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let opened = match &self.launch {
            Launch::Stdio { command, args, env, folder } => {
                let (started, pipes) = Process::start(command, args, env, folder, &self.children)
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
                let transport = StreamableHttpClientTransport::with_client(self.http.client()?, config);
                client.serve_with_lifecycle(transport, mode).await
            }
        };
        opened.map_err(|why| match why {
            ClientInitializeError::ConnectionClosed(_) => "stopped before it answered".into(),
            ClientInitializeError::TransportError { error, .. } => format!("cannot be reached: {}", root_cause(&error)),
            ClientInitializeError::ResponseTooLarge { max_line_length } => too_large(max_line_length),
            why => format!("did not open a session: {why}"),
        })
    }
}

/// One HTTP request can fail by itself, but a pipe that cannot be written stays so.
fn is_stop(error: &ServiceError, connection: &Connection) -> bool {
    matches!(error, ServiceError::TransportClosed)
        || (matches!(error, ServiceError::TransportSend(_)) && connection.process.is_some())
}

fn too_large(limit: usize) -> String {
    format!("answered with more than {} MiB, which is too large to read; ask it for less", limit >> 20)
}
