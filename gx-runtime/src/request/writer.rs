//! What generated code calls to put an input into a request.

use gx_core::rule::Subject;
use gx_core::wire::{fits_header, is_dot_segment};

use super::part::{self, Part, is_dropped};
use super::{Body, Escape, FORM, JSON, LONGEST_URL, Method, Place, Request, Slot};
use crate::input::{Field, InvalidInput, Path, Record, View, Violations, check_record};

/// A request under construction, in the order URL, headers, body.
pub struct Writer {
    request: Request,
    has_query: bool,
    /// Inputs that cannot stand where they were put, and why.
    misfits: Vec<(&'static str, String)>,
}

impl Writer {
    /// Starts with the scheme, the host and any port.
    pub fn new(method: Method, origin: &'static str) -> Self {
        let mut url = String::with_capacity(160);
        url.push_str(origin);
        Self { request: Request::new(method, url), has_query: false, misfits: Vec::new() }
    }

    /// Starts with the API's base URL, which shows as `shown` until the request is sent.
    pub fn base(method: Method, shown: &'static str) -> Self {
        let mut writer = Self::new(method, shown);
        writer.request.slots.push(Slot { name: "", place: Place::Base, range: 0..shown.len() });
        writer
    }

    /// Starts with a vault host. `port` is empty or starts with its colon.
    pub fn vault(method: Method, name: &'static str, port: &'static str) -> Self {
        let mut writer = Self::new(method, "https://");
        let Request { url, slots, .. } = &mut writer.request;
        let start = url.len();
        url.extend(["{", name, "}"]);
        slots.push(Slot { name, place: Place::Host, range: start..url.len() });
        url.push_str(port);
        writer
    }

    /// Writes the path.
    pub fn path(&mut self, parts: &[Part<'_>]) {
        // The input in the segment that is being written, if there is one.
        let mut open = None;
        for part in parts {
            match *part {
                Part::Text(text) => {
                    let end = open.and_then(|_| text.bytes().position(|byte| byte == b'/'));
                    let (own, rest) = text.split_at(end.unwrap_or(text.len()));
                    self.request.url.push_str(own);
                    if end.is_some() {
                        self.close_segment(open.take());
                        self.request.url.push_str(rest);
                    }
                }
                Part::Slashed(name, value) if let View::Text(text) = value.view() => {
                    open = Some(name);
                    for (index, segment) in text.split('/').enumerate() {
                        if index > 0 {
                            self.close_segment(open);
                            self.request.url.push('/');
                        }
                        Escape::Percent.push(&mut self.request.url, segment);
                    }
                }
                Part::Input(name, value) | Part::Slashed(name, value) | Part::Csv(name, value) => {
                    open = Some(name);
                    part::push(&mut self.request.url, value.view(), Escape::Percent);
                }
                Part::Key(_) => part.push(&mut self.request.url, Escape::Percent, Place::Url, &mut self.request.slots),
            }
        }
        self.close_segment(open);
    }

    #[inline]
    fn close_segment(&mut self, input: Option<&'static str>) {
        let url = &self.request.url;
        // Only a short segment can be at fault, so a long one is not searched to its start.
        if let Some(name) = input
            && let Some(length) = url.bytes().rev().take("/%2e%2e".len()).position(|byte| byte == b'/')
            && let Some(problem) = segment_problem(&url[url.len() - length..])
            && self.misfits.iter().all(|(other, _)| *other != name)
        {
            self.misfits.push((name, problem));
        }
    }

    /// Writes a query parameter. `key` is encoded already, with its `=`.
    pub fn query(&mut self, key: &'static str, value: &[Part<'_>]) {
        let Self { request: Request { url, slots, .. }, has_query, .. } = self;
        push_parameter(url, key, value, Place::Url, slots, |url| {
            url.push(if std::mem::replace(has_query, true) { '&' } else { '?' });
        });
    }

    /// Writes a query parameter that is one input and nothing else, as most are.
    pub fn query_input(&mut self, key: &'static str, value: &dyn Field) {
        self.query(key, &[Part::Input(key, value)]);
    }

    /// Writes a header that holds no input.
    pub fn fixed_header(&mut self, name: &'static str, value: &'static str) {
        self.request.headers.push((name.into(), value.into()));
    }

    /// Writes a header.
    pub fn header(&mut self, name: &'static str, value: &[Part<'_>]) {
        if is_dropped(value) {
            return;
        }
        let mut text = String::new();
        for part in value {
            let start = text.len();
            part.push(&mut text, Escape::None, Place::Header(self.request.headers.len()), &mut self.request.slots);
            if let Part::Input(input, _) | Part::Csv(input, _) = part
                && !fits_header(&text[start..])
            {
                let given = Subject::Text(&text[start..]);
                self.misfits
                    .push((input, format!("goes in a header, so it cannot hold a control character, got {given}")));
            }
        }
        self.request.headers.push((name.into(), text.into()));
    }

    /// Writes a JSON body. An object or list that absent inputs have emptied is still sent, at the top.
    pub fn json(&mut self, body: Body<'_>) {
        if matches!(body, Body::List(_) | Body::Object(_)) || !body.is_dropped() {
            let mut json = String::with_capacity(128);
            body.push(&mut json, &mut self.request.slots);
            self.request.set_body(JSON.into(), json.into_bytes());
        }
    }

    /// Writes a form-encoded body. Each key is as for [`query`](Self::query).
    pub fn form(&mut self, fields: &[(&'static str, &[Part<'_>])]) {
        let mut form = String::with_capacity(128);
        for (key, value) in fields {
            push_parameter(&mut form, key, value, Place::Body(Escape::Percent), &mut self.request.slots, |form| {
                form.push_str(if form.is_empty() { "" } else { "&" });
            });
        }
        self.request.set_body(FORM.into(), form.into_bytes());
    }

    /// The request, if `input`, which it was written from, is valid.
    pub fn finish(self, input: &dyn Record) -> Result<Request, InvalidInput> {
        let mut violations = Violations::default();
        check_record(input, &Path::Root, &mut violations);
        let request = self.report(&mut violations);
        violations.into_result().map(|()| request)
    }

    #[inline]
    pub(crate) fn report(self, violations: &mut Violations) -> Request {
        for (name, problem) in &self.misfits {
            violations.broken(&Path::Field(&Path::Root, name), &|| problem.clone());
        }
        if self.request.url.len() > LONGEST_URL {
            violations.broken(&Path::Root, &|| format!("make a URL longer than {LONGEST_URL} bytes; shorten them"));
        }
        self.request
    }
}

#[inline]
pub(super) fn segment_problem(segment: &str) -> Option<String> {
    (segment.is_empty() || is_dot_segment(segment))
        .then(|| format!("goes in the path, where a segment cannot be empty, \".\" or \"..\", got {segment:?}"))
}

#[inline]
fn push_parameter(
    out: &mut String,
    key: &str,
    value: &[Part<'_>],
    place: Place,
    slots: &mut Vec<Slot>,
    mut separate: impl FnMut(&mut String),
) {
    let mut start = |out: &mut String| {
        separate(out);
        out.push_str(key);
    };
    match value {
        [Part::Input(_, input)] => match input.view() {
            View::Absent => {}
            View::List(list) => list.items().for_each(|item| {
                start(out);
                part::push(out, item.view(), Escape::Percent);
            }),
            view => {
                start(out);
                part::push(out, view, Escape::Percent);
            }
        },
        _ if is_dropped(value) => {}
        _ => {
            start(out);
            value.iter().for_each(|part| part.push(out, Escape::Percent, place, slots));
        }
    }
}
