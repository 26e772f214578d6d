//! Accepts HTTP connections. `axum::serve` would wait for a request's headers for ever.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutStream;
use tower_service::Service;

use super::server::GRACE;

/// Serves `app` until `stop` ends, and then gives running requests time to finish.
pub(super) async fn serve(
    mut listener: TcpListener,
    app: Router,
    read_timeout: Duration,
    stop: impl Future<Output = ()>,
) {
    let (mut connections, stopping) = (JoinSet::new(), watch::Sender::new(()));
    let mut stop = pin!(stop);
    loop {
        // axum's `accept` waits and tries again when descriptors run out.
        let (stream, _) = tokio::select! {
            () = &mut stop => break,
            accepted = Listener::accept(&mut listener) => accepted,
        };
        while connections.try_join_next().is_some() {}
        connections.spawn(serve_connection(stream, app.clone(), read_timeout, stopping.subscribe()));
    }
    drop((listener, stopping));
    _ = tokio::time::timeout(GRACE, async { while connections.join_next().await.is_some() {} }).await;
}

async fn serve_connection(stream: TcpStream, app: Router, read_timeout: Duration, mut stopping: watch::Receiver<()>) {
    _ = stream.set_nodelay(true);
    // A client that stops reading would otherwise keep its answer in memory.
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(read_timeout));
    let service = hyper::service::service_fn(move |request| app.clone().call(request));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(read_timeout);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}
