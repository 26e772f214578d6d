//! `gx.yml`

use std::time::Duration;

use gx_core::Format;
use gx_core::text::nearest;

use super::{Checker, Entry, limits};
use crate::model::Limits;
use crate::yaml::Kind;

/// What a tool gets where its file is silent.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub format: Format,
    pub limits: Limits,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { format: Format::Toon, limits: Limits { timeout: Duration::from_secs(30), memory: None } }
    }
}

/// Other programs keep keys of their own in this file, so only `defaults` is read.
pub(crate) fn settings<'a>(cx: &Checker<'_, 'a>, root: Entry<'a>) -> Option<Defaults> {
    let mut defaults = Defaults::default();
    for entry in cx.map(root)? {
        if entry.name == "defaults" {
            let section = cx.section(entry, &["output", "timeout", "memory"])?;
            defaults.limits = limits::limits(cx, &section, defaults.limits);
            defaults.format = section.get("output").and_then(|output| format(cx, output)).unwrap_or_default();
        } else if entry.name.len().abs_diff("defaults".len()) <= 2 && nearest(entry.name, ["defaults"]).is_some() {
            cx.report(entry.key, format!("unknown key `{}` in `gx.yml`", entry.name), "did you mean `defaults`?");
        }
    }
    Some(defaults)
}

/// `output: json`, or `output: {format: json}` as in a tool.
fn format<'a>(cx: &Checker<'_, 'a>, output: Entry<'a>) -> Option<Format> {
    let word = if matches!(output.value.kind, Kind::Map(_)) {
        cx.section(output, &["format"])?.get("format")?
    } else {
        output
    };
    cx.keyword(word, &Format::NAMES)
}
