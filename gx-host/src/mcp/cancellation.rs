//! `notifications/cancelled` over HTTP, with which clients up to protocol 2025-11-25 stop a call.
//!
//! Each client numbers its own requests, so a number alone would stop other clients' calls. A client is therefore
//! given a random session id, which it sends back. Nothing is stored under that id, so any replica accepts it.

use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue, StatusCode, header, request};
use axum::response::{IntoResponse, Response};
use rmcp::transport::common::server_side_http::session_id;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::broadcast;
use tokio::sync::broadcast::error::RecvError;

use super::server::Caller;

const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");

/// The code that the Language Server Protocol gives a cancelled request. MCP has none.
const REQUEST_CANCELLED: i32 = -32800;

#[derive(Clone, PartialEq)]
pub(super) struct CallId {
    session: HeaderValue,
    caller: Option<Arc<str>>,
    request: Value,
}

/// What a message means for cancellation.
pub(super) enum Role {
    Opens,
    Calls(CallId),
    Cancels(CallId),
    Other,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Message {
    method: String,
    id: Value,
    params: Params,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    request_id: Value,
}

impl Role {
    pub fn of(head: &request::Parts, body: &[u8]) -> Self {
        let message: Message = serde_json::from_slice(body).unwrap_or_default();
        let caller = head.extensions.get::<Caller>().map(|caller| Arc::clone(&caller.0));
        match (&*message.method, head.headers.get(SESSION_ID).cloned()) {
            ("initialize", _) => Self::Opens,
            ("tools/call", Some(session)) => Self::Calls(CallId { session, caller, request: message.id }),
            ("notifications/cancelled", Some(session)) => {
                Self::Cancels(CallId { session, caller, request: message.params.request_id })
            }
            _ => Self::Other,
        }
    }
}

/// Tells the running calls of each cancellation.
#[derive(Clone)]
pub(super) struct Cancellations(broadcast::Sender<Arc<CallId>>);

impl Cancellations {
    pub fn new() -> Self {
        Self(broadcast::Sender::new(1024))
    }

    /// Waits for `answer`, unless the call is cancelled first. Dropping `answer` stops the call.
    pub async fn answer(&self, role: Role, answer: impl Future<Output = Response>) -> Response {
        match role {
            Role::Opens => {
                let mut response = answer.await;
                if let Some(id) = session_id().parse().ok().filter(|_| response.status().is_success()) {
                    response.headers_mut().insert(SESSION_ID, id);
                }
                response
            }
            Role::Calls(call) => {
                let cancellations = self.0.subscribe();
                tokio::select! {
                    response = answer => response,
                    () = cancellation_of(&call, cancellations) => cancelled(&call),
                }
            }
            Role::Cancels(call) => {
                // The notification must pass the same checks as any other message.
                let response = answer.await;
                if response.status() == StatusCode::ACCEPTED {
                    _ = self.0.send(Arc::new(call)).is_ok();
                }
                response
            }
            Role::Other => answer.await,
        }
    }
}

async fn cancellation_of(call: &CallId, mut cancellations: broadcast::Receiver<Arc<CallId>>) {
    loop {
        match cancellations.recv().await {
            Ok(cancelled) if *cancelled == *call => return,
            Ok(_) | Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => std::future::pending().await,
        }
    }
}

fn cancelled(call: &CallId) -> Response {
    let error = json!({"code": REQUEST_CANCELLED, "message": "the call was cancelled"});
    let message = json!({"jsonrpc": "2.0", "id": call.request, "error": error});
    ([(header::CONTENT_TYPE, "application/json")], message.to_string()).into_response()
}
