//! `secrets`

use gx_core::host::{HostRule, Subdomains, is_key_name};
use gx_core::text::abridged;
use gx_core::wire::fits_header;
use heck::ToShoutySnakeCase;

use super::network::{hosts, is_allowed};
use super::request::check_header_name;
use super::tool::Kind;
use super::{Checker, Entry, Section, all, optional};
use crate::lock::Grant;
use crate::model::{Key, KeyUse, Network};

pub(super) const KEYS: &[&str] = &["hosts", "header", "query", "mode"];

/// A key, and its entry for later messages.
pub(super) type Declared<'a> = (Key<'a>, Entry<'a>);

pub(super) fn secrets<'a>(
    cx: &Checker<'_, 'a>,
    file: &Section<'a>,
    kind: Option<Kind>,
    network: Option<&Network<'a>>,
) -> Option<Vec<Declared<'a>>> {
    let Some(section) = file.get("secrets") else { return file.lacks("secrets").then(Vec::new) };
    let entries = cx.map(section)?;
    cx.at_most(section, entries.len(), 20)?;
    let keys = all(entries.into_iter().map(|entry| Some(key(cx, entry, kind, network)?.map(|key| (key, entry)))))?;
    let keys: Vec<Declared<'a>> = keys.into_iter().flatten().collect();
    for (index, (key, entry)) in keys.iter().enumerate() {
        if let Some((other, _)) = keys[..index].iter().find(|(other, _)| clash(key, other)) {
            let message = format!("`{}` and `{}` would go in the same place of one request", other.name, key.name);
            cx.report(entry.key, message, "give one of them another header, parameter or host");
        }
    }
    Some(keys)
}

fn clash(left: &Key<'_>, right: &Key<'_>) -> bool {
    let same_place = match (left.usage, right.usage) {
        (KeyUse::Header { name: left, .. }, KeyUse::Header { name: right, .. }) => left.eq_ignore_ascii_case(right),
        (KeyUse::Query(left), KeyUse::Query(right)) => left == right,
        _ => false,
    };
    let within = |inner: &Key<'_>, outer: &Key<'_>| inner.hosts.iter().any(|host| is_allowed(&outer.hosts, *host));
    same_place && (within(left, right) || within(right, left))
}

/// `Some(None)` for the entry of a vault host, which needs none.
fn key<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    kind: Option<Kind>,
    network: Option<&Network<'a>>,
) -> Option<Option<Key<'a>>> {
    let name = entry.name;
    if !is_key_name(name) {
        let help = match name.to_shouty_snake_case() {
            shouted if is_key_name(&shouted) => format!("name it `{shouted}`"),
            _ => "use capitals, digits and `_`, such as `GITHUB_TOKEN`".into(),
        };
        cx.report(entry.key, format!("`{}` cannot be a key's name", abridged(name, 60)), help);
    }
    let section = cx.section(entry, KEYS)?;
    let usage = usage(cx, &section, kind);
    if network.is_some_and(|network| network.vault_hosts().contains(&name)) {
        match usage? {
            KeyUse::Placeholder => return Some(None),
            KeyUse::PassIn => {}
            _ => return cx.error(entry.key, format!("`{name}` is both a key and a vault host"), "rename one of them"),
        }
    }
    let list = match usage {
        Some(KeyUse::PassIn) | None => section.get("hosts"),
        Some(_) => Some(cx.require(&section, "hosts", "[api.example.com]")?),
    };
    let hosts = optional(list, |list| key_hosts(cx, list, name, network))?.unwrap_or_default();
    if usage? == KeyUse::PassIn {
        cx.needs(Grant::PassIn(name, cx.folder_name()), entry.key);
    } else if hosts.is_empty() {
        return cx.error(
            list?,
            format!("the key `{name}` has no hosts, so it could go nowhere"),
            "list the hosts that may receive it",
        );
    }
    Some(Some(Key { name, hosts, usage: usage? }))
}

fn key_hosts<'a>(
    cx: &Checker<'_, 'a>,
    list: Entry<'a>,
    name: &'a str,
    network: Option<&Network<'a>>,
) -> Option<Vec<HostRule<'a>>> {
    let (hosts, network) = (hosts(cx, list, |host| Grant::Key(name, host))?, network?);
    all(hosts.into_iter().zip(cx.list(list, usize::MAX)?).map(|(host, item)| {
        let is_connected = network.connect.iter().any(|endpoint| endpoint.host.matches(host, Subdomains::Excluded));
        if is_allowed(&network.allow, host) || is_connected {
            return Some(host);
        }
        cx.error(
            item,
            format!("the key's host `{host}` is not in `network.allow`"),
            "add it there, or narrow this entry",
        )
    }))
}

fn usage<'a>(cx: &Checker<'_, 'a>, section: &Section<'a>, kind: Option<Kind>) -> Option<KeyUse<'a>> {
    let mut ways = section.entries().iter().filter(|entry| entry.name != "hosts");
    let Some(&way) = ways.next() else {
        return ["header", "query", "mode"].iter().all(|name| section.lacks(name)).then_some(KeyUse::Placeholder);
    };
    if let Some(other) = ways.next() {
        return cx.error(
            other.key,
            format!("a key cannot have both `{}` and `{}`", way.name, other.name),
            "remove one",
        );
    }
    match way.name {
        "header" => header(cx, way),
        "query" => match cx.text(way)? {
            name if name.is_empty() || name.contains(['=', '{', '&']) => {
                cx.error(way, "`query` must be the name of a parameter", "write the name alone, as in `query: key`")
            }
            name => Some(KeyUse::Query(name)),
        },
        _ if kind == Some(Kind::Http) => cx.error(
            way.key,
            "`mode` does not apply to an http tool, which has no code to read a key",
            "use `header` or `query`",
        ),
        _ => cx.keyword(way, &[("pass-in", KeyUse::PassIn)]),
    }
}

fn header<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<KeyUse<'a>> {
    const FORM: &str = "write it like \"Authorization: Bearer {value}\"";
    let text = cx.text(entry)?.trim();
    let Some((name, value)) = text.split_once(':') else {
        return cx.error(entry, "`header` must give a name and a value", FORM);
    };
    let name = name.trim_end();
    check_header_name(cx, entry.value, name)?;
    match value.trim_start().split_once("{value}") {
        Some((before, after)) if !after.contains("{value}") && fits_header(before) && fits_header(after) => {
            Some(KeyUse::Header { name, before, after })
        }
        _ => cx.error(entry, "`header` must hold `{value}` once, on one line", FORM),
    }
}
