//! Each way to authenticate: what it needs beside the key, and what it adds to a request.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::policy::{Key, KeyUse, OAuth2, Piece};
use gx_core::wire::fits_header;
use http::header::{AUTHORIZATION, COOKIE, HeaderMap, HeaderName, HeaderValue};

use crate::egress::auth::oauth::{OAuthClient, Token};
use crate::egress::auth::source::{Lookup, Unusable};
use crate::egress::policy::site::{self, Site};
use crate::egress::transport::outgoing::Attempt;
use crate::redact::{Redactor, Secret};

/// A key with its value. It has no `Debug`, on purpose.
pub(in crate::egress) struct Credential {
    pub key: &'static Key<'static>,
    pub value: String,
    form: Attachment,
}

enum Attachment {
    Header(HeaderName, HeaderValue),
    /// With the `user:password` text, and what was looked up for its password.
    Basic(HeaderValue, String, Vec<(&'static str, String)>),
    Query(&'static str),
    Bearer(Arc<OAuthClient>),
    Placeholder,
}

impl Credential {
    /// Looks up what `key` needs beside its `value`. Each name that cannot be used is added to `unusable`.
    pub async fn new(
        key: &'static Key<'static>,
        value: String,
        base: Option<&Site>,
        lookup: Lookup<'_>,
        unusable: &mut Vec<Unusable>,
    ) -> Option<Self> {
        let form = match key.usage {
            KeyUse::Header(name, before, after) => match (name.parse(), sensitive([before, &value, after].concat())) {
                (Ok(name), Some(value)) => Attachment::Header(name, value),
                _ => {
                    unusable.push(Unusable::new(key.name, "holds a control character, so it cannot go in a header"));
                    return None;
                }
            },
            KeyUse::Query(name) => Attachment::Query(name),
            KeyUse::Basic(pieces) => {
                let (pair, passwords) = join(pieces, &value, lookup, unusable).await;
                Attachment::Basic(sensitive(format!("Basic {}", STANDARD.encode(&pair)))?, pair, passwords)
            }
            KeyUse::OAuth2(_) if lookup.is_made_up() => Attachment::Header(AUTHORIZATION, bearer(&value)?),
            KeyUse::OAuth2(oauth) => Attachment::Bearer(Arc::new(
                Box::pin(oauth_client(key.name, oauth, &value, base, lookup, unusable)).await?,
            )),
            _ => Attachment::Placeholder,
        };
        Some(Self { key, value, form })
    }

    /// The client whose token this credential sends.
    pub fn oauth(&self) -> Option<&Arc<OAuthClient>> {
        if let Attachment::Bearer(client) = &self.form { Some(client) } else { None }
    }

    /// Adds the credential to one attempt. `token` is what has been fetched for an OAuth 2 client.
    pub fn apply(&self, request: &mut Attempt, token: Option<&Token>) {
        match &self.form {
            Attachment::Header(name, value) if name == COOKIE => add_cookie(&mut request.headers, value),
            Attachment::Header(name, value) => _ = request.headers.insert(name, value.clone()),
            Attachment::Basic(value, ..) => _ = request.headers.insert(AUTHORIZATION, value.clone()),
            Attachment::Query(name) => request.query_keys.push((name, self.value.clone())),
            Attachment::Bearer(_) if let Some(token) = token => {
                request.headers.insert(AUTHORIZATION, token.header.clone());
            }
            Attachment::Bearer(_) | Attachment::Placeholder => {}
        }
    }

    /// What must be hidden.
    pub fn secrets(&self) -> impl Iterator<Item = Secret<'_>> + Clone {
        let more = match &self.form {
            Attachment::Basic(_, pair, _) => Some(Secret::basic(self.key.name, pair)),
            Attachment::Bearer(client) => client.refresh.as_ref().map(|(name, first)| Secret::key(name, first)),
            _ => None,
        };
        let passwords = if let Attachment::Basic(.., passwords) = &self.form { &passwords[..] } else { &[] };
        let passwords = passwords.iter().map(|(name, value)| Secret::key(name, value));
        [Secret::key(self.key.name, &self.value)].into_iter().chain(more).chain(passwords)
    }

    /// Tells `redactor` what stands beside the key, by which it knows the echo of one that looks like a word.
    pub fn note_neighbours(&self, redactor: &Redactor) {
        let name = self.key.name;
        match (self.key.usage, &self.form) {
            (KeyUse::Header(header, before, after), _) => {
                redactor.sent_between(name, [header, ": ", before].concat(), after);
            }
            (_, Attachment::Query(parameter)) => redactor.sent_between(name, [parameter, "="].concat(), ""),
            (_, Attachment::Basic(_, pair, _)) if let Some((before, after)) = pair.rsplit_once(&self.value) => {
                redactor.sent_between(name, before, after);
            }
            _ => {}
        }
    }
}

/// The `Authorization` value for a token, if a header can hold it.
fn bearer(token: &str) -> Option<HeaderValue> {
    sensitive(format!("Bearer {token}"))
}

fn sensitive(text: String) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_bytes(text.trim_matches(' ').as_bytes()).ok().filter(|_| fits_header(&text))?;
    value.set_sensitive(true);
    Some(value)
}

/// The text of `pieces`, and the names and values that were looked up after its first colon.
async fn join(
    pieces: &[Piece<'static>],
    value: &str,
    lookup: Lookup<'_>,
    unusable: &mut Vec<Unusable>,
) -> (String, Vec<(&'static str, String)>) {
    let (mut text, mut passwords) = (String::new(), Vec::new());
    for piece in pieces {
        match *piece {
            Piece::Text(own) => text.push_str(own),
            Piece::Value => text.push_str(value),
            Piece::Lookup(name) => {
                let found = lookup.required(name).await.map_err(|why| unusable.push(why)).unwrap_or_default();
                passwords.extend(text.contains(':').then(|| (name, found.clone())));
                text.push_str(&found);
            }
        }
    }
    (text, passwords)
}

async fn oauth_client(
    key: &'static str,
    oauth: &'static OAuth2<'static>,
    secret: &str,
    base: Option<&Site>,
    lookup: Lookup<'_>,
    unusable: &mut Vec<Unusable>,
) -> Option<OAuthClient> {
    let (id, _) = join(oauth.client_id, secret, lookup, unusable).await;
    let mut refresh = None;
    if let Some(name) = oauth.refresh_token {
        refresh = Some((name, lookup.required(name).await.map_err(|why| unusable.push(why)).unwrap_or_default()));
    }
    let (url, origin) =
        site::token_url(key, oauth.token_url, base, lookup).await.map_err(|why| unusable.push(why)).ok()?;
    let (caller, secret) = (lookup.caller.cloned(), secret.to_owned());
    Some(OAuthClient {
        key,
        caller,
        url,
        origin,
        id,
        secret,
        scopes: oauth.scopes,
        in_body: oauth.credentials_in_body,
        refresh,
    })
}

/// Puts `cookie` after the request's others, and drops any of its name.
#[cold]
fn add_cookie(headers: &mut HeaderMap, cookie: &HeaderValue) {
    let name = |pair: &str| pair.split('=').next().unwrap_or_default().to_owned();
    let [others, own] = [headers.get(COOKIE), Some(cookie)]
        .map(|value| String::from_utf8_lossy(value.map_or(&[], HeaderValue::as_bytes)));
    let others = others.split(';').map(str::trim).filter(|pair| !pair.is_empty() && name(pair) != name(&own));
    let joined = sensitive(others.flat_map(|pair| [pair, "; "]).chain([&*own]).collect());
    headers.insert(COOKIE, joined.unwrap_or_else(|| cookie.clone()));
}
