//! `request.url`

use gx_core::host::{Host, HostRule};
use gx_core::wire::{is_dot_segment, push_encoded};

use super::network::is_allowed;
use super::template::{Place, Templates, Token, scan};
use super::{Checker, Entry, Spot, all};
use crate::model::{Network, Template};

const SCHEME: &str = "https://";

pub(super) struct Url<'a> {
    pub host: HostRule<'a>,
    pub port: Option<u16>,
    pub path: Template<'a>,
    pub query: Vec<(String, Template<'a>)>,
}

pub(super) fn url<'a>(
    templates: &Templates<'_, '_, 'a>,
    entry: Entry<'a>,
    network: Option<&Network<'a>>,
) -> Option<Url<'a>> {
    let cx = templates.cx;
    let text = cx.text(entry)?.trim_end();
    let spot = |start: usize, end: usize| Spot(entry.value, Some(start..end));
    if !text.get(..SCHEME.len()).is_some_and(|scheme| scheme.eq_ignore_ascii_case(SCHEME)) {
        return cx.error(
            entry,
            "`url` must start with https://",
            "gx sends nothing without TLS; for a private certificate, see `network.trust`",
        );
    }
    if let Some(hash) = text.find('#') {
        return cx.error(spot(hash, text.len()), "a fragment is never sent", "remove it, or write `#` as `%23`");
    }
    let query_start = text.find('?').unwrap_or(text.len());
    // A folded YAML scalar puts a space where its line broke.
    let at_separator = || text.find(" &").or_else(|| Some(text.find("& ").or_else(|| text.find("? "))? + 1));
    if let Some(space) =
        text[..query_start].find(char::is_whitespace).or_else(|| text.find(char::is_control)).or_else(at_separator)
    {
        return cx.error(
            spot(space, space + 1),
            "`url` holds a space or a line break",
            "remove it, or write a space as `%20`",
        );
    }
    let path_start = text[SCHEME.len()..query_start].find('/').map_or(query_start, |slash| SCHEME.len() + slash);
    let origin = origin(cx, &text[SCHEME.len()..path_start], spot(SCHEME.len(), path_start), network);

    let path = &text[path_start..query_start];
    if path.split('/').any(is_dot_segment) {
        cx.report(
            spot(path_start, query_start),
            "the path has a `.` or `..` segment",
            "write the path that it leads to",
        );
    }
    let path =
        templates.template(entry.value, path_start, if path.is_empty() { "/" } else { path }, Place::Path, legalise);

    let mut offset = query_start + 1;
    let query = all(text.get(offset..).unwrap_or_default().split('&').filter_map(|pair| {
        let start = offset;
        offset += pair.len() + 1;
        let (key, value) = pair.split_at(pair.find('=').map_or(pair.len(), |equals| equals + 1));
        (!pair.is_empty()).then(|| {
            let value = templates.template(entry.value, start + key.len(), value, Place::Query, legalise);
            templates.fixed_name(entry.value, start, key).and(value).map(|value| (legalise(key), value))
        })
    }));
    let (host, port) = origin?;
    Some(Url { host, port, path: path?, query: query? })
}

fn origin<'a>(
    cx: &Checker<'_, 'a>,
    authority: &str,
    spot: Spot<'a>,
    network: Option<&Network<'a>>,
) -> Option<(HostRule<'a>, Option<u16>)> {
    if scan(authority).iter().any(|(token, _)| matches!(token, Token::Input(..) | Token::Key(_))) {
        let help =
            "write the host out, or make it a vault host such as `{API_HOST}`, whose value is kept with the keys";
        return cx.error(spot, "an input cannot change the host", help);
    }
    if authority.contains('@') {
        return cx.error(
            spot,
            "`url` cannot hold a user name or password",
            "declare a key under `secrets`, with an `Authorization` header",
        );
    }
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) if let Ok(port @ 1..) = port.parse::<u16>() => {
            (host, Some(port).filter(|port| *port != 443))
        }
        Some(_) => return cx.error(spot, "the URL's port is not valid", "write a number from 1 to 65535"),
        None => (authority, None),
    };
    let is_bare_ipv6 = host.contains(':') && !host.starts_with('[');
    let host = match HostRule::parse(host, |name| cx.context.keep(name)) {
        Ok(rule) if rule.is_single() && !is_bare_ipv6 => rule,
        Err(help) if Host::parse(host).is_some() => return cx.error(spot, "the URL's host is not valid", help),
        _ => {
            let help =
                "write a name, an address (IPv6 in brackets), or one vault host such as `{API_HOST}` as the whole host";
            return cx.error(spot, "the URL's host is not valid", help);
        }
    };
    if network.is_some_and(|network| !is_allowed(&network.allow, host)) {
        let help = format!("add it, as in `network: {{allow: [\"{host}\"]}}`");
        return cx.error(spot, format!("the request's host `{host}` is not in `network.allow`"), help);
    }
    Some((host, port))
}

/// Encodes only what cannot stand in a URL, so that the author's own `%2F`, `:` and `,` stay.
fn legalise(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let starts_escape =
            || text.as_bytes().get(offset + 1..offset + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
        match c {
            '%' if starts_escape() => out.push(c),
            'a'..='z'
            | '/'
            | '!'
            | '$'
            | '&'
            | '('
            | ')'
            | '*'
            | '+'
            | ','
            | ';'
            | '='
            | ':'
            | '@'
            | '?'
            | '['
            | ']' => out.push(c),
            _ => push_encoded(&mut out, c.encode_utf8(&mut [0; 4])),
        }
    }
    out
}
