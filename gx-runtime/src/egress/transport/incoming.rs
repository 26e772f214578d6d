//! A reply as it arrives: a head, and a stream of bytes.

use bytes::Bytes;
use gx_core::host::Host;
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use http::{HeaderMap, HeaderValue, Response, StatusCode, Version};
use http_body::Body as _;
use http_body_util::BodyExt;
use tokio::time::Instant;
use tracing::Span;

use crate::egress::transport::body::Body;
use crate::egress::transport::coding::Decoder;
use crate::egress::transport::failure::failure;
use crate::error::Error;

/// A `Content-Length` is only a claim, so no more than this is reserved on its word.
const MOST_RESERVED: usize = 4 << 20;

const SMALL_BODY: u64 = 16 << 10;

/// The head of `response`, and its body as that arrives. `ranged` says that the request had a `Range`.
pub(in crate::egress) fn receive(
    response: Response<Body>,
    host: Host,
    ranged: bool,
    span: Span,
) -> (StatusCode, HeaderMap, ReplyBody) {
    let (parts, body) = response.into_parts();
    let mut headers = parts.headers;
    let length = body.size_hint().exact();
    if parts.version < Version::HTTP_2 && length.is_none_or(|length| length > SMALL_BODY) {
        // The values are slices of the connection's buffer, which a long body makes large and a result would keep.
        for own in headers.values_mut() {
            HeaderValue::from_bytes(own.as_bytes()).into_iter().for_each(|copy| *own = copy);
        }
    }
    let decoder = Decoder::new(&headers, ranged).filter(|_| length != Some(0)).map(Box::new);
    if decoder.is_some() {
        // These describe bytes that nobody above sees.
        headers.remove(CONTENT_ENCODING);
        headers.remove(CONTENT_LENGTH);
    }
    (parts.status, headers, ReplyBody { body, decoder, host, span, size: 0 })
}

/// A body with its `Content-Encoding` undone. It has no deadline of its own.
pub(crate) struct ReplyBody {
    body: Body,
    decoder: Option<Box<Decoder>>,
    host: Host,
    span: Span,
    size: usize,
}

impl ReplyBody {
    /// The next bytes, never empty, or `None` at the end. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Error> {
        loop {
            // Decompression can go on for long without waiting for the network, and the deadline must get its turn.
            tokio::task::coop::consume_budget().await;
            let piece = match self.decoder.as_deref_mut().map(Decoder::step).transpose()?.flatten() {
                Some(piece) => piece.into(),
                None => {
                    let frame =
                        self.body.frame().await.transpose().map_err(|cause| failure(&self.host, &*cause).error)?;
                    // Trailers have no bytes.
                    let chunk = frame.map(|frame| frame.into_data().unwrap_or_default());
                    match (chunk, &mut self.decoder) {
                        (Some(chunk), None) => chunk,
                        (Some(chunk), Some(decoder)) => {
                            decoder.feed(chunk);
                            continue;
                        }
                        (None, decoder) => {
                            return decoder.as_deref_mut().map_or(Ok(()), Decoder::finish).map(|()| None);
                        }
                    }
                }
            };
            if !piece.is_empty() {
                self.size = self.size.saturating_add(piece.len());
                return Ok(Some(piece));
            }
        }
    }

    /// The whole body. It fails as too large as soon as that is known to pass `limit`.
    pub async fn whole(&mut self, limit: usize) -> Result<Bytes, Error> {
        let claimed = self.body.size_hint().exact().filter(|_| self.decoder.is_none());
        let claimed = claimed.map_or(0, |length| usize::try_from(length).unwrap_or(usize::MAX));
        if claimed > limit {
            return Err(Error::TooLarge { limit });
        }
        // A body that arrives in one piece is not copied.
        let (mut only, mut joined) = (Bytes::new(), Vec::new());
        while let Some(chunk) = self.next().await? {
            let needed = only.len() + joined.len() + chunk.len();
            if needed > limit {
                return Err(Error::TooLarge { limit });
            }
            if needed == chunk.len() {
                only = chunk;
                continue;
            }
            if needed > joined.capacity() {
                let roomy = (needed + needed / 2).max(claimed.min(MOST_RESERVED));
                joined.reserve_exact(roomy.min(if claimed >= needed { claimed } else { limit }) - joined.len());
            }
            joined.extend_from_slice(&std::mem::take(&mut only));
            joined.extend_from_slice(&chunk);
        }
        joined.shrink_to_fit();
        Ok(if joined.is_empty() { only } else { joined.into() })
    }

    /// At least the first `limit` bytes, or all that arrive before `until`, and whether that is the whole body.
    pub(in crate::egress) async fn start(mut self, limit: usize, until: Instant) -> (Vec<u8>, bool) {
        let mut body = Vec::new();
        let read = async {
            while body.len() < limit {
                match self.next().await {
                    Ok(Some(chunk)) => body.extend_from_slice(&chunk),
                    end => return end.is_ok(),
                }
            }
            false
        };
        let is_whole = tokio::time::timeout_at(until, read).await.unwrap_or(false);
        (body, is_whole)
    }
}

impl Drop for ReplyBody {
    fn drop(&mut self) {
        self.span.record("reply_bytes", self.size);
    }
}
