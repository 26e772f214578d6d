//! Chooses the `paging` of each operation, from its signs and those of the others.

use std::collections::HashMap;

use gx_core::json::Value;
use gx_core::text::bare_name;

use crate::openapi::commands::yaml_text::map;
use crate::openapi::description::Endpoint;
use crate::openapi::paging::signs::{CURSORS, LAST_IDS, LinkHeader, PagingSigns};
use crate::openapi::paging::slots::{Slot, SlotShape};

const OFFSETS: [&str; 4] = ["offset", "skip", "startat", "pageoffset"];
const PAGES: [&str; 3] = ["page", "pagenumber", "pagenum"];
const FLAGS: [&str; 5] = ["hasmore", "hasnext", "hasnextpage", "more", "hasmoreresults"];

pub(super) struct FoundPaging {
    /// The value of `paging`.
    pub paging: Value,
    /// Why this is believed, if the description does not show it.
    pub guess: Option<String>,
}

/// Fetching the next page must not change anything twice.
pub(super) fn can_page(endpoint: &Endpoint<'_>, is_read_only: bool) -> bool {
    let is_search =
        ["search", "query", "list", "scroll"].iter().any(|own| bare_name(endpoint.whole_name).contains(own));
    is_read_only || endpoint.method == "GET" || endpoint.method == "POST" && is_search
}

/// Whether it takes an input that is likely to be for paging.
pub(super) fn seems_paged(signs: &PagingSigns) -> bool {
    let input = signs.input(&[&CURSORS[..], &LAST_IDS, &OFFSETS].concat(), &[SlotShape::Text, SlotShape::Integer]);
    input.is_some() && signs.fields.iter().any(|field| field.shape != SlotShape::Other)
}

/// A path as JMESPath.
fn expression(path: &[String]) -> String {
    let is_plain = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    path.iter()
        .map(|name| if is_plain(name) { name.clone() } else { Value::string(name).to_json() })
        .collect::<Vec<_>>()
        .join(".")
}

/// The paging of each of `all`. What several show is taken to hold for the others with the same input.
pub(super) fn find(all: &[PagingSigns]) -> Vec<Option<FoundPaging>> {
    let mut habits: HashMap<(&str, Option<&[String]>), usize> = HashMap::new();
    for own in all {
        let linked = own
            .input(&[&CURSORS[..], &OFFSETS].concat(), &[SlotShape::Text, SlotShape::Integer])
            .filter(|_| own.link != LinkHeader::Absent);
        let habit = linked
            .map(|input| (&*input.word, None))
            .or(own.cursor().map(|(input, field)| (&*input.word, Some(&*field.path))));
        habit.into_iter().for_each(|habit| *habits.entry(habit).or_default() += 1);
    }
    let mut habits: Vec<_> = habits.into_iter().filter(|(_, count)| *count > 1).collect();
    habits.sort_unstable_by_key(|(habit, count)| (std::cmp::Reverse(*count), *habit));
    all.iter().map(|own| find_one(own, &habits.iter().map(|(habit, _)| *habit).collect::<Vec<_>>())).collect()
}

fn find_one(own: &PagingSigns, habits: &[(&str, Option<&[String]>)]) -> Option<FoundPaging> {
    let (items, more) = (own.items()?, own.field(&FLAGS, &[SlotShape::Flag]));
    let (path, name) =
        (|slot: &Slot| Value::string(&expression(&slot.path)), |slot: &Slot| Value::string(&slot.path.join(".")));
    let cursor = |input: &Slot, text: &str| vec![("cursor", Value::string(text)), ("input", name(input))];
    let counter = |key, words| {
        let input = own.input(words, &[SlotShape::Integer, SlotShape::Text])?;
        let is_echoed = own.field(&[&input.word, "currentpage", "totalpages"], &[SlotShape::Integer]).is_some();
        // Beside a cursor, a counter is usually what is left of an older way.
        let has_cursor = own.input(&CURSORS, &[SlotShape::Text]).is_some();
        if !is_echoed && (has_cursor || input.shape == SlotShape::Text) {
            return None;
        }
        Some((vec![(key, name(input))], (!is_echoed).then(|| format!("it takes `{}`", input.path.join(".")))))
    };
    let link = vec![("link", Value::Bool(true))];
    let habit = habits
        .iter()
        .find_map(|(word, field)| Some((own.input(&[word], &[SlotShape::Text, SlotShape::Integer])?, *field)));
    let links = habits.iter().any(|(_, field)| field.is_none());
    let habit = habit.or_else(|| Some((own.input(&CURSORS, &[SlotShape::Text]).filter(|_| links)?, None)));
    let last_id = own
        .input(&LAST_IDS, &[SlotShape::Text])
        .filter(|_| more.is_some() && items.shape == SlotShape::List(true, true));
    let (mut entries, guess) = match (own.next_url(), own.cursor(), last_id, habit) {
        _ if own.link == LinkHeader::ForPaging => (link, None),
        (Some(url), ..) => (vec![("url", path(url))], None),
        (_, Some((input, field)), ..) => (cursor(input, &expression(&field.path)), None),
        _ if own.link == LinkHeader::Unexplained && last_id.is_none() => (link, None),
        (_, _, Some(input), _) => {
            let guess = format!("`{}` seems to take the last item's id", input.path.join("."));
            (cursor(input, &format!("{}[-1].id", expression(&items.path))), Some(guess))
        }
        (.., Some((_, None))) => (link, Some("other lists have a Link header".into())),
        (.., Some((input, Some(field))))
            if !items.path.is_empty() && own.input(&OFFSETS, &[SlotShape::Integer]).is_none() =>
        {
            // A bare path that the description lacks would be a warning.
            let is_described = own.fields.iter().any(|own| own.path == field);
            let text = if is_described { expression(field) } else { format!("not_null({})", expression(field)) };
            (cursor(input, &text), Some("others with its inputs page so".into()))
        }
        _ => counter("offset", &OFFSETS[..]).or_else(|| counter("page", &PAGES))?,
    };
    entries.extend((!items.path.is_empty()).then(|| ("items", path(items))));
    entries.extend(more.map(|more| ("more", path(more))));
    Some(FoundPaging { paging: map(entries), guess })
}
