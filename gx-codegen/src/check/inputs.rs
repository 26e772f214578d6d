//! `inputs`

use std::cell::Cell;

use gx_core::text::{abridged, listed, nearest};
use heck::ToSnakeCase;

use super::{Checker, Entry, shape};
use crate::model::Field;

pub(super) const MOST_FIELDS: usize = 50;

/// The declared inputs, faulty ones too, so that a use of one is not taken for a second mistake.
pub(super) struct Inputs<'a> {
    /// `None` if the section cannot be read at all.
    declared: Option<Vec<Declared<'a>>>,
}

struct Declared<'a> {
    entry: Entry<'a>,
    field: Option<Field<'a>>,
    used: Cell<bool>,
}

pub(crate) fn is_input_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

impl<'a> Inputs<'a> {
    pub fn read(cx: &Checker<'_, 'a>, section: Option<Entry<'a>>) -> Self {
        let declare = |entry: Entry<'a>| {
            let (named, field) = (check_name(cx, entry), shape::field(cx, entry));
            Declared { entry, field: named.and(field), used: Cell::new(false) }
        };
        let entries = section
            .and_then(|section| cx.map(section).filter(|all| cx.at_most(section, all.len(), MOST_FIELDS).is_some()));
        Self { declared: entries.map(|entries| entries.into_iter().map(declare).collect()) }
    }

    /// Marks an input as used. `Ok(None)` is one that is faulty; `Err` has the mend for one that is not declared.
    pub fn using(&self, name: &str) -> Result<Option<&Field<'a>>, String> {
        let Some(declared) = &self.declared else { return Ok(None) };
        if let Some(input) = declared.iter().find(|input| input.entry.name == name) {
            input.used.set(true);
            return Ok(input.field.as_ref());
        }
        let names = || declared.iter().map(|input| input.entry.name);
        Err(match nearest(name, names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if declared.is_empty() => "declare it under `inputs`".into(),
            None => format!("declare it under `inputs`, which has {}", listed(names())),
        })
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.iter().flatten().any(|input| input.entry.name == name)
    }

    pub fn warn_of_unused(&self, cx: &Checker<'_, 'a>) {
        for Declared { entry, .. } in
            self.declared.iter().flatten().filter(|input| !input.used.get() && input.field.is_some())
        {
            let help = format!("write \"{{{}}}\" in the request, or remove the input", entry.name);
            cx.warn(entry.key, format!("the input `{}` is never used", entry.name), help);
        }
    }

    /// The fields, if all are sound.
    pub fn fields(&self) -> Option<Vec<&Field<'a>>> {
        self.declared.as_ref()?.iter().map(|input| input.field.as_ref()).collect()
    }

    pub fn into_fields(self) -> Option<Vec<Field<'a>>> {
        self.declared?.into_iter().map(|input| input.field).collect()
    }
}

fn check_name<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<()> {
    if is_input_name(entry.name) {
        return Some(());
    }
    let help = match entry.name.to_snake_case() {
        snake if is_input_name(&snake) => format!("name it `{snake}`, and map it to the API's own name in the request"),
        _ => "use a-z, 0-9 and `_`, starting with a letter".into(),
    };
    cx.error(entry.key, format!("`{}` cannot be an input's name", abridged(entry.name, 60)), help)
}
