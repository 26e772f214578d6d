//! Values in a file: defaults, `enum` values, test inputs and canned replies.

use gx_core::json::Value;

use crate::model::written::{Written, WrittenKind, report_inexact};
use crate::read::reader::{Entry, Reader, all};
use crate::yaml::Content;

/// A value that a check will read by its type.
pub(crate) fn written<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<Written<'a>> {
    let kind = match entry.value.kind {
        Content::Null => WrittenKind::Null,
        Content::Bool(value) => WrittenKind::Bool(value),
        Content::Number(number) => WrittenKind::Number(number),
        Content::Text(text) => WrittenKind::Text(text),
        Content::List(items) => WrittenKind::List(all(items.iter().map(|item| written(cx, entry.item(*item))))?),
        Content::Map(_) => {
            WrittenKind::Map(all(cx.map(entry)?.into_iter().map(|own| Some((own.name, written(cx, own)?))))?)
        }
    };
    Some(Written { key: cx.span(entry.key), value: cx.span(entry.value), kind })
}

/// A value with YAML's own types.
pub(crate) fn json<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<Value> {
    let before = cx.errors();
    let value = written(cx, entry)?.json(&mut |number| report_inexact(&cx.context.sink, number));
    (cx.errors() == before).then_some(value)
}
