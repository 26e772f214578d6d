//! Builds types from schemas, as operations ask for them. Named types wait in a queue, so a chain of any length takes
//! no stack.

use std::collections::{HashMap, HashSet};

use gx_core::rule::Rule;

use crate::model::types::{Field, Kind, Member, Presence, Type, TypeId, Types};
use crate::openapi::files::{Fault, Files, reference};
use crate::openapi::schema::flat::{Choice, Flat, Flattener, Signature};
use crate::openapi::schema::keywords::{self, Kinds};
use crate::openapi::schema::names::{Names, comparable};
use crate::openapi::schema::scan::Scan;
use crate::openapi::schema::{finish, scalar, tags};
use crate::openapi::tree::{Data, JsonNode, NodeId};
use crate::source::Span;

/// How deep types may nest without a name between them.
const MOST_LEVELS: usize = 48;
/// How many members a union may have, once those of several unions are combined.
const MOST_MEMBERS: usize = 2048;
/// How many schemas may be built for each that the description holds. Only combining unions can get there.
const MOST_GROWTH: usize = 64;

pub(crate) struct Schemas<'s, 'a> {
    pub types: Types<'a>,
    /// The schemas that have a shape and became `any`, and why.
    pub untyped: Vec<Fault>,
    /// How many schemas have been built.
    pub built: usize,
    flattener: Flattener<'s, 'a>,
    names: Names<'a>,
    signatures: HashMap<NodeId, Option<Signature<'a>>>,
    named: HashMap<&'a str, TypeId>,
    queue: Vec<(TypeId, &'a JsonNode<'a>)>,
    /// The types that are being built, the outermost first, each with its id if something inside it has led back to it.
    open: Vec<(Vec<NodeId>, Option<TypeId>)>,
    /// The types of properties and items, which records that inherit them share.
    inner: HashMap<Vec<NodeId>, TypeId>,
    /// The name of the type that is being built.
    owner: Option<&'a str>,
}

impl<'s, 'a> Schemas<'s, 'a> {
    pub fn new(files: &'s Files<'s, 'a>, root: &'a JsonNode<'a>) -> Self {
        let (types, untyped, built, signatures, queue, open, inner, owner) = Default::default();
        let scan = Scan::new(files, root);
        let (names, flattener, named) = (Names::new(&scan), Flattener::new(files, scan.anchors), HashMap::new());
        Self { types, untyped, built, flattener, names, signatures, named, queue, open, inner, owner }
    }

