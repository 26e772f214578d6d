//! Takes one request through its redirects, retries and renewed tokens to a reply.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use http::header::{AUTHORIZATION, LOCATION, RANGE};
use http::{Method, StatusCode};
use tokio::time::Instant;
use url::Url;

use super::hop::{Hop, as_redirect};
use super::incoming::Incoming;
use super::oauth::{Endpoint, Token};
use super::placeholder::Placeholders;
use super::reach::Reach;
use super::retry::{self, Retries};
use super::session::Session;
use super::transport::Outgoing;
use crate::error::{Error, StatusError};
use crate::reply::Reply;
use crate::request::Request;

const MOST_REDIRECTS: usize = 5;

/// The longest wait for an error's body, which only explains the status.
const ERROR_BODY_WAIT: Duration = Duration::from_secs(5);

/// What one request has used of its chances to be sent again.
struct Chances {
    retries: Retries,
    /// The token that got a 401. There is one resend for that.
    refused_token: Option<Arc<Token>>,
}

impl Session {
    /// Sends an http tool's request, and gives its 2xx reply. That may echo keys, so it is read in [`Self::compute`].
    pub async fn send(&self, request: Request) -> Result<Incoming, Error> {
        self.exchange(Hop::first(request, self.guard(), &self.redactor)?, true).await
    }

    /// Sends the first page's `request` to the URL of another page, which must be on its origin. Keys are added, and
    /// those that `page` echoes stay as they are.
    pub async fn send_to_page(&self, request: Request, page: Url) -> Result<Incoming, Error> {
        let mut hop = Hop::first(request, self.guard(), &self.redactor)?;
        hop.turn_to(page)?;
        self.exchange(hop, true).await
    }

    /// As [`Self::send`], for a request whose URL a function chose.
    pub async fn send_for_function(
        &self,
        mut request: Request,
        placeholders: &Placeholders,
    ) -> Result<Incoming, Error> {
        placeholders.mark(&self.tool().policy, &mut request);
        self.exchange(Hop::first(request, self.guard(), &self.redactor)?, false).await
    }

    /// `is_http_tool` says that the request is the one in the tool's file, which spells its host out.
    async fn exchange(&self, mut hop: Hop, is_http_tool: bool) -> Result<Incoming, Error> {
        let (mut reach, mut home) = (self.guard().allow(&hop.origin, is_http_tool.then_some(&hop.origin.host))?, None);
        // A function has one deadline, which a worker is killed at.
        hop.prepare_upload(is_http_tool.then(|| self.deadline())).await?;
        let mut chances = Chances { retries: Retries::new(), refused_token: None };
        for _ in 0..=MOST_REDIRECTS {
            let response = self.attempt(&mut hop, &reach, &mut chances).await?;
            let is_accepted = response.status().is_success() || response.status() == StatusCode::SEE_OTHER;
            if is_http_tool && is_accepted && !self.can_repeat(&hop) {
                self.accepted.store(response.status().as_u16(), Ordering::Relaxed);
            }
            match response.headers().get(LOCATION).filter(|_| hop.follows(response.status())) {
                Some(location) => {
                    home = home.or_else(|| is_http_tool.then(|| hop.origin.host.clone()));
                    hop.follow(response.status(), location.as_bytes(), self.guard(), &self.redactor)?;
                    reach = self.guard().allow(&hop.origin, home.as_ref()).map_err(as_redirect)?;
                }
                None => return self.receive(response, hop).await,
            }
        }
        Err(Error::Refused(format!("the server redirected more than {MOST_REDIRECTS} times")))
    }

    fn can_repeat(&self, hop: &Hop) -> bool {
        matches!(hop.method, Method::GET | Method::HEAD | Method::OPTIONS)
            || self.tool().read_only
            || self.tool().idempotent
    }

