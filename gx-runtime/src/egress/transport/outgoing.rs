//! One attempt at a request, once the policy has admitted it.

use gx_core::host::{Fingerprint, Host};
use gx_core::wire::encoded;
use http::{HeaderMap, Method};
use url::Url;

use super::body::Body;
use super::failure::SendFailure;
use crate::egress::attempt::deadline::Deadline;
use crate::egress::policy::reach::Reach;
use crate::task::sync::BoxFuture;

/// It holds keys, so it has no `Debug`.
pub(in crate::egress) struct Attempt {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Body,
    /// The parameters that carry keys. They join the URL below the layers.
    pub query_keys: Vec<(&'static str, String)>,
}

/// An attempt, and what its connection must satisfy.
pub(in crate::egress) struct Outgoing<'a> {
    pub request: Attempt,
    pub host: &'a Host,
    pub reach: &'a Reach,
    pub pin: Option<Fingerprint>,
    pub deadline: &'a Deadline,
}

pub(in crate::egress) type Sending<'a> = BoxFuture<'a, Result<http::Response<Body>, SendFailure>>;

impl Attempt {
    pub fn new(method: Method, url: Url, headers: HeaderMap, body: Body) -> Self {
        Self { method, url, headers, body, query_keys: Vec::new() }
    }

    /// Puts each key last in the query, and drops any parameter of its name that a server or a function has put there.
    pub fn fill_query_keys(&mut self) {
        for (name, value) in std::mem::take(&mut self.query_keys) {
            remove_parameter(&mut self.url, name);
            add_parameter(&mut self.url, name, &value);
        }
    }
}

/// The other parameters keep their spelling.
pub(in crate::egress) fn remove_parameter(url: &mut Url, name: &str) {
    let is_named = |pair: &str| url::form_urlencoded::parse(pair.as_bytes()).next().is_some_and(|(own, _)| own == name);
    let Some(query) = url.query() else { return };
    let others: Vec<&str> = query.split('&').filter(|pair| !pair.is_empty() && !is_named(pair)).collect();
    url.set_query(Some(&others.join("&")));
}

pub(in crate::egress) fn add_parameter(url: &mut Url, name: &str, value: &str) {
    let before = url.query().unwrap_or_default();
    let separator = if before.is_empty() { "" } else { "&" };
    url.set_query(Some(&format!("{before}{separator}{}={}", encoded(name), encoded(value))));
}
