//! The table of an API's types. Types refer to each other by id, so they can be shared and recursive.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use gx_core::json::Value;
use gx_core::pattern::Pattern;
use gx_core::rule::{Rule, Subject};

use crate::model::written::Written;
use crate::source::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(u32);

impl TypeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub(crate) struct Types<'a>(Vec<Type<'a>>);

/// A type and its rules.
///
/// One with a name is one Rust type in the API's `types` module, and is used only through [`Kind::Named`], so every
/// cycle passes through one. One without is named after the first field, item or member that uses it.
#[derive(Clone)]
pub(crate) struct Type<'a> {
    /// As the file or the description spells it. No two are equal.
    pub name: Option<&'a str>,
    pub description: Option<&'a str>,
    pub kind: Kind<'a>,
    /// Whether `null` is a value. On a named type this holds for every use.
    pub nullable: bool,
    /// The bounds, any `enum` and any `format` of a string.
    pub bounds: Vec<Rule<'a>>,
    pub pattern: Option<Rc<Pattern<'a>>>,
    pub span: Span,
    /// What the checks need of a type from `tool.yml` or `api.yml`. One from a description is taken as it is.
    pub written: Option<Box<WrittenType<'a>>>,
    /// Whether a mistake in it has been reported, so that nothing is held to it. No such type reaches the emitter.
    pub is_faulty: bool,
}

/// Where the parts of a type stand in its file.
#[derive(Clone, Default)]
pub(crate) struct WrittenType<'a> {
    /// The value of `type`.
    pub word: Span,
    /// The value of `min`, `min_length` or `min_items`.
    pub lower_bound: Span,
    pub properties: Span,
    pub tag: Span,
    /// The values of `enum`, until the check has made a rule of them.
    pub choices: Vec<Written<'a>>,
}

#[derive(Clone)]
pub(crate) enum Kind<'a> {
    Any,
    Bytes,
    Boolean,
    Integer,
    /// `format: uint64`
    Unsigned,
    Number,
    /// With an `enum` among its bounds, it becomes a Rust enum.
    String,
    /// Without a type, the items are any JSON.
    List(Option<TypeId>),
    /// Without a type, the values are any JSON.
    Map(Option<TypeId>),
    Record {
        fields: Vec<Field<'a>>,
        /// The type of the values under all other keys. Without it, an input has no other keys.
        rest: Option<TypeId>,
    },
    Union {
        members: Vec<Member<'a>>,
        tag: Option<&'a str>,
    },
    /// A use of the named type with this id. It has no bounds of its own.
    Named(TypeId),
}

/// An input, or a property of an object.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub presence: Presence,
    /// A default that the server applies. It is shown, and never sent.
    pub server_default: Option<Value>,
    /// The default, until the check has read it by the field's type and put it in `presence`.
    pub written_default: Option<Written<'a>>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum Presence {
    Required,
    /// Required and `readOnly`.
    RequiredInResults,
    /// Required and `writeOnly`.
    RequiredInRequests,
    Optional,
    /// Already read by the field's type, so that `1.10` is a string where one is declared.
    Default(Value),
}

/// One member of a union.
#[derive(Clone)]
pub(crate) struct Member<'a> {
    pub ty: TypeId,
    /// The values of the union's tag that name this member.
    pub tags: Vec<&'a str>,
    /// Words for its variant's name, such as a `title`. Without them it is named after its type or its tag.
    pub label: Option<&'a str>,
}

impl Kind<'_> {
    /// The word that follows `type` in a file, or `one_of`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Any | Self::Named(_) => "any",
            Self::Bytes => "bytes",
            Self::Boolean => "boolean",
            Self::Integer | Self::Unsigned => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::List(_) => "array",
            Self::Map(_) | Self::Record { .. } => "object",
            Self::Union { .. } => "one_of",
        }
    }
}

impl<'a> Type<'a> {
    /// A type of this kind, with no name and no rules.
    pub fn new(kind: Kind<'a>, span: Span) -> Self {
        let (name, description, bounds, pattern, written) = Default::default();
        Self { name, description, kind, nullable: false, bounds, pattern, span, written, is_faulty: false }
    }

