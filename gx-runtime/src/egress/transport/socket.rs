//! Where a host's connections go in its place.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// What [`connect_to`](crate::ClientBuilder::connect_to) takes: an address, or the path of a Unix socket.
///
/// Text is an address if it can be read as one, and else a path, which may follow `unix:` or `unix://`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Socket {
    /// An address and a port.
    Tcp(SocketAddr),
    /// A Unix socket.
    Unix(PathBuf),
}

impl From<SocketAddr> for Socket {
    fn from(address: SocketAddr) -> Self {
        Self::Tcp(address)
    }
}

impl From<&str> for Socket {
    fn from(text: &str) -> Self {
        let path = text.strip_prefix("unix://").or(text.strip_prefix("unix:")).unwrap_or(text);
        text.parse().map_or_else(|_| Self::Unix(path.into()), Self::Tcp)
    }
}

impl From<String> for Socket {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<PathBuf> for Socket {
    fn from(path: PathBuf) -> Self {
        Self::Unix(path)
    }
}

impl From<&PathBuf> for Socket {
    fn from(path: &PathBuf) -> Self {
        Self::Unix(path.clone())
    }
}

impl From<&Path> for Socket {
    fn from(path: &Path) -> Self {
        Self::Unix(path.into())
    }
}
