//! Gives each struct and enum its name and its module.
//!
//! A type that is written in place is named after the way to it from its owner. Where one type stands at several places,
//! it is defined once and has a name at each. So no name depends on what else there is.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::ToSnakeCase;

use crate::emit::layout::Layout;
use crate::emit::likeness::Likeness;
use crate::emit::names;
use crate::emit::namespace::Namespace;
use crate::emit::variants::variants;
use crate::model::api::{Api, Operation};
use crate::model::types::{Kind, TypeId, Types};

/// Names that generated code uses in every module.
const PRELUDE: [&str; 10] = ["Box", "From", "Into", "IntoIterator", "None", "Option", "Self", "Some", "String", "Vec"];
/// Names that it uses in a tool's module.
const IN_TOOL: [&str; 6] = ["Input", "Output", "Row", "ErrorBody", "Result", "TOOL"];
/// How many further names one owner gives to the types that it has named already. They can double at each level.
const MOST_REPEATS: usize = 200;
/// How many shared shapes may stand inside each other and still be named after their place.
const MOST_NESTING: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Module {
    Types,
    /// By its position in [`ModuleNames::shapes`].
    Shape(usize),
    /// By its position among the operations.
    Tool(usize),
}

/// A name of a type in one module.
pub(super) struct Named {
    pub id: TypeId,
    /// The way to it in the file, such as `owner.kind`.
    pub path: String,
    pub name: String,
    /// Otherwise the type is defined under another name.
    pub is_definition: bool,
}

impl Named {
    /// As it is called in `types`, where `owner` starts its path.
    fn within(self, owner: &str, namespace: &Namespace<'_, '_>) -> Self {
        Self { name: namespace.in_place(owner, &self.path[owner.len()..], self.name), ..self }
    }
}

pub(super) struct ModuleNames {
    pub shared: Vec<Named>,
    /// The module of each shared shape, by name.
    pub shapes: Vec<(String, Vec<Named>)>,
    pub of_tools: Vec<Vec<Named>>,
    /// Where each type is defined, and under what name.
    pub homes: HashMap<TypeId, (Module, String)>,
    /// For each type with a [`Likeness`], the one among its like that is defined.
    pub stand_ins: HashMap<TypeId, TypeId>,
}

impl ModuleNames {
    /// The type whose definition serves for `id`.
    pub fn defined_as(&self, id: TypeId) -> TypeId {
        self.stand_ins.get(&id).copied().unwrap_or(id)
    }
}

pub(super) fn name_types(layout: &Layout<'_, '_>, api: &Api<'_>) -> ModuleNames {
    let types = layout.types;
    let namespace = Namespace::new(api);
    let mut defined = HashSet::new();
    let (shapes, public): (Vec<TypeId>, Vec<TypeId>) = layout.named.iter().partition(|id| types[**id].shape.is_some());

    let mut shared = Vec::new();
    for &(id, owner, field) in api.imported.iter().flat_map(|imported| &imported.inherited) {
        let mut collector = Collector::new(types, &mut defined, &[]);
        collector.collect(id, &format!("{owner}.{field}"), true);
        shared.extend(collector.found.into_iter().map(|named| named.within(owner, &namespace)));
    }
    let mut shapes: Vec<_> = shapes.into_iter().map(|id| of_shape(types, id, &mut defined)).collect();
    for id in public {
        let owner = types[id].name.unwrap_or_default();
        shared.push(Named { id, path: owner.into(), name: namespace.of_schema(owner), is_definition: true });
        let found = Collector::new(types, &mut defined, &[]).owned_by(id, owner);
        shared.extend(found.into_iter().map(|named| named.within(owner, &namespace)));
    }
    let mut of_tools: Vec<_> = api.operations.iter().map(|tool| of_tool(layout, tool, &mut defined)).collect();
    share_written(types, &mut of_tools, &mut shared);
    let stand_ins = share_alike(layout, of_tools.iter_mut().flatten().chain(&mut shared), &mut shapes);
    shapes.sort_by(|(left, _), (right, _)| left.cmp(right));

    let mut seen = HashSet::new();
    shared.retain(|named| seen.insert((named.id, named.name.clone())));
    shared.iter_mut().for_each(|named| named.name = free(std::mem::take(&mut named.name), &[]));
    let mut shared = distinct(shared, |named| types[named.id].name.is_some());
    shared.sort_by(|left, right| left.name.cmp(&right.name));

    let modules = [(Module::Types, &shared)].into_iter();
    let modules = modules.chain(shapes.iter().enumerate().map(|(position, (_, all))| (Module::Shape(position), all)));
    let modules = modules.chain(of_tools.iter().enumerate().map(|(position, all)| (Module::Tool(position), all)));
    let mut homes = HashMap::new();
    for (module, all) in modules {
        homes.extend(
            all.iter().filter(|named| named.is_definition).map(|named| (named.id, (module, named.name.clone()))),
        );
    }
    ModuleNames { shared, shapes, of_tools, homes, stand_ins }
}

