//! How like a member of a union a value is that does not fit it.

use gx_core::union::Likeness;

use crate::codec::source::Source;
use crate::codec::typed::{Place, Record, Typed, filled};

pub(super) fn likeness(member: &mut dyn Typed, source: Source<'_>) -> Likeness {
    let is_same_kind = match filled(member) {
        Place::Record(record) if source.is_object() => return of_record(record, source),
        Place::Union(union) => {
            let positions = 0..union.members().listed.len();
            let of_member = |position| Some(likeness(union.select(position)?, source));
            return positions.filter_map(of_member).max().unwrap_or_default();
        }
        Place::Map(_) | Place::Object(_) => source.is_object(),
        Place::List(_) => source.item_count().is_some(),
        Place::Text(_) | Place::Choice(_) | Place::Bytes(_) => source.as_str().is_some(),
        Place::Integer(_) | Place::Unsigned(_) | Place::Float(_) | Place::Decimal(_) => source.as_number().is_some(),
        Place::Bool(_) => source.as_bool().is_some(),
        _ => false,
    };
    Likeness { is_same_kind, ..Likeness::default() }
}

fn of_record(record: &mut dyn Record, source: Source<'_>) -> Likeness {
    let mut likeness = Likeness { is_same_kind: true, ..Likeness::default() };
    for (key, value) in source.entries() {
        let Some(position) = record.position(key) else { continue };
        likeness.listed_keys += 1;
        if let (Place::Choice(choice), Some(text)) = (filled(record.field_mut(position)), value.as_str()) {
            likeness.listed_values += usize::from(choice.listed().contains(&text));
        }
    }
    likeness
}

/// Adds the names of the fields of `member`, or of any member of that.
pub(super) fn add_field_names(member: &mut dyn Typed, add: &mut dyn FnMut(&'static str)) {
    match filled(member) {
        Place::Record(record) => record.fields().listed.iter().for_each(|field| add(field.name)),
        Place::Union(union) => {
            for position in 0..union.members().listed.len() {
                if let Some(inner) = union.select(position) {
                    add_field_names(inner, add);
                }
            }
        }
        _ => {}
    }
}
