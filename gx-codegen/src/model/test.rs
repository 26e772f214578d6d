//! An entry of `tests`.

use std::path::PathBuf;

use gx_core::json::Value;

use crate::model::written::Written;

pub(crate) struct Test<'a> {
    pub name: String,
    /// Already read by the inputs' types.
    pub input: Value,
    /// The input, until the check has read it.
    pub written_input: Option<Written<'a>>,
    pub rows: Option<usize>,
    pub contains: Option<&'a str>,
    pub error: bool,
    pub request: Option<ExpectedRequest<'a>>,
    pub reply: Option<CannedReply<'a>>,
    /// Whether it needs the network or a key. The check works that out.
    pub live: bool,
}

/// `expect.request`: the request as it stands before any key is in it.
pub(crate) struct ExpectedRequest<'a> {
    pub method: Option<&'a str>,
    /// The whole URL, or from a `/` on, what follows the origin or the base URL.
    pub url: Option<&'a str>,
    /// A header without a value must be absent.
    pub headers: Vec<(&'a str, Option<&'a str>)>,
    /// A string is the exact text, and anything else is compared as JSON.
    pub body: Option<Value>,
}

pub(crate) struct CannedReply<'a> {
    pub status: u16,
    /// With the `Content-Type`, given or implied.
    pub headers: Vec<(&'a str, &'a str)>,
    pub body: ReplyBody,
}

pub(crate) enum ReplyBody {
    Bytes(Vec<u8>),
    /// An absolute path.
    File(PathBuf),
}
