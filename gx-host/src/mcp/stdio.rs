//! MCP on standard input and output.

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::error::McpError;
use super::server::{Handler, Server};

/// Standard output, set aside for the protocol.
pub struct Stdio(Box<dyn tokio::io::AsyncWrite + Send + Unpin>);

impl Stdio {
    /// Takes standard output. On Unix, whatever the process prints from now on goes to standard error,
    /// so a tool's `println!` cannot corrupt the protocol.
    ///
    /// # Errors
    /// If the descriptors cannot be duplicated.
    pub fn claim() -> io::Result<Self> {
        #[cfg(unix)]
        {
            use std::os::fd::AsFd;
            let protocol = std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
            rustix::stdio::dup2_stdout(io::stderr())?;
            Ok(Self(Box::new(tokio::fs::File::from_std(protocol))))
        }
        #[cfg(not(unix))]
        Ok(Self(Box::new(tokio::io::stdout())))
    }
}

impl Server {
    /// Serves one client until it closes standard input.
    ///
    /// # Errors
    /// If the client does not speak MCP.
    pub async fn serve_stdio(self, stdio: Stdio) -> Result<(), McpError> {
        match Handler(self).serve((tokio::io::stdin(), stdio.0)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|why| McpError(why.to_string())),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(why) => Err(McpError(format!("the MCP client could not be served: {why}"))),
        }
    }
}
