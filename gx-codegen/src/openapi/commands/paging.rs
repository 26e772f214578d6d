//! Finds how an operation pages, from its inputs and its reply. OpenAPI has no word for it.

use std::collections::HashMap;

use gx_core::json::Value;

use crate::model::api::Operation;
use crate::model::types::Types;
use crate::openapi::commands::slots::{Slot, SlotShape, of_example, of_type, word};
use crate::openapi::commands::yaml_text::map;
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::replies;

/// Names are compared in lower case, without punctuation.
const LISTS: [&str; 10] =
    ["data", "items", "results", "entries", "value", "values", "records", "content", "elements", "nodes"];
const URLS: [&str; 7] =
    ["nextpageuri", "nextpageurl", "nextpagelink", "nexturl", "nextlink", "odatanextlink", "nexthref"];
const CURSORS: [&str; 13] = [
    "cursor",
    "pagetoken",
    "nexttoken",
    "nextpagetoken",
    "continuationtoken",
    "paginationtoken",
    "nextcursor",
    "startcursor",
    "pagecursor",
    "marker",
    "after",
    "continue",
    "page",
];
const LAST_IDS: [&str; 3] = ["startingafter", "after", "afterid"];
const OFFSETS: [&str; 4] = ["offset", "skip", "startat", "pageoffset"];
const PAGES: [&str; 3] = ["page", "pagenumber", "pagenum"];
const FLAGS: [&str; 5] = ["hasmore", "hasnext", "hasnextpage", "more", "hasmoreresults"];

/// What an operation shows.
pub(super) struct PagingSigns {
    inputs: Vec<Slot>,
    /// The shallow ones first. A reply that is a list has an empty path.
    fields: Vec<Slot>,
    has_link: bool,
    /// The words of its path.
    subject: String,
}

pub(super) struct FoundPaging {
    /// The value of `paging`.
    pub paging: Value,
    /// Why this is believed, if the description does not show it.
    pub guess: Option<String>,
}

