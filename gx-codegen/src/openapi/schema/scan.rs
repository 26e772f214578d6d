//! One pass over every schema of a description, which notes its shape and the names that it could have.

use std::collections::{HashMap, HashSet};

use crate::openapi::files::{Files, reference};
use crate::openapi::schema::keywords::{self, last_name};
use crate::openapi::tree::{Data, JsonNode, NodeId};

const LONGEST_TITLE: usize = 60;

/// A name that a schema could have.
pub(super) struct Proposal {
    pub name: String,
    /// Whether it is worth having only to save a repeated type.
    pub needs_repeat: bool,
}

pub(super) struct Scan<'s, 'a> {
    pub files: &'s Files<'s, 'a>,
    /// The schemas under `components` or `definitions`.
    pub declared: Vec<&'a JsonNode<'a>>,
    /// Each other schema that a `$ref` points at, with that text.
    pub referenced: Vec<(&'a JsonNode<'a>, &'a str)>,
    /// Each record, enum and union that is written out in place, with its proposals, the best first.
    pub candidates: Vec<(&'a JsonNode<'a>, Vec<Proposal>)>,
    /// For all of those, a hash that ignores words, and whatever belongs to one use, such as `nullable`.
    pub shapes: HashMap<NodeId, u64>,
    pub count: usize,
    /// For each `$recursiveRef` and `$dynamicRef`, the schema around it that has its anchor.
    pub anchors: HashMap<NodeId, &'a JsonNode<'a>>,
    /// The schema that is being scanned, if something refers to it.
    outermost: Option<&'a JsonNode<'a>>,
    /// What `$ref`s lead to, and whether each is a schema.
    pending: Vec<(&'a JsonNode<'a>, bool)>,
    reached: HashSet<NodeId>,
}

/// Where a schema stands.
#[derive(Clone, Copy, Default)]
struct Site<'a> {
    /// The property or parameter, and the one around that.
    field: &'a str,
    outer: &'a str,
    /// The key of the shared parameter, body or reply whose schema it is.
    component: Option<&'a str>,
}

impl<'s, 'a> Scan<'s, 'a> {
    pub fn new(files: &'s Files<'s, 'a>, root: &'a JsonNode<'a>) -> Self {
        let components = |section| root.get("components").unwrap_or(root).entries_of(section);
        let declared: Vec<_> = [components("schemas"), root.entries_of("definitions")].into_iter().flatten().collect();
        let pending = declared.iter().rev().map(|schema| (*schema, true)).collect();
        let reached = declared.iter().map(|schema| schema.id()).collect();
        let (referenced, candidates, shapes, anchors, outermost) = Default::default();
        let mut scan =
            Self { files, declared, referenced, candidates, shapes, count: 0, anchors, outermost, pending, reached };
        for shared in ["parameters", "requestBodies", "responses"].into_iter().flat_map(components) {
            scan.reached.insert(shared.id());
            scan.document(shared, Site { component: Some(shared.key), ..Site::default() });
        }
        root.get("paths").into_iter().for_each(|paths| scan.document(paths, Site::default()));
        while let Some((node, is_schema)) = scan.pending.pop() {
            scan.outermost = is_schema.then_some(node);
            if is_schema {
                let (shape, _) = scan.hash(node, Site { field: node.key, ..Site::default() });
                scan.shapes.insert(node.id(), shape);
            } else {
                scan.document(node, Site::default());
            }
        }
        scan
    }

    /// Notes the target of a `$ref`, and gives what tells it from others. Its faults are reported where it is used.
    fn reach(&mut self, reference: &'a JsonNode<'a>, is_schema: bool) -> u64 {
        let Ok(target) = self.files.target(reference) else { return 0 };
        if self.reached.insert(target.id()) {
            self.pending.push((target, is_schema));
            self.referenced.extend(reference.as_text().filter(|_| is_schema).map(|text| (target, text)));
        }
        target.id() as u64
    }

    fn document(&mut self, node: &'a JsonNode<'a>, site: Site<'a>) {
        let site = Site { field: node.text("name").unwrap_or(site.field), ..site };
        for child in node.children() {
            match (child.key, child.data) {
                ("$ref", Data::Text(_)) => _ = self.reach(child, false),
                ("schema" | "itemSchema", _) => _ = self.inline(child, site),
                ("example" | "examples" | "headers" | "callbacks", _) => {}
                (key, Data::Map(..) | Data::List(_)) if !key.starts_with("x-") => self.document(child, site),
                _ => {}
            }
        }
    }

    fn inline(&mut self, schema: &'a JsonNode<'a>, site: Site<'a>) -> u64 {
        let (shape, usage) = self.hash(schema, site);
        let proposals = propose(schema, site);
        if !proposals.is_empty() {
            self.shapes.insert(schema.id(), shape);
            self.candidates.push((schema, proposals));
        }
        mix(shape, usage)
    }

