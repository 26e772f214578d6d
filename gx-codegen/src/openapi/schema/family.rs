//! A base with a `discriminator`, and the subtypes that stand in for it.

use std::collections::{HashMap, HashSet};

use crate::openapi::schema::flat::{Flat, Flattener};
use crate::openapi::schema::hierarchy::{Discriminator, is_base};
use crate::openapi::schema::tags::TagReader;
use crate::openapi::tree::{JsonNode, NodeId};

/// A schema that a value of some base can be.
pub(super) struct Subtype<'a> {
    pub schema: &'a JsonNode<'a>,
    pub tags: Vec<&'a str>,
    /// Whether it has subtypes of its own under another tag.
    pub has_other_tag: bool,
}

/// The values of the tag for a base and each of its subtypes, by the base.
#[derive(Default)]
pub(super) struct Families<'a>(HashMap<NodeId, HashMap<NodeId, Vec<&'a str>>>);

impl<'a> Families<'a> {
    /// The tag of `schema`, and what a value of it can be: itself, unless it is abstract, and its subtypes. `None` if
    /// it has none. `flat` is made of `schema` alone.
    pub fn subtypes(
        &mut self,
        flattener: &Flattener<'_, 'a>,
        schema: &'a JsonNode<'a>,
        flat: &Flat<'a>,
    ) -> Option<(&'a str, Vec<Subtype<'a>>)> {
        if !flattener.hierarchy.is_kin(schema) || flat.choice().is_some() {
            return None;
        }
        let (base, tag) = bases(flat).pop()?;
        let family = self.of(flattener, base, tag);
        let subtype = |schema: &'a JsonNode<'a>| {
            Some(Subtype { schema, tags: family.get(&schema.id())?.clone(), has_other_tag: !has_same_tag(schema, tag) })
        };
        let descendants = flattener.hierarchy.descendants(schema, &|schema| has_same_tag(schema, tag));
        let subtypes: Vec<Subtype<'a>> = descendants.into_iter().filter_map(subtype).collect();
        (!subtypes.is_empty()).then(|| (tag, subtype(schema).into_iter().chain(subtypes).collect()))
    }

    /// Each tag for which the schema of `flat` has one value, since it is a subtype or extends one.
    pub fn own_tags(&mut self, flattener: &Flattener<'_, 'a>, flat: &Flat<'a>) -> Vec<(&'a str, &'a str)> {
        let own_tag = |(base, tag): (&'a JsonNode<'a>, &'a str)| {
            let family = self.of(flattener, base, tag);
            let mut below_base = flat.leaves.iter().rev().take_while(|leaf| leaf.id() != base.id());
            match below_base.find_map(|leaf| family.get(&leaf.id()))?[..] {
                [only] => Some((tag, only)),
                _ => None,
            }
        };
        bases(flat).into_iter().filter_map(own_tag).collect()
    }

    fn of(
        &mut self,
        flattener: &Flattener<'_, 'a>,
        base: &'a JsonNode<'a>,
        tag: &'a str,
    ) -> &HashMap<NodeId, Vec<&'a str>> {
        self.0.entry(base.id()).or_insert_with(|| family(flattener, base, tag))
    }
}

/// For each tag of `flat`, the first base that has it.
fn bases<'a>(flat: &Flat<'a>) -> Vec<(&'a JsonNode<'a>, &'a str)> {
    let mut seen = HashSet::new();
    let bases = flat.leaves.iter().filter(|leaf| flat.kin.contains(&leaf.id()) && is_base(leaf));
    let tagged = bases.filter_map(|leaf| Some((*leaf, Discriminator::declared_by(leaf)?.property)));
    tagged.filter(|(_, tag)| seen.insert(*tag)).collect()
}

fn has_same_tag(schema: &JsonNode<'_>, tag: &str) -> bool {
    Discriminator::declared_by(schema).is_none_or(|own| own.property == tag)
}

fn family<'a>(flattener: &Flattener<'_, 'a>, base: &'a JsonNode<'a>, tag: &'a str) -> HashMap<NodeId, Vec<&'a str>> {
    let descendants = flattener.hierarchy.descendants(base, &|schema| has_same_tag(schema, tag));
    let flats: Vec<Flat<'a>> =
        [base].into_iter().chain(descendants).filter_map(|schema| flattener.flatten(&[schema]).ok()).collect();
    if flats.first().is_none_or(|flat| flat.parts[0].id() != base.id()) {
        return HashMap::new();
    }
    let mut reader = TagReader::new(flattener, tag, Discriminator::declared_by(base), &[]);
    let values = reader.values_of_all(&flats.iter().collect::<Vec<_>>());

    let mapping: Vec<_> = Discriminator::declared_by(base).into_iter().flat_map(Discriminator::mapping).collect();
    let is_mapped = mapping.iter().any(|(_, name)| Some(*name) == flattener.hierarchy.name(base));
    let is_abstract = !is_mapped && (!mapping.is_empty() || values[0].len() != 1);

    let mut family: HashMap<NodeId, Vec<&'a str>> = HashMap::new();
    for (flat, values) in flats.iter().zip(values).skip(usize::from(is_abstract)) {
        // One with the same tag as a schema that it extends only reuses that one's fields.
        let is_reuse = flat.leaves.iter().any(|leaf| family.get(&leaf.id()) == Some(&values));
        if !is_reuse && !values.is_empty() {
            family.insert(flat.parts[0].id(), values);
        }
    }
    family
}
