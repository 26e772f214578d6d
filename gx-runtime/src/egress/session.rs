//! One call's access to the network: its keys, its policy and its deadline.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gx_core::host::Host;
use http::Method;
use http::header::{LOCATION, RANGE};
use tokio::time::Instant;
use tracing::Span;

use super::deadline::Deadline;
use super::echoes;
use super::guard::{Guard, Reach};
use super::hop::{Hop, as_redirect};
use super::incoming::Incoming;
use super::keys::Keys;
use super::placeholder::Placeholders;
use super::retry::{self, Retries};
use super::shared::Egress;
use super::transport::Outgoing;
use crate::error::{Error, StatusError};
use crate::redact::Redactor;
use crate::reply::Reply;
use crate::request::Request;
use crate::tool::Tool;

const MOST_REDIRECTS: usize = 5;
const MOST_INLINE: usize = 1 << 20;

/// The longest wait for an error's body, which only explains the status.
const ERROR_BODY_WAIT: Duration = Duration::from_secs(5);

/// It may send many requests, and lasts for as long as its deadline is put off.
pub(crate) struct Session {
    egress: Arc<Egress>,
    tool: &'static Tool,
    caller: Option<Arc<str>>,
    keys: Keys,
    redactor: Arc<Redactor>,
    deadline: Deadline,
    span: Span,
    attempts: AtomicUsize,
}

impl Session {
    /// Fetches every key that the tool declares, so that a missing one stops the call before anything is sent.
    pub async fn open(
        egress: Arc<Egress>,
        tool: &'static Tool,
        caller: Option<Arc<str>>,
        deadline: Deadline,
        span: Span,
    ) -> Result<Self, Error> {
        let keys = Keys::fetch(&egress.keys, tool, caller.as_ref()).await?;
        let redactor = Arc::new(echoes::redactor(&egress.key_sets, &tool.policy, &keys));
        Ok(Self { egress, tool, caller, keys, redactor, deadline, span, attempts: 0.into() })
    }

