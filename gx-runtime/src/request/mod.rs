//! An HTTPS request before any key is in it.

mod body;
mod part;
mod writer;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use gx_core::wire::push_encoded;
use http::Method;
use serde::Serialize;

pub use body::Body;
pub use part::Part;
pub use writer::Writer;

pub(crate) const USER_AGENT: &str = concat!("gx/", env!("CARGO_PKG_VERSION"));
/// The `http` crate takes a little more, which leaves room for keys.
pub(crate) const LONGEST_URL: usize = 60_000;
const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

/// An HTTPS request. It holds no key: keys and vault hosts are added on the way out.
///
/// An http tool's `Input::request` builds one. A function builds its own, for [`Ctx::send`](crate::Ctx::send).
#[derive(Clone, PartialEq)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) url: String,
    pub(crate) headers: Headers,
    pub(crate) body: Option<Vec<u8>>,
    /// In order of position. Positions are recorded, not searched for, so no input can make one.
    pub(crate) slots: Vec<Slot>,
}

pub(crate) type Headers = Vec<(Cow<'static, str>, Cow<'static, str>)>;

/// A stretch of a request that a key or a vault host replaces.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Slot {
    pub name: &'static str,
    pub place: Place,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// The start of the URL, which the base URL replaces.
    Base,
    Host,
    Url,
    Header(usize),
    Body(Escape),
}

/// How text is kept as text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Escape {
    None,
    Percent,
    Json,
}

impl Escape {
    #[inline]
    pub fn push(self, out: &mut String, text: &str) {
        match self {
            Self::None => out.push_str(text),
            Self::Percent => push_encoded(out, text),
            Self::Json => {
                let quoted = serde_json::to_string(text).unwrap_or_default();
                out.push_str(quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default());
            }
        }
    }
}

impl Request {
    /// A request to `url`. Put values that a model chose in [`segment`](Self::segment) and
    /// [`query`](Self::query), which encode them.
    pub fn new(method: Method, url: impl Into<String>) -> Self {
        Self { method, url: url.into(), headers: Vec::new(), body: None, slots: Vec::new() }
    }

    /// A GET request to `url`.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new(Method::GET, url)
    }

    /// A POST request to `url`.
    pub fn post(url: impl Into<String>) -> Self {
        Self::new(Method::POST, url)
    }

    /// Adds one percent-encoded segment to the path.
    ///
    /// # Errors
    /// If it is empty, `.` or `..`, which would lead to another path.
    pub fn segment(mut self, segment: &str) -> Result<Self, crate::error::Error> {
        let mut text = gx_core::wire::encoded(segment);
        if let Some(problem) = writer::segment_problem(&text) {
            return Err(crate::error::Error::Tool(format!("an argument {problem}")));
        }
        let end = self.url.find(['?', '#']).unwrap_or(self.url.len());
        if !self.url[..end].ends_with('/') {
            text.insert(0, '/');
        }
        self.url.insert_str(end, &text);
        Ok(self)
    }

    /// Adds a percent-encoded query parameter.
    #[must_use]
    pub fn query(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.url.push(if self.url.contains('?') { '&' } else { '?' });
        push_pair(&mut self.url, name, &value.to_string());
        self
    }

    /// Sets a header, replacing any of that name.
    #[must_use]
    pub fn with_header(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        self.headers.retain(|(own, _)| !own.eq_ignore_ascii_case(&name));
        self.headers.push((name, value.into()));
        self
    }

    /// Sets the body, and its `Content-Type` unless one is set.
    #[must_use]
    pub fn with_body(mut self, content_type: impl Into<Cow<'static, str>>, body: impl Into<Vec<u8>>) -> Self {
        self.set_body(content_type.into(), body.into());
        self
    }

    /// Sets a JSON body.
    ///
    /// # Errors
    /// If `body` cannot be written as JSON.
    pub fn json(self, body: &impl Serialize) -> Result<Self, serde_json::Error> {
        Ok(self.with_body(JSON, serde_json::to_vec(body)?))
    }

    /// Sets a form-encoded body.
    #[must_use]
    pub fn form<'a>(self, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut body = String::new();
        for (name, value) in fields {
            body.push_str(if body.is_empty() { "" } else { "&" });
            push_pair(&mut body, name, value);
        }
        self.with_body(FORM, body)
    }

    fn set_body(&mut self, content_type: Cow<'static, str>, body: Vec<u8>) {
        if self.header("content-type").is_none() {
            self.headers.push(("content-type".into(), content_type));
        }
        self.body = Some(body);
    }

    /// The method.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// The URL. A vault host shows as `{NAME}`, and a key in the path as `{{secret:NAME}}`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The headers, without those that carry keys.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.headers.iter().map(|(name, value)| (&**name, &**value));
        let has_agent = own.clone().any(|(name, _)| name.eq_ignore_ascii_case("user-agent"));
        own.chain((!has_agent).then_some(("user-agent", USER_AGENT)))
    }

    /// The value of one header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The body, if there is one.
    pub fn body(&self) -> Option<&[u8]> {
        self.body.as_deref()
    }
}

fn push_pair(out: &mut String, name: &str, value: &str) {
    push_encoded(out, name);
    out.push('=');
    push_encoded(out, value);
}

/// The request line, the headers and the body, as a dry run shows them.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.url)?;
        for (name, value) in self.headers() {
            write!(f, "\n{name}: {value}")?;
        }
        self.body().map_or(Ok(()), |body| write!(f, "\n\n{}", String::from_utf8_lossy(body)))
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("method", &self.method)
            .field("url", &self.url)
            .field("headers", &self.headers)
            .field("body", &self.body().map(String::from_utf8_lossy))
            .finish()
    }
}
