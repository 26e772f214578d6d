//! The keys that `gx import` writes for a description's security schemes.

use std::collections::{BTreeSet, HashSet};

use gx_core::json::Value;
use gx_core::policy::parse_base_url;
use gx_core::text::abridged;
use heck::ToShoutySnakeCase;

use crate::openapi::commands::yaml_text::{Entries, map};
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::parameters;
use crate::openapi::tree::JsonNode;

/// As many as `secrets` takes.
const MOST_KEYS: usize = 20;
/// Past this, asking for them all is more likely to be refused than asking for none.
const MOST_SCOPES: usize = 8;
const BEARER: &str = "Authorization: Bearer {value}";
/// What descriptions call a parameter that repeats the credential.
const CREDENTIALS: [&str; 5] = ["token", "access_token", "auth_token", "api_key", "apikey"];

/// Names for variables, of which no two are equal.
pub(super) struct Variables {
    pub prefix: String,
    /// Each with what it is for.
    pub given: Vec<(String, String)>,
}

impl Variables {
    /// `PREFIX_WORD`, or if that is taken, with `detail` between them.
    pub fn add(&mut self, word: &str, detail: &str, purpose: String) -> String {
        let detail: String = deunicode::deunicode(detail).to_shouty_snake_case().chars().take(24).collect();
        let longer = format!("{}_{detail}_{word}", self.prefix).to_shouty_snake_case();
        let numbered = (2..).map(|number| format!("{longer}_{number}"));
        let mut names = [format!("{}_{word}", self.prefix), longer.clone()].into_iter().chain(numbered);
        let name = names.find(|name| self.given.iter().all(|(taken, _)| taken != name)).unwrap_or_default();
        self.given.push((name.clone(), purpose));
        name
    }
}

