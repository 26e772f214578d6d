use std::io;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// A TCP stream from [`Ctx::connect`](crate::Ctx::connect), for any driver that takes a Tokio stream.
/// It is shut down if its call times out or is cancelled.
#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    _twin: Arc<std::net::TcpStream>,
}

impl Connection {
    /// The connection, and a handle that can shut it down from another thread without keeping it open.
    pub(super) fn new(stream: TcpStream) -> io::Result<(Self, Weak<std::net::TcpStream>)> {
        stream.set_nodelay(true)?;
        let stream = stream.into_std()?;
        let twin = Arc::new(stream.try_clone()?);
        let handle = Arc::downgrade(&twin);
        Ok((Self { stream: TcpStream::from_std(stream)?, _twin: twin }, handle))
    }
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
