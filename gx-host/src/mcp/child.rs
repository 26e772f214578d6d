//! An MCP server that runs as a child process.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{oneshot, watch};

/// All that a server gets of this process's environment: what programs need in order to start.
const INHERITED: [&str; 16] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "TERM",
    "LANG",
    "TMPDIR",
    "APPDATA",
    "LOCALAPPDATA",
    "USERPROFILE",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "PROGRAMFILES",
    "PATHEXT",
    "TEMP",
];

/// More of standard error is kept than shown, so that a key that lies across the cut is still recognised.
const KEPT: usize = 16 << 10;

/// How long a server may take to exit by itself once its input has closed.
const GRACE: Duration = Duration::from_secs(2);

/// The servers that have been started, for a program that waits for them before it exits.
#[derive(Clone, Default)]
pub(crate) struct Children(watch::Sender<()>);

impl Children {
    /// Waits until each server has exited or has had its time to. Their tools must have been dropped.
    pub async fn exited(&self) {
        _ = tokio::time::timeout(GRACE + Duration::from_secs(1), self.0.closed()).await;
    }
}

/// A running server. Dropping it ends the server, which first gets time to notice that its input has closed.
pub(super) struct Process {
    _in_use: oneshot::Sender<()>,
    stderr: watch::Receiver<VecDeque<u8>>,
}

impl Process {
    pub fn start(
        program: &str,
        args: &[String],
        env: &[(String, String)],
        folder: &Path,
        children: &Children,
    ) -> io::Result<(Self, (ChildStdout, ChildStdin))> {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder).env_clear();
        command
            .envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .envs(env.iter().cloned());
        let watchdog = watchdog(&mut command);
        command.kill_on_drop(watchdog.is_none());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (sender, tail) = watch::channel(VecDeque::new());
        tokio::spawn(keep_tail(stderr, sender));
        let (in_use, dropped) = oneshot::channel();
        tokio::spawn(end_after(dropped, child, watchdog, children.0.subscribe()));
        Ok((Self { _in_use: in_use, stderr: tail }, (stdout, stdin)))
    }

    /// The end of what the server has written to standard error.
    pub async fn stderr(&self) -> String {
        // What a server wrote just before it ended may still be in the pipe.
        let mut tail = self.stderr.clone();
        _ = tokio::time::timeout(Duration::from_millis(200), tail.wait_for(|_| false)).await.is_ok();
        String::from_utf8_lossy(&Vec::from(tail.borrow().clone())).into_owned()
    }
}

async fn end_after(
    dropped: oneshot::Receiver<()>,
    mut child: Child,
    watchdog: Option<Child>,
    _counted: watch::Receiver<()>,
) {
    _ = dropped.await;
    _ = tokio::time::timeout(GRACE, child.wait()).await;
    if let Some(mut pipe) = watchdog.and_then(|mut watchdog| watchdog.stdin.take()) {
        _ = pipe.write_all(b"\n").await;
    }
}

/// Reads all the time, since a full pipe would block the server.
async fn keep_tail(mut stderr: ChildStderr, tail: watch::Sender<VecDeque<u8>>) {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        tail.send_modify(|tail| {
            tail.extend(&buffer[..length]);
            tail.drain(..tail.len().saturating_sub(KEPT));
        });
    }
}

/// Starts a shell that ends its own process group, which `command` joins, and so also a server behind a launcher
/// such as npx. It acts at once on a line from this process, and after the grace period if this process is gone.
#[cfg(unix)]
fn watchdog(command: &mut Command) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    let script = format!("trap '' TERM; read _ || sleep {}; kill -TERM 0; sleep 1; kill -KILL 0", GRACE.as_secs());
    shell.args(["-c", &script]).env_clear().env("PATH", "/usr/bin:/bin");
    let watchdog =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().ok()?;
    command.process_group(watchdog.id()?.try_into().ok()?);
    Some(watchdog)
}

#[cfg(not(unix))]
fn watchdog(_: &mut Command) -> Option<Child> {
    None
}
