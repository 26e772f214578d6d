//! Puts a JSON Schema inside an object, as MCP needs for a result that is not one.

use gx_core::json::Value;

use super::edit::{map_inner, with, without};
use super::read::{DEFINITIONS, entries, text};

/// The key that such a result stands under.
pub const RESULT: &str = "result";

/// References start from the root. So the types move to the new root, and other references follow their targets.
pub fn wrap(root: &Value) -> Value {
    const OF_ROOT: [&str; 4] = ["$schema", "$id", DEFINITIONS[0], DEFINITIONS[1]];
    let root = with_moved_references(root);
    let wrapper = Value::object([
        ("type", Value::string("object")),
        ("properties", Value::object([(RESULT, without(&root, &OF_ROOT))])),
        ("required", Value::from_iter([Value::string(RESULT)])),
    ]);
    let moved = entries(&root).iter().filter(|(keyword, _)| OF_ROOT.contains(&&**keyword));
    Value::object(entries(&wrapper).iter().chain(moved).cloned())
}

fn with_moved_references(schema: &Value) -> Value {
    let schema = map_inner(schema, &mut with_moved_references);
    let moves = |pointer: &&str| {
        pointer.is_empty()
            || pointer.strip_prefix('/').is_some_and(|path| !DEFINITIONS.iter().any(|own| path.starts_with(own)))
    };
    match text(&schema, "$ref").and_then(|reference| reference.strip_prefix('#')).filter(moves) {
        Some(pointer) => with(&schema, "$ref", Value::string(&format!("#/properties/{RESULT}{pointer}"))),
        None => schema,
    }
}
