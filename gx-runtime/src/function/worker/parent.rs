//! The parent, as a worker's function reaches it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use super::protocol::{self, Answer, Question, ToParent};
use super::wire::WireError;
use crate::error::Error;
use crate::function::link::Link;
use crate::reply::Reply;
use crate::request::Request;
use crate::sync::{BoxFuture, lock};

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
        _ = lock(&self.pending).1.remove(&id).map(|asker| asker.send((answer, payload)));
    }
}

/// One call's way to the parent.
#[derive(Clone)]
pub(super) struct Parent {
    pub line: Arc<Line>,
    pub call: u64,
}

impl Link for Parent {
    fn send(&self, Request { method, url, headers, body, .. }: Request) -> BoxFuture<'_, Result<Reply, Error>> {
        Box::pin(async move {
            let question = Question::Send { method: method.to_string(), url, headers, has_body: body.is_some() };
            let (Answer::Reply(head), body) = self.ask(question, &body.unwrap_or_default().inline).await? else {
                return Err(unanswered());
            };
            let (status, headers) = head.into_parts();
            Ok(Reply { status, headers, body: body.into() })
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

fn unanswered() -> Error {
    Error::Crashed { detail: "the worker's parent did not answer".into() }
}
