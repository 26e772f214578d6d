//! Who asks for a token, and what they get. Neither has a `Debug`, on purpose.

use std::sync::Arc;

use http::HeaderValue;
use tokio::time::Instant;
use url::Url;

use crate::egress::policy::origin::Origin;
use crate::redact::Secret;

/// An `oauth2` key, with all that one caller has looked up for it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::egress) struct OAuthClient {
    /// The name of the client secret, under which tokens are hidden too.
    pub key: &'static str,
    pub caller: Option<Arc<str>>,
    pub url: Url,
    pub origin: Origin,
    pub id: String,
    pub secret: String,
    pub scopes: &'static [&'static str],
    pub in_body: bool,
    /// The name and the looked-up value of the refresh token, which the server may have replaced since.
    pub refresh: Option<(&'static str, String)>,
}

pub(in crate::egress) struct Token {
    pub(super) access: String,
    /// The value of `Authorization`.
    pub header: HeaderValue,
    /// The refresh token that was the newest when this one came.
    pub(super) refresh: Option<String>,
    /// When to renew it and when it expires, if the server said.
    pub(super) times: Option<(Instant, Instant)>,
}

impl Token {
    pub(super) fn is_fresh(&self) -> bool {
        self.times.is_none_or(|(renewal, _)| Instant::now() < renewal)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.times.is_none_or(|(_, expiry)| Instant::now() < expiry)
    }

    /// What must be hidden.
    pub fn secrets<'a>(&'a self, client: &OAuthClient) -> impl Iterator<Item = Secret<'a>> + use<'a> {
        let refresh = client.refresh.as_ref().zip(self.refresh.as_ref());
        [Secret::key(client.key, &self.access)]
            .into_iter()
            .chain(refresh.map(|((name, _), own)| Secret::key(name, own)))
    }
}