/// Defines each [`Likeness`] once, as a shape, and leaves a name at each of its places. Gives the type that is defined for each.
fn share_alike<'n>(
    layout: &Layout<'_, '_>,
    places: impl Iterator<Item = &'n mut Named>,
    shapes: &mut Vec<(String, Vec<Named>)>,
) -> HashMap<TypeId, TypeId> {
    let mut firsts: BTreeMap<Likeness, TypeId> = BTreeMap::new();
    let mut stand_ins = HashMap::new();
    let mut share = |named: &mut Named| {
        if named.is_definition
            && let Some(likeness) = Likeness::of(layout, named.id, &named.path)
        {
            named.is_definition = false;
            stand_ins.insert(named.id, *firsts.entry(likeness).or_insert(named.id));
        }
    };
    places.for_each(&mut share);
    for (_, all) in shapes.iter_mut() {
        all.iter_mut().for_each(&mut share);
        all.retain(|named| named.is_definition);
    }
    for (likeness, id) in firsts {
        let name = free(names::camel(&likeness.place), &[]);
        let module = shape_module(&name, likeness.hash());
        shapes.push((module, vec![Named { id, path: likeness.place, name, is_definition: true }]));
    }
    stand_ins
}

fn shape_module(name: &str, hash: u32) -> String {
    format!("{}_{hash:08x}", name.to_snake_case())
}

fn of_shape(types: &Types<'_>, id: TypeId, defined: &mut HashSet<TypeId>) -> (String, Vec<Named>) {
    let owner = types[id].name.unwrap_or_default();
    let name = free(names::camel(owner), &[]);
    let module = shape_module(&name, types[id].shape.unwrap_or_default());
    let mut collector = Collector::new(types, defined, &[]);
    collector.names_repeats = false;
    let mut all = vec![Named { id, path: owner.into(), name, is_definition: true }];
    all.extend(collector.owned_by(id, owner));
    (module, distinct(all, |named| named.id == id))
}

fn of_tool(layout: &Layout<'_, '_>, operation: &Operation<'_>, defined: &mut HashSet<TypeId>) -> Vec<Named> {
    let types = layout.types;
    let mut collector = Collector::new(types, defined, &IN_TOOL);
    operation.inputs.iter().for_each(|input| collector.collect(input.ty, input.name, true));
    let is_whole = |id: TypeId| has_name_of_place(types, id) && !layout.is_nullable(id);
    let roots = [
        operation.output.schema.map(|id| (id, if is_whole(id) { "Output" } else { "Row" })),
        operation.errors.schema.map(|id| (id, if is_whole(id) { "ErrorBody" } else { "ErrorDetail" })),
        operation.output.row.map(|id| (id, "Item")),
    ];
    let inputs = collector.found.len();
    collector.reserved = &[];
    roots.into_iter().flatten().for_each(|(id, name)| collector.collect(id, name, true));
    let results: HashSet<TypeId> = collector.found[inputs..].iter().map(|named| named.id).collect();
    distinct(collector.found, |named| results.contains(&named.id) && IN_TOOL.contains(&&*named.path))
}

/// Moves the types from `api.yml` that several tools have to `types`.
fn share_written(types: &Types<'_>, of_tools: &mut [Vec<Named>], shared: &mut Vec<Named>) {
    let written = of_tools.iter().flatten().filter(|named| types[named.id].written.is_some());
    let repeated: HashSet<TypeId> = written.filter(|named| !named.is_definition).map(|named| named.id).collect();
    for named in of_tools.iter_mut().flatten().filter(|named| named.is_definition && repeated.contains(&named.id)) {
        named.is_definition = false;
        let name = names::camel(&named.path);
        shared.push(Named { id: named.id, path: named.path.clone(), name, is_definition: true });
    }
}

/// Whether the type is a struct or an enum of its own.
pub(super) fn is_declared(types: &Types<'_>, id: TypeId) -> bool {
    let ty = &types[id];
    ty.own.is_none() && (matches!(ty.kind, Kind::Record { .. } | Kind::Union { .. }) || ty.choices().is_some())
}

