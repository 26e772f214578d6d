//! `fields`: the dotted paths of a result that a model wants to keep.

use std::collections::HashSet;

use gx_core::json::Value;
use gx_core::text::{abridged, listed};

use super::outline::join;

/// Keeps `paths` of `whole`, through its lists, and gives a warning if one is not there. With no path that exists it
/// keeps all: the call has been made, and may not be one to repeat. `limit` is that of the whole content.
pub fn select(whole: &Value, paths: &[String], limit: usize) -> (Value, Option<String>) {
    let mut found = vec![false; paths.len()];
    let wanted: Vec<(usize, &str)> = paths.iter().map(String::as_str).enumerate().collect();
    let kept = (!paths.is_empty()).then(|| keep(whole, &wanted, &mut found));
    let value = kept.filter(|_| found.contains(&true)).unwrap_or_else(|| whole.clone());
    let missing: Vec<&String> = paths.iter().zip(found).filter(|(_, found)| !found).map(|(path, _)| path).collect();
    let warning = (!missing.is_empty()).then(|| match field_paths(whole, limit) {
        all if all.is_empty() => "[this result has no fields to choose from]".into(),
        all => format!("[this result has no {}; its fields are: {all}]", abridged(&listed(&missing), 200)),
    });
    (value, warning)
}

/// What a result that was cut says of its fields, if it has any.
pub fn advice(whole: &Value, limit: usize) -> Option<String> {
    let all = field_paths(whole, limit);
    (!all.is_empty()).then(|| format!("[to get less, choose `fields` from: {all}]"))
}

/// `paths` has the number of each path, and what is left of it.
fn keep(value: &Value, paths: &[(usize, &str)], found: &mut [bool]) -> Value {
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().map(|item| keep(item, paths, found)).collect(),
        Value::Object(object) => Value::object(object.iter().filter_map(|(key, field)| {
            let (mut is_whole, mut deeper) = (false, Vec::new());
            for (number, rest) in paths.iter().filter_map(|(number, path)| Some((*number, path.strip_prefix(&**key)?)))
            {
                is_whole |= rest.is_empty();
                found[number] |= rest.is_empty();
                deeper.extend(rest.strip_prefix('.').map(|rest| (number, rest)));
            }
            let part = (!deeper.is_empty()).then(|| keep(field, &deeper, found));
            Some((key.clone(), if is_whole { field.clone() } else { part? }))
        })),
        // These might have had the fields.
        Value::Array(_) | Value::Null => {
            paths.iter().for_each(|(number, _)| found[*number] = true);
            value.clone()
        }
        _ => value.clone(),
    }
}

/// The paths in `value`, shallow ones first, in a small share of `limit`.
fn field_paths(value: &Value, limit: usize) -> String {
    let room = (limit / 4).min(3000);
    let (mut level, mut seen, mut all) = (vec![(String::new(), value)], HashSet::new(), String::new());
    while !level.is_empty() {
        let mut next = Vec::new();
        for (path, value) in level {
            for (key, field) in sample(value).into_iter().filter_map(Value::as_object).flat_map(|object| object.iter())
            {
                let path = join(&path, key);
                if seen.insert(path.clone()) {
                    let comma = if all.is_empty() { "" } else { ", " };
                    if all.len() + path.len() > room {
                        return format!("{all}{comma}…");
                    }
                    all.extend([comma, &path]);
                }
                next.extend((!field.is_scalar() && next.len() < 2000).then_some((path, field)));
            }
        }
        level = next;
    }
    all
}

/// The value, or the first rows of a list, which stand for the others.
fn sample(value: &Value) -> Vec<&Value> {
    const ROWS: usize = 20;
    value.as_array().map_or_else(|| vec![value], |rows| rows.iter().take(ROWS).flat_map(sample).take(ROWS).collect())
}
