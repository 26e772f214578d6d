//! Lists and maps that nest too deep to compile.

use std::collections::HashSet;

use crate::model::nest::{MOST_LEVELS, Nest};
use crate::model::types::{Kind, Types};
use crate::report::source::Sink;

/// Checks the types after the first `checked`. A description's author cannot be asked to flatten one.
pub(super) fn check(sink: &Sink<'_>, types: &mut Types<'_>, checked: usize) {
    let mut cut = HashSet::new();
    for id in Vec::from_iter(types.ids_from(checked)).into_iter().rev() {
        let nest = matches!(types[id].kind, Kind::List(_) | Kind::Map(_)).then(|| Nest::of(types, id));
        let Some(nest) = nest.filter(|nest| nest.is_too_deep(types)) else { continue };
        let name = types[id].name.map_or("this type".into(), |name| format!("`{name}`"));
        let message =
            format!("{name} nests lists or maps too deep for the Rust compiler, which follows {MOST_LEVELS} at most");
        let is_written = types[id].written.is_some();
        match is_written {
            // A long chain is cut many times, and is one mistake.
            _ if cut.contains(&(nest.end, is_written)) => {}
            true => sink.error(types[id].span, message, "flatten it, or give a level `type: any`"),
            false => sink.warn(types[id].span, message, "it takes any JSON instead"),
        }
        cut.insert((id, is_written));
        (types[id].kind, types[id].is_faulty) = (Kind::Any, is_written);
    }
}
