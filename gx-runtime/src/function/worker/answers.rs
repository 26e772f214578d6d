//! The parent's answers to what one call's function asks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures_util::TryStreamExt;
use tokio::sync::Semaphore;

use super::protocol::{Answer, Question};
use super::wire;
use super::wire::{WireHead, WireOutcome};
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::error::Error;
use crate::function::direct::LocalLink;
use crate::function::link::{Link, Opened, Piece, Pieces};
use crate::request::prepared::Prepared;
use crate::task::sync::lock;

/// How many of one call's requests run at a time. The parent holds each reply, outside the worker's limit.
const MOST_REQUESTS: usize = 8;

pub(super) struct Answers {
    link: LocalLink,
    turns: Semaphore,
    /// The replies that are still arriving, by the id of the question that opened each.
    streams: Mutex<HashMap<u64, Arc<tokio::sync::Mutex<Pieces>>>>,
}

impl Answers {
    pub fn new(link: LocalLink) -> Self {
        Self { link, turns: Semaphore::new(MOST_REQUESTS), streams: Mutex::default() }
    }

    pub fn close(&self, stream: u64) {
        lock(&self.streams).remove(&stream);
    }

    /// The answer, and the bytes that follow it.
    pub async fn answer(&self, id: u64, question: Question, payload: Vec<u8>) -> Result<(Answer, Vec<u8>), Error> {
        let (link, tool) = (&self.link, self.link.session.tool());
        // A stream that is silent must not keep other requests waiting.
        let _turn = if matches!(question, Question::Next { .. }) { None } else { Some(self.turns.acquire().await) };
        match question {
            Question::Addresses { host, port } => {
                Ok((Answer::Addresses(link.addresses(&host, port).await?), Vec::new()))
            }
            Question::Send(request) => {
                let reply = link.send(request.read(payload, tool)?).await?;
                Ok((Answer::Reply(WireHead::new(reply.status, &reply.headers)), reply.body.into()))
            }
            Question::Open(request, framing) => {
                let Opened { status, headers, pieces } = link.open(request.read(payload, tool)?, framing).await?;
                lock(&self.streams).insert(id, Arc::new(pieces.into()));
                Ok((Answer::Opened { stream: id, head: WireHead::new(status, &headers) }, Vec::new()))
            }
            Question::Next { stream } => {
                let pieces =
                    lock(&self.streams).get(&stream).cloned().ok_or_else(|| garbled("a stream that is closed"))?;
                let piece = pieces.lock().await.try_next().await?;
                Ok(match piece {
                    Some(Piece::Value(value)) => (Answer::Value, value.to_json().into()),
                    Some(Piece::Bytes(bytes)) => (Answer::Bytes, bytes.into()),
                    None => (Answer::End, Vec::new()),
                })
            }
            Question::Call { name, request } => {
                let callee =
                    *tool.calls.iter().find(|own| own.name == name).ok_or_else(|| garbled("an unlisted tool"))?;
                let prepared = match request {
                    Some(request) => Prepared::Request(request.read(payload, callee)?),
                    None => {
                        let arguments = wire::parse(&payload).ok_or_else(|| garbled("an unreadable input"))?;
                        Prepared::from_arguments(callee, Source::Ordered(&arguments), Mode::Checked)?
                    }
                };
                let (outcome, payload) = WireOutcome::new(&link.call_prepared(callee, prepared).await?);
                Ok((Answer::Outcome(outcome), payload))
            }
        }
    }
}

fn garbled(what: &str) -> Error {
    Error::Crashed { detail: format!("its worker asked for {what}") }
}
