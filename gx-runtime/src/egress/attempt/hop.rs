//! One request of a chain of redirects, and the keys that it may carry.

use std::borrow::Cow;
use std::sync::Arc;

use gx_core::wire::encoded;
use http::header::{self, HeaderMap, HeaderValue};
use http::{Method, StatusCode};
use url::{Position, Url};

use crate::egress::attempt::deadline::Deadline;
use crate::egress::attempt::upload::Upload;
use crate::egress::auth::echoes;
use crate::egress::auth::fill;
use crate::egress::policy::guard::Guard;
use crate::egress::policy::origin::Origin;
use crate::egress::transport::body::Body;
use crate::egress::transport::coding;
use crate::egress::transport::outgoing::{Attempt, checked_header};
use crate::error::Error;
use crate::redact::Redactor;
use crate::request::{BodyContent, Headers, Location, Request, Slot, remove_header};

/// A request with its slots filled. It has no `Debug`, on purpose.
pub(in crate::egress) struct Hop {
    pub method: Method,
    pub origin: Origin,
    pub url: Url,
    pub headers: Headers,
    /// The headers that no redirect takes to another origin.
    pub origin_headers: Vec<String>,
    pub has_idempotency_key: bool,
    body: Option<BodyContent>,
    /// The body, once its files have been measured.
    pub upload: Option<Arc<Upload>>,
    /// The keys that placeholders put in a header, or in the body where there is no header.
    carried: Vec<(&'static str, Option<Cow<'static, str>>)>,
}

impl Hop {
    /// Fills the slots of `request`, if its origin may have those keys.
    pub fn first(request: Request, guard: Guard<'_>, redactor: &Redactor) -> Result<Box<Self>, Error> {
        guard.keys.marks.refuse(&request)?;
        echoes::note_placeholders(redactor, &request);
        let in_url = |place| matches!(place, Location::Base | Location::Host | Location::Url);
        let url = fill::text(&request.url, &request.slots, in_url, &|slot, shown| fill::of_tool(slot, shown, guard))?;
        let (url, origin) = Origin::of(Url::parse(&url))?;
        let Request { method, headers, body, slots, .. } = request;
        let mut hop = Box::new(Self {
            method,
            origin,
            url,
            headers,
            body,
            origin_headers: Vec::new(),
            has_idempotency_key: false,
            upload: None,
            carried: Vec::new(),
        });
        if slots.iter().any(|slot| !slot.place.is_origin()) {
            hop.fill_keys(&slots, guard)?;
        }
        Ok(hop)
    }

    /// Fills the placeholders of keys in the headers and the body.
    #[cold]
    fn fill_keys(&mut self, slots: &[Slot], guard: Guard<'_>) -> Result<(), Error> {
        let origin = &self.origin;
        if let Some(slot) = slots.iter().find(|slot| !slot.place.is_origin() && !is_bound(guard, slot.name, origin)) {
            return Err(Error::Refused(format!("the key {} may not be sent to {}", slot.name, origin.host)));
        }
        let values = |slot: &Slot, shown: &[u8]| fill::of_tool(slot, shown, guard);
        for (index, (name, value)) in self.headers.iter_mut().enumerate() {
            let here = |place| place == Location::Header(index);
            if let Cow::Owned(filled) = fill::text(value, slots, here, &values)? {
                *value = filled.into();
            }
            self.carried
                .extend(slots.iter().filter(|slot| here(slot.place)).map(|slot| (slot.name, Some(name.clone()))));
        }
        let in_body = slots.iter().filter(|slot| matches!(slot.place, Location::Body(_)));
        self.carried.extend(in_body.map(|slot| (slot.name, None)));
        self.body = self.body.take().map(|body| fill::content(body, slots, &values)).transpose()?;
        Ok(())
    }

