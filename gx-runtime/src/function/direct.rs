//! The link in the process that holds the keys.

use std::borrow::Cow;
use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use gx_core::json::Budget;

use super::grant::Grant;
use super::link::{Link, Opened, Piece, PieceKind};
use crate::egress::ReplyBody;
use crate::egress::{Placeholders, Session};
use crate::error::Error;
use crate::function::reply::Reply;
use crate::redact::Redactor;
use crate::request::Request;
use crate::request::prepared::Prepared;
use crate::response::decode::json::Parser;
use crate::response::decode::label::Label;
use crate::response::decode::stream::Splitter;
use crate::response::head::Head;
use crate::response::message::Response;
use crate::response::output::{Content, Outcome};
use crate::response::read::status::with_message;
use crate::task::sync::BoxFuture;
use crate::tool::Tool;
use crate::tool::input::Call;

/// A way to call another tool for the same caller, within the same deadline.
pub(crate) type Callee =
    Arc<dyn Fn(&'static Tool, Prepared) -> BoxFuture<'static, Result<Outcome, Error>> + Send + Sync>;

#[derive(Clone)]
pub(super) struct LocalLink {
    pub session: Arc<Session>,
    placeholders: Placeholders,
    callee: Callee,
}

impl LocalLink {
    pub fn new(session: &Arc<Session>, callee: Callee) -> Result<Self, Error> {
        Ok(Self { session: Arc::clone(session), placeholders: Placeholders::new()?, callee })
    }

    pub fn grant(&self) -> Grant {
        Grant::new(&self.session, self.placeholders.clone())
    }

    /// The function's own redactor does not know the other tool's keys, so nothing that holds them is handed over.
    pub async fn call_prepared(&self, tool: &'static Tool, prepared: Prepared) -> Result<Outcome, Error> {
        let mut outcome = (self.callee)(tool, prepared).await?;
        let size = outcome.body().map_or(0, Bytes::len);
        let hide = move |_: &Redactor| {
            if let Some(head) = outcome.head.take() {
                if let Content::Text(body) | Content::Binary(body, _) = &mut outcome.content {
                    *body = hidden(&head.redactor, body, tool.policy.reply_limit());
                }
                outcome.head = Some(Head::new(head.status, head.headers().clone(), Arc::default()));
            }
            Ok(outcome)
        };
        self.session.compute(size, hide).await
    }

    async fn fetch(&self, request: Request) -> Result<Reply, Error> {
        let (response, mut body) = self.session.send_for_function(request, &self.placeholders).await?;
        let Response { head: Head { status, raw: headers, .. }, memory, .. } = response;
        let body = body.whole(memory).await?;
        let size = body.len();
        let hide = move |redactor: &Redactor| {
            Ok(Reply { status, headers: redactor.headers(&headers), body: hidden(redactor, &body, memory) })
        };
        self.session.compute(size, hide).await
    }

    async fn start(&self, request: Request, framing: PieceKind) -> Result<Opened, Error> {
        let (response, body) = self.session.send_for_function(request, &self.placeholders).await?;
        let session = Arc::clone(&self.session);
        let label = Label::of(&response.head.raw);
        let status = response.head.status;
        let headers = response.head.headers().clone();
        let pieces = match framing {
            PieceKind::Bytes => {
                let next =
                    |mut body: ReplyBody| async { Ok(body.next().await?.map(|bytes| (Piece::Bytes(bytes), body))) };
                stream::try_unfold(body, next).boxed()
            }
            PieceKind::Values => {
                let arriving = Arc::new(response);
                let (session, splitter) = (Arc::clone(&session), Splitter::new(label));
                let next = |mut values: HiddenValues| async { Ok(values.next().await?.map(|value| (value, values))) };
                stream::try_unfold(HiddenValues { session, arriving, splitter, body }, next).boxed()
            }
        };
        Ok(Opened { status, headers, pieces: pieces.map_err(move |error| session.scrub(error)).fuse().boxed() })
    }

    fn explain(&self, error: Error) -> Error {
        self.session.scrub(with_message(self.session.tool(), error))
    }
}

fn hidden(redactor: &Redactor, body: &Bytes, memory: usize) -> Bytes {
    if let Cow::Owned(hidden) = redactor.body(body, memory) { hidden.into() } else { body.clone() }
}

impl Link for LocalLink {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>> {
        Box::pin(async { self.fetch(request).await.map_err(|error| self.explain(error)) })
    }

    fn open(&self, request: Request, framing: PieceKind) -> BoxFuture<'_, Result<Opened, Error>> {
        Box::pin(async move { self.start(request, framing).await.map_err(|error| self.explain(error)) })
    }

    fn call(&self, tool: &'static Tool, input: &dyn Call) -> BoxFuture<'_, Result<Outcome, Error>> {
        let prepared = Prepared::new(tool, input);
        Box::pin(async move { self.call_prepared(tool, prepared?).await })
    }

    fn addresses<'a>(&'a self, host: &'a str, port: u16) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>> {
        Box::pin(self.session.addresses(host, port))
    }

    fn is_in_worker(&self) -> bool {
        false
    }
}

/// The values of a body, with keys hidden in each.
struct HiddenValues {
    session: Arc<Session>,
    arriving: Arc<Response>,
    splitter: Splitter,
    body: ReplyBody,
}

impl HiddenValues {
    async fn next(&mut self) -> Result<Option<Piece>, Error> {
        let limit = self.arriving.memory;
        loop {
            if let Some(item) = self.splitter.next().map_err(|error| self.arriving.value_error(error.into(), ""))? {
                let (arriving, size) = (Arc::clone(&self.arriving), item.text().len());
                let parse = move |redactor: &Redactor| {
                    let parsed = item.parse(Parser::whole(&Budget::new(limit), redactor.as_scrub()));
                    parsed.map(|(value, _)| value).map_err(|error| arriving.value_error(error.into(), item.text()))
                };
                return self.session.compute(size, parse).await.map(|value| Some(Piece::Value(value)));
            }
            if self.splitter.has_ended() {
                return Ok(None);
            }
            // The text's room doubles as it grows.
            if self.splitter.held() > limit / 2 {
                return Err(Error::TooLarge { limit });
            }
            self.splitter.feed(self.body.next().await?.as_deref());
        }
    }
}
