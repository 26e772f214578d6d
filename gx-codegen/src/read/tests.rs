//! `tests`

use gx_core::json::Value;

use crate::model::test::{ExpectedRequest, Test};
use crate::model::written::{Written, WrittenKind};
use crate::read::parameters::{check_header_name, header_value};
use crate::read::reader::{Entry, Reader, all, optional};
use crate::read::reply::reply;
use crate::read::request::METHODS;
use crate::read::section::Section;
use crate::read::value::{json, written};
use crate::yaml::Content;

pub(crate) const KEYS: &[&str] = &["name", "input", "expect", "reply"];
pub(crate) const EXPECT_KEYS: &[&str] = &["rows", "contains", "error", "request"];
pub(crate) const REQUEST_KEYS: &[&str] = &["method", "url", "headers", "body"];

/// The tests, without those whose input or expectation cannot be told.
pub(crate) fn tests<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, is_function: bool) -> Vec<Test<'a>> {
    let entries = cx.list(entry, 50).unwrap_or_default().into_iter().enumerate();
    entries.filter_map(|(index, entry)| test(cx, entry, index + 1, is_function)).collect()
}

fn test<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, number: usize, is_function: bool) -> Option<Test<'a>> {
    let section = cx.section(entry, KEYS)?;
    let name = section.get("name").and_then(|name| cx.prose(name, 1..=200));
    let mut test = Test {
        name: name.map_or_else(|| format!("test {number}"), str::to_owned),
        input: Value::Null,
        written_input: input(cx, &section),
        rows: None,
        contains: None,
        error: false,
        request: None,
        reply: section.get("reply").and_then(|entry| reply(cx, entry)),
        live: true,
    };
    match section.get("expect") {
        Some(entry) => expect(cx, entry, is_function, &mut test).map(|()| test),
        None => section.lacks("expect").then_some(test),
    }
}

fn input<'a>(cx: &Reader<'_, 'a>, test: &Section<'a>) -> Option<Written<'a>> {
    let empty = |entry: Entry<'a>| Written {
        key: cx.span(entry.key),
        value: cx.span(entry.key),
        kind: WrittenKind::Map(Vec::new()),
    };
    match test.get("input") {
        Some(entry) if matches!(entry.value.kind, Content::Map(_)) => written(cx, entry),
        Some(entry) => cx.map(entry).map(|_| empty(entry)),
        None => test.lacks("input").then(|| empty(test.owner)),
    }
}

fn expect<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, is_function: bool, test: &mut Test<'a>) -> Option<()> {
    let section = cx.section(entry, EXPECT_KEYS)?;
    test.rows = section.get("rows").and_then(|rows| cx.count(rows));
    test.contains = section.get("contains").and_then(|text| match cx.text(text)? {
        "" => cx.error(text, "`contains` is empty, so it would always hold", "write the text to look for"),
        text => Some(text),
    });
    test.request = section.get("request").and_then(|entry| request(cx, entry, is_function));
    test.error = optional(section.get("error"), |error| cx.flag(error))?.unwrap_or(false);
    if let Some(rows) = section.get("rows").filter(|_| test.error) {
        return cx.error(rows.key, "an error has no rows, so this test could never pass", "remove `rows` or `error`");
    }
    (section.get("error").is_some() || section.lacks("error")).then_some(())
}

fn request<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>, is_function: bool) -> Option<ExpectedRequest<'a>> {
    cx.addition(entry.key, "tests[].expect.request");
    if is_function {
        let help = "remove it; a test in Rust can see what the function sends to a `StandIn`";
        return cx.error(entry.key, "`request` does not apply to a function tool, which has no one request", help);
    }
    let section = cx.section(entry, REQUEST_KEYS)?;
    if REQUEST_KEYS.iter().all(|name| section.lacks(name)) {
        return cx.error(
            entry.key,
            "`request` is empty, so it would always hold",
            "add `method`, `url`, `headers` or `body`",
        );
    }
    let method = optional(section.get("method"), |method| cx.keyword(method, &METHODS.map(|method| (method, method))));
    let url = optional(section.get("url"), |entry| match cx.text(entry)?.trim_end() {
        url if ["/", "https://", "http://"].iter().any(|start| url.starts_with(start)) => Some(url),
        _ => cx.error(entry, "`url` must be a whole URL, or start with `/`", "write it like `/things?page=2`"),
    });
    let header = |header: Entry<'a>| {
        check_header_name(cx, header.key, header.name)?;
        let value = Some(header).filter(|header| !matches!(header.value.kind, Content::Null));
        Some((header.name, optional(value, |header| header_value(cx, header))?))
    };
    let headers = optional(section.get("headers"), |entry| all(cx.map(entry)?.into_iter().map(header)));
    let body = optional(section.get("body"), |entry| json(cx, entry));
    Some(ExpectedRequest { method: method?, url: url?, headers: headers?.unwrap_or_default(), body: body? })
}
