//! What a download gives.

use std::{fmt, io};

use http::{HeaderMap, StatusCode};

use crate::error::ReplyError;
use crate::error::{Error, TransportError};
use crate::response::head::Head;

/// What [`Client::download`](crate::Client::download) or [`Ctx::download`](crate::Ctx::download) wrote.
#[derive(Clone)]
pub struct Download {
    pub(crate) head: Head,
    pub(crate) size: u64,
}

impl Download {
    /// The reply's status.
    pub fn status(&self) -> StatusCode {
        self.head.status
    }

    /// The reply's headers, with keys hidden.
    pub fn headers(&self) -> &HeaderMap {
        self.head.headers()
    }

    /// The number of bytes written.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download").field("status", &self.head.status).field("size", &self.size).finish_non_exhaustive()
    }
}

/// Fails if `status` says that the body is not the file, or is only a part that was not asked for.
pub(crate) fn check_is_file(status: StatusCode, headers: &HeaderMap, is_ranged: bool) -> Result<(), Error> {
    let why = match status {
        StatusCode::ACCEPTED => "the file is not ready",
        StatusCode::NO_CONTENT | StatusCode::RESET_CONTENT => "there is no file",
        StatusCode::PARTIAL_CONTENT if !is_ranged => "it sent only a part of the file, and was asked for all",
        _ => return Ok(()),
    };
    let message = format!("the server accepted the call (HTTP {}), but {why}", status.as_u16());
    Err(Error::BadReply(ReplyError::holding(message, status, headers.clone(), String::new())))
}

pub(crate) fn unwritten(cause: io::Error) -> Error {
    Error::Transport(TransportError::caused(
        format!("the body cannot be written: {cause}"),
        cause.kind(),
        cause.to_string(),
    ))
}
