//! One call's access to the network: its keys, its policy and its deadline.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gx_core::host::Host;
use http::header::LOCATION;
use tokio::time::Instant;
use tracing::Span;

use super::hop::{Hop, as_redirect};
use super::keys::Keys;
use super::policy::{Guard, Reach};
use super::retry::{self, Retries};
use super::{Placeholders, Redactor, body};
use crate::client::Shared;
use crate::tool_test::CannedReply;
use crate::{Client, Error, Method, Reply, Request, StatusError, Tool};

const MOST_REDIRECTS: usize = 5;
const MOST_INLINE: usize = 1 << 20;

pub(crate) struct Session {
    client: Arc<Shared>,
    tool: &'static Tool,
    keys: Keys,
    redactor: Redactor,
    deadline: Instant,
    canned: Option<&'static CannedReply>,
    span: Span,
    attempts: AtomicUsize,
}

impl Session {
    /// Fetches every key that the tool declares, so that a missing one stops the call before anything is sent.
    pub async fn open(
        client: &Client,
        tool: &'static Tool,
        deadline: Instant,
        canned: Option<&'static CannedReply>,
        span: Span,
    ) -> Result<Self, Error> {
        let keys = match canned {
            Some(_) => Keys::made_up(tool)?,
            None => Keys::fetch(&client.shared.keys, tool, client.caller.as_ref()).await?,
        };
        let (client, redactor) = (Arc::clone(&client.shared), Redactor::new(pairs(&keys.sent)).until(deadline));
        Ok(Self { client, tool, keys, redactor, deadline, canned, span, attempts: AtomicUsize::new(0) })
    }

    pub fn tool(&self) -> &'static Tool {
        self.tool
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The pass-in keys and vault hosts: the only values that leave this module.
    pub fn readable(&self) -> Vec<(String, String)> {
        self.keys.readable.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect()
    }

    /// For errors and logs, which also hide pass-in keys and vault hosts.
    pub fn strict_redactor(&self) -> Redactor {
        Redactor::new(pairs(&self.keys.sent).chain(pairs(&self.keys.readable)))
    }

    pub fn scrub(&self, mut error: Error) -> Error {
        let redactor = self.strict_redactor();
        error.texts_mut().into_iter().for_each(|text| *text = redactor.message(text));
        if let Error::Status(reply) = &mut error {
            reply.headers = redactor.headers(&reply.headers);
        }
        error
    }

