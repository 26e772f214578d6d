//! What a function can do.

use std::fmt;
use std::net::Shutdown;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use gx_core::policy::KeyUse;
use tokio::sync::watch;

use super::connection::Connection;
use super::error::ToolError;
use super::grant::Grant;
use super::link::Link;
use crate::error::{Error, TransportError};
use crate::reply::Reply;
use crate::request::Request;
use crate::sync::lock;
use crate::tool::Tool;

/// A function's access to the network, its keys and the application. It stops working when its call ends.
#[derive(Clone)]
pub struct Ctx(Arc<Inner>);

struct Inner {
    tool: &'static Tool,
    grant: Grant,
    deadline: Instant,
    link: Box<dyn Link>,
    state: Arc<http::Extensions>,
    ended: watch::Sender<bool>,
    connections: Mutex<Vec<Weak<std::net::TcpStream>>>,
}

impl Ctx {
    pub(super) fn new(tool: &'static Tool, grant: Grant, link: Box<dyn Link>, state: Arc<http::Extensions>) -> Self {
        let (deadline, ended) = (Instant::now() + grant.time_left, watch::Sender::new(false));
        Self(Arc::new(Inner { tool, grant, deadline, link, state, ended, connections: Mutex::default() }))
    }

    /// Sends an HTTPS request as an http tool would: within `allow`, with the keys that are bound to its host.
    ///
    /// # Errors
    /// As for an http tool, so a status outside 2xx is [`Error::Status`].
    pub async fn send(&self, request: Request) -> Result<Reply, Error> {
        self.while_live(self.0.link.send(request)).await
    }

    /// Opens a TCP connection to a host and port that `network.connect` lists.
    ///
    /// # Errors
    /// [`Error::Refused`] or [`Error::Transport`].
    pub async fn connect(&self, host: &str, port: u16) -> Result<Connection, Error> {
        self.while_live(async {
            let addresses = self.0.link.addresses(host, port).await?;
            let connected = tokio::net::TcpStream::connect(&addresses[..]).await.and_then(Connection::new);
            let (connection, handle) = connected.map_err(|why| {
                let message = format!("the connection to {host}:{port} failed: {why}");
                Error::Transport(TransportError::caused(message, why.kind(), why.to_string()))
            })?;
            let mut connections = lock(&self.0.connections);
            connections.retain(|handle| handle.strong_count() > 0);
            connections.push(handle);
            // The call may have ended since the last look, without seeing this connection.
            self.check_live().map(|()| connection)
        })
        .await
    }

    /// A placeholder for a key that goes in a path, a query, a header or a body. [`send`](Self::send) fills it
    /// for that key's hosts, encoded for its place, and refuses any other host. It is new for each call.
    ///
    /// # Errors
    /// If `secrets` has no such key, or it is pass-in.
    pub fn secret(&self, name: &str) -> Result<String, Error> {
        self.check_live()?;
        let placeholder = self.0.grant.placeholders.get(&self.0.tool.policy, name);
        placeholder.ok_or_else(|| Error::Refused(format!("{name} is not a key that this tool may send")))
    }

    /// The value of a `mode: pass-in` key.
    ///
    /// # Errors
    /// For any other name.
    pub fn secret_value(&self, name: &str) -> Result<&str, Error> {
        let is_pass_in = self.0.tool.policy.keys.iter().any(|key| key.name == name && key.usage == KeyUse::PassIn);
        self.readable(name, is_pass_in, "a pass-in key")
    }

    /// The name or address that the vault host `{NAME}` stands for.
    ///
    /// # Errors
    /// If the tool has no such vault host.
    pub fn vault_host(&self, name: &str) -> Result<&str, Error> {
        self.readable(name, self.0.tool.policy.vault_hosts.contains(&name), "a vault host")
    }

    /// The base URL of the tool's API, as this caller has it, without a final slash.
    ///
    /// # Errors
    /// If the tool is not in an API.
    pub fn base_url(&self) -> Result<&str, Error> {
        self.0
            .grant
            .base_url
            .as_deref()
            .ok_or_else(|| Error::Refused("this tool is not in an API, so it has no base URL".into()))
    }

    fn readable(&self, name: &str, is_declared: bool, kind: &str) -> Result<&str, Error> {
        self.check_live()?;
        let entry = self.0.grant.readable.iter().find(|(own, _)| is_declared && own == name);
        entry.map(|(_, value)| &**value).ok_or_else(|| Error::Refused(format!("{name} is not {kind} of this tool")))
    }

    /// Whom the call is for, as given to [`Client::for_caller`](crate::Client::for_caller).
    pub fn caller(&self) -> Option<&str> {
        self.0.grant.caller.as_deref()
    }

    /// The time until the deadline. Zero once the call has ended.
    pub fn time_left(&self) -> Duration {
        if *self.0.ended.borrow() { Duration::ZERO } else { self.0.deadline.saturating_duration_since(Instant::now()) }
    }

    /// The value of this type that was given to [`ClientBuilder::state`](crate::ClientBuilder::state).
    ///
    /// # Errors
    /// If there is none.
    pub fn state<T: Send + Sync + 'static>(&self) -> Result<&T, ToolError> {
        self.check_live()?;
        self.0.state.get::<Arc<T>>().map(|state| &**state).ok_or_else(|| {
            let place = if self.0.link.is_in_worker() { " that `enable_workers` builds" } else { "" };
            ToolError::internal(format!("the client{place} has no state of type {}", std::any::type_name::<T>()))
        })
    }

    pub(super) fn is_in_worker(&self) -> bool {
        self.0.link.is_in_worker()
    }

    fn check_live(&self) -> Result<(), Error> {
        if self.time_left().is_zero() { Err(self.0.tool.policy.timed_out()) } else { Ok(()) }
    }

    /// Runs `work` until the call ends.
    pub(super) async fn while_live<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        self.check_live()?;
        let mut ended = self.0.ended.subscribe();
        tokio::select! {
            biased;
            () = async { _ = ended.wait_for(|ended| *ended).await } => Err(self.0.tool.policy.timed_out()),
            outcome = work => outcome,
        }
    }

    /// Ends the call. Connections outlive one that finished, so that a function can keep them in a pool.
    pub(super) fn end(&self, finished: bool) {
        self.0.ended.send_replace(true);
        for connection in lock(&self.0.connections).drain(..).filter(|_| !finished).filter_map(|weak| weak.upgrade()) {
            _ = connection.shutdown(Shutdown::Both);
        }
    }
}

impl fmt::Debug for Ctx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ctx").field("tool", &self.0.tool.name).field("caller", &self.caller()).finish_non_exhaustive()
    }
}
