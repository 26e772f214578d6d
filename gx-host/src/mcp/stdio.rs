//! MCP on standard input and output.

use std::io::{self, Read, Write};
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::time::Instant;

use super::error::McpError;
use super::pipes::Pipes;
use super::relay::{Relay, Stream};
use super::server::{GRACE, Handler, Server};

/// Standard input and output, set aside for the protocol.
pub struct Stdio {
    input: Box<dyn Read + Send>,
    output: Box<dyn Write + Send>,
    relay: Relay,
}

impl Stdio {
    /// Takes standard input and output. On Unix, from now on the process and its children read an empty input and
    /// print to standard error, so a tool cannot corrupt the protocol. If nobody reads standard error, what is
    /// printed is dropped.
    ///
    /// # Errors
    /// If the descriptors cannot be duplicated.
    pub fn claim() -> io::Result<Self> {
        #[cfg(unix)]
        {
            use std::fs::File;
            use std::os::fd::AsFd;
            let input = Box::new(File::from(io::stdin().as_fd().try_clone_to_owned()?));
            let output = Box::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
            rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
            rustix::stdio::dup2_stdout(io::stderr())?;
            Ok(Self { input, output, relay: Relay::start(&[Stream::Error, Stream::Output])? })
        }
        #[cfg(not(unix))]
        Ok(Self {
            input: Box::new(io::stdin()),
            output: Box::new(io::stdout()),
            relay: Relay::start(&[Stream::Error])?,
        })
    }
}

impl Server {
    /// Serves one client until it closes standard input, and then gives running calls 25 seconds to finish.
    ///
    /// # Errors
    /// If the client does not speak MCP.
    pub async fn serve_stdio(self, stdio: Stdio) -> Result<(), McpError> {
        self.serve_stdio_until(stdio, std::future::pending()).await
    }

    /// As [`serve_stdio`](Self::serve_stdio), which also stops in the same way when `stop` ends.
    ///
    /// # Errors
    /// If the client does not speak MCP.
    pub async fn serve_stdio_until(self, stdio: Stdio, stop: impl Future<Output = ()>) -> Result<(), McpError> {
        let Stdio { input, output, relay: _relay } = stdio;
        let pipes = Pipes::new(input, output, self.free_calls()).map_err(|why| McpError(why.to_string()))?;
        let outbox = pipes.outbox.clone();
        let serving = async {
            match Handler(self).serve(pipes).await {
                Ok(running) => running.waiting().await.map(drop).map_err(|why| McpError(why.to_string())),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(why) => Err(McpError(format!("the MCP client could not be served: {why}"))),
            }
        };
        let mut deadline = None;
        let overdue = async {
            tokio::select! {
                () = stop => outbox.close(),
                () = outbox.closing() => {}
            }
            tokio::time::sleep_until(*deadline.insert(Instant::now() + GRACE)).await;
        };
        let outcome = tokio::select! {
            outcome = serving => outcome,
            () = overdue => Ok(()),
        };
        outbox.abandon_calls();
        // The second is for the answers to abandoned calls.
        let deadline = deadline.unwrap_or_else(|| Instant::now() + GRACE) + Duration::from_secs(1);
        _ = tokio::time::timeout_at(deadline, outbox.written()).await;
        outcome
    }
}
