//! JSON's values in Lua, which has no `null` that a table can hold and one empty table for `[]` and `{}`.

use mlua::serde::SerializeOptions;
use mlua::{Lua, LuaSerdeExt, Table, Value};
use serde_json::{Map, Value as Json};

use super::memory::LARGEST_JSON;

const DEEPEST: usize = 128;

/// `null` becomes `tool.null`, and a list is marked as one, so that both come back as they were.
pub(super) fn to_lua(lua: &Lua, value: &impl serde::Serialize) -> mlua::Result<Value> {
    let options = SerializeOptions::new().serialize_none_to_null(false);
    lua.to_value_with(value, options.detect_serde_json_arbitrary_precision(true))
}

pub(super) fn from_lua<T: serde::de::DeserializeOwned>(lua: &Lua, value: Value) -> mlua::Result<T> {
    check_size(&value)?;
    lua.from_value(value)
}

/// Refuses a value that is too large to copy out of Lua. A table or a string that Lua holds once is copied each
/// time that it is named, so a few bytes there can be gigabytes here.
pub(super) fn check_size(value: &Value) -> mlua::Result<()> {
    add_size(value, 0, &mut 0)
}

fn add_size(value: &Value, depth: usize, total: &mut usize) -> mlua::Result<()> {
    const ALLOCATION: usize = 32;
    // A list's capacity doubles, from four; a map's entries stand in nodes of eleven that may be half empty.
    const ITEM: usize = 2 * size_of::<Json>();
    const ENTRY: usize = 2 * size_of::<(String, Json)>();
    let mut add = |bytes: usize| {
        *total = total.saturating_add(bytes);
        let refusal = || format!("the value would take more than {} MB of memory as JSON", LARGEST_JSON >> 20);
        if *total > LARGEST_JSON { Err(mlua::Error::runtime(refusal())) } else { Ok(()) }
    };
    match value {
        Value::String(text) => add(ALLOCATION + text.as_bytes().len()),
        Value::Table(_) if depth == DEEPEST => {
            Err(mlua::Error::runtime(format!("the table is recursive, or more than {DEEPEST} levels deep")))
        }
        Value::Table(table) => {
            // The length counts the gaps of a list, which become `null`.
            let length = table.raw_len();
            add(if length > 0 { length.saturating_add(2).saturating_mul(ITEM) } else { 5 * ENTRY })?;
            table.for_each(|key: Value, inner: Value| {
                if length == 0 || !key.is_integer() {
                    *total += ENTRY;
                    add_size(&key, depth + 1, total)?;
                }
                add_size(&inner, depth + 1, total)
            })
        }
        _ => add(0),
    }
}

/// `tool.array`: marks a table as a list, even when it is empty.
pub(super) fn array(lua: &Lua, table: Option<Table>) -> mlua::Result<Table> {
    let table = table.map_or_else(|| lua.create_table(), Ok)?;
    table.set_metatable(Some(lua.array_metatable()))?;
    Ok(table)
}

fn is_empty_table(value: &Json) -> bool {
    value.as_object().is_some_and(Map::is_empty)
}

/// Makes a list of each empty table that stands where JSON Schema has a list.
pub(super) fn fix_schema(schema: &mut Json) {
    let is_array = has_type(schema, "array");
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("required" | "enum" | "examples", value) if is_empty_table(value) => *value = Json::Array(Vec::new()),
            ("default", value) if is_array && is_empty_table(value) => *value = Json::Array(Vec::new()),
            ("properties" | "$defs", Json::Object(named)) => named.values_mut().for_each(fix_schema),
            ("anyOf" | "oneOf" | "allOf", Json::Array(members)) => members.iter_mut().for_each(fix_schema),
            ("items" | "additionalProperties", inner) => fix_schema(inner),
            _ => {}
        }
    }
}

/// Makes a list of each empty table in `value` where the `schemas` that describe it take a list and no object.
pub(super) fn fix_arguments(value: &mut Json, schemas: Vec<&Json>, root: &Json) {
    let schemas = alternatives(schemas, root);
    let takes = |kind| schemas.iter().any(|schema| has_type(schema, kind));
    match value {
        _ if is_empty_table(value) && takes("array") && !takes("object") => *value = Json::Array(Vec::new()),
        Json::Array(items) => {
            for item in items {
                fix_arguments(item, schemas.iter().filter_map(|schema| schema.get("items")).collect(), root);
            }
        }
        Json::Object(fields) => {
            for (name, field) in fields {
                let own = schemas.iter().filter_map(|of| of["properties"].get(name).or(of.get("additionalProperties")));
                fix_arguments(field, own.collect(), root);
            }
        }
        _ => {}
    }
}

/// `schemas`, with what they refer to and the members of their unions, each once.
fn alternatives<'a>(mut schemas: Vec<&'a Json>, root: &'a Json) -> Vec<&'a Json> {
    let mut found: Vec<&Json> = Vec::new();
    while let Some(schema) = schemas.pop() {
        if !found.iter().any(|known| std::ptr::eq(*known, schema)) {
            found.push(schema);
            schemas.extend(schema["$ref"].as_str().and_then(|target| root.pointer(target.strip_prefix('#')?)));
            schemas.extend(["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten());
        }
    }
    found
}

fn has_type(schema: &Json, kind: &str) -> bool {
    schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.iter().any(|own| own == kind))
}