/// The entries of `secrets`. What has no key goes in `notes`.
pub(super) fn keys<'a>(
    description: &Description<'_, 'a>,
    endpoints: &[&Endpoint<'a>],
    variables: &mut Variables,
    notes: &mut Vec<String>,
) -> Vec<(String, Value)> {
    let names =
        |endpoint: &Endpoint<'a>, scheme: &str| description.security(endpoint).iter().any(|own| own.has(scheme));
    let is_named = |scheme: &&JsonNode<'a>| endpoints.iter().any(|own| names(own, scheme.key));
    let mut schemes: Vec<&JsonNode<'a>> = description.schemes().iter().take(10 * MOST_KEYS).filter(is_named).collect();
    // Many descriptions leave out `security`, or all mention of keys, though the server wants one.
    let is_stated = !schemes.is_empty();
    schemes.extend(description.schemes().first().filter(|_| !is_stated));
    let mut keys: Vec<(String, Entries<'static>)> = Vec::new();
    for scheme in schemes {
        let users: Vec<_> = endpoints.iter().copied().filter(|own| !is_stated || names(own, scheme.key)).collect();
        let mut ways = match description.files.follow(scheme) {
            Ok(node) if keys.len() + 2 <= MOST_KEYS => {
                ways(description, scheme.key, node, &users, variables, is_stated)
            }
            _ => Vec::new(),
        };
        if ways.is_empty() {
            notes.push(format!("no key for the scheme `{}`; add one under `secrets`", abridged(scheme.key, 60)));
        }
        let replaced = credentials(description, &users);
        for (_, entries) in &mut ways {
            entries.push(if is_stated {
                ("scheme", Value::string(scheme.key))
            } else {
                ("optional", Value::Bool(true))
            });
            entries.extend(
                (!replaced.is_empty()).then(|| ("replaces", replaced.iter().copied().map(Value::string).collect())),
            );
        }
        keys.append(&mut ways);
    }
    if description.schemes().is_empty() {
        let name =
            variables.add("TOKEN", "", "a bearer token, if the server wants one; the description names no keys".into());
        keys.push((name, vec![("header", Value::string(BEARER)), ("optional", Value::Bool(true))]));
    }
    keys.into_iter().map(|(name, entries)| (name, map(entries))).collect()
}

/// Each key that can meet a scheme. Without `may_choose` there is at most one.
fn ways<'a>(
    description: &Description<'_, 'a>,
    name: &str,
    scheme: &JsonNode<'a>,
    users: &[&Endpoint<'a>],
    variables: &mut Variables,
    may_choose: bool,
) -> Vec<(String, Entries<'static>)> {
    let lowercase = |key| scheme.text(key).unwrap_or_default().to_ascii_lowercase();
    let field = scheme.words("name").filter(|own| http::HeaderName::from_bytes(own.as_bytes()).is_ok());
    let mut add = |word, what: &str| variables.add(word, name, format!("{what} (scheme {})", abridged(name, 60)));
    let one = |name, way, text: String| vec![(name, vec![(way, Value::string(&text))])];
    match (&*lowercase("type"), &*lowercase("scheme"), &*lowercase("in"), field) {
        ("basic", ..) | ("http", "basic", ..) => {
            let user = add("USER", "the user name");
            one(add("PASSWORD", "the password"), "basic", format!("{{{user}}}:{{value}}"))
        }
        ("apikey", _, "header", Some(header)) if !gx_core::wire::is_managed_header(header) => one(
            add("KEY", &format!("the whole value of the {header} header")),
            "header",
            format!("{header}: {{value}}"),
        ),
        ("apikey", _, "query", Some(parameter)) if !parameter.contains('&') => {
            one(add("KEY", "the key"), "query", parameter.into())
        }
        ("apikey", _, "cookie", Some(cookie)) => {
            one(add("KEY", &format!("the cookie {cookie}")), "header", format!("Cookie: {cookie}={{value}}"))
        }
        ("http", "token", ..) => one(add("TOKEN", "a token"), "header", "Authorization: Token {value}".into()),
        ("http", "bearer", ..) | ("oauth2" | "openidconnect", ..) => {
            let mut ways = one(add("TOKEN", "a bearer token"), "header", BEARER.into());
            let flow = scheme.get("flows").and_then(|flows| flows.get("clientCredentials"));
            let flow = flow.or((lowercase("flow") == "application").then_some(scheme));
            if let Some(url) =
                flow.and_then(|flow| token_url(description, flow.words("tokenUrl")?)).filter(|_| may_choose)
            {
                let id = add("CLIENT_ID", "in place of a token, the client's id");
                let secret = add("CLIENT_SECRET", "and the client's secret");
                let url = if url.starts_with('/') {
                    Value::string(&url)
                } else {
                    let from = add("TOKEN_URL", &format!("where tokens come from, if not {url}"));
                    map([("from", Value::string(&from)), ("default", Value::string(&url))])
                };
                let mut oauth2 = vec![("token_url", url), ("client_id", Value::string(&format!("{{{id}}}")))];
                let required =
                    users.iter().flat_map(|own| description.security(own)).flat_map(|own| own.texts_of(name));
                let scopes: BTreeSet<&str> =
                    required.filter(|own| !own.is_empty() && own.chars().all(|c| c.is_ascii_graphic())).collect();
                oauth2.extend(
                    (1..=MOST_SCOPES)
                        .contains(&scopes.len())
                        .then(|| ("scopes", scopes.into_iter().map(Value::string).collect())),
                );
                ways.push((secret, vec![("oauth2", map(oauth2))]));
            }
            ways
        }
        _ => Vec::new(),
    }
}

/// A path where that will do, so that it follows the base URL to another installation.
fn token_url(description: &Description<'_, '_>, written: &str) -> Option<String> {
    let base = description.servers.first().and_then(|server| parse_base_url(&server.filled).ok());
    let stand_in = parse_base_url("https://relative.invalid").ok()?;
    let url = parse_base_url(base.as_ref().unwrap_or(&stand_in).join(written).ok()?.as_str()).ok()?;
    let is_near = url.origin() == base.unwrap_or(stand_in).origin() && !url.path().starts_with("//");
    Some(if is_near { url.path().into() } else { url.into() })
}

/// The parameters that at least half of a scheme's operations take, and that are named like a credential.
fn credentials<'a>(description: &Description<'_, 'a>, users: &[&Endpoint<'a>]) -> Vec<&'a str> {
    let names = |endpoint: &&Endpoint<'a>| {
        let declared = parameters::declared(description, endpoint).unwrap_or_default().into_iter();
        let names = declared.filter(|own| own.location != "path").map(|own| own.name);
        names.filter(|name| CREDENTIALS.iter().any(|own| own.eq_ignore_ascii_case(name))).collect::<HashSet<_>>()
    };
    let found: Vec<&str> = users.iter().flat_map(names).collect();
    let is_common = |name: &&str| 2 * found.iter().filter(|own| *own == name).count() >= users.len();
    found.iter().copied().collect::<BTreeSet<_>>().into_iter().filter(is_common).collect()
}
