//! `paging`

use gx_core::paging::{InputPath, Paging, Scheme};

use crate::model::spans::Spans;
use crate::read::output::expression;
use crate::read::reader::{Entry, Reader, optional};
use crate::read::section::Section;

pub(crate) const KEYS: &[&str] = &["link", "url", "cursor", "page", "offset", "input", "items", "more", "total"];
const SCHEMES: [&str; 5] = ["link", "url", "cursor", "page", "offset"];

/// The check fills in the number of the first page, and what the reply's schema requires.
pub(crate) fn paging<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, spans: &mut Spans<'a>) -> Option<Paging<'a>> {
    cx.addition(entry.key, "paging");
    let section = cx.section(entry, KEYS)?;
    spans.paging = cx.span(entry.key);
    let [items, more, total] =
        ["items", "more", "total"].map(|name| optional(section.get(name), |entry| expression(cx, entry, &[])));
    let scheme = scheme(cx, &section, spans)?;
    if let Some(entry) = section.get("total").filter(|_| !scheme.is_counted()) {
        cx.report(entry.key, "`total` applies only to paging by `page` or `offset`", "remove it");
    }
    Some(Paging { scheme, items: items?, more: more?, total: total?, required: &[] })
}

fn scheme<'a>(cx: &Reader<'_, 'a>, section: &Section<'a>, spans: &mut Spans<'a>) -> Option<Scheme<'a>> {
    let mut schemes = section.entries().iter().copied().filter(|entry| SCHEMES.contains(&entry.name));
    let entry = match (schemes.next(), schemes.next()) {
        (Some(entry), None) => entry,
        (Some(first), Some(second)) => {
            let message = format!("`paging` cannot have both `{}` and `{}`", first.name, second.name);
            return cx.error(second.key, message, "keep the one that the API uses");
        }
        (None, _) if SCHEMES.iter().all(|name| section.lacks(name)) => {
            let help =
                "add `link: true`, `url: EXPR`, `cursor: EXPR` with `input: NAME`, `page: NAME` or `offset: NAME`";
            return cx.error(section.owner.key, "`paging` does not say where the next page is", help);
        }
        (None, _) => return None,
    };
    if let Some(input) = section.get("input").filter(|_| entry.name != "cursor") {
        let help = "remove it; it names the input that takes a `cursor`";
        cx.report(input.key, format!("`input` does not apply to paging by `{}`", entry.name), help);
    }
    match entry.name {
        "link" if cx.flag(entry)? => Some(Scheme::Link),
        "link" => cx.error(entry, "`link: false` pages nothing", "write `link: true`, or remove `paging`"),
        "url" => expression(cx, entry, &[]).map(Scheme::Url),
        "page" => Some(Scheme::Page(input_path(cx, entry, spans)?, None)),
        "offset" => input_path(cx, entry, spans).map(|input| Scheme::Offset(input, 0)),
        _ => {
            let input = cx.require(section, "input", "NAME").and_then(|input| input_path(cx, input, spans));
            Some(Scheme::Cursor(expression(cx, entry, &[])?, input?))
        }
    }
}

fn input_path<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, spans: &mut Spans<'a>) -> Option<InputPath<'a>> {
    let text = cx.text(entry)?;
    if let Some(name) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        return cx.error(
            entry,
            format!("`{}` takes an input's name, without braces", entry.name),
            format!("write `{name}`"),
        );
    }
    spans.paging_input = cx.span(entry);
    Some(cx.context.arena.alloc_slice_copy(&text.split('.').collect::<Vec<_>>()))
}
