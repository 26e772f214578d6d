//! The worker's end: runs one call at a time, and asks the parent for the network.

use std::collections::HashMap;
use std::io::{self, BufReader, Write};
use std::net::SocketAddr;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::protocol::{self, Answer, Question, ToParent, ToWorker};
use crate::call::Prepared;
use crate::function::{Ctx, Grant, Link, thread};
use crate::input::Mode;
use crate::{Client, Error, Registry, Reply, Request, lock};

type Answered = (Result<Answer, Error>, Vec<u8>);
type Call = (String, Grant, Vec<u8>);

/// The socket to the parent.
struct Line {
    /// The socket, and the number of calls that have ended on it.
    writer: Mutex<(UnixStream, u64)>,
    /// The last question's id, and the questions that have no answer yet.
    pending: Mutex<(u64, HashMap<u64, oneshot::Sender<Answered>>)>,
}

/// One call's way to the parent.
#[derive(Clone)]
pub(crate) struct Parent {
    line: Arc<Line>,
    call: u64,
}

impl Parent {
    pub async fn send(&self, Request { method, url, headers, body, .. }: Request) -> Result<Reply, Error> {
        let question = Question::Send { method, url, headers, has_body: body.is_some() };
        match self.ask(question, &body.unwrap_or_default()).await? {
            (Answer::Reply { status, headers }, body) => Ok(Reply { status, headers, body: body.into() }),
            (Answer::Addresses(_), _) => Err(unanswered()),
        }
    }

    pub async fn addresses(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>, Error> {
        match self.ask(Question::Addresses { host: host.to_owned(), port }, &[]).await? {
            (Answer::Addresses(addresses), _) => Ok(addresses),
            (Answer::Reply { .. }, _) => Err(unanswered()),
        }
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

pub(super) fn serve(registry: impl FnOnce(Client) -> Registry, memory: u64) -> ! {
    let Err(error) = try_serve(registry, memory);
    // The parent closing the socket, or dying, is how a worker is told to stop.
    if !matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset) {
        eprintln!("gx worker: {error}");
    }
    std::process::exit(0)
}

fn try_serve(registry: impl FnOnce(Client) -> Registry, memory: u64) -> io::Result<std::convert::Infallible> {
    // Unlike the limit on address space, this one does not count what malloc has only reserved.
    let (_, most) = rlimit::Resource::DATA.get()?;
    rlimit::Resource::DATA.set(memory.min(most), memory.min(most))?;
    // A core dump would be slow, and would hold pass-in keys.
    rlimit::Resource::CORE.set(0, 0)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let line = Arc::new(Line { writer: Mutex::new((socket.try_clone()?, 0)), pending: Mutex::default() });

    // The caller may be inside a runtime already, so this one is driven from a thread of its own.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    let (calls, queued) = mpsc::unbounded_channel();
    start_calls(&handle, registry, Arc::clone(&line), queued);

    // This thread runs no tool code, so it sees the parent go even while a function spins.
    let mut reader = BufReader::new(socket);
    loop {
        match protocol::read(&mut reader)? {
            (ToWorker::Call { module, grant }, input) => _ = calls.send((module, grant, input)),
            (ToWorker::Answer { id, answer }, payload) => {
                _ = lock(&line.pending).1.remove(&id).map(|asker| asker.send((answer, payload)));
            }
        }
    }
}

fn start_calls(
    runtime: &Handle,
    registry: impl FnOnce(Client) -> Registry,
    line: Arc<Line>,
    mut queued: mpsc::UnboundedReceiver<Call>,
) {
    let _entered = runtime.enter();
    let registry = registry(Client::new());
    runtime.spawn(async move {
        for call in 0.. {
            let Some((module, grant, input)) = queued.recv().await else { break };
            let parent = Parent { line: Arc::clone(&line), call };
            let mut outcome = run(&registry, &module, grant, input, parent.clone()).await;
            let json = outcome.as_mut().map(std::mem::take).unwrap_or_default();
            lock(&line.pending).1.clear();
            _ = parent.write(&ToParent::Done(outcome.map(drop)), json.as_bytes());
        }
    });
}

async fn run(registry: &Registry, module: &str, grant: Grant, input: Vec<u8>, parent: Parent) -> Result<String, Error> {
    let unknown = || Error::Unavailable(format!("{module} is not in the registry that was given to `enable_workers`"));
    let (tool, client) = registry.included().find(|(tool, _)| tool.module == module).ok_or_else(unknown)?;
    let arguments = serde_json::from_slice(&input).map_err(|error| Error::Crashed { detail: error.to_string() })?;
    let prepared = Prepared::from_arguments(tool, &arguments, Mode::Exact)?;
    drop((input, arguments));
    let Prepared::Function(function, _) = prepared else { return Err(unknown()) };
    let ctx = Ctx::new(tool, grant, Link::Parent(parent), Arc::clone(&client.shared.functions.state));
    thread::run(function, ctx, Arc::default()).await
}
