//! Which proxy, if any, carries a request over HTTPS.

use std::cell::Cell;
use std::task::{Context, Poll};

use gx_core::host::Host;
use http::HeaderValue;
use hyper_util::client::proxy::matcher::Matcher;
use tokio::task::futures::TaskLocalFuture;
use tower::Service;
use url::{Position, Url};

#[derive(Default)]
pub(crate) enum ProxySetting {
    /// `HTTPS_PROXY` or `ALL_PROXY`, with `NO_PROXY`.
    #[default]
    Environment,
    Named(String),
    Off,
}

pub(super) enum Proxies {
    Environment(Box<Matcher>),
    Named(ProxyServer),
    Off,
}

/// It may hold a password, so it has no `Debug`.
#[derive(Clone, PartialEq)]
pub(super) struct ProxyServer {
    url: String,
    authorization: Option<HeaderValue>,
    /// Whether it also takes requests for this machine, as one does that the program names.
    pub takes_loopback: bool,
}

impl Default for Proxies {
    fn default() -> Self {
        Self::Environment(Box::new(Matcher::from_env()))
    }
}

impl Proxies {
    pub fn new(setting: ProxySetting) -> Result<Self, &'static str> {
        Ok(match setting {
            ProxySetting::Environment => Self::default(),
            ProxySetting::Off => Self::Off,
            ProxySetting::Named(url) => {
                let server = ProxyServer { url, authorization: None, takes_loopback: true };
                server.for_reqwest()?;
                Self::Named(server)
            }
        })
    }

    pub fn for_url(&self, url: &Url, host: &Host) -> Option<ProxyServer> {
        match self {
            // A proxy could carry plain HTTP to any address.
            _ if url.scheme() != "https" => None,
            Self::Named(server) => Some(server.clone()),
            Self::Environment(matcher) if !is_loopback(host) => {
                let found = matcher.intercept(&url[..Position::BeforePath].parse().ok()?)?;
                let authorization = found.basic_auth().cloned();
                Some(ProxyServer { url: found.uri().to_string(), authorization, takes_loopback: false })
            }
            Self::Environment(_) | Self::Off => None,
        }
    }
}

fn is_loopback(host: &Host) -> bool {
    match host {
        Host::Address(address) => address.to_canonical().is_loopback(),
        Host::Name(name) => name.rsplit('.').next() == Some("localhost"),
    }
}

impl ProxyServer {
    pub fn for_reqwest(&self) -> Result<reqwest::Proxy, &'static str> {
        // The URL may hold a password, so the message leaves it out.
        let proxy = reqwest::Proxy::all(&self.url).map_err(|_| "the proxy's URL cannot be read")?;
        Ok(self.authorization.iter().cloned().fold(proxy, reqwest::Proxy::custom_http_auth))
    }

    pub fn speaks_tls(&self) -> bool {
        Url::parse(&self.url).is_ok_and(|url| url.scheme() == "https")
    }
}

tokio::task_local! {
    /// Whether the connection that is being made has yet to finish its handshake with the proxy.
    static IS_AT_PROXY: Cell<bool>;
}

/// Wraps the connector of a proxy that speaks TLS. reqwest has one TLS configuration for the proxy and the target, and
/// they may have one name, so only their order tells the two handshakes apart.
#[derive(Clone)]
pub(super) struct ProxyFirst<S>(pub S);

impl<S: Service<R>, R> Service<R> for ProxyFirst<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = TaskLocalFuture<Cell<bool>, S::Future>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, target: R) -> Self::Future {
        IS_AT_PROXY.scope(Cell::new(true), self.0.call(target))
    }
}

pub(super) fn is_at_proxy() -> bool {
    IS_AT_PROXY.try_with(Cell::get).unwrap_or(false)
}

/// Any further handshake of this connection is with the target.
pub(super) fn leave_proxy() {
    _ = IS_AT_PROXY.try_with(|is_at_proxy| is_at_proxy.set(false));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environments_proxy_takes_https_to_other_machines() {
        let matcher = Matcher::builder().all("http://proxy.example:3128").no(".corp.example, 10.0.0.0/8").build_lossy();
        let proxies = Proxies::Environment(Box::new(matcher));
        for (url, is_proxied) in [
            ("https://api.example.com/a?b", true),
            ("http://api.example.com", false),
            ("https://git.corp.example", false),
            ("https://10.1.2.3:8443", false),
            ("https://localhost", false),
            ("https://app.localhost", false),
            ("https://127.0.0.2", false),
            ("https://[::1]", false),
        ] {
            let url = Url::parse(url).unwrap();
            assert_eq!(proxies.for_url(&url, &Host::of(&url).unwrap()).is_some(), is_proxied, "{url}");
        }
    }
}
