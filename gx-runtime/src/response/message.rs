//! A 2xx reply to a tool's request.

use bytes::Bytes;
use url::Url;

use crate::response::head::Head;
use crate::response::page::counter::Counter;
use crate::tool::Tool;

/// It may echo keys, so it has no `Debug`.
#[derive(Clone)]
pub(crate) struct Response {
    pub tool: &'static Tool,
    /// The most that the reply, and what is built from it, may take.
    pub memory: usize,
    /// Where it came from, after any redirects, without the keys that go in a query. A key that a placeholder put in
    /// the path is still there.
    pub url: Url,
    /// Whether a GET fetched it, as one does after a 303.
    pub is_get: bool,
    pub head: Head,
    /// Empty until the whole body has been read. A stream's never is.
    pub body: Bytes,
    /// Where pages are counted, what those before this one have shown.
    pub counter: Option<Box<Counter>>,
}
