//! Any tower service for HTTP, behind one type.

use std::fmt;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use http::{Request, Response};
use tokio::sync::Mutex;
use tower::Service;

use super::body::Body;
use crate::error::BoxError;
use crate::task::sync::BoxFuture;

type Responding = BoxFuture<'static, Result<Response<Body>, BoxError>>;

/// The service that a [layer](crate::ClientBuilder::layer) wraps: the layers below it, and then the transport.
///
/// Clones share one service, so a limit in it holds for all of them. It is always ready, and a call waits its turn.
/// So layers that look at the readiness of others, as load shedding does, go with those into one `ServiceBuilder`.
#[derive(Clone)]
pub struct HttpService(Arc<Mutex<dyn AnyService>>);

impl HttpService {
    pub(crate) fn new<S, B>(service: S) -> Self
    where
        S: Service<Request<Body>, Response = Response<B>, Error: Into<BoxError>, Future: Send> + Send + 'static,
        B: http_body::Body<Error: Into<BoxError>> + Send + 'static,
    {
        Self(Arc::new(Mutex::new(service)))
    }

    pub(crate) fn from_fn(respond: impl Fn(Request<Body>) -> Responding + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(tower::service_fn(respond))))
    }

    pub(super) fn send(&self, request: Request<Body>) -> Responding {
        let shared = Arc::clone(&self.0);
        Box::pin(async move {
            let responding = {
                let mut service = shared.lock().await;
                poll_fn(|cx| service.poll_turn(cx)).await?;
                service.start(request)
            };
            responding.await
        })
    }
}

impl<B: http_body::Body<Error: Into<BoxError>> + Send + 'static> Service<Request<B>> for HttpService {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = Responding;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Responding {
        self.send(request.map(Body::new))
    }
}

impl fmt::Debug for HttpService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpService").finish_non_exhaustive()
    }
}

/// A service whose types of body, error and future are forgotten.
trait AnyService: Send {
    fn poll_turn(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), BoxError>>;
    fn start(&mut self, request: Request<Body>) -> Responding;
}

impl<S, B> AnyService for S
where
    S: Service<Request<Body>, Response = Response<B>, Error: Into<BoxError>, Future: Send> + Send + 'static,
    B: http_body::Body<Error: Into<BoxError>> + Send + 'static,
{
    fn poll_turn(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        self.poll_ready(cx).map_err(Into::into)
    }

    fn start(&mut self, request: Request<Body>) -> Responding {
        let responding = self.call(request);
        Box::pin(async move { Ok(responding.await.map_err(Into::into)?.map(Body::new)) })
    }
}
