//! MCP on Streamable HTTP.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::BoxError;
use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::future::{BoxFuture, FutureExt};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::cancellation::{Cancellations, Role};
use super::error::McpError;
use super::listener;
use super::server::{Handler, Server};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Who may call over HTTP. By default: a request to a loopback name, from no web page or one on loopback.
#[derive(Clone, Default)]
#[must_use]
pub struct HttpAccess {
    token: Option<Arc<str>>,
    hosts: Vec<String>,
    origins: Vec<String>,
    read_timeout: Option<Duration>,
}

impl HttpAccess {
    /// Requires `Authorization: Bearer <token>`. With an empty token, no request passes.
    pub fn token(self, token: impl AsRef<str>) -> Self {
        Self { token: Some(token.as_ref().trim().into()), ..self }
    }

    /// Accepts this name, or name and port, in the `Host` header.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Accepts requests from pages of this origin, such as `https://app.example.com`.
    pub fn allow_origin(mut self, origin: impl AsRef<str>) -> Self {
        let origin = origin.as_ref().trim_end_matches('/');
        // To rmcp, an origin without a port means any port.
        let parsed = reqwest::Url::parse(origin).ok();
        let exact = parsed
            .and_then(|url| Some(format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port_or_known_default()?)));
        self.origins.push(exact.unwrap_or_else(|| origin.to_owned()));
        self
    }

    /// Sets how long a client has to send a request's headers, again its body, and to take each next part of the
    /// answer: 30 seconds unless set. In an app of your own, gx sees only the body arrive.
    pub fn read_timeout(self, timeout: Duration) -> Self {
        // hyper adds it to the time without a check.
        Self { read_timeout: Some(timeout.min(Duration::from_hours(24 * 365))), ..self }
    }

    fn time_to_read(&self) -> Duration {
        self.read_timeout.unwrap_or(Duration::from_secs(30))
    }

    /// Checks that it is safe to listen on `address`.
    ///
    /// # Errors
    /// If the token is empty, or there is none and the address is not loopback.
    pub fn check(&self, address: SocketAddr) -> Result<(), McpError> {
        match self.token.as_deref() {
            Some("") => Err(McpError("the bearer token is empty".into())),
            None if !address.ip().is_loopback() => {
                Err(McpError(format!("{address} is not loopback, so serving there needs a bearer token")))
            }
            _ => Ok(()),
        }
    }
}

impl Server {
    /// The server as a tower service, to mount with `Router::route_service("/mcp", …)`.
    ///
    /// It cannot see what address the app listens on. Beyond loopback, give it a token or put your own
    /// authentication in front: the `Host` check stops web pages, and nothing else.
    pub fn into_service(self, access: HttpAccess) -> HttpService {
        let read_timeout = access.time_to_read();
        let local_origins =
            LOOPBACK.into_iter().flat_map(|host| [format!("http://{host}:*"), format!("https://{host}:*")]);
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(LOOPBACK.map(String::from).into_iter().chain(access.hosts))
            .with_allowed_origins(local_origins.chain(access.origins));
        let inner = StreamableHttpService::new(move || Ok(Handler(self.clone())), Arc::default(), config);
        HttpService { inner, token: access.token, cancellations: Cancellations::new(), read_timeout }
    }

    /// Serves at `/mcp` until `stop` ends, and then gives running calls 25 seconds to finish.
    ///
    /// # Errors
    /// If [`HttpAccess::check`] refuses the listener's address.
    pub async fn serve_http(
        self,
        listener: TcpListener,
        access: HttpAccess,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<(), McpError> {
        let address = listener.local_addr().map_err(|why| McpError(why.to_string()))?;
        access.check(address)?;
        let read_timeout = access.time_to_read();
        let app = axum::Router::new().route_service("/mcp", self.into_service(access.allow_host(address.to_string())));
        listener::serve(listener, app, read_timeout, stop).await;
        Ok(())
    }
}

/// A [`Server`] as a tower service.
#[derive(Clone)]
pub struct HttpService {
    inner: StreamableHttpService<Handler, NeverSessionManager>,
    cancellations: Cancellations,
    token: Option<Arc<str>>,
    read_timeout: Duration,
}

impl HttpService {
    async fn answer(self, request: Request<Body>) -> Response {
        let (head, body) = request.into_parts();
        let limit = self.inner.config.max_request_body_bytes;
        let Ok(body) = tokio::time::timeout(self.read_timeout, axum::body::to_bytes(body, limit)).await else {
            let refusal = format!("the body did not arrive within {:?}\n", self.read_timeout);
            return (StatusCode::REQUEST_TIMEOUT, [(header::CONNECTION, "close")], refusal).into_response();
        };
        let Ok(body) = body else {
            let refusal = format!("the body is incomplete, or larger than {} MiB\n", limit >> 20);
            return (StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response();
        };
        let role = Role::of(&head, &body);
        let answer = self.inner.handle(Request::from_parts(head, Body::from(body))).map(IntoResponse::into_response);
        self.cancellations.answer(role, answer).await
    }

    fn admits(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else { return true };
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer")
                && !token.is_empty()
                && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
        })
    }
}

impl<B> tower_service::Service<Request<B>> for HttpService
where
    B: HttpBody<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: Request<B>) -> Self::Future {
        if !self.admits(request.headers()) {
            let refusal = (
                StatusCode::UNAUTHORIZED,
                [(header::WWW_AUTHENTICATE, "Bearer")],
                "a valid bearer token is required\n",
            );
            return std::future::ready(Ok(refusal.into_response())).boxed();
        }
        // rmcp keeps the headers beside each message, where its logs could show them.
        request.headers_mut().remove(header::AUTHORIZATION);
        self.clone().answer(request.map(Body::new)).map(Ok).boxed()
    }
}
