//! Types that refer to themselves in a way that no value could satisfy.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::types::{Kind, Presence, TypeId, Types};
use crate::report::source::Sink;

/// Reports each such type among `ids`, and cuts its circle, so that later checks can follow types freely.
pub(super) fn check(sink: &Sink<'_>, types: &mut Types<'_>, ids: &[TypeId]) {
    let refuse = |types: &mut Types<'_>, id: TypeId, message: String, help: &str| {
        sink.error(types[id].span, message, help);
        (types[id].kind, types[id].is_faulty) = (Kind::Any, true);
    };
    let name = |types: &Types<'_>, id: TypeId| types[id].name.map_or("this type".into(), |name| format!("`{name}`"));
    // Every circle passes through a named type.
    if ids.iter().any(|id| types[*id].name.is_some()) {
        let same_value = |id: TypeId| match types[id].kind {
            Kind::Named(_) | Kind::Union { .. } => (types.children(id), Dependence::All),
            _ => (Vec::new(), Dependence::All),
        };
        for id in one_of_each_circle(ids, same_value) {
            let help = "a type can hold itself only inside an object or a list";
            refuse(types, id, format!("{} is defined as itself", name(types, id)), help);
        }
        for id in one_of_each_circle(ids, |id| required(types, id)) {
            let help = "give the field that leads back to it `required: false` or `nullable: true`";
            refuse(types, id, format!("{} requires itself, so no value could end", name(types, id)), help);
        }
    }
}

/// Whether something depends on all of what it refers to, or on any one.
#[derive(Clone, Copy)]
pub(super) enum Dependence {
    All,
    One,
}

/// The types that a value of `id` cannot do without.
fn required(types: &Types<'_>, id: TypeId) -> (Vec<TypeId>, Dependence) {
    match &types[id].kind {
        _ if types[id].nullable => (Vec::new(), Dependence::All),
        Kind::Record { fields, .. } => {
            let needed = fields.iter().filter(|field| !matches!(field.presence, Presence::Optional));
            (needed.map(|field| field.ty).collect(), Dependence::All)
        }
        Kind::Named(target) => (vec![*target], Dependence::All),
        Kind::Union { .. } => (types.children(id), Dependence::One),
        _ => (Vec::new(), Dependence::All),
    }
}

/// One type from each circle of needs among `ids`: the one that was declared first. Types outside `ids` need nothing.
pub(super) fn one_of_each_circle(ids: &[TypeId], needs: impl Fn(TypeId) -> (Vec<TypeId>, Dependence)) -> Vec<TypeId> {
    // For each type that is not yet known to end: what it refers to, and for how many of those it still waits.
    let (mut waiting, mut users) = (BTreeMap::new(), BTreeMap::<TypeId, Vec<TypeId>>::new());
    for &id in ids {
        let (inner, needs) = needs(id);
        inner.iter().for_each(|inner| users.entry(*inner).or_default().push(id));
        let count = if let Dependence::One = needs { inner.len().min(1) } else { inner.len() };
        if count > 0 {
            waiting.insert(id, (inner, count));
        }
    }
    let mut ended: Vec<TypeId> = users.keys().copied().filter(|id| !waiting.contains_key(id)).collect();
    let mut found = Vec::new();
    loop {
        while let Some(id) = ended.pop() {
            for user in users.remove(&id).unwrap_or_default() {
                let Some((_, count)) = waiting.get_mut(&user) else { continue };
                *count -= 1;
                if *count == 0 {
                    waiting.remove(&user);
                    ended.push(user);
                }
            }
        }
        // Each type that is left waits for another that is left, so following them leads into a circle.
        let next = |id: &TypeId| waiting.get(id)?.0.iter().copied().find(|inner| waiting.contains_key(inner));
        let mut seen = BTreeSet::new();
        let Some(start) = std::iter::successors(waiting.keys().next().copied(), next).find(|id| !seen.insert(*id))
        else {
            return found;
        };
        let first = std::iter::successors(next(&start), next).take_while(|id| *id != start).fold(start, TypeId::min);
        waiting.remove(&first);
        ended.push(first);
        found.push(first);
    }
}
