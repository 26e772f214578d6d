//! The parent's end: lends a worker to each call, and answers what the worker asks.

use std::io;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;

use super::process::Worker;
use super::protocol::{self, Answer, Question, ToParent, ToWorker};
use crate::egress::{Placeholders, Session};
use crate::function::Grant;
use crate::{Client, Error, Reply, Request, Tool, lock};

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
    pub async fn call(&self, client: &Client, session: &Arc<Session>, input: String) -> Result<String, Error> {
        let _seat = self.seats.acquire().await;
        let worker = self.take(session.tool());
        let worker =
            worker.map_err(|error| Error::Unavailable(format!("no worker process could be started: {error}")))?;
        *lock(&worker.redactor) = session.strict_redactor();
        match converse(&worker, session, Grant::new(client, session)?, input).await {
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

async fn converse(
    worker: &Worker,
    session: &Arc<Session>,
    grant: Grant,
    input: String,
) -> io::Result<Result<String, Error>> {
    let mut socket = tokio::net::UnixStream::from_std(worker.socket.try_clone()?)?;
    let (reader, mut writer) = socket.split();
    let (outbox, mut queued) = mpsc::unbounded_channel();
    let placeholders = grant.placeholders.clone();
    _ = outbox.send((ToWorker::Call { module: worker.tool.module.into(), grant }, input.into_bytes()));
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
                    return io::Result::Ok(outcome.map(|()| json));
                }
                (ToParent::Ask { id, question }, body) => {
                    let (session, placeholders, outbox) = (Arc::clone(session), placeholders.clone(), outbox.clone());
                    while questions.try_join_next().is_some() {}
                    let turns = Arc::clone(&turns);
                    questions.spawn(async move {
                        let _turn = turns.acquire().await;
                        let (answer, body) = answer(&session, &placeholders, question, body).await;
                        _ = outbox.send((ToWorker::Answer { id, answer }, body));
                    });
                }
            }
        }
    };
    tokio::try_join!(reading, writing).map(|(outcome, ())| outcome)
}

async fn answer(
    session: &Arc<Session>,
    placeholders: &Placeholders,
    question: Question,
    body: Vec<u8>,
) -> (Result<Answer, Error>, Vec<u8>) {
    match question {
        Question::Addresses { host, port } => (session.addresses(&host, port).await.map(Answer::Addresses), Vec::new()),
        Question::Send { method, url, headers, has_body } => {
            let request = Request { headers, body: has_body.then_some(body), ..Request::new(method, url) };
            match session.send_for_function(request, placeholders).await {
                Ok(Reply { status, headers, body }) => (Ok(Answer::Reply { status, headers }), body.into()),
                Err(error) => (Err(error), Vec::new()),
            }
        }
    }
}