fn has_name_of_place(types: &Types<'_>, id: TypeId) -> bool {
    is_declared(types, id) || types[id].is_in_place && types.own(id).is_none() && is_declared(types, types.resolve(id))
}

/// A tool's builder is called `Builder`, and each struct's ends in that.
fn free(name: String, reserved: &[&str]) -> String {
    let is_taken = PRELUDE.contains(&&*name) || reserved.contains(&&*name) || name.ends_with("Builder");
    if is_taken { name + "Value" } else { name }
}

/// Of two with one name, one that `is_favoured` keeps it.
fn distinct(mut all: Vec<Named>, is_favoured: impl Fn(&Named) -> bool) -> Vec<Named> {
    let favoured: HashSet<String> =
        all.iter().filter(|named| is_favoured(named)).map(|named| named.name.clone()).collect();
    for named in all.iter_mut().filter(|named| !is_favoured(named) && favoured.contains(&named.name)) {
        named.name += "Value";
    }
    let paths: Vec<&str> = all.iter().map(|named| &*named.path).collect();
    let names = names::distinct(&paths, all.iter().map(|named| named.name.clone()).collect(), names::hashed);
    all.into_iter().zip(names).map(|(named, name)| Named { name, ..named }).collect()
}

/// Names the types inside one owner.
struct Collector<'c, 'a> {
    types: &'c Types<'a>,
    /// Those that any owner has defined.
    defined: &'c mut HashSet<TypeId>,
    reserved: &'c [&'c str],
    /// Whether a type that is defined elsewhere gets a name here too.
    names_repeats: bool,
    found: Vec<Named>,
    seen: HashSet<TypeId>,
    repeats: usize,
    /// The named types that are being walked.
    open: Vec<TypeId>,
}

impl<'c, 'a> Collector<'c, 'a> {
    fn new(types: &'c Types<'a>, defined: &'c mut HashSet<TypeId>, reserved: &'c [&'c str]) -> Self {
        let (found, seen, open) = Default::default();
        Self { types, defined, reserved, names_repeats: true, found, seen, repeats: 0, open }
    }

    fn owned_by(mut self, id: TypeId, owner: &str) -> Vec<Named> {
        let is_container = matches!(self.types[id].kind, Kind::List(_) | Kind::Map(_));
        self.open.push(id);
        if self.types.own(id).is_none() {
            self.inside(id, &if is_container { format!("{owner}.item") } else { owner.into() }, true);
        }
        self.found
    }

    /// A type inside a named one is that one's to define.
    fn collect(&mut self, id: TypeId, path: &str, may_define: bool) {
        let ty = &self.types[id];
        if ty.name.is_some() || ty.is_plain() || self.types.own(id).is_some() {
            return;
        }
        if !self.seen.insert(id) {
            self.repeats += 1;
            if self.repeats > MOST_REPEATS {
                return;
            }
        }
        let is_definition = may_define && is_declared(self.types, id) && self.defined.insert(id);
        if has_name_of_place(self.types, id) {
            if !is_definition && !self.names_repeats {
                return;
            }
            let name = free(names::camel(path), self.reserved);
            self.found.push(Named { id, path: path.into(), name, is_definition });
        }
        self.inside(id, path, may_define);
    }

    fn can_open(&self, target: TypeId) -> bool {
        self.open.len() < MOST_NESTING && !self.open.contains(&target)
    }

    fn inside(&mut self, id: TypeId, path: &str, may_define: bool) {
        match &self.types[id].kind {
            Kind::List(Some(inner)) | Kind::Map(Some(inner)) => self.collect(*inner, path, may_define),
            Kind::Record { fields, rest } => {
                let inner = fields.iter().map(|field| (field.ty, field.name)).chain(rest.map(|rest| (rest, "value")));
                let types = self.types;
                for (id, name) in inner.filter(|(id, _)| !types[*id].is_plain()) {
                    self.collect(id, &format!("{path}.{name}"), may_define);
                }
            }
            Kind::Union { members, .. } => {
                for (member, variant) in members.iter().zip(variants(self.types, members)) {
                    self.collect(member.ty, &format!("{path}.{variant}"), may_define);
                }
            }
            Kind::Named(target) if self.types[id].is_in_place && self.can_open(*target) => {
                self.open.push(*target);
                self.inside(*target, path, false);
                self.open.pop();
            }
            _ => {}
        }
    }
}
