//! Judges a test's `expect.request`.

use gx_core::json;
use gx_core::text::abridged;

use crate::request::Location;
use crate::request::Request;
use crate::tool::test_case::ExpectedRequest;

impl ExpectedRequest {
    /// What was expected and what was found, for the first part of `request` that differs.
    pub(crate) fn difference(&self, request: &Request) -> Option<(String, String)> {
        let differs = |part: &str, expected: Option<&str>, found: Option<&str>| {
            let say = |value: Option<&str>| {
                value.map_or(format!("no {part}"), |value| format!("the {part} {}", abridged(value, 2000)))
            };
            (expected != found).then(|| (say(expected), say(found)))
        };
        let method = self.method.and_then(|method| differs("method", Some(method), Some(request.method().as_str())));
        let url = self.url.and_then(|url| {
            differs("URL", Some(url), Some(if url.starts_with('/') { after_base(request) } else { request.url() }))
        });
        let header = self
            .headers
            .iter()
            .find_map(|(name, value)| differs(&format!("header `{name}`"), *value, request.header(name)));
        let body = self.body.and_then(|source| {
            let (expected, sent) =
                (json::parse(source).unwrap_or_default(), request.body().map(String::from_utf8_lossy));
            let is_same_json = expected.as_str().is_none()
                && sent.iter().any(|sent| json::parse(sent).is_ok_and(|sent| sent == expected));
            differs("body", expected.as_str().or(Some(source)), sent.as_deref()).filter(|_| !is_same_json)
        });
        method.or(url).or(header).or(body)
    }
}

/// The URL after its base URL, or else after its origin.
fn after_base(request: &Request) -> &str {
    let url = request.url();
    let base = request.slots.iter().find(|slot| slot.place == Location::Base).map(|slot| slot.range.end);
    let origin = || url.match_indices('/').nth(2).map(|(start, _)| start);
    base.or_else(origin).and_then(|end| url.get(end..)).unwrap_or("/")
}
