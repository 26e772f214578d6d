//! A function's way out.

use std::borrow::Cow;
use std::net::SocketAddr;
use std::sync::Arc;

use super::grant::Grant;
use crate::egress::{Placeholders, Session};
use crate::error::Error;
use crate::redact::Redactor;
use crate::reply::Reply;
use crate::request::Request;
use crate::sync::BoxFuture;

/// What a context asks of the process that holds the keys. No answer holds a key.
pub(super) trait Link: Send + Sync {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>>;

    /// The addresses that the function may connect to for `host` and `port`.
    fn addresses<'a>(&'a self, host: &'a str, port: u16) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>>;

    fn is_in_worker(&self) -> bool;
}

/// The link in the process that holds the keys.
#[derive(Clone)]
pub(super) struct Direct {
    pub session: Arc<Session>,
    placeholders: Placeholders,
}

impl Direct {
    pub fn new(session: &Arc<Session>) -> Result<Self, Error> {
        Ok(Self { session: Arc::clone(session), placeholders: Placeholders::new()? })
    }

    pub fn grant(&self) -> Grant {
        Grant::new(&self.session, self.placeholders.clone())
    }

    async fn fetch(&self, request: Request) -> Result<Reply, Error> {
        let incoming = self.session.send_for_function(request, &self.placeholders).await?;
        let (status, headers) = (incoming.status, incoming.headers);
        let limit = self.session.tool().policy.reply_limit();
        let body = incoming.body.whole(limit).await?;
        let size = body.len();
        let redact = move |redactor: &Redactor| {
            let redacted =
                if let Cow::Owned(redacted) = redactor.body(&body, limit) { Some(redacted.into()) } else { None };
            Ok(Reply { status, headers: redactor.headers(&headers), body: redacted.unwrap_or(body) })
        };
        self.session.compute(size, redact).await
    }
}

impl Link for Direct {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>> {
        Box::pin(async { self.fetch(request).await.map_err(|error| self.session.scrub(error)) })
    }

    fn addresses<'a>(&'a self, host: &'a str, port: u16) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>> {
        Box::pin(self.session.addresses(host, port))
    }

    fn is_in_worker(&self) -> bool {
        false
    }
}
