//! The settings of a client.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use super::dispatcher::Dispatcher;
use super::handle::Client;
use crate::egress::{Egress, KeyRequest, KeySource, Network, NetworkSettings, SharedStore, TokenStore};
#[cfg(feature = "functions")]
use crate::function::Runner;

impl Client {
    /// A client that takes keys from the environment and trusts the system's roots.
    pub fn new() -> Self {
        Self::builder().finish(Network::default())
    }

    /// Starts from the settings of [`Client::new`].
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}

/// The settings of a [`Client`].
#[derive(Default)]
#[must_use]
pub struct ClientBuilder {
    keys: KeySource,
    token_store: Option<SharedStore>,
    network: NetworkSettings,
    #[cfg(feature = "functions")]
    pub(super) functions: Runner,
}

impl ClientBuilder {
    /// Gives a key, a vault host or a base URL its value. The environment is then not read at all.
    pub fn key(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.keys.extend([(name.into(), value.into())]);
        self
    }

    /// Takes keys and vault hosts from a map. The environment is then not read at all.
    pub fn keys<N: Into<String>, V: Into<String>>(mut self, keys: impl IntoIterator<Item = (N, V)>) -> Self {
        self.keys.extend(keys.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Asks `provider` for each key and vault host on each call, within the call's timeout, and asks nothing else.
    /// `Ok(None)` means that there is no such key. An error is logged, and not shown to the model.
    pub fn key_provider<F>(mut self, provider: impl Fn(KeyRequest) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<String>, Box<dyn std::error::Error + Send + Sync>>> + Send + 'static,
    {
        self.keys = KeySource::Provider(Box::new(move |request| Box::pin(provider(request))));
        self
    }

    /// Keeps replaced OAuth 2 refresh tokens in `store`. Without one, the refresh grant is refused.
    pub fn token_store(mut self, store: impl TokenStore) -> Self {
        self.token_store = Some(Arc::new(store));
        self
    }

    /// Shows a client certificate to `host`, and not to its subdomains. `pem` holds the certificate, any
    /// intermediates after it, and the private key.
    pub fn identity(mut self, host: impl Into<String>, pem: impl Into<Vec<u8>>) -> Self {
        self.network.identities.push((host.into(), pem.into()));
        self
    }

    /// Trusts the certificates in `pem` as roots, beside the system's. Pinned hosts ignore all roots.
    pub fn root_certificates(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.network.roots.push(pem.into());
        self
    }

    /// Sends HTTPS requests through the proxy at `url`. Without this, proxy variables are ignored.
    ///
    /// The proxy resolves names itself, so it must keep private addresses out of reach. Plain HTTP never takes it.
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.network.proxy = Some(url.into());
        self
    }

    /// Connects to `address`, which is taken on trust, in place of `host`.
    /// `allow`, keys and the certificate check still go by `host`.
    pub fn connect_to(mut self, host: impl Into<String>, address: SocketAddr) -> Self {
        self.network.stand_ins.push((host.into(), address));
        self
    }

    /// Refuses every host that [`connect_to`](Self::connect_to) does not name, so that a test cannot reach a real API.
    pub fn offline(mut self) -> Self {
        self.network.offline = true;
        self
    }

    /// Makes the client.
    ///
    /// # Errors
    /// If a root, an identity, the proxy's URL or a host of `connect_to` cannot be read.
    pub fn build(mut self) -> Result<Client, ConfigError> {
        let network = Network::new(std::mem::take(&mut self.network)).map_err(ConfigError)?;
        Ok(self.finish(network))
    }

    fn finish(self, network: Network) -> Client {
        let dispatcher = Dispatcher {
            egress: Arc::new(Egress::new(self.keys, self.token_store, network)),
            #[cfg(feature = "functions")]
            functions: Arc::new(self.functions),
            caller: None,
            nesting: None,
        };
        Client { dispatcher }
    }
}

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder").field("keys", &self.keys).finish_non_exhaustive()
    }
}

/// A setting of a [`ClientBuilder`] that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfigError(String);

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ConfigError {}
