//! One request of a chain of redirects, and the keys that it may carry.

use std::borrow::Cow;

use gx_core::host::Host;
use gx_core::policy::KeyUse;
use gx_core::wire::{encoded, fits_header, is_managed_header};
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::{Method, StatusCode};
use url::{Position, Url};

use super::coding;
use super::guard::Guard;
use crate::error::Error;
use crate::redact::Redactor;
use crate::request::{Escape, LONGEST_URL, Place, Request, Slot};

/// A request with its placeholders filled. It has no `Debug`, on purpose.
pub(super) struct Hop {
    pub method: Method,
    pub host: Host,
    pub url: Url,
    pub headers: HeaderMap,
    body: Option<bytes::Bytes>,
    /// The keys that placeholders put in a header, or in the body where there is no header.
    carried: Vec<(&'static str, Option<HeaderName>)>,
}

impl Hop {
    /// Fills the placeholders of `request`, if its host may have those keys.
    pub fn first(mut request: Request, guard: Guard<'_>) -> Result<Self, Error> {
        let slots = std::mem::take(&mut request.slots);
        let in_url = |place| matches!(place, Place::Host | Place::Url);
        let (url, host) = https_url(Url::parse(&fill_text(&request.url, &slots, in_url, guard)))?;
        for slot in slots.iter().filter(|slot| slot.place != Place::Host) {
            if !is_bound(guard, slot.name, &host) {
                return Err(Error::Refused(format!("the key {} may not be sent to {host}", slot.name)));
            }
        }
        let (mut headers, mut carried) = (HeaderMap::with_capacity(request.headers.len() + 4), Vec::new());
        for (index, (name, value)) in request.headers().enumerate() {
            let here = |place| place == Place::Header(index);
            let (name, value) = header(name, &fill_text(value, &slots, here, guard))?;
            carried.extend(slots.iter().filter(|slot| here(slot.place)).map(|slot| (slot.name, Some(name.clone()))));
            headers.insert(name, value);
        }
        coding::ask(&mut headers);
        let in_body = |place| matches!(place, Place::Body(_));
        let before = carried.len();
        carried.extend(slots.iter().filter(|slot| in_body(slot.place)).map(|slot| (slot.name, None)));
        let has_key = carried.len() > before;
        let body =
            request.body.map(|body| if has_key { fill(&body, &slots, in_body, guard).into_owned() } else { body });
        Ok(Self { method: request.method, host, url, headers, body: body.map(Into::into), carried })
    }

    pub fn body_size(&self) -> usize {
        self.body.as_ref().map_or(0, bytes::Bytes::len)
    }

    /// The request to send, with the header and query keys that are bound to its host.
    pub fn with_keys(&self, guard: Guard<'_>) -> Result<reqwest::Request, Error> {
        let mut request = reqwest::Request::new(self.method.clone(), self.url.clone());
        *request.headers_mut() = self.headers.clone();
        *request.body_mut() = self.body.clone().map(Into::into);
        if self.body_size() == 0 && matches!(self.method, Method::POST | Method::PUT | Method::PATCH) {
            // Without it, some servers answer 411.
            request.headers_mut().insert(header::CONTENT_LENGTH, HeaderValue::from_static("0"));
        }
        for key in guard.policy.keys.iter().filter(|key| guard.binds(key, &self.host)) {
            let value = guard.keys.value(key.name);
            match key.usage {
                KeyUse::Header(name, before, after) => {
                    let (name, mut value) = header(name, &[before, value, after].concat())?;
                    value.set_sensitive(true);
                    request.headers_mut().insert(name, value);
                }
                KeyUse::Query(name) => set_parameter(request.url_mut(), name, value),
                _ => {}
            }
        }
        Ok(request)
    }

