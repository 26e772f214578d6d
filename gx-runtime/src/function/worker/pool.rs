//! The parent's end: lends a worker to each call, and answers what the worker asks.

use std::io;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;

use super::process::Worker;
use super::protocol::{self, Answer, Question, ToParent, ToWorker};
use super::wire::Head;
use crate::error::Error;
use crate::function::link::{Direct, Link};
use crate::request::Request;
use crate::sync::lock;
use crate::tool::Tool;

/// How many of one call's requests run at a time. The parent holds each reply, outside the worker's limit.
const MOST_REQUESTS: usize = 8;

pub(crate) struct Pool {
    /// Oldest first. A worker serves one tool, so no other tool's code sees its pass-in keys.
    idle: Mutex<Vec<Worker>>,
    seats: Semaphore,
}

impl Default for Pool {
    fn default() -> Self {
        Self::new(32)
    }
}

impl Pool {
    pub fn new(size: usize) -> Self {
        Self { idle: Mutex::default(), seats: Semaphore::new(size.clamp(1, Semaphore::MAX_PERMITS)) }
    }

    /// Runs one call. Dropping the future, as the deadline does, kills the worker.
    pub(in crate::function) async fn call(&self, link: Direct, input: String) -> Result<String, Error> {
        let _seat = self.seats.acquire().await;
        let worker = self.take(link.session.tool());
        let worker =
            worker.map_err(|error| Error::Unavailable(format!("no worker process could be started: {error}")))?;
        *lock(&worker.redactor) = link.session.redactor();
        match converse(&worker, &link, input).await {
            Ok(outcome) => {
                lock(&self.idle).push(worker);
                outcome
            }
            Err(_) => Err(worker.post_mortem().await),
        }
    }

    fn take(&self, tool: &'static Tool) -> io::Result<Worker> {
        let mut idle = lock(&self.idle);
        while let Some(position) = idle.iter().rposition(|worker| worker.tool.module == tool.module) {
            let mut worker = idle.remove(position);
            if worker.is_running() {
                return Ok(worker);
            }
        }
        // Idle workers take the free seats, so one of them makes way.
        let excess = idle.len().saturating_sub(self.seats.available_permits());
        idle.drain(..excess);
        drop(idle);
        Worker::start(tool)
    }
}

async fn converse(worker: &Worker, link: &Direct, input: String) -> io::Result<Result<String, Error>> {
    let mut socket = tokio::net::UnixStream::from_std(worker.socket.try_clone()?)?;
    let (reader, mut writer) = socket.split();
    let (outbox, mut queued) = mpsc::unbounded_channel();
    _ = outbox.send((ToWorker::Call { module: worker.tool.module.into(), grant: link.grant() }, input.into_bytes()));
    // Each frame is written whole before this ends, so the next call finds the stream in order.
    let writing = async {
        while let Some((message, payload)) = queued.recv().await {
            writer.write_all(&protocol::head(&message, &payload)?).await?;
            writer.write_all(&payload).await?;
        }
        Ok(())
    };
    let reading = async move {
        let (mut reader, mut questions) = (BufReader::new(reader), JoinSet::new());
        let turns = Arc::new(Semaphore::new(MOST_REQUESTS));
        loop {
            match protocol::read_async(&mut reader, worker.tool.policy.reply_limit()).await? {
                (ToParent::Done(outcome), json) => {
                    let json = String::from_utf8(json).map_err(io::Error::other)?;
                    return io::Result::Ok(outcome.map(|()| json).map_err(Into::into));
                }
                (ToParent::Ask { id, question }, body) => {
                    let (link, outbox) = (link.clone(), outbox.clone());
                    while questions.try_join_next().is_some() {}
                    let turns = Arc::clone(&turns);
                    questions.spawn(async move {
                        let _turn = turns.acquire().await;
                        let (answer, body) = match answer(&link, question, body).await {
                            Ok((answer, body)) => (Ok(answer), body),
                            Err(error) => (Err(error.into()), Vec::new()),
                        };
                        _ = outbox.send((ToWorker::Answer { id, answer }, body));
                    });
                }
            }
        }
    };
    tokio::try_join!(reading, writing).map(|(outcome, ())| outcome)
}

async fn answer(link: &Direct, question: Question, body: Vec<u8>) -> Result<(Answer, Vec<u8>), Error> {
    match question {
        Question::Addresses { host, port } => Ok((Answer::Addresses(link.addresses(&host, port).await?), Vec::new())),
        Question::Send { method, url, headers, has_body } => {
            let method = method.parse().map_err(|_| Error::Refused("the method cannot be read".into()))?;
            let request = Request { headers, body: has_body.then(|| body.into()), ..Request::new(method, url) };
            let reply = link.send(request).await?;
            Ok((Answer::Reply(Head::new(reply.status, &reply.headers)), reply.body.into()))
        }
    }
}
