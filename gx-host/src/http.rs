//! HTTP to model servers and MCP servers, which the operator names. Tools never use this.

use std::net::SocketAddr;

use gx_runtime::{Redactor, Secret};
use reqwest::redirect::{Action, Attempt, Policy};

/// How model servers and MCP servers are reached.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct HttpOptions {
    /// Certificates in PEM form to trust as roots, beside the system's.
    pub roots: Vec<Vec<u8>>,
    /// A proxy's URL. Proxy variables are ignored.
    pub proxy: Option<String>,
    /// Addresses to connect to in place of these names.
    pub connect_to: Vec<(String, SocketAddr)>,
}

impl HttpOptions {
    pub(crate) fn client(&self) -> Result<reqwest::Client, String> {
        let build = || {
            let mut builder = reqwest::Client::builder().redirect(Policy::custom(redirect)).referer(false).no_proxy();
            for pem in &self.roots {
                builder = builder.tls_certs_merge(reqwest::Certificate::from_pem_bundle(pem)?);
            }
            if let Some(proxy) = &self.proxy {
                builder = builder.proxy(reqwest::Proxy::https(proxy)?);
            }
            self.connect_to.iter().fold(builder, |builder, (host, address)| builder.resolve(host, *address)).build()
        };
        build().map_err(|error| format!("no HTTP client could be made: {}", root_cause(&error.without_url())))
    }
}

/// Follows only a redirect that repeats the request at the same origin. Another could take a key elsewhere.
fn redirect(attempt: Attempt<'_>) -> Action {
    const MOST_REDIRECTS: usize = 5;
    let repeats = matches!(attempt.status().as_u16(), 307 | 308);
    let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
    if repeats && stays && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// What is shown in place of any key of such a server.
pub(crate) const HIDDEN: &str = "hidden";

/// Hides `keys` everywhere, and `others` in errors.
pub(crate) fn redactor(keys: &[String], others: &[String]) -> Redactor {
    let keys = keys.iter().map(|key| Secret::key(HIDDEN, key));
    Redactor::new(keys.chain(others.iter().map(|other| Secret::in_messages_only(HIDDEN, other))))
}
