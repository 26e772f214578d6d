//! Which of the types that a description writes out in place are one Rust type, though they have no title.
//!
//! More than half of the enums in Stripe's and OpenAI's descriptions repeat another, and each costs the compiler as much
//! as two structs. Only a type's own text and place decide this, so others come and go without changing it.

use gx_core::text::stable_hash;

use crate::emit::layout::{Layout, Others};
use crate::model::types::{Kind, TypeId};

/// All that the Rust of such a type is made from.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    /// The field or the parameter that has the type.
    pub place: String,
    is_open: bool,
    makeup: Makeup,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Makeup {
    Values(Vec<String>),
    NoFields { has_builder: bool, takes_any_key: bool },
}

impl Likeness {
    /// That of the type at `path`, if it is an enum of strings or a struct without fields. A struct's fields have docs of
    /// their own, which sharing would lose.
    pub fn of(layout: &Layout<'_, '_>, id: TypeId, path: &str) -> Option<Self> {
        let ty = &layout.types[id];
        if !layout.is_imported || ty.written.is_some() || ty.name.is_some() || layout.is_error(id) {
            return None;
        }
        let makeup = match &ty.kind {
            Kind::Record { fields, rest: None } if fields.is_empty() && ty.conditional_keys.is_empty() => {
                let takes_any_key = layout.others(Some(id)) == Others::Unlisted;
                Makeup::NoFields { has_builder: layout.is_made(id), takes_any_key }
            }
            _ => Makeup::Values(ty.choices()?.into_iter().map(str::to_owned).collect()),
        };
        let place = path.rsplit('.').next().unwrap_or(path);
        Some(Self { place: place.into(), is_open: layout.is_open(id), makeup })
    }

    /// What tells it from others of its place.
    pub fn hash(&self) -> u32 {
        stable_hash(&format!("{self:?}"))
    }
}
