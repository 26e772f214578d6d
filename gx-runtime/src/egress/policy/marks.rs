//! Finds the mark of a hidden key in a request. Writing a record back with `[NAME]` in it would destroy the stored key.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::media::Media;
use gx_core::policy::{Key, KeyUse};
use memchr::memmem::Finder;

use crate::error::Error;
use crate::request::Request;
use crate::tool::policy::Policy;

/// The base64 of a shorter mark could stand in binary data by chance.
const SHORTEST_IN_BASE64: usize = 7;

const WINDOW: usize = 256 << 10;

/// The marks that can stand for the keys of one policy.
#[derive(Default)]
pub(in crate::egress) struct Marks(Vec<Mark>);

struct Mark {
    name: &'static str,
    /// Only a request with a body needs these.
    in_base64: OnceLock<Vec<Finder<'static>>>,
}

impl Marks {
    pub fn of(policy: &Policy) -> Self {
        let sent = policy.keys.iter().filter(|key| key.usage != KeyUse::PassIn);
        let hidden = |key: &'static Key<'static>| key.companions().into_iter().filter(|name| key.hides(name));
        let names = sent.flat_map(|key| [key.name].into_iter().chain(hidden(key)));
        Self(names.map(Mark::new).collect())
    }

    pub fn refuse(&self, request: &Request) -> Result<(), Error> {
        match self.0.iter().find(|mark| mark.is_in_request(request)) {
            Some(Mark { name, .. }) => Err(Error::Refused(format!(
                "the request holds `[{name}]`, which stands for a hidden key and would overwrite it; leave that value out"
            ))),
            None => Ok(()),
        }
    }
}

impl Mark {
    fn new(name: &'static str) -> Self {
        Self { name, in_base64: OnceLock::new() }
    }

    fn is_in_request(&self, request: &Request) -> bool {
        let name = self.name;
        let in_body = |body: &[u8]| {
            let is_form = request.header("content-type").is_some_and(|kind| Media::of(kind) == Media::Form);
            if is_form {
                return is_in(body, name, true) || self.is_in_base64(body);
            }
            windows(body, name).any(|window| has_mark(window, name) || self.is_in_base64(window))
        };
        let in_url = || {
            let (path, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
            is_in(path.as_bytes(), name, false) || is_in(query.as_bytes(), name, true)
        };
        has_mark(request.url.as_bytes(), name) && in_url()
            || request.headers.iter().any(|(_, value)| has_mark(value.as_bytes(), name))
            || request.body.is_some() && in_body(request.inline_body())
    }

    fn is_in_base64(&self, body: &[u8]) -> bool {
        let finders = self.in_base64.get_or_init(|| base64_finders(self.name));
        finders.iter().any(|finder| finder.find(body).is_some())
    }
}

/// Pieces of `body` that stay in the processor's cache while they are searched four times. Any mark is whole in one.
fn windows<'b>(body: &'b [u8], name: &str) -> impl Iterator<Item = &'b [u8]> {
    let overlap = 2 * (name.len() + "%5B%5D".len());
    (0..body.len()).step_by(WINDOW).map(move |start| &body[start..body.len().min(start + WINDOW + overlap)])
}

/// `has_pairs` says that `text` is a query or a form, where `env[NAME]=1` names a field and holds no mark.
fn is_in(text: &[u8], name: &str, has_pairs: bool) -> bool {
    let value_has_mark = |pair: &[u8]| has_mark(memchr::memchr(b'=', pair).map_or(pair, |at| &pair[at..]), name);
    has_mark(text, name) && (!has_pairs || text.split(|byte| *byte == b'&').any(value_has_mark))
}

fn has_mark(text: &[u8], name: &str) -> bool {
    memchr::memchr2_iter(b'[', b'%', text).any(|at| {
        let inside = after(&text[at..], b'[', b"%5B").and_then(|inside| inside.strip_prefix(name.as_bytes()));
        inside.and_then(|rest| after(rest, b']', b"%5D")).is_some()
    })
}

/// What follows `bracket`, if `text` starts with that, as it is or `encoded`.
fn after<'t>(text: &'t [u8], bracket: u8, encoded: &[u8; 3]) -> Option<&'t [u8]> {
    let escaped = || text.split_first_chunk::<3>().filter(|(start, _)| start.eq_ignore_ascii_case(encoded));
    text.strip_prefix(&[bracket]).or_else(|| Some(escaped()?.1))
}

/// A file that was read as text goes back as base64, with the mark at any of three offsets.
fn base64_finders(name: &str) -> Vec<Finder<'static>> {
    let length = name.len() + "[]".len();
    if length < SHORTEST_IN_BASE64 {
        return Vec::new();
    }
    let finder = |offset: usize| {
        let encoded = STANDARD.encode([&"  "[..offset], "[", name, "]"].concat());
        // Its neighbours change the characters at both ends.
        Finder::new(&encoded[(offset * 8).div_ceil(6)..(offset + length) * 8 / 6]).into_owned()
    };
    (0..3).map(finder).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_mark_wherever_an_input_can_put_it() {
        let post = || Request::post("https://a.example/");
        for (request, expected) in [
            (post().segment("a [API_KEY]").unwrap(), true),
            (post().query("q", "Bearer [API_KEY]"), true),
            (Request::get("https://a.example/?q=%5bAPI_KEY%5d"), true),
            (post().with_header("x-note", "[API_KEY]"), true),
            (post().form([("secret", "[API_KEY]")]), true),
            (post().json(&["[API_KEY]"]).unwrap(), true),
            (post().with_body("text/plain", "a".repeat(WINDOW - 1) + "%5BAPI_KEY%5D"), true),
            (post().json(&STANDARD.encode("key: [API_KEY]\n")).unwrap(), true),
            (post().json(&["API_KEY", "[API_KEY_2]", "[api_key]", "[MY_API_KEY]"]).unwrap(), false),
            (post().form([("env[API_KEY]", "new")]).query("env[API_KEY]", 1), false),
        ] {
            assert_eq!(Mark::new("API_KEY").is_in_request(&request), expected, "{request}");
        }
    }
}