    pub fn tool(&self) -> &'static Tool {
        self.tool
    }

    pub fn caller(&self) -> Option<&str> {
        self.caller.as_deref()
    }

    pub fn deadline(&self) -> &Deadline {
        &self.deadline
    }

    /// Hides this call's keys in results, and in errors and logs its pass-in keys and vault hosts too.
    pub fn redactor(&self) -> Arc<Redactor> {
        Arc::clone(&self.redactor)
    }

    /// The pass-in keys and vault hosts: the only values that leave this module.
    pub fn readable(&self) -> Vec<(String, String)> {
        self.keys.readable.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect()
    }

    pub fn scrub(&self, mut error: Error) -> Error {
        error.rewrite(&|text| self.redactor.message(text));
        error
    }

    /// Runs `work` on `bytes` of a reply. Much data is worked on off the runtime's threads, which other calls need.
    pub async fn compute<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce(&Redactor) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let redactor = self.redactor();
        let outcome = if bytes <= MOST_INLINE {
            work(&redactor)
        } else {
            let done = tokio::task::spawn_blocking(move || work(&redactor)).await;
            done.map_err(|error| Error::Crashed { detail: error.to_string() })?
        };
        // Work that never yields can end after the deadline, unseen by the call's timer.
        if self.deadline.left().is_zero() { Err(self.tool.policy.timed_out()) } else { outcome }
    }

    fn guard(&self) -> Guard<'_> {
        Guard { policy: &self.tool.policy, keys: &self.keys }
    }

    /// Sends an http tool's request, and gives its 2xx reply. That may echo keys, so it is read in [`Self::compute`].
    pub async fn send(&self, request: Request) -> Result<Incoming, Error> {
        let hop = self.first_hop(request)?;
        self.exchange(Some(&hop.host.clone()), hop).await
    }

    /// As [`Self::send`], for a request whose URL a function chose.
    pub async fn send_for_function(
        &self,
        mut request: Request,
        placeholders: &Placeholders,
    ) -> Result<Incoming, Error> {
        placeholders.mark(&self.tool.policy, &mut request);
        self.exchange(None, self.first_hop(request)?).await
    }

    fn first_hop(&self, request: Request) -> Result<Hop, Error> {
        echoes::refuse_marks(&self.keys, &request)?;
        echoes::note_placeholders(&self.redactor, &request);
        Hop::first(request, self.guard())
    }

    /// The addresses that a function may connect to for `host` and `port`.
    pub async fn addresses(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>, Error> {
        let shown = gx_core::text::abridged(host, 80);
        let host =
            Host::parse(host).ok_or_else(|| Error::Refused(format!("{shown:?} is not a host name or address")))?;
        let reach = self.guard().connect(&host, port)?;
        self.egress.transport.addresses(&host, port, &reach).await
    }

    async fn exchange(&self, home: Option<&Host>, mut hop: Hop) -> Result<Incoming, Error> {
        let mut reach = self.guard().allow(&hop.host, home)?;
        let mut retries = Retries::new();
        for _ in 0..=MOST_REDIRECTS {
            let response = self.attempt(&hop, &reach, &mut retries).await?;
            match (response.status().as_u16(), response.headers().get(LOCATION)) {
                (301..=303 | 307 | 308, Some(location)) => {
                    hop.follow(response.status(), location.as_bytes(), self.guard(), &self.redactor)?;
                    reach = self.guard().allow(&hop.host, home).map_err(as_redirect)?;
                }
                _ => return self.receive(response, hop).await,
            }
        }
        Err(Error::Refused(format!("the server redirected more than {MOST_REDIRECTS} times")))
    }

    /// Sends one hop, again if it is safe to and the failure may pass.
    async fn attempt(&self, hop: &Hop, reach: &Reach, retries: &mut Retries) -> Result<reqwest::Response, Error> {
        let repeatable = self.egress.transport.may_recover()
            && (self.tool.read_only
                || self.tool.idempotent
                || matches!(hop.method, Method::GET | Method::HEAD | Method::OPTIONS));
        loop {
            let request = hop.with_keys(self.guard())?;
            self.record_attempt(hop);
            let (host, pin, deadline) = (&hop.host, self.guard().pin(&hop.host), &self.deadline);
            let sent = self.egress.transport.send(Outgoing { request, host, reach, pin, deadline }).await;
            let asked = match &sent {
                Ok(response) => {
                    self.span.record("status", response.status().as_u16());
                    retry::is_transient(response.status()).then(|| retry::retry_after(response.headers()))
                }
                Err(failure) => failure.transient.then_some(None),
            };
            match asked.filter(|_| repeatable).and_then(|asked| retries.next(asked, self.deadline.left())) {
                Some(wait) => {
                    drop(sent);
                    tokio::time::sleep(wait).await;
                }
                None => return sent.map_err(|failure| failure.error),
            }
        }
    }

    fn record_attempt(&self, hop: &Hop) {
        if !self.span.is_disabled() {
            let host = self.redactor.message(&hop.host.to_string());
            self.span.record("host", host).record("request_bytes", hop.body_size());
            self.span.record("attempts", self.attempts.fetch_add(1, Ordering::Relaxed) + 1);
        }
    }

    async fn receive(&self, response: reqwest::Response, hop: Hop) -> Result<Incoming, Error> {
        let incoming = Incoming::new(response, hop.url, hop.host, hop.headers.contains_key(RANGE), self.span.clone());
        let (status, redactor) = (incoming.status, &self.redactor);
        if status.is_success() {
            return Ok(incoming);
        }
        // More is read than kept, so that a key that lies across the cut is still recognised.
        let until = Instant::now() + ERROR_BODY_WAIT.min(self.deadline.left() / 2);
        let (body, is_whole) = incoming.body.start(2 * StatusError::KEPT, until).await;
        let reply = Reply { status, headers: redactor.error_headers(&incoming.headers), body: body.into() };
        let text = reply.text();
        // A body that broke off may end in the first part of a key, which nothing could recognise.
        let sure = if is_whole || self.keys.sent.is_empty() {
            text.len()
        } else {
            text.len().saturating_sub(self.longest_echo())
        };
        let body = redactor.start_of(&text, sure.min(StatusError::KEPT));
        Err(Error::Status(Box::new(StatusError { status, headers: reply.headers, body })))
    }

    fn longest_echo(&self) -> usize {
        self.keys.sent.iter().map(|(_, value)| value.len() * r"\u0000".len()).max().unwrap_or(0)
    }
}
