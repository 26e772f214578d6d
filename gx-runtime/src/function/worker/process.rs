//! Starts and stops one worker.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use super::system::kill_group;
use crate::error::Error;
use crate::redact::Redactor;
use crate::task::sync::lock;
use crate::tool::Tool;

/// Set only in a worker, to its memory limit in bytes.
pub(super) const MEMORY_VARIABLE: &str = "GX_WORKER_MEMORY";

/// All that a worker keeps of the environment. Any other variable could be a key.
const INHERITED: [&str; 13] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "TZ",
    "LANG",
    "LC_ALL",
    "RUST_LOG",
    "RUST_BACKTRACE",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "DYLD_FALLBACK_LIBRARY_PATH",
];

/// A running worker for one tool. Dropping it kills it, and the programs that it has started.
pub(super) struct Worker {
    pub tool: &'static Tool,
    pub socket: UnixStream,
    /// Hides the latest call's values in what the worker prints.
    pub redactor: Arc<Mutex<Arc<Redactor>>>,
    child: Option<Child>,
    out_of_memory: oneshot::Receiver<()>,
}

impl Worker {
    pub fn start(tool: &'static Tool) -> io::Result<Self> {
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let (printed, printer) = io::pipe()?;
        let program = std::env::current_exe()?;
        // This name still leads to the running program after a deployment has replaced its file.
        let mut command = Command::new(if cfg!(target_os = "linux") { "/proc/self/exe".as_ref() } else { &*program });
        command.arg0(&program).env_clear().env(MEMORY_VARIABLE, tool.policy.reply_limit().to_string());
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        // Under `#[tokio::main]`, a stack for each core would count against the limit.
        command.env("TOKIO_WORKER_THREADS", "1");
        command.stdin(OwnedFd::from(far_end)).stdout(printer.try_clone()?).stderr(printer).process_group(0);
        let (sender, out_of_memory) = oneshot::channel();
        let redactor = Arc::<Mutex<Arc<Redactor>>>::default();
        let shared = Arc::clone(&redactor);
        std::thread::Builder::new().name("gx-worker-output".into()).spawn(move || relay(printed, &shared, sender))?;
        Ok(Self { tool, socket, redactor, child: Some(command.spawn()?), out_of_memory })
    }

    pub fn is_running(&mut self) -> bool {
        self.child.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None)))
    }

    /// Why the worker stopped answering.
    pub async fn post_mortem(mut self) -> Error {
        let Some(mut child) = self.child.take() else { return Error::Crashed { detail: "its worker is gone".into() } };
        kill(&mut child);
        let status = tokio::task::spawn_blocking(move || child.wait()).await;
        match ((&mut self.out_of_memory).await, status) {
            (Ok(()), _) => self.tool.policy.too_large(),
            (_, Ok(Ok(status))) => Error::Crashed { detail: format!("its worker process ended ({status})") },
            _ => Error::Crashed { detail: "its worker process ended".into() },
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            kill(&mut child);
            // Freeing a large process takes a while, and this may be one of the runtime's threads.
            _ = std::thread::Builder::new().spawn(move || child.wait());
        }
    }
}

fn kill(worker: &mut Child) {
    kill_group(worker.id());
    // Its function may have moved it to another group.
    _ = worker.kill();
}

/// Passes what a worker prints to standard error, since standard output may carry a protocol.
/// Rust's report of a refused allocation is all that tells that abort from any other.
fn relay(printed: io::PipeReader, redactor: &Mutex<Arc<Redactor>>, out_of_memory: oneshot::Sender<()>) {
    let (mut printed, mut out_of_memory, mut line) = (BufReader::new(printed), Some(out_of_memory), Vec::new());
    while printed.by_ref().take(1 << 16).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let shown = lock(redactor).message(&String::from_utf8_lossy(&line));
        _ = io::stderr().write_all(shown.as_bytes());
        if let Some(sender) = out_of_memory.take_if(|_| memchr::memmem::find(&line, b"memory allocation of ").is_some())
        {
            _ = sender.send(());
        }
        line.clear();
    }
}
