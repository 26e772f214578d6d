//! What `gx import` writes under `operations`.

use std::collections::HashMap;

use gx_core::json::Value;
use gx_core::text::{abridged, counted};

use crate::model::api::Operation;
use crate::openapi::commands::paging::{self, FoundPaging};
use crate::openapi::commands::yaml_text::{inline, map, quoted};
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::idempotency::declared_header;
use crate::openapi::operation::{self, Options};
use crate::openapi::paging::signs::PagingSigns;
use crate::openapi::schema::build::Schemas;
use crate::read::settings::Defaults;

pub(super) struct OperationEntry {
    pub name: String,
    pub line: String,
    pub has_paging: bool,
}

/// An entry for each operation that pages, or takes an idempotency key.
pub(super) fn entries<'a>(
    description: &Description<'_, 'a>,
    endpoints: &[&Endpoint<'a>],
    notes: &mut Vec<String>,
) -> Vec<OperationEntry> {
    let mut schemas = Schemas::new(description.files, description.root);
    let options = Options { replaces_result: true, replaces_error: true, ..Options::default() };
    let mut names = Vec::new();
    let mut signs = Vec::new();
    let mut headers = HashMap::new();
    for endpoint in endpoints {
        let read: Result<Operation<'a>, _> =
            operation::read(description, endpoint, &options, Defaults::default().limits, &mut schemas);
        let Ok(tool) = read else { continue };
        headers.extend(declared_header(&tool).map(|header| (endpoint.name, header)));
        if paging::can_page(endpoint, tool.read_only) {
            names.push(endpoint.name);
            signs.push(PagingSigns::new(description, endpoint, &tool, &schemas));
        }
    }
    let mut found = found_paging(&names, &signs, notes);
    if !headers.is_empty() {
        notes.push(format!("idempotency_header is set for {}", counted(headers.len(), "tool")));
    }
    endpoints
        .iter()
        .filter_map(|endpoint| entry(endpoint.name, found.remove(endpoint.name), headers.remove(endpoint.name)))
        .collect()
}

fn entry(name: &str, paging: Option<FoundPaging>, idempotency_header: Option<&str>) -> Option<OperationEntry> {
    let guess = paging.as_ref().and_then(|found| found.guess.as_ref());
    let comment =
        guess.map(|why| format!("  # guessed: {}", why.replace(|c: char| !c.is_ascii() || c.is_control(), "?")));
    let has_paging = paging.is_some();
    let mut keys = Vec::from_iter(paging.map(|found| ("paging", found.paging)));
    keys.extend(idempotency_header.map(|header| ("idempotency_header", Value::string(header))));
    if keys.is_empty() {
        return None;
    }
    let line = format!("{}: {}{}", quoted(name), inline(&map(keys)), comment.unwrap_or_default());
    Some(OperationEntry { name: name.into(), line, has_paging })
}

fn found_paging<'a>(
    names: &[&'a str],
    signs: &[PagingSigns],
    notes: &mut Vec<String>,
) -> HashMap<&'a str, FoundPaging> {
    let mut paged = HashMap::new();
    let mut guessed = Vec::new();
    let mut missed = Vec::new();
    for ((name, found), signs) in names.iter().copied().zip(paging::find(signs)).zip(signs) {
        match found {
            Some(found) => {
                guessed.extend(found.guess.is_some().then_some(name));
                paged.insert(name, found);
            }
            None => missed.extend(paging::seems_paged(signs).then_some(name)),
        }
    }
    let some = |names: &[&str]| abridged(&names.join(", "), 200);
    if !paged.is_empty() {
        notes.push(format!("paging is set for {}", counted(paged.len(), "tool")));
    }
    if !guessed.is_empty() {
        notes.push(format!(
            "paging is guessed for {} of them, each marked in api.yml: {}",
            guessed.len(),
            some(&guessed)
        ));
    }
    if !missed.is_empty() {
        notes.push(format!(
            "no paging was found for {} that may have pages: {}",
            counted(missed.len(), "tool"),
            some(&missed)
        ));
    }
    paged
}