    /// The hashes of the shape, and of what belongs to this use of it. The order of keywords does not count.
    fn hash(&mut self, schema: &'a JsonNode<'a>, site: Site<'a>) -> (u64, u64) {
        let (mut shape, mut usage, inner) = (0_u64, 0_u64, Site { component: None, ..site });
        self.count += 1;
        for keyword in schema.entries() {
            let value = match (keyword.key, keyword.data) {
                ("description" | "title" | "example" | "examples" | "deprecated" | "externalDocs", _) => continue,
                ("nullable" | "x-nullable" | "default" | "readOnly" | "writeOnly", _) => {
                    usage = usage.wrapping_add(hash_text(hash_data(keyword), keyword.key));
                    continue;
                }
                ("$ref", Data::Text(_)) => self.reach(keyword, true),
                ("$dynamicRef", Data::Text(text)) if text.contains('/') => self.reach(keyword, true),
                ("$recursiveRef" | "$dynamicRef", Data::Text(text)) => {
                    let has_anchor =
                        |own: &&JsonNode<'_>| text == "#" || text.strip_prefix('#') == own.text("$dynamicAnchor");
                    let anchor = self.outermost.filter(has_anchor);
                    self.anchors.extend(anchor.map(|anchor| (keyword.id(), anchor)));
                    anchor.map_or(0, JsonNode::id) as u64
                }
                ("properties" | "patternProperties", Data::Map(properties, _)) => {
                    properties.iter().fold(0, |all, own| {
                        let site = Site { field: own.key, outer: site.field, component: None };
                        hash_text(mix(all, self.inline(own, site)), own.key)
                    })
                }
                ("items" | "additionalProperties" | "unevaluatedProperties", Data::Map(..)) => {
                    self.inline(keyword, inner)
                }
                ("allOf" | "anyOf" | "oneOf" | "items" | "prefixItems", Data::List(members)) => {
                    members.iter().fold(0, |all, member| mix(all, self.inline(member, inner)))
                }
                (key, _) if key.starts_with("x-") => continue,
                _ => hash_data(keyword),
            };
            shape = shape.wrapping_add(hash_text(value, keyword.key));
        }
        (if schema.is_map() { shape } else { hash_data(schema) }, usage)
    }
}

fn propose(schema: &JsonNode<'_>, Site { field, outer, component }: Site<'_>) -> Vec<Proposal> {
    let values = keywords::values(schema);
    let members = schema.get("oneOf").or(schema.get("anyOf")).map_or(&[][..], JsonNode::items);
    let members: Vec<&JsonNode<'_>> = members.iter().filter(|member| !keywords::is_null(member)).collect();
    let is_text = |member: &&JsonNode<'_>| member.text("type") == Some("string");
    let is_union = members.len() > 1 && !members.iter().all(is_text);
    let is_enum = values.first().is_some_and(|value| value.as_text().is_some());
    if !is_union && !is_enum && schema.entries_of("properties").is_empty() {
        return Vec::new();
    }
    let always = |name: String| Proposal { name, needs_repeat: false };
    let if_repeated = |name: String| Proposal { name, needs_repeat: true };
    let mut proposals = Vec::new();
    match (schema.words("title").filter(|title| title.len() <= LONGEST_TITLE), values) {
        (_, [only]) if only.as_text() == Some("") => proposals.push(always("empty text".into())),
        (_, [only]) => proposals.push(if_repeated(format!("{} {field}", only.as_text().unwrap_or_default()))),
        (Some(title), _) if title == field => {
            proposals.extend([always(title.into()), if_repeated(format!("{outer} {title}"))])
        }
        (Some(title), _) => proposals.extend([
            always(title.into()),
            if_repeated(format!("{field} {title}")),
            if_repeated(format!("{outer} {field} {title}")),
        ]),
        (None, _) => {
            proposals.extend(is_union.then(|| either(&members)).flatten().map(always));
            proposals.extend([if_repeated(field.into()), if_repeated(format!("{outer} {field}"))]);
        }
    }
    // Such as ` title`, where there is no field.
    proposals.dedup_by(|next, earlier| next.name.trim() == earlier.name.trim());
    proposals.splice(0..0, component.map(|key| always(key.into())));
    proposals.dedup_by(|next, earlier| next.name == earlier.name);
    proposals
}

/// "string or customer", for a few members that are named or plain.
fn either(members: &[&JsonNode<'_>]) -> Option<String> {
    fn word(member: &JsonNode<'_>) -> Option<String> {
        match (reference(member).and_then(JsonNode::as_text), member.get("items")) {
            (Some(target), _) => Some(last_name(target).into()),
            (None, Some(items)) => Some(word(items)? + " list"),
            _ if matches!(keywords::values(member), [only] if only.as_text() == Some("")) => Some("empty".into()),
            _ if keywords::has_structure(member) || ["oneOf", "anyOf", "allOf"].iter().any(|key| member.has(key)) => {
                None
            }
            _ => Some(member.text("type").unwrap_or("any").into()),
        }
    }
    let words: Option<Vec<String>> = members.iter().take(4).map(|member| word(member)).collect();
    words.filter(|words| words.len() <= 3).map(|words| words.join(" or ")).filter(|name| name.len() <= LONGEST_TITLE)
}

fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more ^ (more >> 31)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn hash_text(mut hash: u64, text: &str) -> u64 {
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3), after);
    }
    mix(hash, text.len() as u64)
}

fn hash_data(node: &JsonNode<'_>) -> u64 {
    match node.data {
        Data::Null => 1,
        Data::Bool(value) => 2 + u64::from(value),
        Data::Number(number, _) => mix(number.as_f64().to_bits(), number.as_i128().unwrap_or_default() as u64),
        Data::Text(text) => hash_text(4, text),
        Data::List(children) | Data::Map(children, _) => {
            children.iter().fold(5, |all, child| hash_text(mix(all, hash_data(child)), child.key))
        }
    }
}
