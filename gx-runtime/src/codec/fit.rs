//! How well a value suits a member of a union.

use crate::codec::source::Source;
use crate::codec::typed::{Choice, Place, Typed};

/// How well a member of a union has taken a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    /// The scalars that it kept.
    pub kept: usize,
    /// The fields that it dropped, and the values that it kept only in part or as unlisted.
    pub flaws: usize,
    pub has_failed: bool,
}

impl Fit {
    pub fn add(&mut self, other: Self) {
        (self.kept, self.flaws) = (self.kept + other.kept, self.flaws + other.flaws);
        self.has_failed |= other.has_failed;
    }
}

/// How likely it is that `source`, which fits no member, was meant as `member`.
pub(super) fn nearness(member: Option<&mut dyn Typed>, source: Source<'_>) -> usize {
    let is_kind = |is_kind: bool| usize::from(is_kind);
    match member.map_or(Place::Nothing, Typed::place) {
        Place::Record(record) if source.is_object() => {
            let mut weigh = |(key, value): (&str, Source<'_>)| {
                let is_listed =
                    |choice: &dyn Choice| value.as_str().is_some_and(|text| choice.listed().contains(&text));
                match record.position(key).map(|position| record.field_mut(position).place()) {
                    Some(Place::Choice(choice)) if is_listed(choice) => 4,
                    field => usize::from(field.is_some()),
                }
            };
            1 + source.entries().map(&mut weigh).sum::<usize>()
        }
        Place::Union(union) => {
            (0..union.members().1.len()).map(|position| nearness(union.select(position), source)).max().unwrap_or(0)
        }
        Place::Optional(optional) => nearness(Some(optional.fill()), source),
        Place::Map(_) | Place::Object(_) => is_kind(source.is_object()),
        Place::List(_) => is_kind(source.item_count().is_some()),
        Place::Text(_) | Place::Choice(_) | Place::Bytes(_) => is_kind(source.as_str().is_some()),
        Place::Integer(_) | Place::Unsigned(_) | Place::Float(_) => is_kind(source.as_number().is_some()),
        Place::Bool(_) => is_kind(source.as_bool().is_some()),
        Place::Nothing | Place::Record(_) | Place::Json(_) => 0,
    }
}
