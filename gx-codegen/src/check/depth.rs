//! Chains of types that are too long for the compiler, which follows one to its end to prove it `Send` or to drop it.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::types::{Kind, Presence, TypeId, Types};
use crate::source::Sink;

/// The compiler's default `recursion_limit`, less the steps inside a scalar and around a call's result.
pub(crate) const MOST_STEPS: usize = 110;
/// The steps from a `Vec` or a `BTreeMap` to its items. A struct, an enum or an `Option` takes one.
pub(crate) const CONTAINER: usize = 3;

/// Reports the first of `ids` that starts such a chain.
pub(super) fn check(sink: &Sink<'_>, types: &mut Types<'_>, ids: &[TypeId]) {
    let mut chains = Chains { types, lengths: BTreeMap::new(), circular: BTreeSet::new() };
    if let Some(&id) = ids.iter().find(|id| chains.length(**id, false, MOST_STEPS).is_none()) {
        let help = "give a property in the middle of the chain `type: any`";
        sink.error(types[id].span, "the types inside this one nest too deep for the Rust compiler", help);
        types[id].is_faulty = true;
    }
}

struct Chains<'t, 'a> {
    types: &'t Types<'a>,
    lengths: BTreeMap<TypeId, usize>,
    /// The types that are being followed, or that lead into a circle. How far the compiler goes round one depends on
    /// where it enters, so each counts only the first time that it is met.
    circular: BTreeSet<TypeId>,
}

impl Chains<'_, '_> {
    /// The steps of the longest chain from `id`, unless that is more than `room`.
    fn length(&mut self, id: TypeId, is_optional: bool, room: usize) -> Option<usize> {
        let (types, option) = (self.types, usize::from(is_optional || self.types.is_nullable(id)));
        let (id, room) = (types.resolve(id), room.checked_sub(option)?);
        if let Some(&length) = self.lengths.get(&id) {
            return (length <= room).then_some(option + length);
        }
        // Only what a file declares can be changed there.
        if types[id].written.is_none() || types[id].is_faulty || !self.circular.insert(id) {
            return Some(option);
        }
        let (own, fields) = match &types[id].kind {
            Kind::List(_) | Kind::Map(_) => (CONTAINER, &[][..]),
            Kind::Record { fields, .. } => (1, &fields[..]),
            Kind::Union { .. } => (1, &[][..]),
            _ => (0, &[][..]),
        };
        let (room, children, mut longest) = (room.checked_sub(own)?, types.children(id), 0);
        for (position, child) in children.iter().enumerate() {
            let is_optional = fields.get(position).is_some_and(|field| matches!(field.presence, Presence::Optional));
            let is_rest = matches!(types[id].kind, Kind::Record { .. }) && position == fields.len();
            let map = if is_rest { CONTAINER } else { 0 };
            longest = longest.max(map + self.length(*child, is_optional, room.checked_sub(map)?)?);
        }
        if children.iter().all(|child| !self.circular.contains(&types.resolve(*child))) {
            self.circular.remove(&id);
            self.lengths.insert(id, own + longest);
        }
        Some(option + own + longest)
    }
}