    /// The rules on the value itself, without those on its items.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'_>> {
        self.bounds.iter().copied().chain(self.pattern.as_deref().map(Rule::Matches))
    }

    /// The values of a string `enum`.
    pub fn choices(&self) -> Option<Vec<&'a str>> {
        let text = |value: &Subject<'a>| if let Subject::Text(text) = *value { Some(text) } else { None };
        let bounds = matches!(self.kind, Kind::String).then_some(&self.bounds)?;
        bounds
            .iter()
            .find_map(|rule| if let Rule::OneOf(values) = *rule { values.iter().map(text).collect() } else { None })
    }
}

impl<'a> Types<'a> {
    pub fn add(&mut self, ty: Type<'a>) -> TypeId {
        self.0.push(ty);
        TypeId(self.0.len() as u32 - 1)
    }

    /// Forgets all types but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    /// Adds a copy of `id`, and of each type without a name inside it.
    pub fn duplicate(&mut self, id: TypeId) -> TypeId {
        let mut copy = self[id].clone();
        let inner: Vec<&mut TypeId> = match &mut copy.kind {
            Kind::List(inner) | Kind::Map(inner) => inner.iter_mut().collect(),
            Kind::Record { fields, rest } => fields.iter_mut().map(|field| &mut field.ty).chain(rest).collect(),
            Kind::Union { members, .. } => members.iter_mut().map(|member| &mut member.ty).collect(),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| *inner = self.duplicate(*inner));
        self.add(copy)
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        self.ids_from(0)
    }

    /// The ids of all types but the first `count`.
    pub fn ids_from(&self, count: usize) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (count as u32..self.0.len() as u32).map(TypeId)
    }

    /// `id`, and then each named type that it stands for. It ends even if the names go in a circle.
    pub fn aliases(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        let next = |id: &TypeId| if let Kind::Named(target) = self[*id].kind { Some(target) } else { None };
        std::iter::successors(Some(id), next).take(self.0.len())
    }

    /// The type that `id` stands for.
    pub fn resolve(&self, id: TypeId) -> TypeId {
        self.aliases(id).last().unwrap_or(id)
    }

    pub fn is_nullable(&self, id: TypeId) -> bool {
        self.aliases(id).any(|id| self[id].nullable)
    }

    /// What `id` stands for, or for a union, what each member does.
    pub fn alternatives(&self, id: TypeId) -> Vec<TypeId> {
        let (mut found, mut unions, mut pending) = (Vec::new(), BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop().map(|id| self.resolve(id)) {
            match &self[id].kind {
                Kind::Union { members, .. } if unions.insert(id) => {
                    pending.extend(members.iter().rev().map(|own| own.ty))
                }
                Kind::Union { .. } => {}
                _ => found.push(id),
            }
        }
        found
    }

    /// Whether `null` is a value of the type, or of a member of it.
    pub fn takes_null(&self, id: TypeId) -> bool {
        let takes = |id: TypeId| self.is_nullable(id) || matches!(self.kind(id), Kind::Any);
        takes(id) || matches!(self.kind(id), Kind::Union { members, .. } if members.iter().any(|own| takes(own.ty)))
    }

    pub fn is_faulty(&self, id: TypeId) -> bool {
        self.aliases(id).any(|id| self[id].is_faulty)
    }

    /// The kind of the type that `id` stands for.
    pub fn kind(&self, id: TypeId) -> &Kind<'a> {
        &self[self.resolve(id)].kind
    }

    /// The description of this use, or else of the named type that it stands for.
    pub fn description(&self, id: TypeId) -> Option<&'a str> {
        self.aliases(id).find_map(|id| self[id].description)
    }

    /// The types that `id` refers to directly.
    pub fn children(&self, id: TypeId) -> Vec<TypeId> {
        match &self[id].kind {
            Kind::List(inner) | Kind::Map(inner) => inner.iter().copied().collect(),
            Kind::Record { fields, rest } => fields.iter().map(|field| field.ty).chain(*rest).collect(),
            Kind::Union { members, .. } => members.iter().map(|member| member.ty).collect(),
            Kind::Named(target) => vec![*target],
            _ => Vec::new(),
        }
    }
}

impl<'a> Index<TypeId> for Types<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.0[id.index()]
    }
}

impl IndexMut<TypeId> for Types<'_> {
    fn index_mut(&mut self, id: TypeId) -> &mut Self::Output {
        &mut self.0[id.index()]
    }
}
