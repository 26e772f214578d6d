//! Looks into a schema without building its type, which `pick` may have made needless.

use gx_core::json::Value;

use crate::openapi::schema::flat::{Flat, Flattener};
use crate::openapi::schema::keywords::{self, Kinds};
use crate::openapi::schema::scalar;
use crate::openapi::tree::JsonNode;

/// How many members of unions are looked at.
const MOST_ALTERNATIVES: usize = 256;

/// What a value can be: each member of each of some schemas.
pub(crate) struct Probe<'p, 'a> {
    flattener: &'p Flattener<'p, 'a>,
    pub(super) alternatives: Vec<Flat<'a>>,
}

impl<'p, 'a> Probe<'p, 'a> {
    /// Each of `pending` is schemas that hold together.
    pub(super) fn new(flattener: &'p Flattener<'p, 'a>, pending: Vec<Vec<&'a JsonNode<'a>>>) -> Self {
        Self::limited(flattener, pending, MOST_ALTERNATIVES)
    }

    /// It looks at `most` schemas.
    pub(super) fn limited(
        flattener: &'p Flattener<'p, 'a>,
        mut pending: Vec<Vec<&'a JsonNode<'a>>>,
        most: usize,
    ) -> Self {
        let mut alternatives = Vec::new();
        pending.reverse();
        for _ in 0..most {
            let Some(parts) = pending.pop() else { break };
            let Ok(flat) = flattener.refine(&parts) else { continue };
            // Without `type: array`, descriptions use a tuple where they mean `anyOf`.
            let places = flat.last("items").filter(|_| flat.kinds == Kinds::NONE).map_or(&[][..], JsonNode::items);
            match flat.choice() {
                Some(choice) => {
                    pending.extend(choice.members.iter().take(most).rev().map(|own| [&parts[..], &[*own]].concat()))
                }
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
        self.all(|flat| flat.requires(name))
    }

    pub fn always_lists(&self, name: &str) -> bool {
        !self.alternatives.is_empty() && self.may_always_list(name)
    }

    pub fn may_always_list(&self, name: &str) -> bool {
        self.alternatives.iter().all(|flat| flat.has_property(name))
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

    /// Whether it is a map whose values have a schema.
    pub fn has_typed_values(&self) -> bool {
        self.all(|flat| flat.last("additionalProperties").is_some_and(|values| !values.entries().is_empty()))
    }

    /// Whether it has a schema, which says nothing of its type.
    pub fn is_empty(&self) -> bool {
        let is_silent = |leaf: &&JsonNode<'_>| keywords::unsupported(leaf).is_none() && !keywords::is_null(leaf);
        self.all(|flat| flat.likely_kinds() == Kinds::NONE && flat.leaves.iter().all(is_silent))
    }

    pub fn is_list_of_empty(&self) -> bool {
        self.all(|flat| flat.likely_kinds() == Kinds::LIST) && self.items().is_empty()
    }

    /// Whether it is bytes that are written as text.
    pub fn is_base64(&self) -> bool {
        self.all(|flat| flat.text("format") == Some("byte"))
    }

    /// Whether one of its fields is a file, or a list of them.
    pub fn has_files(&self) -> bool {
        let is_file = |value: &Self| value.alternatives.iter().any(scalar::is_bytes) && !value.is_base64();
        self.field_names().into_iter().map(|name| self.field(name)).any(|own| is_file(&own) || is_file(&own.items()))
    }

    /// The texts that its `enum`s have, each once.
    pub fn listed_texts(&self) -> Vec<&'a str> {
        let mut seen = std::collections::HashSet::new();
        let texts = self.alternatives.iter().flat_map(Flat::values).filter_map(JsonNode::as_text);
        texts.filter(|text| seen.insert(*text)).collect()
    }

    /// Whether its `pattern` takes only text with a slash in it.
    pub fn demands_slash(&self) -> bool {
        self.all(|flat| scalar::pattern(flat).is_some_and(|pattern| pattern.demands(b'/')))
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
