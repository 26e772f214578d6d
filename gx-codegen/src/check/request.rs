//! `request`

use gx_core::host::HostRule;
use gx_core::text::abridged;
use gx_core::wire::{encoded, fits_header, is_managed_header};

use super::inputs::Inputs;
use super::network::is_allowed;
use super::secrets::Declared;
use super::template::{Place, Templates};
use super::{Checker, Entry, Section, all, body, optional, url};
use crate::model::{KeyUse, Network, Payload, Request, Template};
use crate::yaml::{Kind, Node};

pub(super) const KEYS: &[&str] = &["method", "url", "query", "headers", "body", "form"];

/// Each method, and the variant that the runtime has for it.
const METHODS: [(&str, &str); 5] =
    [("GET", "Get"), ("POST", "Post"), ("PUT", "Put"), ("PATCH", "Patch"), ("DELETE", "Delete")];

pub(super) fn request<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    inputs: &Inputs<'a>,
    network: Option<&Network<'a>>,
    keys: Option<&[Declared<'a>]>,
) -> Option<Request<'a>> {
    let before = cx.errors();
    let section = cx.section(entry, KEYS)?;
    let templates = Templates { cx, inputs, keys, placed_keys: Default::default() };
    let method = cx.require(&section, "method", "GET").and_then(|method| cx.keyword(method, &METHODS));
    let url = cx.require(&section, "url", "https://…").and_then(|url| url::url(&templates, url, network));
    let query = optional(section.get("query"), |query| parameters(&templates, query, Place::Query));
    let headers = optional(section.get("headers"), |headers| self::headers(&templates, headers));
    let body = payload(&templates, &section, method);

    let (mut url, body) = (url?, body?);
    url.query.extend(query?.unwrap_or_default());
    let (host, port, path, query) = (url.host, url.port, url.path, url.query);
    let request = Request { method: method?, host, port, path, query, headers: headers?.unwrap_or_default(), body };
    // A placeholder in a part that could not be read may be the use that seems to be missing.
    if cx.errors() == before {
        inputs.warn_of_unused(cx);
        keys?.iter().for_each(|key| check_carried(&templates, &request, key));
    }
    Some(request)
}

fn check_carried<'a>(templates: &Templates<'_, '_, 'a>, request: &Request<'a>, (key, entry): &Declared<'a>) {
    let (cx, name, host) = (templates.cx, key.name, request.host);
    let is_vault = |host: &HostRule<'_>| matches!(host, HostRule::Vault(_));
    let may_match = is_allowed(&key.hosts, host) || is_vault(&host) && !key.hosts.iter().all(is_vault);
    match key.usage {
        _ if !may_match => {
            let message = format!("the request would never carry `{name}`: its `hosts` do not include `{host}`");
            cx.report(entry.key, message, "add that host, or remove the key");
        }
        KeyUse::Placeholder if !templates.placed_keys.borrow().contains(&name) => {
            let help =
                format!("give it a `header` or a `query`, or write `{{{{secret:{name}}}}}` in the path or the body");
            cx.report(entry.key, format!("the request would never carry `{name}`: nothing says where it goes"), help);
        }
        KeyUse::Query(parameter)
            if request.query.iter().any(|(own, _)| own.trim_end_matches('=') == encoded(parameter)) =>
        {
            let message = format!("the parameter `{parameter}` carries `{name}`, but the request sets it too");
            cx.report(entry.key, message, "remove it from the request; gx adds it");
        }
        _ => {}
    }
}

/// The entries of `query` or `form`. A list repeats its key.
fn parameters<'a>(
    templates: &Templates<'_, '_, 'a>,
    entry: Entry<'a>,
    place: Place,
) -> Option<Vec<(String, Template<'a>)>> {
    let cx = templates.cx;
    let values = |own: Entry<'a>| match own.value.kind {
        Kind::List(items) => items.iter().map(|item| (own, own.item(*item))).collect(),
        _ => vec![(own, own)],
    };
    all(cx.map(entry)?.into_iter().flat_map(values).map(|(own, value)| {
        let value = cx.text(value).and_then(|text| templates.template(value.value, 0, text, place, encoded));
        templates.fixed_name(own.key, 0, own.name).and(value).map(|value| (encoded(own.name) + "=", value))
    }))
}

pub(super) fn check_header_name<'a>(cx: &Checker<'_, 'a>, node: Node<'a>, name: &str) -> Option<()> {
    if http::HeaderName::from_bytes(name.as_bytes()).is_err() {
        return cx.error(
            node,
            format!("`{}` cannot be a header's name", abridged(name, 60)),
            "use letters, digits and `-`",
        );
    }
    if is_managed_header(name) {
        return cx.error(node, format!("the header `{name}` cannot be set"), "remove it; the HTTP client writes it");
    }
    Some(())
}

fn headers<'a>(templates: &Templates<'_, '_, 'a>, entry: Entry<'a>) -> Option<Vec<(&'a str, Template<'a>)>> {
    let (cx, mut seen) = (templates.cx, std::collections::BTreeSet::new());
    all(cx.map(entry)?.into_iter().map(|header| {
        let name = header.name;
        check_header_name(cx, header.key, name)?;
        if !seen.insert(name.to_ascii_lowercase()) {
            return cx.error(header.key, format!("`{name}` is given twice"), "remove one; header names ignore case");
        }
        let carries = |usage| matches!(usage, KeyUse::Header { name: own, .. } if own.eq_ignore_ascii_case(name));
        if let Some((key, _)) = templates.keys.into_iter().flatten().find(|(key, _)| carries(key.usage)) {
            return cx.error(
                header.key,
                format!("the header `{name}` carries the key `{}`", key.name),
                "remove it here; gx adds it",
            );
        }
        let text = cx.text(header)?.trim_end();
        if !fits_header(text) {
            return cx.error(
                header,
                "a header cannot hold a line break or another control character",
                "write it on one line",
            );
        }
        Some((name, templates.template(header.value, 0, text, Place::Header, str::to_owned)?))
    }))
}

fn payload<'a>(
    templates: &Templates<'_, '_, 'a>,
    section: &Section<'a>,
    method: Option<&str>,
) -> Option<Option<Payload<'a>>> {
    let cx = templates.cx;
    let entry = match (section.get("body"), section.get("form")) {
        (Some(_), Some(form)) => {
            return cx.error(form.key, "a request cannot have both `body` and `form`", "remove one");
        }
        (Some(entry), None) | (None, Some(entry)) => entry,
        (None, None) => return Some(None),
    };
    if let Some(method @ ("Get" | "Delete")) = method {
        let message = format!("a {} request cannot have a `{}`", method.to_uppercase(), entry.name);
        return cx.error(entry.key, message, "use POST, PUT or PATCH, or move these values to `query`");
    }
    Some(Some(match entry.value.kind {
        _ if entry.name == "form" => {
            cx.addition(entry.key, "request.form");
            Payload::Form(parameters(templates, entry, Place::Form)?)
        }
        Kind::Null => return cx.error(entry, "`body` is empty", "remove it, or write `{}` to send an empty object"),
        Kind::Text(text) if text.starts_with(['{', '[']) && text.contains('"') || text.contains('=') => {
            let help = "write JSON as a YAML map, without quotes around it; for a form, use `form`";
            cx.warn(entry, "this body is sent as one JSON string, in quotes", help);
            Payload::Json(body::body(templates, entry)?)
        }
        _ => Payload::Json(body::body(templates, entry)?),
    }))
}