impl PagingSigns {
    pub fn new<'a>(
        description: &Description<'_, 'a>,
        endpoint: &Endpoint<'a>,
        tool: &Operation<'a>,
        types: &Types<'a>,
    ) -> Self {
        let (mut inputs, mut fields, mut has_link) = (Vec::new(), Vec::new(), false);
        let is_in_path = |name| {
            tool.source.iter().flat_map(|own| &own.parameters).any(|own| own.input == name && own.location == "path")
        };
        tool.inputs
            .iter()
            .filter(|own| !is_in_path(own.name))
            .for_each(|own| of_type(types, own.ty, &[own.name], &mut inputs));
        inputs.retain(|own| own.path.iter().all(|name| !name.contains('.')));
        tool.output.schema.into_iter().for_each(|schema| of_type(types, schema, &[], &mut fields));
        for reply in replies::listed(endpoint).0.into_iter().filter_map(|reply| description.files.follow(reply).ok()) {
            has_link |= reply.entries_of("headers").iter().any(|header| header.key.eq_ignore_ascii_case("link"));
            // Where a schema says little, the example often shows the rest.
            let examples = reply.entries_of("content").iter().filter_map(|content| content.get("example"));
            let examples = examples.chain(reply.entries_of("examples")).filter(|example| example.is_map());
            examples.for_each(|example| of_example(example, &[], &mut fields));
        }
        let mut seen = std::collections::HashSet::new();
        fields.retain(|field| field.shape != SlotShape::Other && seen.insert(field.path.clone()));
        fields.sort_by_key(|field| field.path.len());
        // Fetching the next page must not change anything twice.
        let is_search = ["search", "query", "list", "scroll"].iter().any(|own| word(endpoint.name).contains(own));
        if !(tool.read_only || endpoint.method == "POST" && is_search) {
            fields.clear();
        }
        Self { inputs, fields, has_link, subject: word(endpoint.path) }
    }

    fn input(&self, words: &[&str], shapes: &[SlotShape]) -> Option<&Slot> {
        words.iter().find_map(|word| self.inputs.iter().find(|own| own.word == *word && shapes.contains(&own.shape)))
    }

    fn field(&self, words: &[&str], shapes: &[SlotShape]) -> Option<&Slot> {
        words.iter().find_map(|word| self.fields.iter().find(|own| own.word == *word && shapes.contains(&own.shape)))
    }

    /// Whether it takes an input that is likely to be for paging.
    pub fn seems_paged(&self) -> bool {
        let input = self.input(&[&CURSORS[..], &LAST_IDS, &OFFSETS].concat(), &[SlotShape::Text, SlotShape::Integer]);
        input.is_some() && !self.fields.is_empty()
    }

    fn items(&self) -> Option<&Slot> {
        let lists: Vec<&Slot> = self.fields.iter().filter(|own| matches!(own.shape, SlotShape::List(..))).collect();
        let lists: Vec<&Slot> = lists.iter().copied().filter(|own| own.path.len() == lists[0].path.len()).collect();
        let only = |test: &dyn Fn(&Slot) -> bool| {
            let mut fitting = lists.iter().copied().filter(|own| test(own));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        (only(&|_| true).or_else(|| LISTS.iter().find_map(|word| only(&|own| own.word == *word))))
            .or_else(|| only(&|own| matches!(own.shape, SlotShape::List(true, _))))
            .or_else(|| only(&|own| self.subject.contains(own.word.trim_end_matches('s'))))
    }

    fn next_url(&self) -> Option<&Slot> {
        let is_link = |own: &&Slot| match &own.path.iter().map(|name| word(name)).collect::<Vec<_>>()[..] {
            [.., parent, last] if parent == "next" => matches!(&**last, "href" | "url" | "link"),
            [parents @ .., last] if parents.iter().any(|parent| parent.contains("link")) => last == "next",
            [.., last] => last == "next" && self.field(&["previous", "href"], &[SlotShape::Text]).is_some(),
            [] => false,
        };
        self.field(&URLS, &[SlotShape::Text])
            .or_else(|| self.fields.iter().filter(|own| own.shape == SlotShape::Text).find(is_link))
    }

    /// The input that takes a cursor, and the field that gives it.
    fn cursor(&self) -> Option<(&Slot, &Slot)> {
        let inputs = [&CURSORS[..], &LAST_IDS, &["offset"]].concat().into_iter();
        inputs.filter_map(|word| self.input(&[word], &[SlotShape::Text, SlotShape::Integer])).find_map(|input| {
            let (word, next) = (&*input.word, format!("next{}", input.word));
            let fields: &[&str] = match word {
                "page" => &[&next],
                "offset" => &[&next, "nextpageoffset"],
                "marker" => &[&next, "next"],
                "after" | "afterid" | "startingafter" => &[&next, "nextcursor", "next", "endcursor", "lastid", "after"],
                _ => &[&next, "nextcursor", "nextpagetoken", "nexttoken", "endcursor", "next", word],
            };
            // An API with two ways may want a switch set for this one.
            let needs_switch = self.inputs.iter().any(|own| own.shape == SlotShape::Flag && own.word.contains(word));
            Some((input, self.field(fields, &[input.shape]).filter(|_| !needs_switch)?))
        })
    }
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
            .filter(|_| own.has_link);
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
        let input = own.input(words, &[SlotShape::Integer])?;
        let is_echoed = own.field(&[&input.word, "currentpage", "totalpages"], &[SlotShape::Integer]).is_some();
        // Beside a cursor, a counter is usually what is left of an older way.
        if !is_echoed && own.input(&CURSORS, &[SlotShape::Text]).is_some() {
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
        _ if own.has_link => (link, None),
        (Some(url), ..) => (vec![("url", path(url))], None),
        (_, Some((input, field)), ..) => (cursor(input, &expression(&field.path)), None),
        (_, _, Some(input), _) => {
            let guess = format!("`{}` seems to take the last item's id", input.path.join("."));
            (cursor(input, &format!("{}[-1].id", expression(&items.path))), Some(guess))
        }
        (.., Some((_, None))) => (link, Some("other lists have a Link header".into())),
        (.., Some((input, Some(field))))
            if !items.path.is_empty() && own.input(&OFFSETS, &[SlotShape::Integer]).is_none() =>
        {
            (cursor(input, &expression(field)), Some("others with its inputs page so".into()))
        }
        _ => counter("offset", &OFFSETS[..]).or_else(|| counter("page", &PAGES))?,
    };
    entries.extend((!items.path.is_empty()).then(|| ("items", path(items))));
    entries.extend(more.map(|more| ("more", path(more))));
    Some(FoundPaging { paging: map(entries), guess })
}
