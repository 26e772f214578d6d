//! Which named schemas extend which, where that matters: under a base with a `discriminator`.

use std::collections::{HashMap, HashSet};

use crate::openapi::files::reference;
use crate::openapi::schema::keywords::{self, last_name};
use crate::openapi::schema::scan::Scan;
use crate::openapi::tree::{JsonNode, NodeId};

/// A `discriminator`.
#[derive(Clone, Copy)]
pub(super) struct Discriminator<'a> {
    pub property: &'a str,
    pub node: &'a JsonNode<'a>,
}

impl<'a> Discriminator<'a> {
    /// The one that `schema` itself has. In Swagger it is only the property's name.
    pub fn of(schema: &JsonNode<'a>) -> Option<Self> {
        let node = schema.get("discriminator")?;
        Some(Self { property: node.as_text().or(node.text("propertyName"))?, node })
    }

    /// As [`Self::of`], or the one in a part of its `allOf` that is written out in place.
    pub fn declared_by(schema: &JsonNode<'a>) -> Option<Self> {
        Self::of(schema).or_else(|| schema.items_of("allOf").iter().find_map(Self::of))
    }

    /// Each value of the tag, and the name of its schema.
    pub fn mapping(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.node.entries_of("mapping").iter().map(|entry| (entry.key, last_name(entry.as_text().unwrap_or_default())))
    }
}

#[derive(Default)]
pub(super) struct Hierarchy<'a> {
    /// The name by which a `mapping` or a tag means each schema.
    names: HashMap<NodeId, &'a str>,
    /// The schemas that extend each one directly, or that its `mapping` names.
    children: HashMap<NodeId, Vec<&'a JsonNode<'a>>>,
    /// The bases that have children, and all that descend from them.
    kin: HashSet<NodeId>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(scan: &Scan<'_, 'a>) -> Self {
        let declared = scan.declared.iter().map(|schema| (*schema, schema.key));
        let referenced = scan.referenced.iter().map(|(schema, text)| (*schema, last_name(text)));
        let named: Vec<(&'a JsonNode<'a>, &'a str)> = declared.chain(referenced).collect();
        let names = named.iter().map(|(schema, name)| (schema.id(), *name)).collect();
        let mut hierarchy = Self { names, ..Self::default() };
        let bases: Vec<_> = named.iter().map(|(schema, _)| *schema).filter(|schema| is_base(schema)).collect();
        if bases.is_empty() {
            return hierarchy;
        }
        for (schema, _) in named.iter().filter(|(schema, _)| !is_nullable_alias(schema)) {
            for parent in parents(schema).filter_map(|parent| scan.files.follow(parent).ok()) {
                hierarchy.children.entry(parent.id()).or_default().push(schema);
            }
        }
        let by_name: HashMap<&str, &'a JsonNode<'a>> = named.iter().map(|(schema, name)| (*name, *schema)).collect();
        for base in &bases {
            let mapping = Discriminator::declared_by(base).into_iter().flat_map(Discriminator::mapping);
            let mapped = mapping.filter_map(|(_, name)| scan.files.follow(by_name.get(name)?).ok());
            hierarchy.adopt(base, mapped.collect());
        }
        for base in bases {
            let descendants = hierarchy.descendants(base, &|_| true);
            if !descendants.is_empty() {
                hierarchy.kin.extend(descendants.iter().chain([&base]).map(|schema| schema.id()));
            }
        }
        hierarchy
    }

    /// Makes children of the `mapped` schemas that do not extend `base`. Siblings may each repeat the mapping of all,
    /// and those do not adopt each other.
    fn adopt(&mut self, base: &'a JsonNode<'a>, mut mapped: Vec<&'a JsonNode<'a>>) {
        if mapped.iter().any(|schema| schema.id() == base.id()) {
            mapped.retain(|schema| Discriminator::declared_by(schema).is_none());
        }
        let mut known: HashSet<NodeId> = self.descendants(base, &|_| true).iter().map(|schema| schema.id()).collect();
        let strangers = mapped.into_iter().filter(|schema| known.insert(schema.id()));
        self.children.entry(base.id()).or_default().extend(strangers);
    }

    pub fn name(&self, schema: &JsonNode<'_>) -> Option<&'a str> {
        self.names.get(&schema.id()).copied()
    }

    pub fn is_kin(&self, schema: &JsonNode<'_>) -> bool {
        self.kin.contains(&schema.id())
    }

    /// The schemas below `base`, each before those below it. The search goes on only below those that it `may_pass`.
    pub fn descendants(&self, base: &JsonNode<'a>, may_pass: &dyn Fn(&JsonNode<'a>) -> bool) -> Vec<&'a JsonNode<'a>> {
        let children = |schema: &JsonNode<'_>| self.children.get(&schema.id()).into_iter().flatten().rev().copied();
        let mut pending: Vec<_> = children(base).collect();
        let mut seen = HashSet::from([base.id()]);
        let mut found = Vec::new();
        while let Some(schema) = pending.pop() {
            if seen.insert(schema.id()) {
                found.push(schema);
                if may_pass(schema) {
                    pending.extend(children(schema));
                }
            }
        }
        found
    }
}

/// With `oneOf` or `anyOf`, a schema lists its members itself.
pub(super) fn is_base(schema: &JsonNode<'_>) -> bool {
    Discriminator::declared_by(schema).is_some() && !schema.has("oneOf") && !schema.has("anyOf")
}

fn is_nullable_alias(schema: &JsonNode<'_>) -> bool {
    keywords::says_nullable(schema) && !keywords::has_structure(schema) && schema.items_of("allOf").len() == 1
}

/// The `$ref`s that `schema` builds on. One with nothing beside it is only another name.
fn parents<'a>(schema: &'a JsonNode<'a>) -> impl Iterator<Item = &'a JsonNode<'a>> {
    let parts = schema.items_of("allOf").iter().flat_map(|part| [part].into_iter().chain(part.items_of("allOf")));
    let itself = Some(schema).filter(|schema| keywords::has_structure(schema));
    parts.chain(itself).filter(|part| reference(part).is_some())
}
