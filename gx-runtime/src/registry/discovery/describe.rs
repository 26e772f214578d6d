//! What `describe_tool` answers: as much of a tool as fits, and the way to the rest.

use gx_core::json::Value;
use gx_core::text::{abridged, listed, near};

use super::outline::{Detail, Outline, Part, join, line, parts};
use super::search::effect;
use crate::registry::prose::plain;
use crate::registry::schema::read::parse;
use crate::registry::spec::Spec;

/// In bytes, which leaves an answer with its last line under 8,000 characters.
const ROOM: usize = 7400;
const LONGEST_DESCRIPTION: usize = 1500;
const LONGEST_PATH: usize = 300;

/// From the most to the least. The fields of an imported tool's `body` are at the second level, so words go first.
const DETAILS: [Detail; 9] = [
    Detail { levels: 8, description: 400, choices: 600 },
    Detail { levels: 8, description: 160, choices: 200 },
    Detail { levels: 3, description: 160, choices: 200 },
    Detail { levels: 2, description: 400, choices: 300 },
    Detail { levels: 2, description: 160, choices: 200 },
    Detail { levels: 2, description: 60, choices: 80 },
    Detail { levels: 2, description: 0, choices: 60 },
    Detail { levels: 1, description: 100, choices: 80 },
    Detail { levels: 1, description: 0, choices: 30 },
];

/// The tool, or the part of its inputs at the dotted `path`. A last step that ends in `*` is the start of names.
pub fn describe(spec: &Spec, path: &str) -> Result<String, String> {
    let root = parse(&spec.schema);
    let path = path.trim().replace("[]", "");
    let (path, start) = match path.strip_suffix('*') {
        Some(pattern) => pattern.rsplit_once('.').unwrap_or(("", pattern)),
        None => (&*path, ""),
    };
    let top = Part { name: String::new(), schema: &root, is_required: false };
    let part = find(&root, top, path)?;
    let mut inner = parts(&root, part.schema);
    inner.retain(|part| part.name.starts_with(start));
    let mut heading = if path.is_empty() {
        let inputs = if inner.is_empty() { "No inputs." } else { "Inputs:" };
        let about = within(plain(&spec.description), LONGEST_DESCRIPTION);
        format!("{} ({})\n{about}\n{inputs}", within(spec.name.to_string(), LONGEST_PATH), effect(spec))
    } else {
        let choices = if inner.is_empty() { ROOM - 2 * LONGEST_DESCRIPTION } else { 1000 };
        within(line(&root, &part, Detail { levels: 0, description: LONGEST_DESCRIPTION, choices }), ROOM - choices / 8)
    };
    let room = ROOM.saturating_sub(heading.len());
    let outline = |detail| Outline::new(&root, &inner, path, detail, room);
    if let Some(outline) = DETAILS.into_iter().map(outline).find(Outline::fits) {
        heading += &outline.text;
        if outline.closed.is_some() || outline.text.contains("more [+]") {
            let example = outline.closed.map(|path| format!(", as in \"{}\"", within(path, LONGEST_PATH)));
            heading += &format!("\nFor a part marked [+], ask again with its `path`{}.", example.unwrap_or_default());
        }
        return Ok(heading);
    }
    let names = within(inner.iter().map(|part| &*part.name).collect::<Vec<_>>().join(", "), room);
    let example = within(join(path, "a*"), LONGEST_PATH);
    Ok(format!("{heading}\n{names}\nThere are {}. Ask with a `path`, or the start of one: \"{example}\".", inner.len()))
}

fn within(mut text: String, bytes: usize) -> String {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        text.push('…');
    }
    text
}

fn find<'a>(root: &'a Value, mut part: Part<'a>, path: &str) -> Result<Part<'a>, String> {
    let mut rest = path;
    while !rest.is_empty() {
        let mut inner = parts(root, part.schema);
        // A field of a union's object may be named without the object's number.
        let of_choices =
            inner.iter().filter(|part| part.name.starts_with('#')).flat_map(|part| parts(root, part.schema));
        inner.extend(of_choices.collect::<Vec<_>>());
        // A name may itself hold a dot, so the longest is taken.
        let leads =
            |part: &&Part<'_>| rest.strip_prefix(&part.name).is_some_and(|end| end.is_empty() || end.starts_with('.'));
        let Some(next) = inner.iter().rev().filter(leads).max_by_key(|part| part.name.len()) else {
            return Err(not_found(&path[..path.len() - rest.len()], rest, &inner));
        };
        rest = rest.get(next.name.len() + 1..).unwrap_or_default();
        part = next.clone();
    }
    Ok(part)
}

fn not_found(walked: &str, rest: &str, inner: &[Part<'_>]) -> String {
    let step = rest.split('.').next().unwrap_or(rest);
    let names = || inner.iter().map(|part| &*part.name);
    let hint = match near(step, names()) {
        _ if inner.is_empty() => "nothing is inside there".into(),
        nearest if nearest.is_empty() => format!("there are {}", listed(names())),
        nearest => format!("the nearest are {}", listed(nearest)),
    };
    format!("there is no input `{}`; {}", abridged(&format!("{walked}{step}"), LONGEST_PATH), abridged(&hint, 2000))
}
