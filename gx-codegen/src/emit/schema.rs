//! JSON Schema 2020-12 for a tool's arguments and its result.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use gx_core::json::{Text, Value};
use gx_core::rule::{Rule, Subject};
use gx_core::union::one_of;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::emit::layout::{Layout, Others};
use crate::emit::names::ident;
use crate::emit::naming::ModuleNames;
use crate::model::types::{Field, Kind, Member, Presence, TypeId, Types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    /// An object is closed, unless it may be written back or a union gives it more keys.
    Arguments,
    /// It promises only what is checked: objects may have more fields, enums and unions more values, and what may be
    /// absent may be null, as `pick` makes it.
    Result,
}

impl Side {
    fn list_name(self) -> Ident {
        ident(if self == Self::Arguments { "argument_types" } else { "result_types" })
    }
}

/// How many types an unnamed one may hold, and still be written out at each of several uses.
const LARGEST_REPEATED: usize = 200;

type Keywords = Vec<(&'static str, Value)>;

/// The schemas of one API's tools. Each refers to a list of definitions, from which the runtime takes those that it reaches.
pub(super) struct JsonSchemas<'s, 'a> {
    layout: &'s Layout<'s, 'a>,
    names: DefinitionNames<'s>,
    /// Whether the lists stand in `_common`. A tool on its own has them in place.
    are_lists_shared: bool,
    /// The member of `$defs` for each type that has been referred to.
    definitions: RefCell<BTreeMap<(Side, String), String>>,
}

impl<'s, 'a> JsonSchemas<'s, 'a> {
    pub fn new(layout: &'s Layout<'s, 'a>, names: &'s ModuleNames, are_lists_shared: bool) -> Self {
        Self { layout, names: definition_names(layout.types, names), are_lists_shared, definitions: RefCell::default() }
    }

    pub fn arguments(&self, inputs: &[Field<'a>]) -> TokenStream {
        let mut writer = self.writer(Side::Arguments);
        let mut keywords = vec![("type", word("object"))];
        writer.record(None, inputs, &mut keywords);
        self.linked(keywords, writer)
    }

    /// The result's own type is written out, so that its `type` shows.
    pub fn result(&self, id: TypeId) -> TokenStream {
        let mut writer = self.writer(Side::Result);
        let keywords = writer.written_out(id, self.layout.is_nullable(id));
        self.linked(keywords, writer)
    }

    /// The lists for `_common`, once every schema has been asked for.
    pub fn shared_lists(&self) -> TokenStream {
        if !self.are_lists_shared {
            return TokenStream::new();
        }
        let declare = |side: Side| {
            let (name, list) = (side.list_name(), self.list(side));
            (!list.is_empty()).then(|| quote!(pub fn #name() -> &'static [&'static str] { &[#(#list),*] }))
        };
        [Side::Arguments, Side::Result].into_iter().filter_map(declare).collect()
    }

    fn writer(&self, side: Side) -> SchemaWriter<'_, 'a> {
        SchemaWriter { layout: self.layout, names: &self.names, side, referred: Vec::new() }
    }

    fn linked(&self, keywords: Keywords, writer: SchemaWriter<'_, 'a>) -> TokenStream {
        let (own, side) = (Value::object(keywords).to_json(), writer.side);
        if writer.referred.is_empty() {
            return quote!(&rt::Schema::linked(#own, &[]));
        }
        self.define_referred(writer);
        if self.are_lists_shared {
            let name = side.list_name();
            return quote!(&rt::Schema::shared(#own, super::_common::#name));
        }
        let list = self.list(side);
        quote!(&rt::Schema::linked(#own, &[#(#list),*]))
    }

    fn define_referred(&self, mut writer: SchemaWriter<'_, 'a>) {
        let mut definitions = self.definitions.borrow_mut();
        while let Some(id) = writer.referred.pop() {
            let name = &self.names[&id];
            definitions
                .entry((writer.side, name.to_string()))
                .or_insert_with(|| format!("\"{name}\":{}", Value::object(writer.written_out(id, false)).to_json()));
        }
    }

    fn list(&self, side: Side) -> Vec<Literal> {
        let definitions = self.definitions.borrow();
        definitions.iter().filter(|((own, _), _)| *own == side).map(|(_, text)| Literal::string(text)).collect()
    }
}

/// The types that stand under `$defs`.
type DefinitionNames<'s> = HashMap<TypeId, Cow<'s, str>>;

/// Those are the named types that hold others, and large ones with several uses, which would double at each level.
fn definition_names<'s>(types: &Types<'_>, names: &'s ModuleNames) -> DefinitionNames<'s> {
    let mut uses = vec![0_usize; types.ids().len()];
    types.ids().flat_map(|id| types.children(id)).for_each(|child| uses[child.index()] += 1);
    let mut defined = DefinitionNames::new();
    // An unnamed type comes after those that it holds.
    let mut sizes = vec![1_usize; uses.len()];
    for id in types.ids().filter(|id| types.resolve(*id) == *id) {
        let size = types.children(id).iter().fold(1_usize, |size, child| size.saturating_add(sizes[child.index()]));
        match (names.homes.get(&id).filter(|_| types[id].name.is_some() && size > 1), types[id].shape) {
            (Some((_, name)), None) => _ = defined.insert(id, Cow::Borrowed(name)),
            (Some((_, name)), Some(shape)) => _ = defined.insert(id, format!("{name}-{shape:08x}").into()),
            _ if size > LARGEST_REPEATED && uses[id.index()] > 1 => {
                defined.insert(id, format!("shape-{}", id.index()).into());
            }
            _ => sizes[id.index()] = size,
        }
    }
    defined
}

struct SchemaWriter<'s, 'a> {
    layout: &'s Layout<'s, 'a>,
    names: &'s DefinitionNames<'s>,
    side: Side,
    referred: Vec<TypeId>,
}

impl<'a> SchemaWriter<'_, 'a> {
    fn value(&mut self, id: TypeId) -> Value {
        Value::object(self.keywords(id, self.layout.is_nullable(id)))
    }

    fn keywords(&mut self, id: TypeId, nullable: bool) -> Keywords {
        let (types, target) = (self.layout.types, self.layout.types.resolve(id));
        let Some(name) = self.names.get(&target) else { return self.written_out(id, nullable) };
        self.referred.push(target);
        let reference = ("$ref", Value::string(&format!("#/$defs/{name}")));
        let mut keywords = vec![if nullable { any_of([Value::object([reference])], true) } else { reference }];
        keywords
            .extend(types[id].description.filter(|_| id != target).map(|text| ("description", Value::string(text))));
        keywords
    }

    fn written_out(&mut self, id: TypeId, nullable: bool) -> Keywords {
        let (types, is_result, target) = (self.layout.types, self.side == Side::Result, self.layout.types.resolve(id));
        let ty = &types[target];
        let of_type =
            |name| Some(("type", if nullable { [word(name), word("null")].into_iter().collect() } else { word(name) }));
        let mut keywords = Keywords::from_iter(match &ty.kind {
            Kind::Any | Kind::Named(_) => None,
            Kind::Bytes if is_result => of_type("string"),
            Kind::Bytes => Some(any_of(bytes(), nullable)),
            Kind::String => of_type("string"),
            Kind::Integer | Kind::Unsigned => of_type("integer"),
            Kind::Decimal if !is_result => Some(any_of(decimal(), nullable)),
            Kind::Number | Kind::Decimal => of_type("number"),
            Kind::Boolean => of_type("boolean"),
            Kind::List(_) => of_type("array"),
            Kind::Map(_) | Kind::Record { .. } => of_type("object"),
            Kind::Union { members, tag, .. } => {
                let kept = members
                    .iter()
                    .enumerate()
                    .filter(|(position, _)| !self.layout.is_circular_member(target, *position));
                let kept: Vec<&Member<'a>> = kept.map(|(_, member)| member).collect();
                let members = kept.into_iter().map(|member| self.member(member, *tag));
                Some(any_of(members.chain(is_result.then(|| Value::Object(Default::default()))), nullable))
            }
        });
        keywords.extend(types.description(id).map(|text| ("description", Value::string(text))));
        if matches!(ty.kind, Kind::Unsigned) {
            keywords.push(("minimum", 0.into()));
        }
        keywords.extend(ty.rules().filter_map(|rule| keyword(rule, is_result, nullable)));
        match &ty.kind {
            Kind::List(Some(items)) => keywords.push(("items", self.value(*items))),
            Kind::Map(Some(values)) => keywords.push(("additionalProperties", self.value(*values))),
            Kind::Record { fields, .. } => self.record(Some(target), fields, &mut keywords),
            _ => {}
        }
        keywords
    }

    /// Its description gives its tag, where its own fields do not show that.
    fn member(&mut self, member: &Member<'a>, tag: Option<&str>) -> Value {
        let types = self.layout.types;
        let mut keywords = self.keywords(member.ty, false);
        let shows_tag = |tag: &&str| {
            let values = types.field(member.ty, tag).and_then(|field| types[types.resolve(field.ty)].allowed_values());
            values.is_some_and(|values| values.len() == member.tags.len())
        };
        if let Some(tag) = tag.filter(|tag| self.side == Side::Arguments && !member.tags.is_empty() && !shows_tag(tag))
        {
            let words = types[member.ty].description.map(|text| format!(" {text}")).unwrap_or_default();
            keywords.push(("description", format!("Its `{tag}` is {}.{words}", one_of(&member.tags)).into()));
        }
        Value::object(keywords)
    }

    /// One with no id is a tool's `Input`.
    fn record(&mut self, id: Option<TypeId>, fields: &[Field<'a>], keywords: &mut Keywords) {
        let (layout, side) = (self.layout, self.side);
        let is_required = |&(position, field): &(usize, &Field<'a>)| match (side, &field.presence) {
            _ if layout.is_circular_field(id.map(|id| (id, position))) => false,
            (Side::Arguments, presence) => matches!(presence, Presence::Required | Presence::RequiredInRequests),
            (Side::Result, presence) => {
                matches!(presence, Presence::Required | Presence::RequiredInResults) && !layout.is_nullable(field.ty)
            }
        };
        let property = |entry @ (_, field): (usize, &Field<'a>)| {
            let mut keywords =
                self.keywords(field.ty, layout.is_nullable(field.ty) || side == Side::Result && !is_required(&entry));
            let default = if let Presence::Default(default) = &field.presence { Some(default) } else { None };
            keywords.extend(default.or(field.server_default.as_ref()).map(|default| ("default", default.clone())));
            (Text::copy(field.name), Value::object(keywords))
        };
        keywords.push(("properties", Value::object(fields.iter().enumerate().map(property))));
        let required = fields.iter().enumerate().filter(is_required);
        let required: Vec<Value> = required.map(|(_, field)| Value::string(field.name)).collect();
        keywords.extend((!required.is_empty()).then(|| ("required", required.into_iter().collect())));
        let has_further_keys =
            |id: TypeId| layout.tags.has_further_keys(id) || !layout.types[id].conditional_keys.is_empty();
        let others = match (layout.others(id), side) {
            (Others::Typed(values), _) => Some(self.value(values)),
            (Others::Any, _) | (Others::Unlisted, Side::Arguments) => Some(Value::Object(Default::default())),
            (_, Side::Result) => None,
            (Others::OnlyConditional, _) if id.is_some_and(has_further_keys) => Some(Value::Object(Default::default())),
            (Others::OnlyConditional | Others::Dropped, _) => Some(Value::Bool(false)),
        };
        keywords.extend(others.map(|others| ("additionalProperties", others)));
    }
}

fn word(word: &'static str) -> Value {
    Value::String(word.into())
}

fn any_of(members: impl IntoIterator<Item = Value>, nullable: bool) -> (&'static str, Value) {
    ("anyOf", members.into_iter().chain(nullable.then(|| Value::object([("type", word("null"))]))).collect())
}

fn decimal() -> [Value; 2] {
    let text = [("type", word("string")), ("description", word("The number in quotes, which keeps every digit"))];
    [Value::object([("type", word("number"))]), Value::object(text)]
}

fn bytes() -> [Value; 2] {
    let text = |description| Value::object([("type", word("string")), ("description", word(description))]);
    let properties = [
        ("text", text("The content as text")),
        ("base64", text("The content in base64, in place of `text`")),
        ("name", text("A file name")),
        ("content_type", text("A media type")),
    ];
    let object = [
        ("type", word("object")),
        ("properties", Value::object(properties)),
        ("additionalProperties", Value::Bool(false)),
    ];
    [text("The content in base64"), Value::object(object)]
}

fn keyword(rule: Rule<'_>, is_result: bool, nullable: bool) -> Option<(&'static str, Value)> {
    Some(match rule {
        Rule::OneOf(values) if is_result => ("examples", values.iter().map(json).collect()),
        _ if is_result => return None,
        Rule::Min(min) => ("minimum", Value::Number(min)),
        Rule::Max(max) => ("maximum", Value::Number(max)),
        Rule::MinLength(min) => ("minLength", min.into()),
        Rule::MaxLength(max) => ("maxLength", max.into()),
        Rule::MinItems(min) => ("minItems", min.into()),
        Rule::MaxItems(max) => ("maxItems", max.into()),
        Rule::Matches(pattern) => ("pattern", Value::string(pattern.source())),
        Rule::Format(format) => ("format", word(format.name())),
        Rule::OneOf(values) => ("enum", values.iter().map(json).chain(nullable.then_some(Value::Null)).collect()),
        Rule::Each(_) | Rule::MayBeQuoted => return None,
    })
}

fn json(subject: &Subject<'_>) -> Value {
    match *subject {
        Subject::Bool(value) => Value::Bool(value),
        Subject::Number(number) => Value::Number(number),
        Subject::Text(text) => Value::string(text),
        Subject::List(length) => length.into(),
    }
}
