//! What the tags of unions mean for their members: which a builder fills, and which a variant stands for.

use std::collections::{BTreeSet, HashMap, HashSet};

use gx_core::json::{self, Value};
use gx_core::union::spelling;

use crate::model::types::{Field, Kind, Member, Presence, TypeId, Types};

pub(super) struct MemberTags<'a> {
    /// For a record and a field of it, every value that names the record in some union.
    values: HashMap<(TypeId, &'a str), BTreeSet<&'a str>>,
    /// The records that may have a key that only a union of theirs knows.
    with_further_keys: HashSet<TypeId>,
}

impl<'a> MemberTags<'a> {
    pub fn new(types: &Types<'a>) -> Self {
        let mut tags = Self { values: HashMap::new(), with_further_keys: HashSet::new() };
        for id in types.ids() {
            for (tag, value) in &types[id].own_tags {
                tags.values.entry((id, *tag)).or_default().insert(value);
            }
            let Kind::Union { members, tag, overlap } = &types[id].kind else { continue };
            if let Some(tag) = tag {
                members.iter().for_each(|member| tags.add_member(types, member, tag));
            }
            if *overlap {
                let is_record = |id: &TypeId| matches!(types[*id].kind, Kind::Record { .. });
                let records: Vec<TypeId> = types.alternatives(id).into_iter().filter(is_record).collect();
                if records.len() > 1 {
                    tags.with_further_keys.extend(records);
                }
            }
        }
        tags
    }

    fn add_member(&mut self, types: &Types<'a>, member: &Member<'a>, tag: &'a str) {
        if member.tags.is_empty() || has_tag(types, member.ty, tag) {
            return;
        }
        for record in types.alternatives(member.ty) {
            if types.field(record, tag).is_some() {
                self.values.entry((record, tag)).or_default().extend(&member.tags);
            } else {
                self.with_further_keys.insert(record);
            }
        }
    }

    /// The value that the builder of `record` gives `field`, if that is a tag with only one.
    pub fn filled(&self, types: &Types<'a>, record: TypeId, field: &Field<'a>) -> Option<Value> {
        if matches!(field.presence, Presence::Default(_)) {
            return None;
        }
        let ty = &types[types.resolve(field.ty)];
        let is_allowed =
            |value: &&&str| ty.allowed_values().is_none_or(|all| all.iter().any(|own| spelling(*own) == **value));
        let mut values = self.values.get(&(record, field.name))?.iter().filter(is_allowed);
        let (Some(only), None) = (values.next(), values.next()) else { return None };
        match (&ty.kind, json::parse(only)) {
            (Kind::String | Kind::Any, _) => Some(Value::string(only)),
            (Kind::Boolean, Ok(value @ Value::Bool(_))) => Some(value),
            (Kind::Integer | Kind::Unsigned | Kind::Number, Ok(value @ Value::Number(_))) => Some(value),
            _ => None,
        }
    }

    pub fn has_further_keys(&self, record: TypeId) -> bool {
        self.with_further_keys.contains(&record)
    }
}

/// Whether `id` is a union with this tag, whose own members say what it means for them.
fn has_tag(types: &Types<'_>, id: TypeId, tag: &str) -> bool {
    matches!(types.kind(id), Kind::Union { tag: Some(own), .. } if *own == tag)
}

/// Whether `member` has one tag and no field for it.
pub(super) fn is_implied(types: &Types<'_>, member: &Member<'_>, tag: &str) -> bool {
    let lacks_field = |id: TypeId| matches!(types[id].kind, Kind::Record { .. }) && types.field(id, tag).is_none();
    member.tags.len() == 1
        && !has_tag(types, member.ty, tag)
        && types.alternatives(member.ty).into_iter().all(lacks_field)
}