    /// Sends one hop, again if it is safe to and the failure may pass.
    async fn attempt(&self, hop: &mut Hop, reach: &Reach, chances: &mut Chances) -> Result<reqwest::Response, Error> {
        let transport = &self.egress.transport;
        let repeatable = transport.may_recover() && self.can_repeat(hop);
        loop {
            let mut request = hop.request();
            let token = self.authenticate(&mut request, hop, chances.refused_token.as_ref()).await?;
            self.record_attempt(&hop.origin.host, hop.body_size());
            let (host, deadline) = (&hop.origin.host, self.deadline());
            let sent = transport.send(Outgoing { request, host, reach, pin: self.guard().pin(host), deadline }).await;
            if let Some(fault) = hop.upload.as_ref().and_then(|upload| upload.fault()) {
                return Err(fault);
            }
            let asked = match &sent {
                Ok(response) => {
                    self.span.record("status", response.status().as_u16());
                    if response.status() == StatusCode::UNAUTHORIZED
                        && token.is_some()
                        && chances.refused_token.is_none()
                    {
                        chances.refused_token = token;
                        continue;
                    }
                    retry::is_transient(response.status()).then(|| retry::retry_after(response.headers()))
                }
                Err(failure) => failure.transient.then_some(None),
            };
            match asked.filter(|_| repeatable).and_then(|asked| chances.retries.next(asked, deadline.left())) {
                Some(wait) => {
                    drop(sent);
                    tokio::time::sleep(wait).await;
                }
                None => return sent.map_err(|failure| failure.error),
            }
        }
    }

    /// Adds the credentials that are bound to the hop's origin, and gives the token among them. That is never `refused`.
    async fn authenticate(
        &self,
        request: &mut reqwest::Request,
        hop: &Hop,
        refused: Option<&Arc<Token>>,
    ) -> Result<Option<Arc<Token>>, Error> {
        let (guard, mut sent) = (self.guard(), None);
        for credential in guard.keys.sent.iter().filter(|own| guard.binds(own.key, &hop.origin)) {
            credential.apply(request);
            if let Some(client) = credential.oauth() {
                let endpoint = Endpoint {
                    transport: Arc::clone(&self.egress.transport),
                    reach: guard.spelled_out(&client.origin)?,
                    pin: guard.pin(&client.origin.host),
                    timeout: guard.policy.timeout,
                };
                let token = Box::pin(self.egress.tokens.get(client, refused, &endpoint, self.deadline())).await?;
                token.secrets(client).for_each(|secret| self.hide(secret, token.header.len()));
                self.redactor.sent_between(client.key, "Bearer ", "");
                request.headers_mut().insert(AUTHORIZATION, token.header.clone());
                sent = Some(token);
            }
        }
        Ok(sent)
    }

    async fn receive(&self, response: reqwest::Response, hop: Hop) -> Result<Incoming, Error> {
        let ranged = hop.headers.contains_key(RANGE);
        let incoming = Incoming::new(response, hop.method, hop.url, hop.origin.host, ranged, self.span.clone());
        if incoming.status.is_success() { Ok(incoming) } else { Err(Box::pin(self.refusal(incoming)).await) }
    }

    /// The error for a reply outside 2xx.
    async fn refusal(&self, incoming: Incoming) -> Error {
        let (status, redactor) = (incoming.status, &self.redactor);
        // More is read than kept, so that a key that lies across the cut is still recognised.
        let until = Instant::now() + ERROR_BODY_WAIT.min(self.deadline().left() / 2);
        let kept = StatusError::kept(&incoming.headers);
        let (body, is_whole) = incoming.body.start(2 * kept, until).await;
        let reply = Reply { status, headers: redactor.error_headers(&incoming.headers), body: body.into() };
        let text = reply.text();
        // A body that broke off may end in the first part of a key, which nothing could recognise.
        let sure = if is_whole { text.len() } else { text.len().saturating_sub(self.longest_echo()) };
        let body = redactor.start_of(&text, sure.min(kept));
        Error::Status(Box::new(StatusError {
            status,
            headers: reply.headers,
            body,
            message: None,
            note: String::new(),
        }))
    }
}
