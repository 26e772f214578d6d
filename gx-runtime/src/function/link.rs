//! A function's way out.

use std::net::SocketAddr;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use gx_core::json::Value;
use http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::function::reply::Reply;
use crate::request::Request;
use crate::response::output::Outcome;
use crate::task::sync::BoxFuture;
use crate::tool::Tool;
use crate::tool::input::Call;

/// What a context asks of the process that holds the keys. No answer holds a key, but for the bytes of a download.
pub(super) trait Link: Send + Sync {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Reply, Error>>;

    /// Sends `request`, and gives its reply as it arrives.
    fn open(&self, request: Request, framing: PieceKind) -> BoxFuture<'_, Result<Opened, Error>>;

    /// Calls `tool`, which the function's own tool lists under `calls`.
    fn call(&self, tool: &'static Tool, input: &dyn Call) -> BoxFuture<'_, Result<Outcome, Error>>;

    /// The addresses that the function may connect to for `host` and `port`.
    fn addresses<'a>(&'a self, host: &'a str, port: u16) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>>;

    fn is_in_worker(&self) -> bool;
}

/// What a body is cut into.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum PieceKind {
    Values,
    Bytes,
}

pub(super) enum Piece {
    Value(Value),
    Bytes(Bytes),
}

pub(super) type Pieces = BoxStream<'static, Result<Piece, Error>>;

/// A 2xx reply that is still arriving.
pub(super) struct Opened {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub pieces: Pieces,
}
