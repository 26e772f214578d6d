//! The body of a request or a reply, as layers and transports see it.

use std::any::Any;
use std::fmt;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use http_body::{Frame, SizeHint};

use crate::error::BoxError;
use crate::task::sync::lock;

type Polled = Poll<Option<Result<Frame<Bytes>, BoxError>>>;

/// An [`http_body::Body`]. It may hold a key, so `Debug` shows only its size.
pub struct Body(BodyKind);

enum BodyKind {
    Whole(Bytes),
    Network(reqwest::Body),
    /// The mutex only makes it `Sync`.
    Stream(Mutex<Pin<Box<dyn AnyBody>>>),
}

impl Body {
    /// Wraps any other body.
    pub fn new(mut body: impl http_body::Body<Error: Into<BoxError>> + Send + 'static) -> Self {
        if let Some(own) = (&mut body as &mut dyn Any).downcast_mut::<Self>() {
            return std::mem::take(own);
        }
        Self(BodyKind::Stream(Mutex::new(Box::pin(body))))
    }

    /// All of it, if it is held in memory. A request's body is, unless it has a file.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let BodyKind::Whole(bytes) = &self.0 { Some(bytes) } else { None }
    }

    /// A copy, if it is held in memory.
    pub fn try_clone(&self) -> Option<Self> {
        if let BodyKind::Whole(bytes) = &self.0 { Some(bytes.clone().into()) } else { None }
    }

    pub(super) fn from_network(body: reqwest::Body) -> Self {
        Self(BodyKind::Network(body))
    }

    /// `None` for an empty one.
    pub(super) fn for_network(self) -> Option<reqwest::Body> {
        match self.0 {
            BodyKind::Whole(bytes) => (!bytes.is_empty()).then(|| bytes.into()),
            _ => Some(reqwest::Body::wrap(self)),
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Bytes::new().into()
    }
}

macro_rules! from_bytes {
    ($($type:ty),*) => {$(
        impl From<$type> for Body {
            fn from(bytes: $type) -> Self {
                Self(BodyKind::Whole(bytes.into()))
            }
        }
    )*};
}

from_bytes!(Bytes, Vec<u8>, String, &'static str);

impl http_body::Body for Body {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled {
        match &mut self.0 {
            BodyKind::Whole(bytes) if bytes.is_empty() => Poll::Ready(None),
            BodyKind::Whole(bytes) => Poll::Ready(Some(Ok(Frame::data(std::mem::take(bytes))))),
            BodyKind::Network(body) => Pin::new(body).poll_frame(cx).map_err(|cause| cause.without_url().into()),
            BodyKind::Stream(body) => body.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut().poll_bytes(cx),
        }
    }

    fn is_end_stream(&self) -> bool {
        match &self.0 {
            BodyKind::Whole(bytes) => bytes.is_empty(),
            BodyKind::Network(body) => body.is_end_stream(),
            BodyKind::Stream(body) => lock(body).has_ended(),
        }
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            BodyKind::Whole(bytes) => SizeHint::with_exact(bytes.len() as u64),
            BodyKind::Network(body) => body.size_hint(),
            BodyKind::Stream(body) => lock(body).size(),
        }
    }
}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body").field("size", &http_body::Body::size_hint(self).exact()).finish_non_exhaustive()
    }
}

/// A body whose types of data and error are forgotten.
trait AnyBody: Send {
    fn poll_bytes(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled;
    fn has_ended(&self) -> bool;
    fn size(&self) -> SizeHint;
}

impl<B: http_body::Body<Error: Into<BoxError>> + Send> AnyBody for B {
    fn poll_bytes(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Polled {
        let into_bytes = |mut data: B::Data| data.copy_to_bytes(data.remaining());
        self.poll_frame(cx).map_ok(|frame| frame.map_data(into_bytes)).map_err(Into::into)
    }

    fn has_ended(&self) -> bool {
        self.is_end_stream()
    }

    fn size(&self) -> SizeHint {
        self.size_hint()
    }
}
