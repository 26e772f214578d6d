//! What `search_tools` answers.

use std::collections::BTreeMap;

use gx_core::json::Value;
use gx_core::text::{abridged, counted};

use super::index::Index;
use super::words::split;
use crate::registry::schema::read::{parse, property, required, target};
use crate::registry::spec::Spec;

/// A line for each of the best `limit` tools. `index` is of `specs`, in this order.
pub fn search(specs: &[&Spec], index: &Index, query: &str, limit: usize) -> String {
    let mut ranked = index.rank(query);
    if let Some(named) = specs.iter().position(|spec| spec.name == query.trim()) {
        ranked.retain(|other| *other != named);
        ranked.insert(0, named);
    }
    if ranked.is_empty() {
        return no_match(specs);
    }
    ranked.iter().take(limit).map(|position| hit(specs[*position])).collect::<Vec<_>>().join("\n")
}

/// Whether the tool changes anything, in a word.
pub fn effect(spec: &Spec) -> &'static str {
    match spec.destructive {
        _ if spec.read_only => "read-only",
        Some(true) => "destructive",
        _ => "writes",
    }
}

fn hit(spec: &Spec) -> String {
    let inputs = required_inputs(&parse(&spec.schema)).join(", ");
    let inputs = if inputs.is_empty() { "none".into() } else { abridged(&inputs, 300) };
    format!("{} ({}): {} [required: {inputs}]", spec.name, effect(spec), spec.summary())
}

/// An object among them is named by its own required fields.
fn required_inputs(root: &Value) -> Vec<String> {
    let paths = |name: &str| {
        let schema = property(root, name).map(|schema| target(root, schema).unwrap_or(schema));
        let fields: Vec<String> =
            schema.into_iter().flat_map(required).map(|field| format!("{name}.{field}")).collect();
        if fields.is_empty() { vec![name.to_owned()] } else { fields }
    };
    required(root).flat_map(paths).collect()
}

/// Gives the model words that would match.
fn no_match(specs: &[&Spec]) -> String {
    const SHOWN: usize = 60;
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for word in specs.iter().flat_map(|spec| split(&spec.name)).filter(|word| (4..30).contains(&word.len())) {
        *counts.entry(word).or_default() += 1;
    }
    let mut words: Vec<&str> = counts.keys().map(String::as_str).collect();
    words.sort_by_key(|word| std::cmp::Reverse(counts[*word]));
    words.truncate(SHOWN);
    format!(
        "No match among {}. Try other words; their names often have: {}",
        counted(specs.len(), "tool"),
        words.join(", ")
    )
}
