//! The worker's end: runs one call at a time, and asks the parent for the network.

use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::parent::{Line, Parent};
use super::protocol::{self, ToWorker};
use super::system;
use super::wire;
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::error::Error;
use crate::function::ctx::Ctx;
use crate::function::grant::Grant;
use crate::function::thread;
use crate::request::prepared::Prepared;
use crate::response::read::function::Returned;
use crate::tool::Tool;

/// The tools that a worker can run, each with the state that its function gets.
pub(crate) type Served = Vec<(&'static Tool, Arc<http::Extensions>)>;

type Assignment = (String, Grant, Vec<u8>);

pub(super) fn serve(tools: impl FnOnce() -> Served, memory: u64) -> ! {
    let Err(error) = try_serve(tools, memory);
    // The parent closing the socket, or dying, is how a worker is told to stop.
    if !matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset) {
        eprintln!("gx worker: {error}");
    }
    // A parent that has died cannot end the programs that this worker has started.
    system::kill_group(std::process::id());
    std::process::exit(0)
}

fn try_serve(tools: impl FnOnce() -> Served, memory: u64) -> io::Result<std::convert::Infallible> {
    // Unlike the limit on address space, this one does not count what malloc has only reserved.
    // macOS refuses it. A worker there still has its deadline, and the limit on its result.
    let data = rlimit::Resource::DATA;
    _ = data.get().and_then(|(_, most)| data.set(memory.min(most), memory.min(most)));
    // A core dump would be slow, and would hold pass-in keys.
    rlimit::Resource::CORE.set(0, 0)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    system::empty_stdin()?;
    let line = Arc::new(Line::new(socket.try_clone()?));

    // The caller may be inside a runtime already, so this one is driven from a thread of its own.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    std::thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    let (calls, queued) = mpsc::unbounded_channel();
    start_calls(&handle, tools, Arc::clone(&line), queued);

    // This thread runs no tool code, so it sees the parent go even while a function spins.
    let mut reader = BufReader::new(socket);
    loop {
        match protocol::read(&mut reader)? {
            (ToWorker::Call { module, grant }, input) => _ = calls.send((module, grant, input)),
            (ToWorker::Answer { id, answer }, payload) => line.deliver(id, answer, payload),
        }
    }
}

fn start_calls(
    runtime: &Handle,
    tools: impl FnOnce() -> Served,
    line: Arc<Line>,
    mut queued: mpsc::UnboundedReceiver<Assignment>,
) {
    let _entered = runtime.enter();
    let tools = tools();
    runtime.spawn(async move {
        for call in 0.. {
            let Some((module, grant, input)) = queued.recv().await else { break };
            let parent = Parent { line: Arc::clone(&line), call };
            parent.finish(run(&tools, &module, grant, input, parent.clone()).await);
        }
    });
}

async fn run(tools: &Served, module: &str, grant: Grant, input: Vec<u8>, parent: Parent) -> Result<String, Error> {
    let unknown = || Error::Unavailable(format!("{module} is not in the registry that was given to `enable_workers`"));
    let (tool, state) = tools.iter().find(|(tool, _)| tool.module == module).ok_or_else(unknown)?;
    let arguments = wire::parse(&input).ok_or_else(|| Error::Crashed { detail: "the input is not JSON".into() })?;
    let prepared = Prepared::from_arguments(tool, Source::Ordered(&arguments), Mode::Checked)?;
    drop((input, arguments));
    let Prepared::Function(function, _) = prepared else { return Err(unknown()) };
    let ctx = Ctx::new(tool, grant, Box::new(parent), Arc::clone(state));
    thread::run(function, ctx, Arc::default()).await.map(Returned::into_json)
}
