//! One request to a token endpoint. It is never retried or redirected, so the secret goes there once and nowhere else.
//! No layer sees it, since its body and its reply are secrets.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::host::Fingerprint;
use gx_core::text::abridged;
use gx_core::wire::encoded;
use http::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use http::{Method, StatusCode};
use serde_json::Value;
use tokio::time::Instant;
use tracing::Span;

use super::client::{OAuthClient, Token};
use crate::egress::attempt::deadline::Deadline;
use crate::egress::policy::reach::Reach;
use crate::egress::transport::carrier::Transport;
use crate::egress::transport::coding::UNCOMPRESSED;
use crate::egress::transport::incoming::receive;
use crate::egress::transport::outgoing::{Attempt, Outgoing};
use crate::error::Error;
use crate::redact::{Redactor, Secret};

const LARGEST_REPLY: usize = 1 << 20;

/// How long before its expiry a token is renewed, unless that is over half of its life.
const RENEWAL_LEAD: Duration = Duration::from_secs(60);

/// The way to a token endpoint, under the policy of the tool whose call needs the token.
#[derive(Clone)]
pub(in crate::egress) struct Endpoint {
    pub transport: Arc<Transport>,
    pub reach: Reach,
    pub pin: Option<Fingerprint>,
    pub timeout: Duration,
}

/// What the endpoint said.
pub(super) struct TokenReply<'a> {
    client: &'a OAuthClient,
    used_refresh: Option<&'a str>,
    asked: Instant,
    status: StatusCode,
    json: Value,
}

impl Endpoint {
    /// Asks with the refresh grant if there is a `refresh` token, and otherwise with the client's credentials.
    pub(super) async fn ask<'a>(
        &self,
        client: &'a OAuthClient,
        refresh: Option<&'a str>,
        deadline: &Deadline,
    ) -> Result<TokenReply<'a>, Error> {
        let (asked, host) = (Instant::now(), &client.origin.host);
        let outgoing =
            Outgoing { request: request(client, refresh), host, reach: &self.reach, pin: self.pin, deadline };
        let response = self.transport.send(outgoing).await.map_err(|failure| in_token_request(failure.error))?;
        let (status, _, mut body) = receive(response, host.clone(), false, Span::none());
        let body = match body.whole(LARGEST_REPLY).await {
            Err(error @ Error::Transport(_)) if status.is_success() => return Err(in_token_request(error)),
            body => body.unwrap_or_default(),
        };
        let json =
            serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body)).unwrap_or_default();
        Ok(TokenReply { client, used_refresh: refresh, asked, status, json })
    }
}

fn request(client: &OAuthClient, refresh: Option<&str>) -> Attempt {
    let scope = client.scopes.join(" ");
    let fields = [
        ("grant_type", Some(if refresh.is_some() { "refresh_token" } else { "client_credentials" })),
        ("refresh_token", refresh),
        ("scope", (!scope.is_empty()).then_some(&scope)),
        ("client_id", client.in_body.then_some(&client.id)),
        ("client_secret", client.in_body.then_some(&client.secret)),
    ];
    let form: Vec<_> =
        fields.iter().filter_map(|(name, value)| Some(format!("{name}={}", encoded((*value)?)))).collect();
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/x-www-form-urlencoded"));
    headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
    // A reply that could not be decompressed would lose a refresh token.
    headers.insert(ACCEPT_ENCODING, UNCOMPRESSED);
    if !client.in_body {
        headers.extend(authorization("Basic", &STANDARD.encode(basic(client))).map(|value| (AUTHORIZATION, value)));
    }
    Attempt::new(Method::POST, client.url.clone(), headers, form.join("&").into())
}

/// RFC 6749 has each half encoded before they are joined.
fn basic(client: &OAuthClient) -> String {
    format!("{}:{}", encoded(&client.id), encoded(&client.secret))
}

fn authorization(scheme: &str, credentials: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("{scheme} {credentials}")).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// The age at which a token that lasts for `life` is renewed.
fn renewal(life: Duration) -> Duration {
    life - RENEWAL_LEAD.min(life / 2)
}

fn in_token_request(mut error: Error) -> Error {
    if let Error::Transport(failure) = &mut error {
        failure.prefix("no token could be fetched: ");
    }
    error
}

impl TokenReply<'_> {
    fn text(&self, field: &str) -> Option<&str> {
        self.json[field].as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    /// The refresh token that replaces the one that was used.
    pub fn new_refresh_token(&self) -> Option<&str> {
        self.text("refresh_token").filter(|new| self.status.is_success() && Some(*new) != self.used_refresh)
    }

    pub fn token(&self) -> Result<Token, Error> {
        let access = self.text("access_token").filter(|_| self.status.is_success());
        let Some((access, header)) = access.and_then(|own| Some((own, authorization("Bearer", own)?))) else {
            return Err(self.refusal());
        };
        // Some servers send the number as text.
        let seconds = self.json["expires_in"].as_f64().or_else(|| self.text("expires_in")?.parse().ok());
        let times = seconds.and_then(|seconds| {
            let life = Duration::try_from_secs_f64(seconds.max(0.0)).ok()?;
            Some((self.asked.checked_add(renewal(life))?, self.asked.checked_add(life)?))
        });
        let refresh = self.used_refresh.map(|used| self.new_refresh_token().unwrap_or(used).to_owned());
        Ok(Token { access: access.to_owned(), header, refresh, times })
    }

    /// It quotes only the fields that are meant for people, since any other could hold a token.
    fn refusal(&self) -> Error {
        let (client, status) = (self.client, self.status);
        let (pair, refresh_name) = (basic(client), client.refresh.as_ref().map(|(name, _)| *name));
        let refresh = refresh_name.zip(self.used_refresh).map(|(name, used)| Secret::key(name, used));
        let secrets = [Secret::key(client.key, &client.secret), Secret::basic(client.key, &pair)];
        let redactor = Redactor::new(secrets.into_iter().chain(refresh));
        let words = ["error", "error_description", "message"].into_iter().filter_map(|field| self.text(field));
        let words: String = words.map(|text| format!(": {}", abridged(&redactor.message(text), 300))).collect();
        let (endpoint, said) = (format!("the token endpoint at {}", client.origin), format!("HTTP {status}{words}"));
        match status.as_u16() {
            200..300 if self.text("error").is_none() => {
                Error::BadReply(format!("{endpoint} gave no usable access_token").into())
            }
            200..300 | 400 | 401 | 403 => {
                let name = refresh_name.filter(|_| self.text("error") == Some("invalid_grant")).unwrap_or(client.key);
                Error::MissingKey { name: name.into(), problem: format!("was refused by {endpoint} with {said}") }
            }
            _ => Error::Transport(format!("{endpoint} answered {said}").into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_renewed_before_it_expires() {
        assert_eq!([3600, 30, 0].map(|life| renewal(Duration::from_secs(life)).as_secs()), [3540, 15, 0]);
    }
}
