//! Gives each struct and enum its name, and its module: a tool's own, or the API's `types` if it is shared.

use std::collections::{HashMap, HashSet};

use crate::emit::layout::Layout;
use crate::emit::names;
use crate::model::api::Operation;
use crate::model::types::{Kind, Member, TypeId, Types};

/// Names that generated code uses in every module.
const PRELUDE: [&str; 10] = ["Box", "From", "Into", "IntoIterator", "None", "Option", "Self", "Some", "String", "Vec"];
/// Names that it uses in a tool's module.
const IN_TOOL: [&str; 6] = ["Input", "Output", "Row", "ErrorBody", "Result", "TOOL"];

/// A type that has a name in one module.
pub(super) struct Named {
    pub id: TypeId,
    /// The way to it in the file, such as `owner.kind`.
    pub path: String,
    pub name: String,
}

/// The names in `types`, and those in each tool's module. A type that is in both is defined in `types`.
pub(super) fn name_types(layout: &Layout<'_, '_>, operations: &[Operation<'_>]) -> (Vec<Named>, Vec<Vec<Named>>) {
    let types = layout.types;
    let mut shared = Collector { types, found: Vec::new(), seen: HashSet::new() };
    for &id in &layout.named {
        let name = types[id].name.unwrap_or_default();
        shared.found.push(Named { id, path: name.into(), name: free(names::camel(name), &[]) });
        let is_container = matches!(types[id].kind, Kind::List(_) | Kind::Map(_));
        shared.inside(id, &if is_container { format!("{name}.item") } else { name.into() }, &[]);
    }
    let own: Vec<Vec<Named>> = operations.iter().map(|operation| of_tool(layout, operation)).collect();
    let mut users = HashMap::<TypeId, usize>::new();
    for Named { id, path, .. } in own.iter().flatten() {
        let count = users.entry(*id).or_default();
        *count += 1;
        if *count == 2 && shared.seen.insert(*id) {
            shared.found.push(Named { id: *id, path: path.clone(), name: free(names::camel(path), &[]) });
        }
    }
    (distinct(shared.found, |named| types[named.id].name.is_some()), own)
}

fn of_tool(layout: &Layout<'_, '_>, operation: &Operation<'_>) -> Vec<Named> {
    let mut own = Collector { types: layout.types, found: Vec::new(), seen: HashSet::new() };
    operation.inputs.iter().for_each(|input| own.collect(input.ty, input.name, &IN_TOOL));
    let is_whole = |id: TypeId| is_declared(layout.types, id) && !layout.is_nullable(id);
    let roots = [
        operation.output.schema.map(|id| (id, if is_whole(id) { "Output" } else { "Row" })),
        operation.errors.schema.map(|id| (id, if is_whole(id) { "ErrorBody" } else { "ErrorDetail" })),
        operation.output.row.map(|id| (id, "Item")),
    ];
    let inputs = own.found.len();
    roots.into_iter().flatten().for_each(|(id, name)| own.collect(id, name, &[]));
    let results: HashSet<TypeId> = own.found[inputs..].iter().map(|named| named.id).collect();
    distinct(own.found, |named| results.contains(&named.id) && IN_TOOL.contains(&&*named.path))
}

/// Whether the type is a struct or an enum of its own.
pub(super) fn is_declared(types: &Types<'_>, id: TypeId) -> bool {
    matches!(types[id].kind, Kind::Record { .. } | Kind::Union { .. }) || types[id].choices().is_some()
}

/// Each struct's builder takes the struct's name and `Builder`.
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

struct Collector<'t, 'a> {
    types: &'t Types<'a>,
    found: Vec<Named>,
    seen: HashSet<TypeId>,
}

impl Collector<'_, '_> {
    fn collect(&mut self, id: TypeId, path: &str, reserved: &[&str]) {
        if self.types[id].name.is_some() || !self.seen.insert(id) {
            return;
        }
        if is_declared(self.types, id) {
            self.found.push(Named { id, path: path.into(), name: free(names::camel(path), reserved) });
        }
        self.inside(id, path, reserved);
    }

    fn inside(&mut self, id: TypeId, path: &str, reserved: &[&str]) {
        match &self.types[id].kind {
            Kind::List(Some(inner)) | Kind::Map(Some(inner)) => self.collect(*inner, path, reserved),
            Kind::Record { fields, rest } => {
                let inner = fields.iter().map(|field| (field.ty, field.name)).chain(rest.map(|rest| (rest, "value")));
                inner.for_each(|(id, name)| self.collect(id, &format!("{path}.{name}"), reserved));
            }
            Kind::Union { members, .. } => {
                for (member, variant) in members.iter().zip(variants(self.types, members)) {
                    self.collect(member.ty, &format!("{path}.{variant}"), reserved);
                }
            }
            _ => {}
        }
    }
}

/// The variants of a union. Members that nothing tells apart are numbered, since their order has a meaning.
pub(super) fn variants(types: &Types<'_>, members: &[Member<'_>]) -> Vec<String> {
    let preferred: Vec<String> = members.iter().map(|member| names::variant(&words_for(types, member))).collect();
    let mut counts = HashMap::<&str, usize>::new();
    preferred.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let mut taken: HashSet<String> = preferred.iter().cloned().collect();
    let number = |name: &String| match counts[&**name] {
        1 => name.clone(),
        _ => (1..).map(|number| format!("{name}{number}")).find(|name| taken.insert(name.clone())).unwrap_or_default(),
    };
    preferred.iter().map(number).collect()
}

fn words_for(types: &Types<'_>, member: &Member<'_>) -> String {
    let name_of = |id: TypeId| types.aliases(id).find_map(|id| types[id].name);
    let constant =
        |id: TypeId| types[types.resolve(id)].choices().filter(|values| values.len() == 1).map(|values| values[0]);
    let words = member.label.or_else(|| name_of(member.ty)).or(member.tags.first().copied());
    let kind = match &types[member.ty].kind {
        _ if let Some(words) = words.or_else(|| constant(member.ty)) => words,
        Kind::List(Some(item)) if let Some(name) = name_of(*item) => return format!("{name} list"),
        Kind::Record { fields, .. } => match &fields[..] {
            _ if let Some(value) = fields.iter().find_map(|field| constant(field.ty)) => value,
            [only] => only.name,
            _ => "object",
        },
        Kind::String if types[member.ty].choices().is_some() => "choice",
        Kind::String => "string",
        Kind::Integer | Kind::Unsigned => "integer",
        Kind::Number | Kind::Decimal => "number",
        Kind::Boolean => "boolean",
        Kind::Bytes => "bytes",
        Kind::List(_) => "list",
        Kind::Map(_) => "map",
        Kind::Any | Kind::Union { .. } | Kind::Named(_) => "value",
    };
    kind.into()
}
