//! A tool's `tests` section, as constant data.

/// One entry of a tool's `tests`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolTest {
    /// Its `name`, or "test 2" for the second if it has none.
    pub name: &'static str,
    /// Whether it needs the network or keys.
    pub live: bool,
    #[doc(hidden)]
    pub input: &'static str,
    #[doc(hidden)]
    pub rows: Option<usize>,
    #[doc(hidden)]
    pub contains: Option<&'static str>,
    #[doc(hidden)]
    pub error: bool,
    #[doc(hidden)]
    pub request: Option<&'static ExpectedRequest>,
    #[doc(hidden)]
    pub reply: Option<&'static CannedReply>,
}

impl ToolTest {
    /// A test that expects any result.
    #[doc(hidden)]
    pub const fn new(name: &'static str, input: &'static str) -> Self {
        Self { name, live: false, input, rows: None, contains: None, error: false, request: None, reply: None }
    }
}

/// A test's `expect.request`: the request before any key is in it.
#[derive(Debug)]
pub struct ExpectedRequest {
    /// The method.
    pub method: Option<&'static str>,
    /// The whole URL, or from a `/` on, what follows the origin or the base URL.
    pub url: Option<&'static str>,
    /// A header without a value must be absent.
    pub headers: &'static [(&'static str, Option<&'static str>)],
    /// JSON text. A string is the exact text, and anything else is compared as JSON.
    pub body: Option<&'static str>,
}

/// A test's `reply`.
#[derive(Debug)]
#[allow(missing_docs, reason = "as in HTTP")]
pub struct CannedReply {
    pub status: u16,
    pub headers: &'static [(&'static str, &'static str)],
    pub body: &'static [u8],
}
