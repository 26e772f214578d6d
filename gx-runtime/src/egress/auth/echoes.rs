//! Tells a call's redactor what a server could echo.

use std::sync::Arc;

use crate::egress::auth::keys::Keys;
use crate::redact::{KeySetCache, Redactor};
use crate::request::{Location, Request};

pub(in crate::egress) fn redactor(cache: &Arc<KeySetCache>, keys: &Keys) -> Redactor {
    let redactor = Redactor::cached(cache, keys.secrets());
    keys.sent.iter().filter(|own| redactor.could_be_data(own.key.name)).for_each(|own| own.note_neighbours(&redactor));
    redactor
}

/// Notes what stands beside each placeholder of a key.
pub(in crate::egress) fn note_placeholders(redactor: &Redactor, request: &Request) {
    for slot in request.slots.iter().filter(|slot| redactor.could_be_data(slot.name)) {
        let (label, text) = match slot.place {
            Location::Header(index) if let Some((name, value)) = request.headers().nth(index) => {
                (format!("{name}: "), value.as_bytes())
            }
            Location::Body(_) => (String::new(), request.inline_body()),
            _ => (String::new(), request.url.as_bytes()),
        };
        if let (Some(before), Some(after)) = (text.get(..slot.range.start), text.get(slot.range.end..)) {
            let near = &before[before.len().saturating_sub(100)..];
            redactor.sent_between(slot.name, [label.as_bytes(), near].concat(), after);
        }
    }
}