    pub fn carries_key_in(&self, header: &str) -> bool {
        self.carried.iter().any(|(_, own)| own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(header)))
    }

    pub fn is_ranged(&self) -> bool {
        self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("range"))
    }

    /// Measures the body's files, if it has any. Sending them puts `deadline` off.
    pub async fn prepare_upload(&mut self, deadline: Option<&Deadline>) -> Result<(), Error> {
        if let Some(content) = self.body.take_if(|body| !body.files.is_empty()) {
            self.upload = Some(Box::pin(Upload::new(content, deadline.cloned())).await?);
        }
        Ok(())
    }

    pub fn body_size(&self) -> u64 {
        self.upload.as_ref().map_or(0, |upload| upload.length())
            + self.body.as_ref().map_or(0, |body| body.inline.len() as u64)
    }

    /// One attempt at the request, before its credentials are added.
    pub fn request(&self) -> Result<Attempt, Error> {
        // With room for a credential and the pool's own headers.
        let mut headers = HeaderMap::with_capacity(self.headers.len() + 4);
        if self.is_ranged() {
            headers.insert(header::ACCEPT_ENCODING, coding::UNCOMPRESSED);
        }
        for (name, value) in &self.headers {
            let (name, value) = checked_header(name, value)?;
            headers.insert(name, value);
        }
        let mut body = self.body.as_ref().map_or_else(Body::default, |body| body.inline.clone().into());
        if let Some(upload) = &self.upload {
            body = upload.body();
            headers.insert(header::CONTENT_LENGTH, upload.length().into());
        }
        if self.body_size() == 0 && matches!(self.method, Method::POST | Method::PUT | Method::PATCH) {
            // Without it, some servers answer 411.
            headers.insert(header::CONTENT_LENGTH, HeaderValue::from_static("0"));
        }
        Ok(Attempt::new(self.method.clone(), self.url.clone(), headers, body))
    }

    /// Whether a redirect with this status is followed. Following a 301 or 302 of a write as a GET would report a
    /// write that never happened, and repeating the write could do it twice.
    pub fn follows(&self, status: StatusCode) -> bool {
        match status.as_u16() {
            301 | 302 => matches!(self.method, Method::GET | Method::HEAD),
            307 | 308 => true,
            _ => points_to_result(status),
        }
    }

    /// Becomes the request for another page, which must be on the same origin.
    pub fn turn_to(&mut self, page: PageLink) -> Result<(), Error> {
        let (url, origin) = Origin::of(Ok(page.url))?;
        if origin != self.origin {
            return Err(Error::Refused(format!("the next page is on {origin}, and the first was on {}", self.origin)));
        }
        self.url = url;
        if page.is_get {
            self.become_get();
        }
        Ok(())
    }

    /// A result is fetched without writing again.
    fn become_get(&mut self) {
        if !matches!(self.method, Method::GET | Method::HEAD) {
            self.method = Method::GET;
            self.body = None;
            self.upload = None;
            remove_header(&mut self.headers, "content-type");
            self.carried.retain(|(_, header)| header.is_some());
        }
    }

    /// Becomes the request that a redirect asks for, unless that would take a key to another host.
    pub fn follow(
        &mut self,
        status: StatusCode,
        location: &[u8],
        guard: Guard<'_>,
        redactor: &Redactor,
    ) -> Result<(), Error> {
        let (url, origin) = Origin::of(self.url.join(&String::from_utf8_lossy(location))).map_err(as_redirect)?;
        let host = &origin.host;
        if origin.is_plain && !self.origin.is_plain {
            return Err(as_redirect(Error::Refused("the URL does not start with https://".into())));
        }
        // The redactor passes over short keys, but a whole segment or value that equals one is no chance.
        let is_whole = |key: &str| {
            url.query_pairs().any(|(_, value)| value == key) || url.path().split('/').any(|own| own == encoded(key))
        };
        let whole =
            guard.keys.sent.iter().filter(|own| !own.value.is_empty() && is_whole(&own.value)).map(|own| own.key.name);
        let may_have = |name: &str| guard.key(name).is_some_and(|key| guard.binds(key, &origin));
        let unbound = redactor.names_in(url.as_str().as_bytes()).chain(whole).find(|name| !may_have(name));
        if let Some(name) = redactor
            .names_in(url[..Position::AfterHost].as_bytes())
            .next()
            .filter(|_| origin != self.origin)
            .or(unbound)
        {
            return Err(Error::Refused(format!("a redirect would take the key {name} to {host} in its URL")));
        }
        if points_to_result(status) {
            self.become_get();
        }
        for (name, header) in self.carried.iter().filter(|(name, _)| !is_bound(guard, name, &origin)) {
            let refusal = || Error::Refused(format!("a redirect would take the key {name} to {host} in the body"));
            remove_header(&mut self.headers, header.as_ref().ok_or_else(refusal)?);
        }
        if origin != self.origin {
            // A tool may have built these from an input or a pass-in key, which no `hosts` binds.
            for credential in ["authorization", "proxy-authorization", "cookie"] {
                remove_header(&mut self.headers, credential);
            }
            self.origin_headers.iter().for_each(|name| remove_header(&mut self.headers, name));
        }
        (self.url, self.origin) = (url, origin);
        Ok(())
    }
}

/// The URL that a server gave for its next page.
pub(crate) struct PageLink {
    pub url: Url,
    /// Whether a GET fetched the page before it.
    pub is_get: bool,
}

/// Whether the server has carried a request out, and says where its result is.
pub(in crate::egress) fn points_to_result(status: StatusCode) -> bool {
    status == StatusCode::SEE_OTHER
}

pub(in crate::egress) fn as_redirect(error: Error) -> Error {
    match error {
        Error::Refused(why) => Error::Refused(format!("a redirect cannot be followed: {why}")),
        other => other,
    }
}

/// Whether a placeholder may take the key `name` to `origin`.
fn is_bound(guard: Guard<'_>, name: &str, origin: &Origin) -> bool {
    guard.key(name).is_some_and(|key| key.is_sent_itself() && guard.binds(key, origin))
}
