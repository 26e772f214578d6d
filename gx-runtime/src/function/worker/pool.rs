//! The parent's end: lends a worker to each call, and answers what the worker asks.

use std::io;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::answers::Answers;
use super::process::Worker;
use super::protocol::{self, ToParent, ToWorker};
use super::seats::Seats;
use crate::error::Error;
use crate::function::direct::LocalLink;
use crate::task::sync::lock;
use crate::tool::Tool;

pub(crate) struct WorkerPool {
    /// Oldest first. A worker serves one tool, so no other tool's code sees its pass-in keys.
    idle: Mutex<Vec<Worker>>,
    size: usize,
    /// For each depth of calls. Functions that held every seat would otherwise wait for each other.
    seats: Mutex<Vec<Arc<Seats>>>,
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self::new(32)
    }
}

impl WorkerPool {
    pub fn new(size: usize) -> Self {
        Self { idle: Mutex::default(), size, seats: Mutex::default() }
    }

    fn seats(&self, depth: usize) -> Arc<Seats> {
        let mut seats = lock(&self.seats);
        let count = seats.len().max(depth + 1);
        seats.resize_with(count, || Arc::new(Seats::new(self.size)));
        Arc::clone(&seats[depth])
    }

    /// Runs one call. Dropping the future, as the deadline does, kills the worker.
    pub(in crate::function) async fn call(
        &self,
        link: LocalLink,
        input: String,
        depth: usize,
    ) -> Result<String, Error> {
        let seats = self.seats(depth);
        let _seat = seats.take(link.session.tool().name).await;
        let worker = self.take(link.session.tool(), seats.free());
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

    fn take(&self, tool: &'static Tool, free: usize) -> io::Result<Worker> {
        let mut idle = lock(&self.idle);
        while let Some(position) = idle.iter().rposition(|worker| worker.tool.module == tool.module) {
            let mut worker = idle.remove(position);
            if worker.is_running() {
                return Ok(worker);
            }
        }
        // Idle workers take the free seats, so one of them makes way.
        let excess = idle.len().saturating_sub(free);
        idle.drain(..excess);
        drop(idle);
        Worker::start(tool)
    }
}

async fn converse(worker: &Worker, link: &LocalLink, input: String) -> io::Result<Result<String, Error>> {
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
        let answers = Arc::new(Answers::new(link.clone()));
        loop {
            match protocol::read_async(&mut reader, worker.tool.policy.reply_limit()).await? {
                (ToParent::Done(outcome), json) => {
                    let json = String::from_utf8(json).map_err(io::Error::other)?;
                    return io::Result::Ok(outcome.map(|()| json).map_err(Into::into));
                }
                (ToParent::Close { stream }, _) => answers.close(stream),
                (ToParent::Ask { id, question }, body) => {
                    let (answers, outbox) = (Arc::clone(&answers), outbox.clone());
                    while questions.try_join_next().is_some() {}
                    questions.spawn(async move {
                        let (answer, body) = match answers.answer(id, question, body).await {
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
