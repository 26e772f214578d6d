//! Holds a `paging` entry of `api.yml` to the description.

use gx_core::paging::{Paging, Scheme};
use gx_core::pick::Expr;

use crate::model::api::Operation;
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::paging::signs::{LinkHeader, PagingSigns, pages};
use crate::openapi::paging::slots::{Slot, SlotShape};
use crate::openapi::schema::build::Schemas;
use crate::openapi::schema::probe::Probe;

/// Notes whether the page's list is required, and warns of an entry that would lose rows.
pub(crate) fn complete<'a>(
    description: &Description<'_, 'a>,
    endpoint: &Endpoint<'a>,
    schemas: &Schemas<'_, 'a>,
    tool: &mut Operation<'a>,
) {
    let Some(mut paging) = tool.paging else { return };
    let page = pages(description, endpoint, schemas);
    let signs = PagingSigns::new(description, endpoint, tool, schemas);
    for (problem, help) in mistakes(&paging, &page, &signs) {
        description.files.sink.warn(tool.spans.paging, format!("the `paging` of `{}` {problem}", endpoint.name), help);
    }
    let mut required = Vec::new();
    let mut object = page;
    for name in paging.items.and_then(|items| items.field_path()).unwrap_or_default() {
        required.push(object.requires(name));
        object = object.field(name);
    }
    paging.required = description.files.arena.alloc_slice_copy(&required);
    tool.paging = Some(paging);
}

/// Each as what is wrong, and the help.
fn mistakes(paging: &Paging<'_>, page: &Probe<'_, '_>, signs: &PagingSigns) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let spelt = |slot: &Slot| slot.path.join(".");
    let slot_at = |path: &[&str]| signs.fields.iter().find(|own| own.path == path);
    let next = paging.scheme.next_in_body();
    let paths = [paging.items, paging.more, paging.total, next].map(|expr| expr.as_ref().and_then(Expr::field_path));

    for path in paths.iter().flatten().filter(|path| lacks(page, path) && slot_at(path).is_none()) {
        let name = path.join(".");
        let help =
            format!("correct it; if the server does send it, write `not_null({name})` or add it with an overlay");
        found.push((format!("names `{name}`, which the description lacks"), help));
    }
    if let [Some(items), ..] = &paths {
        let rows = signs.items().filter(|rows| rows.path != *items);
        let help = rows.map_or("name the list of rows".into(), |rows| format!("write `items: {}`", spelt(rows)));
        let is_only_in_example = slot_at(items).is_some_and(|own| own.is_from_example);
        if items.last().is_some_and(|name| signs.is_remark(name)) {
            found.push((format!("takes `{}` for the rows", items.join(".")), help));
        } else if is_only_in_example && rows.is_some_and(|rows| !rows.is_from_example) {
            found.push((format!("takes `{}` for the rows, which only an example has", items.join(".")), help));
        }
    }
    match (paging.scheme, &paths) {
        (Scheme::Cursor(..), [.., Some(cursor)]) => {
            let is_next_url = signs.next_url().is_some_and(|url| url.path == *cursor && url.word != "next");
            if is_next_url || slot_at(cursor).is_some_and(|own| own.shape == SlotShape::Url) {
                let name = cursor.join(".");
                found.push((format!("sends the URL in `{name}` as a cursor"), format!("write `url: {name}`")));
            }
        }
        (Scheme::Link, _) if signs.link != LinkHeader::ForPaging => {
            let by_url = signs.next_url().map(|url| format!("write `url: {}`", spelt(url)));
            let by_cursor = signs
                .cursor()
                .map(|(input, field)| format!("write `cursor: {}` and `input: {}`", spelt(field), spelt(input)));
            let problem = "follows the `Link` header, but the reply's body gives the next page";
            found.extend(by_url.or(by_cursor).map(|help| (problem.into(), help)));
        }
        _ => {}
    }
    found
}

/// Whether the schema has no room for a field at `path`.
fn lacks(object: &Probe<'_, '_>, path: &[&str]) -> bool {
    let [name, inner @ ..] = path else { return false };
    if object.field_names().contains(name) { lacks(&object.field(name), inner) } else { object.lists_all_fields() }
}
