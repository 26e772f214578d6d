//! Looks into a schema without building its type, which `pick` may have made needless.

use gx_core::json::Value;

use super::build::Schemas;
use crate::openapi::schema::flat::{Flat, Flattener};
use crate::openapi::schema::keywords::Kinds;
use crate::openapi::tree::JsonNode;

/// How many members of unions are looked at.
const MOST_ALTERNATIVES: usize = 256;

/// What a value can be: each member of each of some schemas.
pub(crate) struct Probe<'p, 'a> {
    flattener: &'p Flattener<'p, 'a>,
    alternatives: Vec<Flat<'a>>,
}

impl<'a> Schemas<'_, 'a> {
    /// A value of any of `schemas`.
    pub fn probe(&self, schemas: &[&'a JsonNode<'a>]) -> Probe<'_, 'a> {
        Probe::new(&self.flattener, schemas.iter().map(|schema| vec![*schema]).collect())
    }
}

impl<'p, 'a> Probe<'p, 'a> {
    /// Each of `pending` is schemas that hold together.
    fn new(flattener: &'p Flattener<'p, 'a>, mut pending: Vec<Vec<&'a JsonNode<'a>>>) -> Self {
        let mut alternatives = Vec::new();
        pending.reverse();
        for _ in 0..MOST_ALTERNATIVES {
            let Some(parts) = pending.pop() else { break };
            let Ok(flat) = flattener.refine(&parts) else { continue };
            // Without `type: array`, descriptions use a tuple where they mean `anyOf`.
            let places = flat.last("items").filter(|_| flat.kinds == Kinds::NONE).map_or(&[][..], JsonNode::items);
            match flat.choice() {
                Some(choice) => pending.extend(choice.members.iter().rev().map(|own| [&parts[..], &[*own]].concat())),
                None if !places.is_empty() => pending.extend(places.iter().rev().map(|place| vec![place])),
                None => alternatives.push(flat),
            }
        }
        Self { flattener, alternatives }
    }

    fn inner(&self, parts_of: impl Fn(&Flat<'a>) -> Vec<&'a JsonNode<'a>>) -> Self {
        Self::new(self.flattener, self.alternatives.iter().map(parts_of).filter(|parts| !parts.is_empty()).collect())
    }

    pub fn field(&self, name: &str) -> Self {
        self.inner(|flat| flat.property(name))
    }

    pub fn items(&self) -> Self {
        self.inner(|flat| flat.all("items").collect())
    }

    /// Each field that some alternative lists, once.
    pub fn field_names(&self) -> Vec<&'a str> {
        let listed = self.alternatives.iter().flat_map(|flat| flat.all("properties")).flat_map(JsonNode::entries);
        let mut seen = std::collections::HashSet::new();
        listed.map(|property| property.key).filter(|name| seen.insert(*name)).collect()
    }

    fn all(&self, holds: impl Fn(&Flat<'a>) -> bool) -> bool {
        !self.alternatives.is_empty() && self.alternatives.iter().all(holds)
    }

    pub fn requires(&self, name: &str) -> bool {
        self.all(|flat| flat.all("required").flat_map(JsonNode::items).any(|own| own.as_text() == Some(name)))
    }

    pub fn always_lists(&self, name: &str) -> bool {
        self.all(|flat| flat.has_property(name))
    }

    /// Whether every alternative has the field `name`, with `true` for its only value.
    pub fn has_true(&self, name: &str) -> bool {
        let is_true = |flat: &Flat<'a>| matches!(flat.values()[..], [only] if only.json() == Value::Bool(true));
        self.always_lists(name) && self.field(name).all(is_true)
    }

    /// Whether it lists fields, and says nothing of others.
    pub fn lists_all_fields(&self) -> bool {
        let has_others =
            |flat: &Flat<'a>| flat.last("additionalProperties").is_some_and(|others| others.as_bool() != Some(false));
        self.all(|flat| flat.last("properties").is_some() && !has_others(flat))
    }

    fn can_be(&self, kinds: Kinds) -> bool {
        self.alternatives.iter().any(|flat| flat.likely_kinds().and(kinds) == kinds)
    }

    pub fn can_be_text(&self) -> bool {
        self.can_be(Kinds::STRING)
    }

    pub fn can_be_integer(&self) -> bool {
        self.can_be(Kinds::INTEGER)
    }

    pub fn can_be_boolean(&self) -> bool {
        self.can_be(Kinds::BOOLEAN)
    }

    pub fn can_be_list(&self) -> bool {
        self.can_be(Kinds::LIST)
    }

    pub fn is_url(&self) -> bool {
        self.alternatives.iter().any(|flat| {
            matches!(flat.text("format"), Some("uri" | "url" | "uri-reference" | "iri"))
                || flat.text("example").is_some_and(is_url)
        })
    }
}

pub(crate) fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}
