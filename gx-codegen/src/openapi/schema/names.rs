//! Which schemas are named types, and what they are called.
//!
//! The whole description decides this, so a name does not depend on the operations that are chosen. A schema that is
//! written out in place gets a name only if no schema of another shape could claim it; equal ones then share one type.

use std::collections::{HashMap, HashSet};

use gx_core::text::stable_hash;

use crate::openapi::files::{reference, steps};
use crate::openapi::schema::keywords::{self, last_name};
use crate::openapi::schema::scan::{Proposal, Scan};
use crate::openapi::tree::{JsonNode, NodeId};

/// The steps of a pointer that say nothing about what it points at.
const PLUMBING: [&str; 10] = [
    "components",
    "schemas",
    "definitions",
    "$defs",
    "properties",
    "schema",
    "content",
    "application/json",
    "paths",
    "allOf",
];

/// Each named schema's name, and the schema that defines it: itself, or an equal one.
pub(super) struct Names<'a> {
    pub by_node: HashMap<NodeId, (&'a str, &'a JsonNode<'a>)>,
    /// How many schemas the description holds.
    pub count: usize,
    /// By [`comparable`] name.
    pub by_name: HashMap<String, &'a JsonNode<'a>>,
}

/// `name` as far as it counts once it is in camel case.
pub(super) fn comparable(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Names<'a> {
    pub fn new(scan: &Scan<'_, 'a>) -> Self {
        let mut names = Self { by_node: HashMap::new(), count: scan.count, by_name: HashMap::new() };
        let declared = scan.declared.iter().copied();
        declared.clone().for_each(|schema| names.give(schema, schema.key, schema));
        for schema in declared.clone() {
            // `Pet: {$ref: pet.yaml}` names what is in that file.
            if let Some(target) =
                scan.files.follow(schema).ok().filter(|target| !names.by_node.contains_key(&target.id()))
            {
                names.by_node.remove(&schema.id());
                names.give(target, schema.key, target);
            }
        }
        names.join_twins(declared, scan);
        names.name_referenced(scan);
        names.name_inline(scan);
        names
    }

    fn give(&mut self, schema: &'a JsonNode<'a>, name: &'a str, definition: &'a JsonNode<'a>) {
        self.by_node.insert(schema.id(), (name, definition));
        self.by_name.insert(comparable(name), definition);
    }

    /// Makes `nullable-user` a use of `user`, and likewise a copy that is written out under the same title.
    fn join_twins(&mut self, declared: impl Iterator<Item = &'a JsonNode<'a>> + Clone, scan: &Scan<'_, 'a>) {
        let shape = |schema: &JsonNode<'_>| scan.shapes.get(&schema.id());
        for twin in declared.clone().filter(|schema| keywords::says_nullable(schema)) {
            let plain = self.by_name.get(&comparable(twin.key).replace("nullable", "").replace("ornull", ""));
            if let Some(plain) =
                plain.filter(|plain| shape(plain) == shape(twin)).and_then(|plain| self.by_node.get(&plain.id()))
            {
                self.by_node.insert(twin.id(), *plain);
            }
        }
        let titled: HashMap<_, _> = (declared.filter_map(|schema| {
            Some(((schema.words("title").unwrap_or(schema.key), shape(schema)), *self.by_node.get(&schema.id())?))
        }))
        .collect();
        for (schema, _) in &scan.candidates {
            if let Some(named) = schema.words("title").and_then(|title| titled.get(&(title, shape(schema)))) {
                self.by_node.entry(schema.id()).or_insert(*named);
            }
        }
    }

    /// Names what only a `$ref` points at. It may be recursive, so it must have a name.
    fn name_referenced(&mut self, scan: &Scan<'_, 'a>) {
        let unnamed = scan
            .referenced
            .iter()
            .filter(|(schema, _)| !self.by_node.contains_key(&schema.id()) && reference(schema).is_none());
        let spell = |(schema, text): &(&'a JsonNode<'a>, &str)| {
            let path = scan.files.path_of(schema);
            let pointer = text.split_once('#').map_or("", |(_, pointer)| pointer);
            let words: Vec<String> = steps(pointer).filter(|step| !PLUMBING.contains(&&**step)).collect();
            let file = path.with_extension("").to_string_lossy().replace('\\', "/");
            let short = if words.is_empty() { last_name(&file).to_owned() } else { words.join(" ") };
            let long = format!("{file} {}", words.join(" "));
            let last = format!("{short} {:08x}", stable_hash(&format!("{}#{pointer}", path.display())));
            (*schema, [short, long, last])
        };
        let spellings: Vec<_> = unnamed.map(spell).collect();
        let mut claims: HashMap<String, usize> = HashMap::new();
        for (_, [short, long, _]) in &spellings {
            HashSet::from([comparable(short), comparable(long)])
                .into_iter()
                .for_each(|name| *claims.entry(name).or_default() += 1);
        }
        for (schema, [short, long, last]) in &spellings {
            let is_free =
                |name: &&String| claims[&comparable(name)] == 1 && !self.by_name.contains_key(&comparable(name));
            let name = [short, long].into_iter().find(is_free).unwrap_or(last);
            self.give(schema, scan.files.arena.alloc_str(name.trim()), schema);
        }
    }

    fn name_inline(&mut self, scan: &Scan<'_, 'a>) {
        let unnamed: Vec<_> =
            scan.candidates.iter().filter(|(schema, _)| !self.by_node.contains_key(&schema.id())).collect();
        // The first schema to propose each name and its spelling, and how many did. `None` if their shapes differ.
        let mut claims: HashMap<String, Option<(&'a JsonNode<'a>, &str, usize)>> = HashMap::new();
        for (schema, proposal) in unnamed.iter().flat_map(|(schema, all)| all.iter().map(move |own| (*schema, own))) {
            let key = comparable(&proposal.name);
            let is_free = key.starts_with(|c: char| c.is_ascii_alphabetic()) && !self.by_name.contains_key(&key);
            let claim = claims.entry(key).or_insert(is_free.then_some((schema, &proposal.name, 0)));
            claim.take_if(|(first, ..)| scan.shapes[&first.id()] != scan.shapes[&schema.id()]);
            claim.iter_mut().for_each(|(.., count)| *count += 1);
        }
        for (schema, proposals) in unnamed {
            let won =
                |own: &Proposal| claims[&comparable(&own.name)].filter(|(.., count)| *count > 1 || !own.needs_repeat);
            if let Some((first, name, _)) = proposals.iter().find_map(won) {
                self.give(schema, scan.files.arena.alloc_str(name), first);
            }
        }
    }
}
