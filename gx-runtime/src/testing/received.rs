use bytes::Bytes;

/// A request as it reached a [`StandIn`](super::StandIn), keys and all.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Received {
    /// The method.
    pub method: http::Method,
    /// The whole URL, with the host that the client asked for.
    pub url: String,
    /// The version of HTTP.
    pub version: http::Version,
    /// The headers.
    pub headers: http::HeaderMap,
    /// The body.
    pub body: Bytes,
}

impl Received {
    /// The value of one header.
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}
