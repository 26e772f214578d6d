//! A JSON Schema as an indented list, which says as much in far fewer characters.

use gx_core::json::Value;
use gx_core::text::abridged;

use crate::registry::prose::{first_sentence, plain};
use crate::registry::schema::dialect::rules_in_words;
use crate::registry::schema::read::{alternatives, is_required, list, members, properties, text, types, values};

/// How deep lists of lists are followed.
const MOST_NESTED_LISTS: usize = 3;

/// With less room, a long description is given by its first sentence.
const ROOM_FOR_PARAGRAPH: usize = 300;

/// An input, a field of one, or one of the objects that a union allows.
#[derive(Clone)]
pub struct Part<'a> {
    pub name: String,
    pub schema: &'a Value,
    pub is_required: bool,
}

/// How much of each part is shown.
#[derive(Clone, Copy)]
pub struct Detail {
    pub levels: usize,
    pub description: usize,
    pub choices: usize,
}

/// The parts directly inside `schema`, through its lists and maps. The objects of a union are `#1`, `#2` and so on.
pub fn parts<'a>(root: &'a Value, schema: &'a Value) -> Vec<Part<'a>> {
    let (mut level, mut objects, mut is_union) = (vec![schema], Vec::<&Value>::new(), false);
    for _ in 0..=MOST_NESTED_LISTS {
        let forms = alternatives(root, level);
        is_union |= forms.iter().any(|form| members(form).next().is_some());
        for form in forms.iter().filter(|form| !properties(form).is_empty()) {
            objects.extend((!objects.contains(form)).then_some(*form));
        }
        level = forms.iter().filter_map(|form| form.get("items").or(values(form))).collect();
    }
    // An object's own fields hold beside whichever member it takes.
    let (mut own, mut choices): (Vec<_>, Vec<_>) = objects.iter().partition(|object| std::ptr::eq(**object, schema));
    if !is_union || objects.len() == 1 {
        own.append(&mut choices);
    }
    let fields = own.into_iter().flat_map(|object: &'a Value| {
        properties(object).iter().map(|(name, schema)| Part {
            name: name.to_string(),
            schema,
            is_required: is_required(object, name),
        })
    });
    let choice = |(at, schema)| Part { name: format!("#{}", at + 1), schema, is_required: false };
    fields.chain(choices.into_iter().enumerate().map(choice)).collect()
}

/// Writes parts until it has passed `room` bytes.
pub struct Outline<'a> {
    root: &'a Value,
    detail: Detail,
    room: usize,
    pub text: String,
    /// The path of the first part whose fields are not shown.
    pub closed: Option<String>,
}

impl<'a> Outline<'a> {
    pub fn new(root: &'a Value, top: &[Part<'a>], path: &str, detail: Detail, room: usize) -> Self {
        let mut outline = Self { root, detail, room, text: String::new(), closed: None };
        outline.add(top, path, &mut Vec::new());
        outline
    }

    pub fn fits(&self) -> bool {
        self.text.len() <= self.room
    }

    /// `open` has the first part of each level above, by which a type inside itself is recognised.
    fn add(&mut self, siblings: &[Part<'a>], path: &str, open: &mut Vec<&'a Value>) {
        let Some(first) = siblings.first() else { return };
        open.push(first.schema);
        for part in siblings {
            if !self.fits() {
                break;
            }
            let (inner, path) = (parts(self.root, part.schema), join(path, &part.name));
            let is_closed = inner.first().is_some_and(|first| {
                open.len() >= self.detail.levels || open.iter().any(|outer| std::ptr::eq(*outer, first.schema))
            });
            let (indent, mark) = ("  ".repeat(open.len() - 1), if is_closed { " [+]" } else { "" });
            self.text += &format!("\n{indent}- {}{mark}", line(self.root, part, self.detail));
            if is_closed {
                self.closed.get_or_insert(path);
            } else {
                self.add(&inner, &path, open);
            }
        }
        open.pop();
    }
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// `limit: integer, required (Maximum: 100). How many rows.`
pub fn line(root: &Value, part: &Part<'_>, detail: Detail) -> String {
    let forms = alternatives(root, [part.schema]);
    let mut line = format!("{}: {}", part.name, kind(root, part.schema, detail.choices, 0));
    if part.is_required {
        line += ", required";
    }
    if part.name.starts_with('#') {
        line.extend(tag(root, part.schema).map(|tag| format!(" with {tag}")));
    }
    let rules = forms.iter().flat_map(|form| rules_in_words(form, |_, _| true)).collect::<Vec<_>>().join("; ");
    if !rules.is_empty() && detail.description > 0 {
        line += &format!(" ({})", abridged(&rules, detail.description.max(200)));
    }
    if let Some(all) = forms.iter().find_map(|form| text(form, "description")).filter(|_| detail.description > 0) {
        let whole = plain(all);
        let is_brief = whole.len() > detail.description && detail.description < ROOM_FOR_PARAGRAPH;
        line += &format!(". {}", abridged(&if is_brief { first_sentence(all) } else { whole }, detail.description));
    }
    line
}

/// What tells this object from the others of its union: a field with one value, or else its required fields.
fn tag(root: &Value, object: &Value) -> Option<String> {
    let fixed = properties(object).iter().find_map(|(name, schema)| {
        let only = alternatives(root, [schema]).into_iter().map(choices).find(|choices| !choices.is_empty());
        only.filter(|choices| choices.len() == 1).map(|only| format!("{} {}", &**name, only[0]))
    });
    let required = list(object, "required").iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
    fixed.or((!required.is_empty()).then_some(required)).map(|tag| abridged(&tag, 80))
}

fn choices(schema: &Value) -> &[Value] {
    schema.get("const").map_or(list(schema, "enum"), std::slice::from_ref)
}

/// `string | list of integer`, or the allowed values, in about `room` bytes.
fn kind(root: &Value, schema: &Value, room: usize, depth: usize) -> String {
    let mut kinds: Vec<String> = Vec::new();
    let forms = alternatives(root, [schema]);
    let inner = |pick: fn(&Value) -> Option<&Value>, form| {
        let inner = pick(form).filter(|_| depth < MOST_NESTED_LISTS).map(|inner| kind(root, inner, room, depth + 1))?;
        Some(if inner.contains(" | ") { format!("({inner})") } else { inner })
    };
    // Only so many forms can be shown, and a union of lists of itself has no end.
    for form in forms.iter().take(if depth == 0 { 200 } else { 12 }) {
        let named = types(form).filter(|_| choices(form).is_empty()).map(|own| match own {
            "array" => inner(|form| form.get("items"), form).map_or("list".into(), |item| format!("list of {item}")),
            "object" => inner(values, form).map_or("object".into(), |value| format!("map of {value}")),
            _ => own.to_owned(),
        });
        kinds.extend(named.chain(choices(form).iter().map(Value::to_json)));
    }
    let mut seen = std::collections::HashSet::new();
    kinds.retain(|kind| seen.insert(kind.clone()));
    let Some((first, others)) = kinds.split_first() else { return "any".into() };
    let mut shown = abridged(first, room + 60);
    for (at, other) in others.iter().enumerate() {
        if shown.len() + other.len() > room {
            return format!("{shown} | {} more [+]", others.len() - at);
        }
        shown += &format!(" | {other}");
    }
    shown
}
