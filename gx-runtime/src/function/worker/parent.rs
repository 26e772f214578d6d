//! The parent, as a worker's function reaches it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use futures_util::StreamExt;
use tokio::sync::oneshot;

use super::protocol::{self, Answer, Question, ToParent};
use super::wire::{WireError, WireRequest, parse};
use crate::error::Error;
use crate::function::link::{Link, Opened, Piece, PieceKind};
use crate::function::reply::Reply;
use crate::request::Request;
use crate::request::prepared::Prepared;
use crate::response::output::Outcome;
use crate::task::sync::{BoxFuture, lock};
use crate::tool::Tool;
use crate::tool::input::Call;

type Answered = (Result<Answer, WireError>, Vec<u8>);

/// The socket to the parent.
pub(super) struct Line {
    /// The socket, and the number of calls that have ended on it.
    writer: Mutex<(UnixStream, u64)>,
    /// The last question's id, and the questions that have no answer yet.
    pending: Mutex<(u64, HashMap<u64, oneshot::Sender<Answered>>)>,
}

impl Line {
    pub fn new(socket: UnixStream) -> Self {
        Self { writer: Mutex::new((socket, 0)), pending: Mutex::default() }
    }

    /// Hands an answer to whoever asked, if they still wait.
    pub fn deliver(&self, id: u64, answer: Result<Answer, WireError>, payload: Vec<u8>) {
        if let Some(asker) = lock(&self.pending).1.remove(&id) {
            _ = asker.send((answer, payload));
        }
    }
}

/// One call's way to the parent.
#[derive(Clone)]
pub(super) struct Parent {
    pub line: Arc<Line>,
    pub call: u64,
}

impl Link for Parent {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>> {
        Box::pin(async move {
            let (request, payload) = WireRequest::new(request);
            let (Answer::Reply(head), body) = self.ask(Question::Send(request), &payload).await? else {
                return Err(unanswered());
            };
            let (status, headers) = head.into_parts();
            Ok(Reply { status, headers, body: body.into() })
        })
    }

    fn open(&self, request: Request, framing: PieceKind) -> BoxFuture<'_, Result<Opened, Error>> {
        Box::pin(async move {
            let (request, payload) = WireRequest::new(request);
            let (Answer::Opened { stream, head }, _) = self.ask(Question::Open(request, framing), &payload).await?
            else {
                return Err(unanswered());
            };
            let ((status, headers), remote) = (head.into_parts(), RemoteStream { parent: self.clone(), stream });
            let next = |remote: RemoteStream| async { Ok(remote.next().await?.map(|piece| (piece, remote))) };
            Ok(Opened { status, headers, pieces: futures_util::stream::try_unfold(remote, next).fuse().boxed() })
        })
    }

    fn call(&self, tool: &'static Tool, input: &dyn Call) -> BoxFuture<'_, Result<Outcome, Error>> {
        // A request goes as it is, so that its files are streamed by the parent.
        let written = Prepared::new(tool, input).map_err(Error::from).and_then(|prepared| match prepared {
            Prepared::Request(request) => {
                let (request, payload) = WireRequest::new(request);
                Ok((Some(request), payload))
            }
            Prepared::Function(_, Some(json)) => Ok((None, json.into())),
            Prepared::Function(_, None) | Prepared::Mocked(_) => match serde_json::to_vec(&input.view()) {
                Ok(json) => Ok((None, json.into())),
                Err(cause) => Err(Error::Tool(format!("the input cannot be handed to {}: {cause}", tool.name))),
            },
        });
        Box::pin(async move {
            let (request, payload) = written?;
            match self.ask(Question::Call { name: tool.name.into(), request }, &payload).await? {
                (Answer::Outcome(outcome), payload) => outcome.read(payload, tool).ok_or_else(unanswered),
                _ => Err(unanswered()),
            }
        })
    }

    fn addresses<'a>(&'a self, host: &'a str, port: u16) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>> {
        Box::pin(async move {
            match self.ask(Question::Addresses { host: host.to_owned(), port }, &[]).await? {
                (Answer::Addresses(addresses), _) => Ok(addresses),
                _ => Err(unanswered()),
            }
        })
    }

    fn is_in_worker(&self) -> bool {
        true
    }
}

impl Parent {
    /// Ends the call with the JSON of its result.
    pub fn finish(&self, mut outcome: Result<String, Error>) {
        let json = outcome.as_mut().map(std::mem::take).unwrap_or_default();
        lock(&self.line.pending).1.clear();
        _ = self.write(&ToParent::Done(outcome.map(drop).map_err(Into::into)), json.as_bytes());
    }

    async fn ask(&self, question: Question, payload: &[u8]) -> Result<(Answer, Vec<u8>), Error> {
        let (sender, receiver) = oneshot::channel();
        let id = {
            let (last, pending) = &mut *lock(&self.line.pending);
            *last += 1;
            pending.insert(*last, sender);
            *last
        };
        self.write(&ToParent::Ask { id, question }, payload).map_err(|_| unanswered())?;
        let (answer, payload) = receiver.await.map_err(|_| unanswered())?;
        Ok((answer?, payload))
    }

    /// Refuses once the call is done, so that a task left behind cannot use the next caller's keys.
    fn write(&self, message: &ToParent, payload: &[u8]) -> io::Result<()> {
        let (socket, ended) = &mut *lock(&self.line.writer);
        if *ended != self.call {
            return Err(io::ErrorKind::NotConnected.into());
        }
        *ended += u64::from(matches!(message, ToParent::Done(_)));
        socket.write_all(&protocol::head(message, payload)?)?;
        socket.write_all(payload)
    }
}

/// A reply that the parent holds open.
struct RemoteStream {
    parent: Parent,
    stream: u64,
}

impl RemoteStream {
    async fn next(&self) -> Result<Option<Piece>, Error> {
        match self.parent.ask(Question::Next { stream: self.stream }, &[]).await? {
            (Answer::Value, json) => parse(&json).map(|value| Some(Piece::Value(value))).ok_or_else(unanswered),
            (Answer::Bytes, bytes) => Ok(Some(Piece::Bytes(bytes.into()))),
            (Answer::End, _) => Ok(None),
            _ => Err(unanswered()),
        }
    }
}

impl Drop for RemoteStream {
    fn drop(&mut self) {
        _ = self.parent.write(&ToParent::Close { stream: self.stream }, &[]);
    }
}

fn unanswered() -> Error {
    Error::Crashed { detail: "the worker's parent did not answer".into() }
}
