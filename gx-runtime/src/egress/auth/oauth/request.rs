//! A request to an OAuth 2 server: a grant, the file's further fields, and the client's credentials.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::policy::{ClientAuth, KeyPlace, OAuth2};
use gx_core::wire::encoded;
use http::Method;
use http::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue};

use super::reply::TokenReply;
use crate::egress::attempt::deadline::Deadline;
use crate::egress::auth::jwt::sign::JwtUse;
use crate::egress::auth::placed::Placed;
use crate::egress::auth::token::client::{Account, TokenClient};
use crate::egress::auth::token::endpoint::Endpoint;
use crate::egress::policy::site::TokenServer;
use crate::egress::transport::outgoing::Attempt;
use crate::error::Error;
use crate::redact::Secret;

const JWT_GRANT: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
const DEVICE_GRANT: &str = "urn:ietf:params:oauth:grant-type:device_code";
const JWT_CLIENT: &str = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";

/// What a client asks a server for.
#[derive(Clone, Copy)]
pub(in crate::egress) enum Ask<'a> {
    /// A token, on the strength of the key alone.
    Token,
    Refresh(&'a str),
    Code {
        code: &'a str,
        verifier: &'a str,
        redirect_uri: &'a str,
    },
    /// The codes of the device grant, from this server.
    DeviceCodes(&'a TokenServer),
    DeviceToken(&'a str),
}

type FormFields<'a> = Vec<(&'a str, &'a str)>;

pub(in crate::egress) async fn ask<'a>(
    client: &'a TokenClient,
    asked: Ask<'a>,
    endpoint: &Endpoint,
    deadline: &Deadline,
) -> Result<TokenReply<'a>, Error> {
    let account = &*client.account;
    let oauth = account.oauth().ok_or_else(|| account.unusable("has no `oauth2`"))?;
    let id = account.companions.text(oauth.client_id, "");
    let scope = oauth.scopes.join(" ");
    let audience = account.server()?.url.as_str();
    let credential = account.credential(match oauth.client_auth {
        ClientAuth::Jwt => JwtUse::Client { id: &id, audience },
        _ => JwtUse::Grant { client_id: &id, audience, scope: &scope },
    })?;

    let further: Vec<(&str, String)> =
        oauth.fields.iter().map(|(name, pieces)| (*name, account.companions.text(pieces, &credential))).collect();
    let mut form = grant_fields(account, oauth, asked, &credential, &scope);
    form.extend(client_fields(oauth.client_auth, &id, &credential));
    // Many servers look for the id in the form here, whatever else they are given.
    if matches!(asked, Ask::DeviceCodes(_) | Ask::DeviceToken(_)) && oauth.client_auth == ClientAuth::Basic {
        form.push(("client_id", &id));
    }
    form.retain(|(name, value)| !value.is_empty() && further.iter().all(|(own, _)| own != name));
    form.extend(further.iter().map(|(name, value)| (*name, &**value)));

    let server = if let Ask::DeviceCodes(server) = asked { server } else { account.server()? };
    let mut request = post(server, &form);
    // RFC 6749 has each half encoded before they are joined.
    let pair = format!("{}:{}", encoded(&id), encoded(&credential));
    let mut secrets = vec![Secret::key(account.key, &credential)];
    if oauth.client_auth == ClientAuth::Basic {
        let basic = Placed::new(KeyPlace::BASIC, &STANDARD.encode(&pair));
        basic.into_iter().for_each(|basic| basic.apply(&mut request));
        secrets.push(Secret::basic(account.key, &pair));
    }
    match asked {
        Ask::Refresh(token) | Ask::DeviceToken(token) => secrets.push(Secret::key(client.refresh_name(), token)),
        Ask::Code { code, verifier, .. } => secrets.extend([code, verifier].map(|text| Secret::key(account.key, text))),
        Ask::Token | Ask::DeviceCodes(_) => {}
    }
    let answer = endpoint.send(request, &server.origin, &secrets, deadline).await?;
    let used_refresh = if let Ask::Refresh(token) = asked { Some(token) } else { None };
    Ok(TokenReply { client, origin: &server.origin, used_refresh, answer })
}

fn grant_fields<'a>(
    account: &Account,
    oauth: &OAuth2<'_>,
    asked: Ask<'a>,
    credential: &'a str,
    scope: &'a str,
) -> FormFields<'a> {
    let assertion = account.signer.as_ref().filter(|_| oauth.client_auth == ClientAuth::None);
    match (asked, assertion) {
        (Ask::Token, None) => vec![("grant_type", "client_credentials"), ("scope", scope)],
        // The file says where the JWT goes, as for a token exchange.
        (Ask::Token, Some(_)) if oauth.has_key_in_fields() => vec![("grant_type", JWT_GRANT), ("scope", scope)],
        // A service account's scopes are in its JWT.
        (Ask::Token, Some(signer)) if signer.key.account.is_some() => {
            vec![("grant_type", JWT_GRANT), ("assertion", credential)]
        }
        (Ask::Token, Some(_)) => vec![("grant_type", JWT_GRANT), ("assertion", credential), ("scope", scope)],
        // A user may have granted less than was asked for, and asking for more is an error.
        (Ask::Refresh(token), _) if oauth.needs_consent() => {
            vec![("grant_type", "refresh_token"), ("refresh_token", token)]
        }
        (Ask::Refresh(token), _) => vec![("grant_type", "refresh_token"), ("refresh_token", token), ("scope", scope)],
        (Ask::Code { code, verifier, redirect_uri }, _) => vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", redirect_uri),
            ("code_verifier", verifier),
        ],
        (Ask::DeviceCodes(_), _) => vec![("scope", scope)],
        (Ask::DeviceToken(code), _) => vec![("grant_type", DEVICE_GRANT), ("device_code", code)],
    }
}

fn client_fields<'a>(client_auth: ClientAuth, id: &'a str, credential: &'a str) -> FormFields<'a> {
    match client_auth {
        ClientAuth::Body => vec![("client_id", id), ("client_secret", credential)],
        ClientAuth::Jwt => {
            vec![("client_id", id), ("client_assertion_type", JWT_CLIENT), ("client_assertion", credential)]
        }
        ClientAuth::None => vec![("client_id", id)],
        _ => Vec::new(),
    }
}

fn post(server: &TokenServer, form: &[(&str, &str)]) -> Attempt {
    let pairs: Vec<String> = form.iter().map(|(name, value)| format!("{}={}", encoded(name), encoded(value))).collect();
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/x-www-form-urlencoded"));
    headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
    Attempt::new(Method::POST, server.url.clone(), headers, pairs.join("&").into())
}