    /// Becomes the request that a redirect asks for, unless that would take a key to another host.
    pub fn follow(
        &mut self,
        status: StatusCode,
        location: &[u8],
        guard: Guard<'_>,
        redactor: &Redactor,
    ) -> Result<(), Error> {
        let (url, host) = https_url(self.url.join(&String::from_utf8_lossy(location))).map_err(as_redirect)?;
        // The redactor passes over short keys, but a whole segment or value that equals one is no chance.
        let is_whole = |key: &str| {
            url.query_pairs().any(|(_, value)| value == key) || url.path().split('/').any(|own| own == encoded(key))
        };
        let whole = guard.keys.sent.iter().filter(|(_, key)| is_whole(key)).map(|(name, _)| *name);
        let unbound =
            redactor.names_in(url.as_str().as_bytes()).chain(whole).find(|name| !is_bound(guard, name, &host));
        if let Some(name) = redactor.names_in(url[..Position::AfterHost].as_bytes()).next().or(unbound) {
            return Err(Error::Refused(format!("a redirect would take the key {name} to {host} in its URL")));
        }
        let becomes_get = match status {
            StatusCode::SEE_OTHER => self.method != Method::HEAD,
            StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => self.method == Method::POST,
            _ => false,
        };
        if becomes_get {
            (self.method, self.body) = (Method::GET, None);
            self.headers.remove(header::CONTENT_TYPE);
            self.carried.retain(|(_, header)| header.is_some());
        }
        for (name, header) in self.carried.iter().filter(|(name, _)| !is_bound(guard, name, &host)) {
            let refusal = || Error::Refused(format!("a redirect would take the key {name} to {host} in the body"));
            self.headers.remove(header.as_ref().ok_or_else(refusal)?);
        }
        if (&host, url.port()) != (&self.host, self.url.port()) {
            // A tool may have built these from an input or a pass-in key, which no `hosts` binds.
            for credential in [header::AUTHORIZATION, header::PROXY_AUTHORIZATION, header::COOKIE] {
                self.headers.remove(credential);
            }
        }
        (self.url, self.host) = (url, host);
        Ok(())
    }
}

pub(super) fn as_redirect(error: Error) -> Error {
    match error {
        Error::Refused(why) => Error::Refused(format!("a redirect cannot be followed: {why}")),
        other => other,
    }
}

fn is_bound(guard: Guard<'_>, name: &str, host: &Host) -> bool {
    guard.policy.keys.iter().any(|key| key.name == name && guard.binds(key, host))
}

fn https_url(url: Result<Url, url::ParseError>) -> Result<(Url, Host), Error> {
    let mut url = url.map_err(|error| Error::Refused(format!("the URL cannot be read ({error})")))?;
    if url.scheme() != "https" {
        return Err(Error::Refused("the URL does not start with https://".into()));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::Refused("the URL holds a user name or password".into()));
    }
    if url.as_str().len() > LONGEST_URL {
        return Err(Error::Refused(format!("the URL is longer than {LONGEST_URL} bytes")));
    }
    url.set_fragment(None);
    let host = Host::of(&url).ok_or_else(|| Error::Refused("the URL's host is not a name or an address".into()))?;
    Ok((url, host))
}

fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Error> {
    let refuse = |why: &str| Error::Refused(format!("the header {:?} {why}", gx_core::text::abridged(name, 80)));
    if is_managed_header(name) {
        return Err(refuse("is set by the HTTP client alone"));
    }
    let value = HeaderValue::from_bytes(value.trim_matches(' ').as_bytes()).ok().filter(|_| fits_header(value));
    Ok((
        name.parse().map_err(|_| refuse("has an invalid name"))?,
        value.ok_or_else(|| refuse("holds a control character"))?,
    ))
}

/// Puts the parameter last, and drops any of that name that a redirect or a function has put there.
fn set_parameter(url: &mut Url, name: &str, value: &str) {
    let is_same = |pair: &str| url::form_urlencoded::parse(pair.as_bytes()).next().is_some_and(|(own, _)| own == name);
    let others = url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty() && !is_same(pair));
    let query: String = others.flat_map(|pair| [pair, "&"]).chain([&*encoded(name), "=", &*encoded(value)]).collect();
    url.set_query(Some(&query));
}

fn fill<'a>(text: &'a [u8], slots: &[Slot], here: impl Fn(Place) -> bool, guard: Guard<'_>) -> Cow<'a, [u8]> {
    let (mut out, mut copied) = (Vec::new(), 0);
    for slot in slots.iter().filter(|slot| here(slot.place)) {
        let mut value = String::new();
        match slot.place {
            Place::Base => {}
            Place::Host => value.extend(guard.keys.vault_host(slot.name).map(Host::to_string)),
            Place::Url => Escape::Percent.push(&mut value, guard.keys.value(slot.name)),
            Place::Header(_) => value.push_str(guard.keys.value(slot.name)),
            Place::Body(escape) => escape.push(&mut value, guard.keys.value(slot.name)),
        }
        out.extend(text.get(copied..slot.range.start).unwrap_or_default());
        out.extend(value.bytes());
        copied = slot.range.end;
    }
    if copied == 0 {
        return text.into();
    }
    out.extend(text.get(copied..).unwrap_or_default());
    out.into()
}

fn fill_text<'a>(text: &'a str, slots: &[Slot], here: impl Fn(Place) -> bool, guard: Guard<'_>) -> Cow<'a, str> {
    match fill(text.as_bytes(), slots, here, guard) {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(filled) => String::from_utf8_lossy(&filled).into_owned().into(),
    }
}