    /// A type of its own for `schema`, which the caller may change before adding it.
    pub fn build(&mut self, schema: &'a JsonNode<'a>) -> Type<'a> {
        let ty = match self.flattener.flatten(&[schema]) {
            Ok(flat) => self.use_of(&flat),
            Err(fault) => self.broken(fault),
        };
        self.drain();
        ty
    }

    /// The named type that `name` stands for, in any case and with any punctuation.
    pub fn by_name(&mut self, name: &str) -> Option<TypeId> {
        let schema = *self.names.by_name.get(&comparable(name))?;
        let id = self.named(schema);
        self.drain();
        id
    }

    /// The named types that [`Self::by_name`] finds. Two names may differ only in their punctuation.
    pub fn known_by_name(&self) -> HashSet<TypeId> {
        let found = |name: &str| Some(self.names.by_node.get(&self.names.by_name.get(&comparable(name))?.id())?.0);
        self.named.iter().filter(|(name, _)| found(name) == Some(name)).map(|(_, id)| *id).collect()
    }

    /// The default that `schema` shows.
    pub fn default_of(&self, schema: &'a JsonNode<'a>) -> Option<gx_core::json::Value> {
        default_of(&self.flattener.flatten(&[schema]).ok()?)
    }

    /// Makes the table sound, once every type has been asked for.
    pub fn cut_circles(&mut self) {
        for fault in finish::cut_circles(&mut self.types) {
            self.broken(fault);
        }
    }

    fn drain(&mut self) {
        while let Some((id, schema)) = self.queue.pop() {
            self.owner = self.types[id].name;
            let ty = match self.flattener.flatten(&[schema]) {
                Ok(flat) => Type { description: flat.description(), ..self.define(&flat) },
                Err(fault) => self.broken(fault),
            };
            self.types[id] = Type { name: self.types[id].name, ..ty };
        }
        self.owner = None;
    }

    fn named(&mut self, schema: &JsonNode<'a>) -> Option<TypeId> {
        let (name, definition) = *self.names.by_node.get(&schema.id())?;
        Some(*self.named.entry(name).or_insert_with(|| {
            let id = self.types.add(Type { name: Some(name), ..Type::new(Kind::Any, definition.span) });
            self.queue.push((id, definition));
            id
        }))
    }

    /// The innermost named schema that says all that `flat` does.
    fn same_as(&mut self, flat: &Flat<'a>) -> Option<&'a JsonNode<'a>> {
        let mut wanted = None;
        flat.leaves.iter().copied().filter(|leaf| self.names.by_node.contains_key(&leaf.id())).find(|leaf| {
            let own = || self.flattener.flatten(&[leaf]).ok().map(|flat| flat.signature());
            self.signatures.entry(leaf.id()).or_insert_with(own).as_ref()
                == Some(wanted.get_or_insert_with(|| flat.signature()))
        })
    }

    /// `null` and the description belong to a use, so that a nullable twin is no second type.
    fn use_of(&mut self, flat: &Flat<'a>) -> Type<'a> {
        let ty = match self.same_as(flat).and_then(|schema| self.named(schema)) {
            Some(id) => Type::new(Kind::Named(id), flat.span()),
            None => self.define(flat),
        };
        Type { nullable: flat.nullable && !matches!(ty.kind, Kind::Any), description: flat.description(), ..ty }
    }

    fn inner(&mut self, flat: Result<Flat<'a>, Fault>) -> TypeId {
        let flat = match flat {
            Ok(flat) => flat,
            Err(fault) => {
                let any = self.broken(fault);
                return self.types.add(any);
            }
        };
        let key: Vec<NodeId> = flat.parts.iter().map(|part| part.id()).collect();
        if let Some(known) = self.inner.get(&key) {
            return *known;
        }
        // A merged schema can hold itself, and then needs a name.
        if let Some(level) = self.open.iter().position(|(own, _)| *own == key) {
            let owner = self.owner.unwrap_or("nested");
            let (field, arena) = (flat.parts.last().map_or("", |part| part.key), self.flattener.files.arena);
            let id =
                *self.open[level].1.get_or_insert_with(|| {
                    let names = (1..).map(|count| {
                        if count == 1 { format!("{owner} {field}") } else { format!("{owner} {field} {count}") }
                    });
                    let name = names.take(1 << 20).find(|name| {
                        !self.named.contains_key(&**name) && !self.names.by_name.contains_key(&comparable(name))
                    });
                    let name = &*arena.alloc_str(&name.unwrap_or_default());
                    let id = self.types.add(Type { name: Some(name), ..Type::new(Kind::Any, flat.span()) });
                    *self.named.entry(name).or_insert(id)
                });
            return self.types.add(Type { nullable: flat.nullable, ..Type::new(Kind::Named(id), flat.span()) });
        }
        self.open.push((key.clone(), None));
        let mut ty = self.use_of(&flat);
        if let Some((_, Some(id))) = self.open.pop() {
            self.types[id] = Type { name: self.types[id].name, nullable: false, ..ty.clone() };
            ty = Type { nullable: ty.nullable, ..Type::new(Kind::Named(id), ty.span) };
        }
        let id = self.types.add(ty);
        self.inner.insert(key, id);
        id
    }

    /// `any`, with a warning.
    pub fn broken(&mut self, fault: Fault) -> Type<'a> {
        let message = format!("{}, so the schema is `any`", fault.message);
        self.flattener.files.sink.warn(fault.span, message, &fault.help);
        self.give_up(fault.span, &fault.message)
    }

    fn give_up(&mut self, span: Span, why: &str) -> Type<'a> {
        self.untyped.push(Fault::new(span, why, "an overlay can give it a type"));
        Type::new(Kind::Any, span)
    }

    fn define(&mut self, flat: &Flat<'a>) -> Type<'a> {
        self.built += 1;
        if self.open.len() > MOST_LEVELS {
            return self.give_up(flat.span(), "it nests too deeply");
        } else if let Some(choice) = flat.choice() {
            return self.union(flat, &choice);
        }
        let kinds: Vec<Kinds> = flat.likely_kinds().each().collect();
        match kinds[..] {
            [kind] => self.of_kind(kind, flat),
            [] => match flat.leaves.iter().find_map(|leaf| keywords::unsupported(leaf)) {
                Some(keyword) => self.give_up(keyword.span, &format!("gx has no type for this `{}`", keyword.key)),
                None => Type::new(Kind::Any, flat.span()),
            },
            _ => {
                let members = kinds.iter().map(|kind| self.of_kind(*kind, flat)).collect();
                self.either(members, flat.span())
            }
        }
    }

    fn of_kind(&mut self, kind: Kinds, flat: &Flat<'a>) -> Type<'a> {
        let span = flat.span();
        match kind {
            Kinds::OBJECT => Type::new(self.object(flat), span),
            Kinds::LIST => self.list(flat),
            // JSON Schema makes this text, and its author means a file.
            Kinds::STRING if flat.text("contentEncoding") == Some("binary") => self.text_or_bytes(span),
            _ => scalar::scalar(kind, &[flat], self.flattener.files.arena),
        }
    }

    pub fn text_or_bytes(&mut self, span: Span) -> Type<'a> {
        self.either(vec![Type::new(Kind::String, span), Type::new(Kind::Bytes, span)], span)
    }

    /// The union of `members`, without those that only repeat a name or a plain type.
    fn either(&mut self, mut members: Vec<Type<'a>>, span: Span) -> Type<'a> {
        let (nullable, mut seen) = (members.iter().any(|member| member.nullable), HashSet::new());
        members.retain(|member| finish::identity(&self.types, member).is_none_or(|identity| seen.insert(identity)));
        if members.len() == 1 {
            return Type { nullable, ..members.remove(0) };
        }
        let add = |ty| Member { ty: self.types.add(Type { nullable: false, ..ty }), tags: Vec::new(), label: None };
        Type { nullable, ..Type::new(Kind::Union { members: members.into_iter().map(add).collect(), tag: None }, span) }
    }

    /// As [`Self::either`]. Many operations have the same few replies, so a union of named types is named after them.
    pub fn named_either(&mut self, mut members: Vec<Type<'a>>, span: Span) -> Type<'a> {
        let name = |ty: &Type<'a>| if let Kind::Named(id) = ty.kind { self.types[id].name } else { None };
        let names: Option<std::collections::BTreeSet<&str>> = members.iter().map(name).collect();
        let name = match names.filter(|names| (2..=3).contains(&names.len())) {
            Some(names) => {
                members.sort_by_key(name);
                Vec::from_iter(names).join(" or ")
            }
            None => return self.either(members, span),
        };
        let name = if self.names.by_name.contains_key(&comparable(&name)) { name + " reply" } else { name };
        let nullable = members.iter().any(|member| member.nullable);
        let id = self.named.get(&*name).copied().unwrap_or_else(|| {
            let (name, union) = (&*self.flattener.files.arena.alloc_str(&name), self.either(members, span));
            *self.named.entry(name).or_insert(self.types.add(Type { name: Some(name), nullable: false, ..union }))
        });
        Type { nullable, ..Type::new(Kind::Named(id), span) }
    }

    /// What `ty` is, behind any name.
    pub fn kind_of<'t>(&'t self, ty: &'t Type<'a>) -> &'t Kind<'a> {
        if let Kind::Named(id) = ty.kind { &self.types[self.types.resolve(id)].kind } else { &ty.kind }
    }

    fn list(&mut self, flat: &Flat<'a>) -> Type<'a> {
        let (span, items): (_, Vec<_>) =
            (flat.span(), flat.all("items").filter(|items| !items.entries().is_empty()).collect());
        let places = flat.last("prefixItems").or(flat.last("items")).map_or(&[][..], JsonNode::items);
        let item = if places.is_empty() {
            (!items.is_empty()).then(|| self.inner(self.flattener.refine(&items)))
        } else {
            // A tuple is a list of any of its places' types.
            let schemas = places.iter().chain(items.last().copied());
            let (nulls, schemas): (Vec<_>, Vec<_>) = schemas.partition(|place| keywords::is_null(place));
            let ids: Vec<TypeId> = schemas.into_iter().map(|own| self.inner(self.flattener.flatten(&[own]))).collect();
            let mut members: Vec<Type<'a>> = ids.into_iter().map(|id| self.types[id].clone()).collect();
            // Without `type: array`, descriptions use a tuple where they mean `anyOf`.
            let is_union = flat.kinds != Kinds::LIST && flat.last("prefixItems").is_none();
            members.extend(is_union.then(|| Type::new(Kind::List(None), span)));
            match (!members.is_empty()).then(|| self.either(members, span)) {
                Some(ty) if is_union => return Type { nullable: false, ..ty },
                ty => ty.map(|ty| self.types.add(Type { nullable: ty.nullable || !nulls.is_empty(), ..ty })),
            }
        };
        let bounds = scalar::counts(flat, ("minItems", Rule::MinItems), ("maxItems", Rule::MaxItems));
        Type { bounds, ..Type::new(Kind::List(item), span) }
    }

    fn object(&mut self, flat: &Flat<'a>) -> Kind<'a> {
        let others: Vec<_> = flat.all("additionalProperties").chain(flat.all("unevaluatedProperties")).collect();
        let patterns: Vec<_> = flat.all("patternProperties").flat_map(JsonNode::entries).collect();
        let is_closed = others.last().is_some_and(|last| last.as_bool() == Some(false));
        let schemas: Vec<_> = others.iter().copied().filter(|own| !is_closed && !own.entries().is_empty()).collect();
        let values = match (&schemas[..], &patterns[..]) {
            ([], [_]) if is_closed || others.is_empty() => Some(self.inner(self.flattener.flatten(&patterns))),
            ([_, ..], []) => Some(self.inner(self.flattener.refine(&schemas))),
            _ => None,
        };
        let properties = self.flattener.properties(flat);
        if properties.is_empty() && (!is_closed || !patterns.is_empty()) {
            return Kind::Map(values);
        }
        let listed: Vec<_> =
            flat.all("required").flat_map(JsonNode::items).filter_map(|own| Some((own.as_text()?, own.span))).collect();
        let mut required: HashSet<&str> = listed.iter().map(|(name, _)| *name).collect();
        let mut fields: Vec<_> =
            properties.iter().filter_map(|parts| self.field(parts, required.remove(parts[0].key))).collect();
        // The schemas that extend a base with a `discriminator` stand in for it, and bring more fields.
        let is_base =
            flat.leaves.last().is_some_and(|own| own.has("discriminator") && !own.has("oneOf") && !own.has("anyOf"));
        let is_open = is_base || !patterns.is_empty() || (!is_closed && !others.is_empty());
        for (name, span) in listed.into_iter().filter(|(name, _)| !is_open && !is_closed && required.remove(name)) {
            // A required name with no property is as often a leftover as a field.
            let ty = self.types.add(Type::new(Kind::Any, span));
            fields.push(Field {
                name,
                ty,
                presence: Presence::Optional,
                server_default: None,
                written_default: None,
                span,
            });
        }
        let rest = values.or_else(|| is_open.then(|| self.types.add(Type::new(Kind::Any, flat.span()))));
        Kind::Record { fields, rest }
    }

    fn field(&mut self, parts: &[&'a JsonNode<'a>], is_required: bool) -> Option<Field<'a>> {
        let last = parts.last().filter(|last| !matches!(last.data, Data::Bool(false)))?;
        let flat = self.flattener.refine(parts);
        let presence = match &flat {
            _ if !is_required => Presence::Optional,
            Ok(flat) if flat.is_set("readOnly") => Presence::RequiredInResults,
            Ok(flat) if flat.is_set("writeOnly") => Presence::RequiredInRequests,
            _ => Presence::Required,
        };
        let server_default = flat.as_ref().ok().and_then(default_of);
        Some(Field {
            name: last.key,
            ty: self.inner(flat),
            presence,
            server_default,
            written_default: None,
            span: last.span,
        })
    }

    /// Each member, with what stands beside the union merged into it. Unnamed unions inside it are opened.
    fn members(&mut self, union: &Flat<'a>, choice: &Choice<'a>) -> Option<Vec<Result<Flat<'a>, Fault>>> {
        let with = |parts: &[&'a JsonNode<'a>], choice: &Choice<'a>| {
            choice.members.iter().rev().map(|member| [parts, &[member]].concat()).collect::<Vec<_>>()
        };
        let (mut pending, mut members, is_shaped) = (with(&union.parts, choice), Vec::new(), union.has_structure());
        for _ in 0..MOST_MEMBERS.max(2 * choice.members.len()) {
            let Some(parts) = pending.pop() else { return Some(members) };
            match self.flattener.flatten(&parts) {
                Ok(flat) if flat.kinds_disagree && is_shaped => {}
                Ok(flat) => match flat.choice().filter(|_| self.same_as(&flat).is_none()) {
                    Some(nested) => pending.extend(with(&parts, &nested)),
                    None => members.push(Ok(flat)),
                },
                Err(fault) => members.push(Err(fault)),
            }
        }
        None
    }

    fn union(&mut self, flat: &Flat<'a>, choice: &Choice<'a>) -> Type<'a> {
        let (span, has_room) = (flat.span(), self.built < MOST_GROWTH * (self.names.count + 1000));
        let Some(found) = has_room.then(|| self.members(flat, choice)).flatten().filter(|found| !found.is_empty())
        else {
            return self.give_up(span, "its unions combine into too many members, or into none");
        };
        let (flats, faults): (Vec<_>, Vec<_>) = found.into_iter().partition(Result::is_ok);
        let flats: Vec<&Flat<'a>> = flats.iter().flatten().collect();
        let (tag, tags) =
            tags::tags(&self.flattener, flat, &flats).map_or((None, Vec::new()), |(tag, all)| (Some(tag), all));
        let plain_kind = |flat: &Flat<'a>| {
            let is_plain = |kind: &Kinds| [Kinds::STRING, Kinds::INTEGER, Kinds::NUMBER, Kinds::BOOLEAN].contains(kind);
            Some(flat.likely_kinds())
                .filter(|kind| is_plain(kind) && flat.choice().is_none() && !scalar::is_bytes(flat))
        };
        let kinds: Vec<Option<Kinds>> = flats.iter().map(|flat| plain_kind(flat)).collect();
        let (mut members, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (index, member) in flats.iter().enumerate() {
            if kinds[index].is_some_and(|kind| merged.contains(&kind)) {
                continue;
            }
            merged.extend(kinds[index]);
            let alike = kinds[index].map(|kind| flats.iter().zip(&kinds).filter(move |(_, own)| **own == Some(kind)));
            let alike: Vec<&Flat<'a>> = alike.into_iter().flatten().map(|(flat, _)| *flat).collect();
            let (ty, label) = match kinds[index].filter(|_| alike.len() > 1) {
                Some(kind) => (scalar::scalar(kind, &alike, self.flattener.files.arena), None),
                None => self.member(member),
            };
            if finish::identity(&self.types, &ty).is_none_or(|identity| seen.insert(identity)) {
                members.push((ty, tags.get(index).cloned().unwrap_or_default(), label));
            }
        }
        let broken: Vec<_> = faults.into_iter().filter_map(Result::err).map(|fault| self.broken(fault)).collect();
        members.extend(broken.into_iter().take(1).map(|any| (any, Vec::new(), None)));
        // A member that takes anything would hide those after it.
        members.sort_by_key(|(ty, ..)| matches!(ty.kind, Kind::Any));
        if members.len() == 1 {
            return members.remove(0).0;
        }
        let members = members.into_iter().map(|(ty, tags, label)| Member { ty: self.types.add(ty), tags, label });
        Type::new(Kind::Union { members: members.collect(), tag }, span)
    }

    fn member(&mut self, flat: &Flat<'a>) -> (Type<'a>, Option<&'a str>) {
        let (ty, own) = (self.use_of(flat), flat.parts.last());
        let name = own.and_then(|own| reference(own)).and_then(JsonNode::as_text).map(tags::last_name);
        let label = match (&ty.kind, own.and_then(|own| own.words("title")).filter(|title| title.len() <= 40)) {
            (Kind::Named(_), _) if name.is_some() => None,
            (Kind::Record { fields, .. }, None) if name.is_none() && fields.len() == 1 => Some(fields[0].name),
            (_, title) => name.or(title),
        };
        (Type { nullable: false, description: own.and_then(|own| own.words("description")), ..ty }, label)
    }
}

fn default_of(flat: &Flat<'_>) -> Option<gx_core::json::Value> {
    flat.last("default").map(JsonNode::json).filter(|default| !default.is_null())
}
