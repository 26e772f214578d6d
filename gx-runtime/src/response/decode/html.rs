//! Tells a web page from an API's answer.

use gx_core::plan::Html;
use http::HeaderMap;

use crate::response::decode::label::essence;

/// How much of a body decides it.
pub(crate) const DECIDING_BYTES: usize = 1024;

/// What a whole document opens with.
const DOCUMENT_TAGS: [&str; 2] = ["!doctype html", "html"];
/// What a page opens with that leaves those out. Only the label tells these from XML.
const INNER_TAGS: [&str; 12] =
    ["head", "body", "meta", "title", "script", "style", "iframe", "form", "div", "center", "h1", "p"];

/// Whether the body that starts with `start` is a web page which the tool does not expect.
pub(crate) fn is_unexpected_page(html: Html, headers: &HeaderMap, start: &[u8]) -> bool {
    let start = &start[..start.len().min(DECIDING_BYTES)];
    if html == Html::Expected || matches!(start.first(), None | Some(b'{' | b'[')) {
        return false;
    }
    let text = encoding_rs::UTF_8.decode(start).0.to_ascii_lowercase();
    let Some(tag) = first_tag(&text) else { return false };
    let is_one_of = |names: &[&str]| {
        let ends_name = |rest: &str| rest.starts_with(|c: char| c == '>' || c.is_whitespace());
        names.iter().any(|name| tag.strip_prefix(name).is_some_and(ends_name))
    };
    if matches!(&*essence(headers), "text/html" | "application/xhtml+xml") {
        // A comment may be longer than what is looked at.
        is_one_of(&DOCUMENT_TAGS) || is_one_of(&INNER_TAGS) || tag.starts_with("!--")
    } else {
        html == Html::Unexpected && is_one_of(&DOCUMENT_TAGS)
    }
}

/// What follows the first `<`, past any whole comments and XML declaration.
fn first_tag(mut text: &str) -> Option<&str> {
    loop {
        let tag = text.trim_start().strip_prefix('<')?;
        let end = if tag.starts_with("!--") { "-->" } else { "?>" };
        match tag.split_once(end).filter(|_| tag.starts_with("!--") || tag.starts_with('?')) {
            Some((_, rest)) => text = rest,
            None => return Some(tag),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_told_by_its_start_and_its_label() {
        for (html, label, body, expected) in [
            (Html::Unexpected, "text/html", "\u{feff}\n<!-- x --><!DOCTYPE HTML PUBLIC>", true),
            (Html::Unexpected, "text/html; charset=utf-8", "<h1>Sign in</h1>", true),
            (Html::Unexpected, "application/json", "<?xml version='1.0'?><html lang=en>", true),
            (Html::Unexpected, "text/html", "OK", false),
            (Html::Unexpected, "text/html", "<person/>", false),
            (Html::OnlyAsText, "text/plain", "<html>", false),
            (Html::OnlyAsText, "text/html", "<html>", true),
            (Html::Expected, "text/html", "<html>", false),
        ] {
            let headers = [(http::header::CONTENT_TYPE, label.parse().unwrap())].into_iter().collect();
            assert_eq!(is_unexpected_page(html, &headers, body.as_bytes()), expected, "{label} {body}");
        }
    }
}
