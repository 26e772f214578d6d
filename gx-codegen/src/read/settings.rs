//! `gx.yml`

use gx_core::Format;
use gx_core::text::nearest;

use crate::model::api::Limits;
use crate::read::limits::limits_in;
use crate::read::reader::{Entry, Reader};
use crate::yaml::Content;

const KEYS: &[&str] = &["output", "timeout", "memory"];

/// What a tool gets where its file is silent.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub format: Option<Format>,
    pub limits: Limits,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { format: None, limits: Limits { timeout: gx_core::DEFAULT_TIMEOUT, memory: None } }
    }
}

/// Other programs keep keys of their own in this file, so only `defaults` is read.
pub(crate) fn settings<'a>(cx: &Reader<'_, 'a>) -> Option<Defaults> {
    let mut defaults = Defaults::default();
    let entries = cx.entries(cx.root)?;
    for &entry in &entries {
        if entry.name == "defaults" {
            let section = cx.section(entry, KEYS)?;
            if let Some(stray) = entries.iter().find(|own| section.entries().is_empty() && KEYS.contains(&own.name)) {
                cx.report(
                    stray.key,
                    format!("`defaults` is empty, and `{}` stands beside it", stray.name),
                    "indent it",
                );
            }
            defaults.limits = limits_in(cx, &section, defaults.limits);
            defaults.format = section.get("output").and_then(|output| format(cx, output));
        } else if is_near_defaults(entry.name) {
            cx.report(entry.key, format!("unknown key `{}` in `gx.yml`", entry.name), "did you mean `defaults`?");
        }
    }
    Some(defaults)
}

fn is_near_defaults(key: &str) -> bool {
    key.starts_with("defaults:") || key.len().abs_diff("defaults".len()) <= 2 && nearest(key, ["defaults"]).is_some()
}

/// `output: json`, or `output: {format: json}` as in a tool.
fn format<'a>(cx: &Reader<'_, 'a>, output: Entry<'a>) -> Option<Format> {
    let word = if matches!(output.value.kind, Content::Map(_)) {
        cx.section(output, &["format"])?.get("format")?
    } else {
        output
    };
    cx.keyword(word, &Format::NAMES)
}
