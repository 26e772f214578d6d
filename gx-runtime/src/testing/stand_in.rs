use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use super::canned::Canned;
use super::identity::Identity;
use super::received::Received;
use super::tokens::TokenEndpoint;
use crate::client::{Client, ClientBuilder};
use crate::task::sync::lock;

type Responder = Arc<dyn Fn(&Received) -> Canned + Send + Sync>;

/// A server on loopback, for HTTPS and plain HTTP alike, that gives canned replies and records requests. Dropping it stops it.
pub struct StandIn {
    hosts: Vec<String>,
    address: SocketAddr,
    identity: Identity,
    state: Arc<Mutex<State>>,
    _server: JoinSet<()>,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Canned>,
    responder: Option<Responder>,
    received: Vec<Received>,
    connections: usize,
    tokens: Option<TokenEndpoint>,
}

impl StandIn {
    /// Starts a server that stands in for `hosts`, over HTTP/2 and HTTP/1.1.
    ///
    /// # Errors
    /// If no port is free, or a host cannot stand in a certificate.
    pub async fn start(hosts: impl IntoIterator<Item = impl Into<String>>) -> io::Result<Self> {
        let hosts: Vec<String> = hosts.into_iter().map(Into::into).collect();
        Self::start_as(Identity::new(&hosts)?, hosts, true).await
    }

    /// Starts a server for an API whose base URL is set to [`url`](Self::url).
    ///
    /// # Errors
    /// If no port is free.
    pub async fn start_plain() -> io::Result<Self> {
        Self::start(["localhost"]).await
    }

    /// As [`start`](Self::start), with a certificate of your choice, and with HTTP/2 only if `http2`.
    ///
    /// # Errors
    /// If no port is free.
    pub async fn start_as(identity: Identity, hosts: Vec<String>, http2: bool) -> io::Result<Self> {
        let acceptor = TlsAcceptor::from(Arc::new(identity.server_config(http2).map_err(io::Error::other)?));
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let listener = socket.listen(1024)?;
        let (address, state, mut server) = (listener.local_addr()?, Arc::default(), JoinSet::new());
        server.spawn(accept(listener, acceptor, Arc::clone(&state)));
        Ok(Self { hosts, address, identity, state, _server: server })
    }

    /// The settings of a client that reaches this server for its hosts, and reaches nothing else.
    /// It reads no keys from the environment: give it made-up ones.
    pub fn client(&self) -> ClientBuilder {
        let builder = Client::builder().offline().keys::<&str, &str>([]).root_certificates(self.identity.root_pem());
        self.hosts.iter().fold(builder, |builder, host| builder.connect_to(host, self.address))
    }

    /// Queues a reply. Each is given once, in order. A request that finds none gets a 418.
    pub fn reply(&self, reply: Canned) -> &Self {
        lock(&self.state).queue.push_back(reply);
        self
    }

    /// Lets `responder` answer whenever the queue is empty. It sees those requests, so they are not recorded.
    pub fn respond_with(&self, responder: impl Fn(&Received) -> Canned + Send + Sync + 'static) {
        lock(&self.state).responder = Some(Arc::new(responder));
    }

    /// Takes the requests that have arrived since the last time, in order.
    pub fn requests(&self) -> Vec<Received> {
        std::mem::take(&mut lock(&self.state).received)
    }

    /// How many connections have been accepted.
    pub fn connections(&self) -> usize {
        lock(&self.state).connections
    }

    /// Serves OAuth 2 tokens at `path`, on every host.
    pub fn token_endpoint(&self, path: impl Into<String>) -> TokenEndpoint {
        lock(&self.state).tokens.insert(TokenEndpoint::new(path.into())).clone()
    }

    /// The server's own origin, over plain HTTP: `api.client().key("FORGE_URL", api.url())`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The server's certificate.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }
}

async fn accept(listener: TcpListener, acceptor: TlsAcceptor, state: Arc<Mutex<State>>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        lock(&state).connections += 1;
        while connections.try_join_next().is_some() {}
        connections.spawn(serve(stream, acceptor.clone(), Arc::clone(&state)));
    }
}

async fn serve(stream: TcpStream, acceptor: TlsAcceptor, state: Arc<Mutex<State>>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut first = [0];
    stream.peek(&mut first).await?;
    // Every TLS connection starts with this byte, and no HTTP request does.
    if first == [0x16] {
        answer(acceptor.accept(stream).await?, "https", state).await
    } else {
        answer(stream, "http", state).await
    }
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Unpin + 'static,
    scheme: &'static str,
    state: Arc<Mutex<State>>,
) -> io::Result<()> {
    let service = hyper::service::service_fn(move |request| {
        let state = Arc::clone(&state);
        async move {
            let reply = choose(&state, receive(request, scheme).await.map_err(io::Error::other)?);
            reply.into_response().await.map_err(io::Error::other)
        }
    });
    auto::Builder::new(TokioExecutor::new())
        .serve_connection(TokioIo::new(stream), service)
        .await
        .map_err(io::Error::other)
}

async fn receive(request: http::Request<hyper::body::Incoming>, scheme: &str) -> hyper::Result<Received> {
    let (head, body) = request.into_parts();
    let url = match head.headers.get(http::header::HOST) {
        Some(host) if head.uri.host().is_none() => {
            format!("{scheme}://{}{}", String::from_utf8_lossy(host.as_bytes()), head.uri)
        }
        _ => head.uri.to_string(),
    };
    let body = body.collect().await?.to_bytes();
    Ok(Received { method: head.method, url, version: head.version, headers: head.headers, body })
}

fn choose(state: &Mutex<State>, request: Received) -> Canned {
    let mut state = lock(state);
    if let Some(answer) = state.tokens.as_ref().and_then(|tokens| tokens.answer(&request)) {
        return answer;
    }
    if let Some(responder) = state.responder.clone().filter(|_| state.queue.is_empty()) {
        drop(state);
        return responder(&request);
    }
    state.received.push(request);
    state.queue.pop_front().unwrap_or_else(|| Canned::text("the stand-in has no reply left").status(418))
}
