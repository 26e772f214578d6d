//! `network`

use gx_core::host::{Endpoint, Fingerprint, HostRule, Subdomains};
use gx_core::text::abridged;

use super::tool::Kind;
use super::{Checker, Entry, Section, all, optional};
use crate::lock::Grant;
use crate::model::Network;

pub(super) const KEYS: &[&str] = &["allow", "connect", "trust"];

pub(super) fn network<'a>(cx: &Checker<'_, 'a>, file: &Section<'a>, kind: Option<Kind>) -> Option<Network<'a>> {
    let Some(entry) = file.get("network") else { return file.lacks("network").then(Network::default) };
    let section = cx.section(entry, KEYS)?;
    let allow = optional(section.get("allow"), |entry| hosts(cx, entry, Grant::Allow));
    let allow = allow.filter(|allow| allow.is_some() || section.lacks("allow")).map(Option::unwrap_or_default);
    let connect = optional(section.get("connect"), |entry| connect(cx, entry, kind));
    let trust = optional(section.get("trust"), |entry| trust(cx, entry, allow.as_deref()));
    Some(Network { allow: allow?, connect: connect?.unwrap_or_default(), trust: trust?.unwrap_or_default() })
}

/// A list in the grammar of `allow`. Each entry needs the approval that `grant` makes of it.
pub(super) fn hosts<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    grant: impl Fn(HostRule<'a>) -> Grant<'a>,
) -> Option<Vec<HostRule<'a>>> {
    all(cx.list(entry, 20)?.into_iter().map(|item| host(cx, item).inspect(|rule| cx.needs(grant(*rule), item.value))))
}

fn host<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<HostRule<'a>> {
    parsed(cx, entry, |text| HostRule::parse(text, |name| cx.context.keep(name)))
}

fn parsed<'a, T>(cx: &Checker<'_, 'a>, entry: Entry<'a>, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
    let text = cx.text(entry)?;
    parse(text).map_or_else(
        |help| cx.error(entry, format!("`{}` cannot stand in `{}`", abridged(text, 80), entry.name), help),
        Some,
    )
}

fn connect<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, kind: Option<Kind>) -> Option<Vec<Endpoint<'a>>> {
    if kind == Some(Kind::Http) {
        return cx.error(entry.key, "`connect` does not apply to an http tool", "remove it, or write `kind: function`");
    }
    let endpoint = |item| parsed(cx, item, |text| Endpoint::parse(text, |name| cx.context.keep(name)));
    all(cx
        .list(entry, 10)?
        .into_iter()
        .map(|item| endpoint(item).inspect(|own| cx.needs(Grant::Connect(*own), item.value))))
}

pub(super) fn is_allowed(allow: &[HostRule<'_>], host: HostRule<'_>) -> bool {
    allow.iter().any(|rule| rule.matches(host, Subdomains::Included))
}

fn trust<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    allow: Option<&[HostRule<'a>]>,
) -> Option<Vec<(HostRule<'a>, Fingerprint)>> {
    let pins = cx.map(entry)?;
    cx.at_most(entry, pins.len(), 10)?;
    let mut pinned = Vec::new();
    all(pins.into_iter().map(|pin| {
        let fingerprint = cx.text(pin).and_then(|text| {
            // openssl prints `sha256 Fingerprint=` first.
            Fingerprint::parse(text.rsplit('=').next().unwrap_or(text)).or_else(|| {
                let help = "write the 64 hex digits that `openssl x509 -noout -fingerprint -sha256` prints";
                cx.error(pin, "this is not a SHA-256 fingerprint", help)
            })
        });
        let host = host(cx, entry.item(pin.key))?;
        if !host.is_single() {
            return cx.error(
                pin.key,
                "a pattern or a range cannot be in `trust`",
                "a certificate belongs to one host; write that",
            );
        }
        if allow.is_some_and(|allow| !is_allowed(allow, host)) {
            return cx.error(pin.key, format!("the trusted host `{host}` is not in `network.allow`"), "add it there");
        }
        if pinned.contains(&host) {
            return cx.error(pin.key, format!("`{host}` is given twice"), "remove one");
        }
        pinned.push(host);
        cx.needs(Grant::Trust(host, fingerprint?), pin.key);
        Some((host, fingerprint?))
    }))
}
