//! What all of a client's calls share.

use std::sync::Arc;

use super::keys::KeySource;
use super::network::Network;
use super::transport::Transport;
use crate::redact::KeySetCache;
use crate::test_case::CannedReply;
use crate::tool::Tool;

/// Where keys come from, and what carries requests.
pub(crate) struct Egress {
    pub keys: KeySource,
    pub(super) transport: Box<dyn Transport>,
    pub(super) key_sets: Arc<KeySetCache>,
}

impl Egress {
    pub fn new(keys: KeySource, network: Network) -> Self {
        Self { keys, transport: Box::new(network), key_sets: Arc::default() }
    }

    /// An egress with made-up keys, which answers every request with `reply`.
    pub fn canned(reply: &'static CannedReply) -> Self {
        Self { keys: KeySource::MadeUp, transport: Box::new(reply), key_sets: Arc::default() }
    }

    /// The names that `tool` needs and that have no usable value.
    pub async fn missing_keys(&self, tool: &'static Tool, caller: Option<&Arc<str>>) -> Vec<&'static str> {
        self.keys.missing(tool, caller).await
    }
}
