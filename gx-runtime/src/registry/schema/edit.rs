//! Changed copies of a JSON Schema.

use gx_core::json::{Text, Value};

use super::read::{entries, text};

pub fn empty() -> Value {
    Value::Object(Default::default())
}

/// `schema` with `keyword` set. A keyword that was there keeps its place.
pub fn with(schema: &Value, keyword: &'static str, value: Value) -> Value {
    Value::object(entries(schema).iter().cloned().chain([(keyword.into(), value)]))
}

pub fn without(schema: &Value, keywords: &[&str]) -> Value {
    Value::object(entries(schema).iter().filter(|(keyword, _)| !keywords.contains(&&**keyword)).cloned())
}

/// `schema` with `remarks` in brackets after its description.
pub fn with_remarks(schema: &Value, remarks: &[String]) -> Value {
    if remarks.is_empty() {
        return schema.clone();
    }
    let description = format!("{} ({})", text(schema, "description").unwrap_or_default(), remarks.join("; "));
    with(schema, "description", Value::string(description.trim_start()))
}

/// `schema` with each schema directly inside it changed. Data, such as a default, is never taken for a schema.
pub fn map_inner<'a>(schema: &'a Value, change: &mut dyn FnMut(&'a Value) -> Value) -> Value {
    let Value::Object(keywords) = schema else { return schema.clone() };
    let mut changed: Vec<(Text, Value)> = Vec::new();
    for (keyword, value) in keywords.iter() {
        let value = match (&**keyword, value) {
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
                Value::Object(named),
            ) => Value::object(named.iter().map(|(name, inner)| (name.clone(), change(inner)))),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(all)) => {
                all.iter().map(&mut *change).collect()
            }
            (
                "items" | "additionalProperties" | "propertyNames" | "contains" | "not" | "if" | "then" | "else",
                Value::Object(_),
            ) => change(value),
            _ => value.clone(),
        };
        changed.push((keyword.clone(), value));
    }
    Value::object(changed)
}
