//! HTTP to model servers and MCP servers, which the operator names. Tools never use this.

use std::net::SocketAddr;

use gx_runtime::{Redactor, Secret};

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
    /// A client that follows no redirect, since one could take a key elsewhere.
    pub(crate) fn client(&self) -> Result<reqwest::Client, String> {
        let build = || {
            let mut builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).no_proxy();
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
