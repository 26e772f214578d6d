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
    pub reply: Option<&'static CannedReply>,
}

impl ToolTest {
    /// A test that expects any result.
    #[doc(hidden)]
    pub const fn new(name: &'static str, input: &'static str) -> Self {
        Self { name, live: false, input, rows: None, contains: None, error: false, reply: None }
    }
}

/// A test's `reply`.
#[derive(Debug)]
#[allow(missing_docs, reason = "as in HTTP")]
pub struct CannedReply {
    pub status: u16,
    pub content_type: &'static str,
    pub body: &'static [u8],
}
