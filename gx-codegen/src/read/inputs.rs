//! `inputs`

use gx_core::text::{abridged, listed, nearest};
use heck::ToSnakeCase;

use crate::model::names::is_input_name;
use crate::model::types::Field;
use crate::read::reader::{Entry, Reader};
use crate::read::types::{MOST_FIELDS, TypeReader};
use crate::yaml::Content;

#[derive(Default)]
pub(crate) struct Inputs<'a> {
    /// With the faulty ones, so that a use of one is not taken for a second mistake.
    pub own: Vec<Field<'a>>,
    /// The inputs of its API that a tool asks for with `NAME: shared`.
    pub shared: Vec<&'a str>,
}

/// `shared` is the inputs of the tool's API, or `None` if those could not be read.
pub(crate) fn inputs<'a>(
    types: &mut TypeReader<'_, '_, 'a>,
    section: Entry<'a>,
    shared: Option<&[Field<'a>]>,
) -> Option<Inputs<'a>> {
    let (cx, mut inputs) = (types.cx, Inputs::default());
    let entries = cx.map(section)?;
    cx.at_most(section, entries.len(), MOST_FIELDS)?;
    for entry in entries {
        if matches!(entry.value.kind, Content::Text("shared")) {
            inputs.shared.extend(shared_name(cx, entry, shared?));
            continue;
        }
        let (is_named_well, field) = (check_name(cx, entry).is_some(), types.field(entry));
        types.types[field.ty].is_faulty |= !is_named_well;
        inputs.own.push(field);
    }
    Some(inputs)
}

fn shared_name<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, shared: &[Field<'a>]) -> Option<&'a str> {
    let names = || shared.iter().map(|field| field.name);
    let help = match nearest(entry.name, names()) {
        _ if names().any(|name| name == entry.name) => return Some(entry.name),
        Some(meant) => format!("did you mean `{meant}`?"),
        None if shared.is_empty() => "declare it under `inputs` in api.yml, or give it a type here".into(),
        None => format!("api.yml has {}", listed(names())),
    };
    cx.error(entry.key, format!("`{}` is not a shared input", abridged(entry.name, 60)), help)
}

fn check_name<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<()> {
    if is_input_name(entry.name) {
        return Some(());
    }
    let help = match entry.name.to_snake_case() {
        snake if is_input_name(&snake) => format!("name it `{snake}`, and map it to the API's own name in the request"),
        _ => "use a-z, 0-9 and `_`, starting with a letter".into(),
    };
    cx.error(entry.key, format!("`{}` cannot be an input's name", abridged(entry.name, 60)), help)
}