    /// Runs `work` on `bytes` of a reply. Much data is worked on off the runtime's threads, which other calls need.
    pub async fn compute<T: Send + 'static>(
        self: &Arc<Self>,
        bytes: usize,
        work: impl FnOnce(&Redactor) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let outcome = if bytes <= MOST_INLINE {
            work(&self.redactor)
        } else {
            let session = Arc::clone(self);
            let done = tokio::task::spawn_blocking(move || work(&session.redactor)).await;
            done.map_err(|error| Error::Crashed { detail: error.to_string() })?
        };
        // Past the deadline, the redactor may have dropped part of the reply.
        if self.time_left().is_zero() { Err(self.tool.policy.timed_out()) } else { outcome }
    }

    fn guard(&self) -> Guard<'_> {
        Guard { policy: &self.tool.policy, keys: &self.keys }
    }

    /// Sends an http tool's request. The reply may echo keys, so it is read in [`Self::compute`].
    pub async fn send(&self, request: Request) -> Result<Reply, Error> {
        let hop = Hop::first(request, self.guard())?;
        self.exchange(Some(&hop.host.clone()), hop).await
    }

    /// Sends a function's request. The reply holds no key.
    pub async fn send_for_function(
        self: &Arc<Self>,
        mut request: Request,
        placeholders: &Placeholders,
    ) -> Result<Reply, Error> {
        placeholders.mark(&self.tool.policy, &mut request);
        let sent = async { self.exchange(None, Hop::first(request, self.guard())?).await };
        let mut reply = sent.await.map_err(|error| self.scrub(error))?;
        let size = reply.body.len();
        let redact = move |redactor: &Redactor| {
            reply.headers = redactor.headers(&reply.headers);
            if let std::borrow::Cow::Owned(redacted) = redactor.bytes(&reply.body) {
                reply.body = redacted.into();
            }
            Ok(reply)
        };
        self.compute(size, redact).await
    }

    /// The addresses that a function may connect to for `host` and `port`.
    pub async fn addresses(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>, Error> {
        let shown = gx_core::text::abridged(host, 80);
        let host =
            Host::parse(host).ok_or_else(|| Error::Refused(format!("{shown:?} is not a host name or address")))?;
        let reach = self.guard().connect(&host, port)?;
        if self.canned.is_some() {
            return Err(Error::Refused("a test with a canned reply opens no connections".into()));
        }
        self.client.network.addresses(&host, port, &reach).await
    }

    async fn exchange(&self, home: Option<&Host>, mut hop: Hop) -> Result<Reply, Error> {
        let mut reach = self.guard().allow(&hop.host, home)?;
        let mut retries = Retries::new();
        for _ in 0..=MOST_REDIRECTS {
            let response = self.attempt(&hop, &reach, &mut retries).await?;
            match (response.status().as_u16(), response.headers().get(LOCATION)) {
                (301..=303 | 307 | 308, Some(location)) => {
                    hop.follow(response.status(), location.as_bytes(), self.guard(), &self.redactor)?;
                    reach = self.guard().allow(&hop.host, home).map_err(as_redirect)?;
                }
                _ => return self.receive(response, &hop.host).await,
            }
        }
        Err(Error::Refused(format!("the server redirected more than {MOST_REDIRECTS} times")))
    }

    /// Sends one hop, again if it is safe to and the failure may pass.
    async fn attempt(&self, hop: &Hop, reach: &Reach, retries: &mut Retries) -> Result<reqwest::Response, Error> {
        let repeatable = self.tool.read_only || matches!(hop.method, Method::Get | Method::Head);
        loop {
            let request = hop.with_keys(self.guard())?;
            self.record_attempt(hop);
            if let Some(canned) = self.canned {
                return Ok(canned.response().into());
            }
            let sent = self
                .client
                .network
                .execute(request, &hop.host, reach.clone(), self.guard().pin(&hop.host), self.deadline)
                .await;
            let asked = match &sent {
                Ok(response) => {
                    self.span.record("status", response.status().as_u16());
                    retry::is_transient(response.status()).then(|| retry::asked_wait(response.headers()))
                }
                Err(failure) => failure.transient.then_some(None),
            };
            match asked.filter(|_| repeatable).and_then(|asked| retries.next(asked, self.time_left())) {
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
            let host = self.strict_redactor().message(&hop.host.to_string());
            self.span.record("host", host).record("request_bytes", hop.body_size());
            self.span.record("attempts", self.attempts.fetch_add(1, Ordering::Relaxed) + 1);
        }
    }

    async fn receive(&self, mut response: reqwest::Response, host: &Host) -> Result<Reply, Error> {
        let (status, policy) = (response.status(), &self.tool.policy);
        if status.is_success() {
            let body =
                body::whole(&mut response, policy.reply_limit(), host).await?.ok_or_else(|| policy.too_large())?;
            self.span.record("reply_bytes", body.len());
            return Ok(Reply { status, headers: std::mem::take(response.headers_mut()), body });
        }
        // More is read than kept, so that a key that lies across the cut is still recognised.
        let (body, is_whole) = body::start(&mut response, 2 * StatusError::KEPT).await;
        self.span.record("reply_bytes", body.len());
        let reply = Reply { status, headers: self.redactor.headers(response.headers()), body: body.into() };
        let text = reply.text();
        // A body that broke off may end in the first part of a key, which nothing could recognise.
        let sure = if is_whole || self.keys.sent.is_empty() {
            text.len()
        } else {
            text.len().saturating_sub(self.longest_echo())
        };
        let body = self.redactor.start_of(&text, sure.min(StatusError::KEPT));
        Err(Error::Status(Box::new(StatusError { status, headers: reply.headers, body })))
    }

    fn longest_echo(&self) -> usize {
        self.keys.sent.iter().map(|(_, value)| value.len() * r"\u0000".len()).max().unwrap_or(0)
    }
}

fn pairs<'a>(keys: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'static str, &'a str)> {
    keys.iter().map(|(name, value)| (*name, value.as_str()))
}
