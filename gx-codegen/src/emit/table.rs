//! The packed table of a struct or a union, from which the runtime reads, checks and writes it.

use bumpalo::Bump;
use gx_core::packed::pack;
use gx_core::rule::Rule;
use gx_core::table::{self, Rules};

use crate::emit::builder::RustField;
use crate::emit::layout::Layout;
use crate::model::types::{Field, Kind, Presence, TypeId};

pub(super) fn of_record(
    layout: &Layout<'_, '_>,
    name: &str,
    fields: &[Field<'_>],
    rust: &[RustField<'_>],
    rest: Option<TypeId>,
) -> String {
    let arena = Bump::new();
    let fields = fields.iter().zip(rust).map(|(field, own)| {
        let presence = match own.presence {
            Presence::Required => table::Presence::Required,
            Presence::Optional => table::Presence::Optional,
            Presence::RequiredInResults => table::Presence::ReadOnly,
            Presence::RequiredInRequests => table::Presence::WriteOnly,
            Presence::Default(default) => table::Presence::Or(default),
        };
        table::Field(field.name, presence, rules(layout, own.ty, &arena))
    });
    pack(&table::Fields(name, &Vec::from_iter(fields), rest.map(|values| rules(layout, values, &arena))))
}

/// Each member is its type, and the values of `tag` that name it.
pub(super) fn of_union<'m>(
    layout: &Layout<'_, '_>,
    tag: Option<&str>,
    members: impl Iterator<Item = (TypeId, &'m [&'m str])>,
) -> String {
    let arena = Bump::new();
    let members = members.map(|(ty, tags)| table::Member(tags, rules(layout, ty, &arena)));
    pack(&table::Members(tag, &Vec::from_iter(members)))
}

/// For a list or a map that holds itself.
pub(super) fn of_newtype(layout: &Layout<'_, '_>, id: TypeId) -> String {
    pack(&table::Members(None, &[table::Member(&[], own_rules(layout, id, &Bump::new()))]))
}

/// The rules that the Rust type does not keep itself, or have in a table of its own.
fn rules<'r>(layout: &Layout<'r, '_>, id: TypeId, arena: &'r Bump) -> Rules<'r> {
    let id = layout.types.resolve(id);
    if layout.is_newtype(id) || layout.types[id].choices().is_some() { &[] } else { own_rules(layout, id, arena) }
}

/// A result needs only those that tell a union's members apart.
fn own_rules<'r>(layout: &Layout<'r, '_>, id: TypeId, arena: &'r Bump) -> Rules<'r> {
    let (ty, is_checked) = (&layout.types[id], layout.is_in_input(id));
    let mut own: Vec<Rule<'r>> = ty.rules().filter(|rule| is_checked || matches!(rule, Rule::OneOf(_))).collect();
    if let Kind::List(Some(inner)) | Kind::Map(Some(inner)) = ty.kind
        && let each @ [_, ..] = rules(layout, inner, arena)
    {
        own.push(Rule::Each(each));
    }
    if own.is_empty() { &[] } else { arena.alloc_slice_copy(&own) }
}
