//! Writes a JSON body.

use super::part::{Part, is_dropped};
use super::{Escape, Place, Slot};
use crate::input::{Field, View};

/// A `body`, with its inputs in place.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    /// JSON that holds no placeholder.
    Fixed(&'static str),
    /// A string that is exactly `{name}`, which keeps the input's type.
    Input(&'a dyn Field),
    /// Any other string with a placeholder.
    Text(&'a [Part<'a>]),
    /// A list that holds a placeholder.
    List(&'a [Body<'a>]),
    /// An object that holds a placeholder. Each key is JSON already, with its colon.
    Object(&'a [(&'static str, Body<'a>)]),
}

impl Body<'_> {
    /// Whether absent inputs leave nothing of this value.
    pub(super) fn is_dropped(&self) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Input(value) => matches!(value.view(), View::Absent),
            Self::Text(parts) => is_dropped(parts),
            Self::List(items) => items.iter().all(Self::is_dropped),
            Self::Object(entries) => entries.iter().all(|(_, value)| value.is_dropped()),
        }
    }

    pub(super) fn push(&self, out: &mut String, slots: &mut Vec<Slot>) {
        match *self {
            Self::Fixed(json) => out.push_str(json),
            Self::Input(value) => out.push_str(&serde_json::to_string(&value.view()).unwrap_or_default()),
            Self::Text(parts) => {
                out.push('"');
                parts.iter().for_each(|part| part.push(out, Escape::Json, Place::Body(Escape::Json), slots));
                out.push('"');
            }
            Self::List(items) => push_members(out, ['[', ']'], items.iter().map(|item| ("", item)), slots),
            Self::Object(entries) => push_members(out, ['{', '}'], entries.iter().map(|(k, v)| (*k, v)), slots),
        }
    }
}

fn push_members<'a>(
    out: &mut String,
    [open, close]: [char; 2],
    members: impl Iterator<Item = (&'a str, &'a Body<'a>)>,
    slots: &mut Vec<Slot>,
) {
    out.push(open);
    for (index, (key, value)) in members.filter(|(_, value)| !value.is_dropped()).enumerate() {
        out.extend([if index == 0 { "" } else { "," }, key]);
        value.push(out, slots);
    }
    out.push(close);
}
