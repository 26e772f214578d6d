//! `tests`

use std::path::{Component, Path};

use gx_core::json::Value;

use super::inputs::Inputs;
use super::value::{self, Reader};
use super::{Checker, Entry, all, optional};
use crate::discover::Place;
use crate::model::{Reply, ReplyBody, Test};

pub(super) const KEYS: &[&str] = &["name", "input", "expect", "reply"];
pub(super) const EXPECT_KEYS: &[&str] = &["rows", "contains", "error"];
pub(super) const REPLY_KEYS: &[&str] = &["status", "json", "text", "file"];

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

/// `is_isolated` says that the tool uses neither the network nor keys.
pub(super) fn tests<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    inputs: &Inputs<'a>,
    folder: &Place,
    is_isolated: bool,
) -> Option<Vec<Test<'a>>> {
    all(cx.list(entry, 50)?.into_iter().enumerate().map(|(index, test)| {
        let section = cx.section(test, KEYS)?;
        let name = optional(section.get("name"), |name| cx.prose(name, 1..=200));
        let reply = optional(section.get("reply"), |reply| self::reply(cx, reply, folder));
        let Expect { rows, contains, error } =
            optional(section.get("expect"), |entry| expect(cx, entry))?.unwrap_or_default();

        let (fields, mut reader) = (inputs.fields()?, Reader::new(cx));
        let input = match section.get("input") {
            Some(input) => reader.record(input, &fields, "")?,
            None if section.lacks("input") => reader.absent(test, &fields),
            None => return None,
        };
        let is_refused = !reader.faults.is_empty();
        if !error {
            reader.report("the test's input", "correct it, or add `expect: {error: true}` to test the refusal")?;
        }
        let (name, reply) = (name?.map_or_else(|| format!("test {}", index + 1), str::to_owned), reply?);
        let live = !(is_isolated || is_refused || reply.is_some());
        Some(Test { name, input, rows, contains, error, reply, live })
    }))
}

#[derive(Default)]
struct Expect<'a> {
    rows: Option<usize>,
    contains: Option<&'a str>,
    error: bool,
}

fn expect<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Expect<'a>> {
    let section = cx.section(entry, EXPECT_KEYS)?;
    let rows = optional(section.get("rows"), |rows| cx.count(rows));
    let contains = optional(section.get("contains"), |text| match cx.text(text)? {
        "" => cx.error(text, "`contains` is empty, so it would always hold", "write the text to look for"),
        text => Some(text),
    });
    let error = optional(section.get("error"), |error| cx.flag(error))?.unwrap_or(false);
    if let Some(rows) = section.get("rows").filter(|_| error) {
        return cx.error(rows.key, "an error has no rows, so this test could never pass", "remove `rows` or `error`");
    }
    (section.get("error").is_some() || section.lacks("error")).then_some(Expect {
        rows: rows?,
        contains: contains?,
        error,
    })
}

fn reply<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, folder: &Place) -> Option<Reply> {
    cx.addition(entry.key, "tests[].reply");
    let section = cx.section(entry, REPLY_KEYS)?;
    let status = optional(section.get("status"), |entry| match cx.count(entry)? {
        status @ 200..=599 => Some(status as u16),
        status => cx.error(entry, format!("{status} is not the status of a reply"), "write a number from 200 to 599"),
    });
    let mut bodies = section.entries().iter().copied().filter(|entry| entry.name != "status");
    let (content_type, body) = match (bodies.next(), bodies.next()) {
        (Some(first), Some(second)) => {
            return cx.error(
                second.key,
                format!("a reply cannot have both `{}` and `{}`", first.name, second.name),
                "remove one",
            );
        }
        (Some(json), _) if json.name == "json" => (JSON, ReplyBody::Text(Value::to_json(&value::json(cx, json)?))),
        (Some(text), _) if text.name == "text" => (TEXT, ReplyBody::Text(cx.text(text)?.to_owned())),
        (Some(file), _) => self::file(cx, file, folder)?,
        (None, _) => (TEXT, ReplyBody::Text(String::new())),
    };
    Some(Reply { status: status?.unwrap_or(200), content_type, body })
}

fn file<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, folder: &Place) -> Option<(&'static str, ReplyBody)> {
    let path = Path::new(cx.text(entry)?);
    // The file is compiled into the program, so a tool file must not be able to name any file on the machine.
    let file = folder.join(path);
    let leaves = matches!((file.real.canonicalize(), folder.real.canonicalize()), (Ok(file), Ok(folder)) if !file.starts_with(&folder));
    if leaves || !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return cx.error(
            entry,
            "a reply's file must lie in the tool's folder",
            "write a path from that folder, without `..` or a link that leads out",
        );
    }
    if let Err(fault) = file.bytes() {
        return cx.error(entry, format!("`{}`: {}", file.shown.display(), fault.message), fault.help);
    }
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    Some((if is_json { JSON } else { TEXT }, ReplyBody::File(file.real)))
}
