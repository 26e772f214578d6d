//! What one schema says by itself, before its `$ref`, `allOf` and members are looked at.

use gx_core::json::Number;

use crate::openapi::tree::{Data, JsonNode};

/// A set of JSON's types, without `null`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    /// Every integer is a number too.
    pub const NUMBER: Self = Self(2 | 4);
    pub const BOOLEAN: Self = Self(8);
    pub const LIST: Self = Self(16);
    pub const OBJECT: Self = Self(32);

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Each type in the set.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let number = if self.and(Self::NUMBER) == Self::NUMBER { Self::NUMBER } else { Self::INTEGER };
        [Self::STRING, number, Self::BOOLEAN, Self::LIST, Self::OBJECT]
            .into_iter()
            .filter(move |own| self.and(*own) == *own)
    }

    pub fn of_value(value: &JsonNode<'_>) -> Self {
        match value.data {
            Data::Null => Self::NONE,
            Data::Bool(_) => Self::BOOLEAN,
            Data::Number(Number::Float(_), _) => Self::NUMBER,
            Data::Number(..) => Self::INTEGER,
            Data::Text(_) => Self::STRING,
            Data::List(_) => Self::LIST,
            Data::Map(..) => Self::OBJECT,
        }
    }

    /// With the names that descriptions borrow from programming languages.
    fn named(name: &str) -> Self {
        match name {
            "string" | "file" | "String" => Self::STRING,
            "object" | "Object" => Self::OBJECT,
            "integer" | "int" | "long" | "Integer" => Self::INTEGER,
            "array" | "Array" => Self::LIST,
            "boolean" | "bool" | "Boolean" => Self::BOOLEAN,
            "number" | "float" | "double" | "Number" => Self::NUMBER,
            _ => Self::NONE,
        }
    }
}

/// The entries of `type`, which is one name or a list of them.
fn type_names<'a>(schema: &JsonNode<'a>) -> &'a [JsonNode<'a>] {
    match schema.get("type") {
        Some(JsonNode { data: Data::List(names), .. }) => names,
        Some(name) => std::slice::from_ref(name),
        None => &[],
    }
}

fn names_null(name: &JsonNode<'_>) -> bool {
    matches!(name.data, Data::Null | Data::Text("null"))
}

/// The types that `type` names.
pub(super) fn stated_kinds(schema: &JsonNode<'_>) -> Kinds {
    type_names(schema).iter().fold(Kinds::NONE, |all, name| all.or(Kinds::named(name.as_text().unwrap_or_default())))
}

/// The values of `const` or `enum`.
pub(super) fn values<'a>(schema: &JsonNode<'a>) -> &'a [JsonNode<'a>] {
    schema.get("const").map_or_else(|| schema.items_of("enum"), std::slice::from_ref)
}

pub(super) fn says_nullable(schema: &JsonNode<'_>) -> bool {
    schema.entries().iter().any(|keyword| match keyword.key {
        "nullable" | "x-nullable" => keyword.as_bool() == Some(true),
        "type" => type_names(schema).iter().any(names_null),
        "enum" | "const" => values(schema).iter().any(|value| matches!(value.data, Data::Null)),
        _ => false,
    })
}

/// Whether `null` is its only value.
pub(super) fn is_null(schema: &JsonNode<'_>) -> bool {
    let (names, values) = (type_names(schema), values(schema));
    (!names.is_empty() && names.iter().all(names_null))
        || (!values.is_empty() && values.iter().all(|value| matches!(value.data, Data::Null)))
}

/// Whether it says more of a value's form than its type and bounds.
pub(super) fn has_structure(schema: &JsonNode<'_>) -> bool {
    schema.entries().iter().any(|keyword| match keyword.key {
        "properties" | "patternProperties" | "required" | "enum" | "prefixItems" | "items" => {
            !keyword.children().is_empty()
        }
        "additionalProperties" | "unevaluatedProperties" => keyword.is_map() || keyword.as_bool() == Some(true),
        "const" => true,
        _ => false,
    })
}

/// Whether, as a member of a union, it only says which fields go together. The server checks that.
pub(super) fn only_constrains(schema: &JsonNode<'_>) -> bool {
    schema.entries().iter().all(|keyword| match keyword.key {
        "required" | "not" | "minProperties" | "maxProperties" | "title" | "description" => true,
        "type" => keyword.as_text() == Some("object"),
        other => other.starts_with("x-"),
    })
}

/// The keyword that gives it a shape, if gx can make nothing of that.
pub(super) fn unsupported<'a>(schema: &JsonNode<'a>) -> Option<&'a JsonNode<'a>> {
    schema.entries().iter().find(|keyword| match keyword.key {
        "type" => !is_null(schema) && keyword.as_text() != Some("any"),
        other => matches!(other, "not" | "if" | "$dynamicRef" | "$recursiveRef"),
    })
}

/// The name at the end of a `$ref`.
pub(super) fn last_name(reference: &str) -> &str {
    let name = reference.rsplit(['/', '#']).next().unwrap_or(reference);
    [".json", ".yaml", ".yml"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}
