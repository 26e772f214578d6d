//! A reply that a function reads as it arrives.

use std::fmt;
use std::sync::Arc;

use futures_util::TryStreamExt;
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::lifetime::Lifetime;
use super::link::{Opened, Piece};
use crate::error::Error;
use crate::response::download::{Download, unwritten};
use crate::response::head::Head;

/// The values of an NDJSON or event stream from [`Ctx::stream`](crate::Ctx::stream), with any echoed key hidden.
/// Dropping it ends the request.
pub struct ReplyStream {
    pub(super) opened: Opened,
    pub(super) lifetime: Lifetime,
}

impl ReplyStream {
    /// The status, which is 2xx.
    pub fn status(&self) -> StatusCode {
        self.opened.status
    }

    /// The headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.opened.headers
    }

    /// The next value, or `None` at the end. Dropping the future loses no value.
    ///
    /// # Errors
    /// [`Error::BadReply`] for a value that is not a `T`, after which more can be read. Any other error ends the stream.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Error> {
        let Some(Piece::Value(value)) = self.next_piece().await? else { return Ok(None) };
        let misfit =
            |cause| Error::BadReply(format!("a value of the stream does not fit the type asked for: {cause}").into());
        T::deserialize(&value).map(Some).map_err(misfit)
    }

    pub(super) async fn write_to(mut self, writer: &mut (impl AsyncWrite + Unpin)) -> Result<Download, Error> {
        let mut size = 0;
        while let Some(Piece::Bytes(bytes)) = self.next_piece().await? {
            writer.write_all(&bytes).await.map_err(unwritten)?;
            size += bytes.len() as u64;
        }
        writer.flush().await.map_err(unwritten)?;
        Ok(Download { head: Head::new(self.opened.status, self.opened.headers, Arc::default()), size })
    }

    async fn next_piece(&mut self) -> Result<Option<Piece>, Error> {
        self.lifetime.bound(self.opened.pieces.try_next()).await
    }
}

impl fmt::Debug for ReplyStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplyStream").field("status", &self.opened.status).finish_non_exhaustive()
    }
}
