//! Rewrites a JSON Schema into what one provider accepts.

use gx_core::json::Value;

use super::dialect::Dialect;
use super::edit::{empty, map_inner, with, with_remarks, without};
use super::flatten::{inline, plain_root};
use super::read::{entries, has_type, is_required, list, members, properties, types};

/// `root`, which describes a tool's arguments or result, in `dialect`.
pub fn adapt(root: &Value, dialect: Dialect) -> Value {
    if dialect == Dialect::Mcp {
        return adapt_part(root, dialect);
    }
    let root = plain_root(root);
    let root = if dialect.follows_references() { root } else { inline(&root) };
    adapt_part(&with_properties(&without(&root, &["$schema"])), dialect)
}

fn with_properties(schema: &Value) -> Value {
    if schema.get("properties").is_some() { schema.clone() } else { with(schema, "properties", empty()) }
}

fn adapt_part(original: &Value, dialect: Dialect) -> Value {
    if original.as_object().is_none() {
        // Ollama cannot read `true` as a schema.
        return if dialect == Dialect::Ollama { empty() } else { original.clone() };
    }
    let inner = map_inner(original, &mut |inner| adapt_part(inner, dialect));
    let kept = entries(&inner).iter().filter(|(keyword, value)| !dialect.refuses(keyword, value));
    let mut schema = with_remarks(&Value::object(kept.cloned()), &remarks(original, dialect));
    if has_type(&schema, "array") && schema.get("items").is_none() {
        schema = with(&schema, "items", adapt_part(&empty(), dialect));
    }
    if dialect.is_strict() || !dialect.follows_references() {
        schema = with_common_keywords(schema);
    }
    match dialect {
        // To llama.cpp, an empty schema is an object.
        Dialect::LlamaCpp if entries(&schema).is_empty() => with(&schema, "description", Value::string("Any value")),
        _ if !has_type(&schema, "object") => schema,
        Dialect::OpenAiStrict => closed(&all_required(&schema)),
        Dialect::AnthropicStrict => closed(&schema),
        // To llama.cpp, `properties` alone closes an object.
        Dialect::OpenAi | Dialect::LlamaCpp if schema.get("properties").is_none() => {
            let others = schema.get("additionalProperties").cloned().unwrap_or(Value::Bool(true));
            with(&with_properties(&schema), "additionalProperties", others)
        }
        _ => schema,
    }
}

fn remarks(schema: &Value, dialect: Dialect) -> Vec<String> {
    let mut said = dialect.missed_rules(schema);
    // Some versions of Ollama drop all of `items` but its type.
    if let Some(items) = schema.get("items").filter(|_| dialect == Dialect::Ollama) {
        said.extend(dialect.missed_rules(items).into_iter().map(|rule| format!("Each item: {rule}")));
    }
    said
}

/// `anyOf` for `oneOf`, `enum` for `const`, and nothing beside a `$ref`.
fn with_common_keywords(mut schema: Value) -> Value {
    if schema.get("oneOf").is_some() {
        schema = with(&without(&schema, &["oneOf"]), "anyOf", members(&schema).cloned().collect());
    }
    if let Some(only) = schema.get("const") {
        schema = with(&without(&schema, &["const"]), "enum", Value::from_iter([only.clone()]));
    }
    match schema.get("$ref") {
        Some(reference) if entries(&schema).len() > 1 => with(
            &without(&schema, &["$ref"]),
            "anyOf",
            Value::from_iter([Value::object([("$ref", reference.clone())])]),
        ),
        _ => schema,
    }
}

fn closed(object: &Value) -> Value {
    with(&with_properties(object), "additionalProperties", Value::Bool(false))
}

/// In OpenAI's strict mode every property is required, and `null` stands for an absent one.
fn all_required(object: &Value) -> Value {
    let all = properties(object).iter().map(|(name, property)| {
        (name.clone(), if is_required(object, name) { property.clone() } else { or_null(property) })
    });
    let names = properties(object).iter().map(|(name, _)| Value::String(name.clone()));
    with(&with(object, "properties", Value::object(all)), "required", names.collect())
}

fn or_null(schema: &Value) -> Value {
    let null = Value::object([("type", Value::string("null"))]);
    let extended = |keyword, last| list(schema, keyword).iter().cloned().chain([last]).collect();
    if schema.get("anyOf").is_some() {
        return with(schema, "anyOf", extended("anyOf", null));
    }
    if schema.get("$ref").is_some() {
        return Value::object([("anyOf", Value::from_iter([schema.clone(), null]))]);
    }
    let typed = with(schema, "type", types(schema).chain(["null"]).map(Value::string).collect());
    if schema.get("enum").is_some() { with(&typed, "enum", extended("enum", Value::Null)) } else { typed }
}
