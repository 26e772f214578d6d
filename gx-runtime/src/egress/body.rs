//! Reads a body, decompressed, without holding more than a limit.

use bytes::Bytes;
use gx_core::host::Host;
use http::header::CONTENT_ENCODING;

use super::network::failure;
use crate::Error;

/// A `Content-Length` is only a claim, so no more than this is reserved on its word.
const MOST_RESERVED: usize = 4 << 20;

/// The whole body, or `None` as soon as it is known to pass `limit`.
pub(super) async fn whole(response: &mut reqwest::Response, limit: usize, host: &Host) -> Result<Option<Bytes>, Error> {
    let claimed = response.content_length().map_or(0, |length| usize::try_from(length).unwrap_or(usize::MAX));
    if claimed > limit {
        return Ok(None);
    }
    // A body that arrives in one piece is not copied.
    let (mut only, mut joined) = (Bytes::new(), Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(|cause| broken(host, cause))? {
        let needed = only.len() + joined.len() + chunk.len();
        if needed > limit {
            return Ok(None);
        }
        if needed == chunk.len() {
            only = chunk;
        } else if !chunk.is_empty() {
            if needed > joined.capacity() {
                let roomy = (needed + needed / 2).max(claimed.min(MOST_RESERVED));
                joined.reserve_exact(roomy.min(if claimed >= needed { claimed } else { limit }) - joined.len());
            }
            joined.extend_from_slice(&std::mem::take(&mut only));
            joined.extend_from_slice(&chunk);
        }
        // Decompression can go on for long without waiting for the network, and the deadline must get its turn.
        tokio::task::coop::consume_budget().await;
    }
    joined.shrink_to_fit();
    let body = if joined.is_empty() { only } else { joined.into() };
    // reqwest removes the header once it has decoded the body.
    match response.headers().get(CONTENT_ENCODING).map(|coding| coding.as_bytes().to_ascii_lowercase()).as_deref() {
        Some(coding) if !body.is_empty() && is_compression(coding) => Err(Error::BadReply(
            "the reply is compressed in a way that gx does not read; it reads `Content-Encoding: gzip`".into(),
        )),
        _ => Ok(Some(body)),
    }
}

/// At least the first `limit` bytes, or all that arrives, and whether that is the whole body.
pub(super) async fn start(response: &mut reqwest::Response, limit: usize) -> (Vec<u8>, bool) {
    let mut body = Vec::new();
    while body.len() < limit {
        match response.chunk().await {
            Ok(Some(chunk)) => body.extend_from_slice(&chunk),
            Ok(None) => return (body, true),
            Err(_) => break,
        }
    }
    (body, false)
}

/// Some servers put a charset or `none` in the header, which is no reason to refuse them.
fn is_compression(coding: &[u8]) -> bool {
    ["gzip", "br", "zstd", "deflate", "compress"]
        .iter()
        .any(|name| memchr::memmem::find(coding, name.as_bytes()).is_some())
}

fn broken(host: &Host, cause: reqwest::Error) -> Error {
    failure(host, &cause.without_url()).error
}
