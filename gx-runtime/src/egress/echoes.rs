//! Tells a call's redactor what a server could echo, and keeps what it has hidden from being written back.

use std::sync::Arc;

use gx_core::policy::KeyUse;

use super::keys::Keys;
use crate::error::Error;
use crate::policy::Policy;
use crate::redact::{KeySetCache, Redactor, Secret};
use crate::request::{Place, Request};

pub(super) fn redactor(cache: &Arc<KeySetCache>, policy: &Policy, keys: &Keys) -> Redactor {
    let sent = keys.sent.iter().map(|(name, value)| Secret::key(name, value));
    let readable = keys.readable.iter().map(|(name, value)| Secret::in_messages_only(name, value));
    let redactor = Redactor::cached(cache, sent.chain(readable));
    for key in policy.keys.iter().filter(|key| redactor.could_be_data(key.name)) {
        match key.usage {
            KeyUse::Header(header, before, after) => {
                redactor.sent_between(key.name, format!("{header}: {before}"), after)
            }
            KeyUse::Query(parameter) => redactor.sent_between(key.name, format!("{parameter}="), ""),
            _ => {}
        }
    }
    redactor
}

/// Notes what stands beside each placeholder of a key.
pub(super) fn note_placeholders(redactor: &Redactor, request: &Request) {
    for slot in request.slots.iter().filter(|slot| redactor.could_be_data(slot.name)) {
        let (label, text) = match slot.place {
            Place::Header(index) if let Some((name, value)) = request.headers().nth(index) => {
                (format!("{name}: "), value.as_bytes())
            }
            Place::Body(_) => (String::new(), request.body().unwrap_or_default()),
            _ => (String::new(), request.url.as_bytes()),
        };
        if let (Some(before), Some(after)) = (text.get(..slot.range.start), text.get(slot.range.end..)) {
            let near = &before[before.len().saturating_sub(100)..];
            redactor.sent_between(slot.name, [label.as_bytes(), near].concat(), after);
        }
    }
}

/// A record that was read with its key hidden would store the mark over the key.
pub(super) fn refuse_marks(keys: &Keys, request: &Request) -> Result<(), Error> {
    let headers = || request.headers().map(|(_, value)| value.as_bytes());
    let texts = || [request.url.as_bytes(), request.body().unwrap_or_default()].into_iter().chain(headers());
    match keys.sent.iter().find(|(name, _)| texts().any(|text| holds_mark(text, name))) {
        Some((name, _)) => Err(Error::Refused(format!(
            "an input holds `[{name}]`, which stands for a hidden key and would be stored in its place; leave that value out"
        ))),
        None => Ok(()),
    }
}

fn holds_mark(text: &[u8], name: &str) -> bool {
    memchr::memchr2_iter(b'[', b'%', text).any(|start| match &text[start..] {
        [b'[', rest @ ..] => rest.strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"]")),
        [b'%', b'5', b'B' | b'b', rest @ ..] => match rest.strip_prefix(name.as_bytes()) {
            // Before `=` it is in a parameter's name, as in `auth[TOKEN]=`.
            Some([b'%', b'5', b'D' | b'd', rest @ ..]) => !rest.starts_with(b"="),
            _ => false,
        },
        _ => false,
    })
}
