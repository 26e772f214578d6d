//! The inputs and the fields of a reply in which paging could show, from their types or from an example.

use crate::model::types::{Kind, TypeId, Types};
use crate::openapi::tree::{Data, JsonNode};

const DEPTH: usize = 3;
const MOST_FIELDS: usize = 2000;
/// Parts of the names of objects that are worth looking into.
const ENVELOPES: [&str; 8] = ["meta", "pag", "link", "cursor", "next", "result", "embedded", "data"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlotShape {
    Text,
    Integer,
    Flag,
    /// Whether its items are objects, and whether they have an `id`.
    List(bool, bool),
    Other,
}

/// An input, or a field of the reply.
#[derive(Clone)]
pub(super) struct Slot {
    pub path: Vec<String>,
    /// The last name, as it is compared.
    pub word: String,
    pub shape: SlotShape,
}

pub(super) fn word(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn slot(path: &[&str], shape: SlotShape) -> Slot {
    Slot { path: path.iter().map(|name| (*name).into()).collect(), word: word(path.last().unwrap_or(&"")), shape }
}

fn opens(path: &[&str]) -> bool {
    path.len() < DEPTH
        && path.last().is_none_or(|last| *last == "body" || ENVELOPES.iter().any(|own| word(last).contains(own)))
}

/// `id`, or each of its members if it is a union.
fn members<'t, 'a>(types: &'t Types<'a>, id: TypeId) -> Vec<&'t Kind<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![id]);
    for _ in 0..256 {
        match pending.pop().map(|id| types.kind(id)) {
            Some(Kind::Union { members, .. }) => pending.extend(members.iter().rev().map(|member| member.ty)),
            Some(kind) => found.push(kind),
            None => break,
        }
    }
    found
}

pub(super) fn of_type(types: &Types<'_>, id: TypeId, path: &[&str], slots: &mut Vec<Slot>) {
    let kinds = members(types, id);
    let has_record = kinds.iter().any(|kind| matches!(kind, Kind::Record { .. }));
    for kind in kinds.into_iter().take(MOST_FIELDS.saturating_sub(slots.len())) {
        let shape = match kind {
            Kind::String => SlotShape::Text,
            Kind::Integer | Kind::Unsigned => SlotShape::Integer,
            Kind::Boolean => SlotShape::Flag,
            Kind::List(item) if !has_record => {
                let items = item.map(|item| members(types, item)).unwrap_or_default();
                let has_id = |kind: &&Kind<'_>| matches!(kind, Kind::Record { fields, .. } if fields.iter().any(|own| own.name == "id"));
                SlotShape::List(
                    !items.iter().any(|kind| matches!(kind, Kind::String)),
                    !items.is_empty() && items.iter().all(has_id),
                )
            }
            Kind::Record { fields, .. } if opens(path) => {
                fields.iter().for_each(|field| of_type(types, field.ty, &[path, &[field.name]].concat(), slots));
                continue;
            }
            _ => SlotShape::Other,
        };
        slots.push(slot(path, shape));
    }
}

pub(super) fn of_example(node: &JsonNode<'_>, path: &[&str], slots: &mut Vec<Slot>) {
    let shape = match node.data {
        Data::Text(_) => SlotShape::Text,
        Data::Bool(_) => SlotShape::Flag,
        Data::List(items) => {
            SlotShape::List(items.iter().all(JsonNode::is_map), items.first().is_some_and(|item| item.has("id")))
        }
        Data::Map(entries, _) if opens(path) => {
            return entries.iter().for_each(|entry| of_example(entry, &[path, &[entry.key]].concat(), slots));
        }
        _ => SlotShape::Other,
    };
    slots.push(slot(path, shape));
}
