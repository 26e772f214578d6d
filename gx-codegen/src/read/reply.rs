//! `tests[].reply`

use std::path::{Component, Path};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

use crate::model::test::{CannedReply, ReplyBody};
use crate::read::parameters::{check_header_name, header_value};
use crate::read::reader::{Entry, Reader, all, optional};
use crate::read::value::json;
use crate::yaml::Content;

pub(crate) const KEYS: &[&str] = &["status", "headers", "json", "text", "base64", "file"];

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";
const BYTES: &str = "application/octet-stream";

const TYPES_BY_EXTENSION: [(&str, &str); 18] = [
    ("json", JSON),
    ("ndjson", "application/x-ndjson"),
    ("jsonl", "application/x-ndjson"),
    ("sse", "text/event-stream"),
    ("xml", "application/xml"),
    ("html", "text/html; charset=utf-8"),
    ("csv", "text/csv; charset=utf-8"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("mp3", "audio/mpeg"),
    ("wav", "audio/wav"),
    ("pdf", "application/pdf"),
    ("zip", "application/zip"),
    ("gz", "application/gzip"),
    ("bin", BYTES),
];

pub(crate) fn reply<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<CannedReply<'a>> {
    cx.addition(entry.key, "tests[].reply");
    let section = cx.section(entry, KEYS)?;
    let status = optional(section.get("status"), |entry| match cx.count(entry)? {
        status @ 200..=599 => Some(status as u16),
        status => cx.error(entry, format!("{status} is not the status of a reply"), "write a number from 200 to 599"),
    });
    let headers = optional(section.get("headers"), |entry| headers(cx, entry));
    let mut bodies = section.entries().iter().copied().filter(|entry| !matches!(entry.name, "status" | "headers"));
    let (content_type, body) = match (bodies.next(), bodies.next()) {
        (Some(first), Some(second)) => {
            let message = format!("a reply cannot have both `{}` and `{}`", first.name, second.name);
            return cx.error(second.key, message, "remove one");
        }
        (Some(entry), None) => body(cx, entry)?,
        (None, _) => (TEXT, ReplyBody::Bytes(Vec::new())),
    };
    let mut headers = headers?.unwrap_or_default();
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("Content-Type")) {
        headers.push(("Content-Type", content_type));
    }
    Some(CannedReply { status: status?.unwrap_or(200), headers, body })
}

/// A list repeats its header.
fn headers<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<Vec<(&'a str, &'a str)>> {
    let values = |header: Entry<'a>| {
        check_header_name(cx, header.key, header.name)?;
        let values = if let Content::List(_) = header.value.kind { cx.list(header, 50)? } else { vec![header] };
        all(values.into_iter().map(|value| Some((header.name, header_value(cx, value)?))))
    };
    Some(all(cx.map(entry)?.into_iter().map(values))?.concat())
}

/// The body, and the content type that it implies.
fn body<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<(&'static str, ReplyBody)> {
    match entry.name {
        "json" => Some((JSON, ReplyBody::Bytes(json(cx, entry)?.to_json().into_bytes()))),
        "text" => Some((TEXT, ReplyBody::Bytes(cx.text(entry)?.into()))),
        "base64" => match BASE64.decode(cx.text(entry)?.replace(char::is_whitespace, "")) {
            Ok(bytes) => Some((BYTES, ReplyBody::Bytes(bytes))),
            Err(_) => cx.error(entry, "this is not base64", "write what `base64 FILE` prints, or use `file`"),
        },
        _ => file(cx, entry),
    }
}

fn file<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<(&'static str, ReplyBody)> {
    let path = Path::new(cx.text(entry)?);
    // The file is compiled into the program, so a tool file must not be able to name any file on the machine.
    let file = cx.folder.join(path);
    let leaves =
        matches!((file.real_path(), cx.folder.real_path()), (Ok(file), Ok(folder)) if !file.starts_with(&folder));
    if leaves || !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        let help = "write a path from that folder, without `..` or a link that leads out";
        return cx.error(entry, "a reply's file must lie in the tool's folder", help);
    }
    let bytes = match file.bytes() {
        Ok(bytes) => bytes,
        Err(fault) => return cx.error(entry, format!("`{}`: {}", file.shown.display(), fault.message), fault.help),
    };
    let known =
        TYPES_BY_EXTENSION.iter().find(|(own, _)| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(own)));
    let otherwise = if str::from_utf8(&bytes).is_ok() { TEXT } else { BYTES };
    Some((known.map_or(otherwise, |(_, content_type)| content_type), ReplyBody::File(file.real)))
}
