//! `network`

use gx_core::host::{Endpoint, Fingerprint, HostRule};
use gx_core::text::abridged;

use crate::lock::grant::Grant;
use crate::model::api::Network;
use crate::model::spans::Spans;
use crate::read::reader::{Entry, Reader, all, optional};
use crate::read::section::Section;
use crate::report::source::Span;

pub(crate) const KEYS: &[&str] = &["allow", "connect", "trust"];

/// The `network` of `file`, or `None` if what it allows is not known.
pub(crate) fn network<'a>(
    cx: &Reader<'_, 'a>,
    file: &Section<'a>,
    is_http: bool,
    spans: &mut Spans<'a>,
) -> Option<Network<'a>> {
    let Some(entry) = file.get("network") else { return file.lacks("network").then(Network::default) };
    let section = cx.section(entry, KEYS)?;
    let allow = optional(section.get("allow"), |entry| hosts(cx, entry));
    let connect = optional(section.get("connect"), |entry| connect(cx, entry, is_http));
    let trust = section.get("trust").and_then(|entry| trust(cx, entry, spans)).unwrap_or_default();
    let allow = allow.filter(|allow| allow.is_some() || section.lacks("allow"))?.unwrap_or_default();
    allow.iter().for_each(|(host, span)| cx.needs(Grant::Allow(*host), *span));
    Some(Network {
        allow: allow.into_iter().map(|(host, _)| host).collect(),
        connect: connect?.unwrap_or_default(),
        trust,
    })
}

/// A list in the grammar of `allow`.
pub(crate) fn hosts<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<Vec<(HostRule<'a>, Span)>> {
    all(cx.list(entry, 20)?.into_iter().map(|item| Some((host(cx, item)?, cx.span(item)))))
}

fn host<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<HostRule<'a>> {
    parsed(cx, entry, |text| HostRule::parse(text, |name| cx.context.keep(name)))
}

fn parsed<'a, T>(cx: &Reader<'_, 'a>, entry: Entry<'a>, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
    let text = cx.text(entry)?;
    parse(text).map_or_else(
        |help| cx.error(entry, format!("`{}` cannot stand in `{}`", abridged(text, 80), entry.name), help),
        Some,
    )
}

fn connect<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, is_http: bool) -> Option<Vec<Endpoint<'a>>> {
    if is_http {
        return cx.error(entry.key, "`connect` does not apply to an http tool", "remove it, or write `kind: function`");
    }
    let endpoint = |item| parsed(cx, item, |text| Endpoint::parse(text, |name| cx.context.keep(name)));
    all(cx
        .list(entry, 10)?
        .into_iter()
        .map(|item| endpoint(item).inspect(|own| cx.needs(Grant::Connect(*own), item.value))))
}

fn trust<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, spans: &mut Spans<'a>) -> Option<Vec<(HostRule<'a>, Fingerprint)>> {
    let pins = cx.map(entry)?;
    cx.at_most(entry, pins.len(), 10)?;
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
            let help = "a certificate belongs to one host; write that";
            return cx.error(pin.key, "a pattern or a range cannot be in `trust`", help);
        }
        if spans.trust.iter().any(|(pinned, _)| *pinned == host) {
            return cx.error(pin.key, format!("`{host}` is given twice"), "remove one");
        }
        spans.trust.push((host, cx.span(pin.key)));
        cx.needs(Grant::Trust(host, fingerprint?), pin.key);
        Some((host, fingerprint?))
    }))
}
