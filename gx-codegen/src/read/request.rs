//! `request`

use gx_core::media::Media;

use crate::model::request::{Location, Origin, Payload, Request, content_type};
use crate::model::spans::Spans;
use crate::read::body::payload;
use crate::read::parameters::{headers, parameters};
use crate::read::reader::Entry;
use crate::read::section::Section;
use crate::read::shared::Shared;
use crate::read::template::Templates;
use crate::read::url::{self, Url};

/// `path` comes last, since only a tool of an API has it.
pub(crate) const KEYS: &[&str] = &["method", "url", "query", "headers", "body", "form", "multipart", "path"];

pub(crate) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What stands for a request that could not be read.
pub(crate) fn blank<'a>() -> Request<'a> {
    let (path, query, headers, payload) = Default::default();
    Request { method: "", origin: Origin::Base, path, query, headers, payload }
}

/// The request, without the parts that are faulty.
pub(crate) fn request<'a>(
    templates: &Templates<'_, '_, 'a>,
    entry: Entry<'a>,
    shared: &Shared<'a>,
    spans: &mut Spans<'a>,
) -> Option<Request<'a>> {
    let (cx, mut request) = (templates.cx, blank());
    let section = cx.section(entry, if shared.name.is_some() { KEYS } else { &KEYS[..KEYS.len() - 1] })?;
    if let Some(entry) = cx.require(&section, "method", "GET") {
        request.method = cx.keyword(entry, &METHODS.map(|method| (method, method))).unwrap_or_default();
        if let "HEAD" | "OPTIONS" = request.method {
            cx.addition(entry, request.method);
        }
    }
    let url = target(templates, &section, shared).unwrap_or_default();
    (request.origin, spans.origin) = url.origin.unwrap_or((Origin::Base, Default::default()));
    (request.path, request.query) = (url.path, url.query);
    let query = section.get("query").map(|query| parameters(templates, query, Location::Query));
    request.query.extend(query.into_iter().flatten());
    request.headers = section.get("headers").map(|entry| headers(templates, entry)).unwrap_or_default();

    if let Some(entry) = payload_entry(templates, &section, request.method) {
        let sets_type = request.headers.iter().any(|header| header.name.is_header("Content-Type"));
        let media = content_type(if sets_type { &request.headers } else { &shared.headers }).map(Media::of);
        (request.payload, spans.payload) = (payload(templates, entry, media), cx.span(entry));
        if let Some(Payload::Form(_) | Payload::Multipart(_)) = request.payload {
            spans.payload = cx.span(entry.key);
        }
    }
    Some(request)
}

fn target<'a>(templates: &Templates<'_, '_, 'a>, section: &Section<'a>, shared: &Shared<'a>) -> Option<Url<'a>> {
    let cx = templates.cx;
    match (section.get("url"), section.get("path")) {
        (Some(_), Some(path)) => cx.error(path.key, "a request cannot have both `url` and `path`", "remove one"),
        (Some(entry), None) => url::url(templates, entry, shared.name.is_some()),
        (None, Some(entry)) => {
            shared.require_base_url(cx);
            url::path(templates, entry)
        }
        (None, None) if !section.lacks("url") => None,
        (None, None) if shared.name.is_some() => cx.require(section, "path", "/things").and(None),
        (None, None) => cx.require(section, "url", "https://…").and(None),
    }
}

fn payload_entry<'a>(templates: &Templates<'_, '_, 'a>, section: &Section<'a>, method: &str) -> Option<Entry<'a>> {
    let cx = templates.cx;
    let mut given = ["body", "form", "multipart"].into_iter().filter_map(|name| section.get(name));
    let entry = given.next()?;
    if let Some(other) = given.next() {
        let message = format!("a request cannot have both `{}` and `{}`", entry.name, other.name);
        return cx.error(other.key, message, "remove one");
    }
    match method {
        "GET" | "HEAD" => {
            let message = format!("a {method} request cannot have a `{}`", entry.name);
            return cx.error(entry.key, message, "use POST, PUT or PATCH, or move these values to `query`");
        }
        "DELETE" => cx.addition(entry.key, "a body on DELETE"),
        _ => {}
    }
    Some(entry)
}
