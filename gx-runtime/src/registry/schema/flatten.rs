//! Takes references and combinations out of a JSON Schema, for providers that cannot read them.

use gx_core::json::{Text, Value};
use gx_core::text::listed;

use super::edit::{map_inner, with, with_remarks, without};
use super::read::{DEFINITIONS, entries, list, members, properties, required, target, target_name};

/// Types that share types grow exponentially when written out. Past this many schemas, deep ones are only named.
const MOST_COPIES: usize = 1000;

/// `root` with each type written where it is used. A type inside itself is only named.
pub fn inline(root: &Value) -> Value {
    let (body, mut inlined) = (without(root, &DEFINITIONS), Value::Null);
    for deepest in [24, 12, 8, 6, 4, 3, 2, 1, 0] {
        let mut inliner = Inliner { root, deepest, open: vec![root], copies: 0 };
        inlined = inliner.inline(&body, 0);
        if inliner.copies <= MOST_COPIES {
            break;
        }
    }
    inlined
}

struct Inliner<'a> {
    root: &'a Value,
    deepest: usize,
    /// The types that are being written.
    open: Vec<&'a Value>,
    copies: usize,
}

impl Inliner<'_> {
    fn inline(&mut self, schema: &Value, depth: usize) -> Value {
        self.copies += usize::from(self.open.len() > 1);
        let mut own = map_inner(schema, &mut |inner| self.inline(inner, depth + 1));
        if schema.get("$ref").is_some() {
            own = self.replace_reference(&own, depth);
        }
        match own.get("allOf") {
            Some(_) => list(&own, "allOf").iter().fold(without(&own, &["allOf"]), |all, part| merge(&all, part)),
            None => own,
        }
    }

    fn replace_reference(&mut self, schema: &Value, depth: usize) -> Value {
        let (beside, name) = (without(schema, &["$ref"]), target_name(schema).unwrap_or("arguments"));
        let Some(target) = target(self.root, schema) else { return beside };
        let is_open = self.open.iter().any(|open| std::ptr::eq(*open, target));
        if is_open || depth >= self.deepest || self.copies > MOST_COPIES {
            let typed = target.get("type").map_or(beside.clone(), |kind| with(&beside, "type", kind.clone()));
            let remark = if is_open { format!("A nested {name}, shaped like the outer one") } else { name.into() };
            return with_remarks(&typed, &[remark]);
        }
        self.open.push(target);
        let inlined = self.inline(target, depth + 1);
        self.open.pop();
        merge(&beside, &inlined)
    }
}

/// A schema with the keywords and properties of both. Where they differ, those of `first` hold.
fn merge(first: &Value, second: &Value) -> Value {
    let mut merged = Value::object(entries(second).iter().chain(entries(first)).cloned());
    if first.get("properties").is_some() {
        merged =
            with(&merged, "properties", Value::object(properties(second).iter().chain(properties(first)).cloned()));
    }
    if first.get("required").is_some() {
        let more = list(second, "required").iter().filter(|name| !list(first, "required").contains(name));
        merged = with(&merged, "required", list(first, "required").iter().chain(more).cloned().collect());
    }
    merged
}

/// `root` as one object with the properties of all its members. Providers refuse a union at the top.
pub fn plain_root(root: &Value) -> Value {
    const REFUSED: [&str; 6] = ["anyOf", "oneOf", "allOf", "$ref", "enum", "not"];
    if REFUSED.iter().all(|keyword| root.get(keyword).is_none()) {
        return root.clone();
    }
    let root = inline(root);
    let mut named: Vec<(Text, Vec<Value>)> = Vec::new();
    for (name, schema) in members(&root).flat_map(properties) {
        match named.iter_mut().find(|(own, _)| own == name) {
            Some((_, forms)) if forms.contains(schema) => {}
            Some((_, forms)) => forms.push(schema.clone()),
            None => named.push((name.clone(), vec![schema.clone()])),
        }
    }
    let union = |forms: Vec<Value>| match &forms[..] {
        [only] => only.clone(),
        _ => Value::object([("anyOf", forms.into_iter().collect())]),
    };
    let all = named.into_iter().map(|(name, forms)| (name, union(forms))).chain(properties(&root).iter().cloned());
    let choices: Vec<String> = members(&root).map(|member| listed(required(member))).collect();
    let remark =
        (!choices.is_empty() && !choices.contains(&String::new())).then(|| format!("Needs {}", choices.join(", or ")));
    with_remarks(&with(&without(&root, &REFUSED), "properties", Value::object(all)), remark.as_slice())
}
