//! The ledger's replies. An entry has about 200 bytes, with an enum, a time, a decimal and a union.

use std::ops::Range;

use gx_runtime::testing::{Canned, StandIn};
use serde_json::{Value, json};

use crate::work::HOST;

const PAGE: usize = 100;

pub fn entries(numbers: Range<usize>) -> Vec<Value> {
    let entry = |number: usize| {
        let party = match number % 2 {
            0 => json!({"kind": "person", "name": format!("Customer {number}")}),
            _ => json!({"kind": "firm", "register": format!("HRB {number}")}),
        };
        json!({
            "id": format!("e{number}"),
            "state": (["open", "settled", "void"][number % 3]),
            "booked": "2026-03-01T10:59:59Z",
            "amount": number as f64 + 0.25,
            "memo": format!("Invoice {number}, für März: 2 × cable, 1 × adapter"),
            "party": party,
        })
    };
    numbers.map(entry).collect()
}

/// Text as large as `count` entries.
pub fn file(count: usize) -> String {
    "0123456789abcdefghi ".repeat(10 * count)
}

/// The elements for the fields of `object`, none of which needs an escape.
fn elements(object: &Value) -> String {
    let element = |(name, value): (&String, &Value)| match value {
        Value::Object(_) => format!("<{name}>{}</{name}>", elements(value)),
        Value::String(text) => format!("<{name}>{text}</{name}>"),
        _ => format!("<{name}>{value}</{name}>"),
    };
    object.as_object().into_iter().flatten().map(element).collect()
}

/// A server whose lists have `count` entries.
pub async fn start(count: usize) -> StandIn {
    let all = entries(0..count);
    let each = |write: fn(&Value) -> String| String::from_iter(all.iter().map(write));
    let labelled = |label: &str, body: String| Canned::bytes(body).header("content-type", label);
    let in_xml = each(|entry| format!("<entries>{}</entries>", elements(entry)));
    let replies = [
        ("/json", Canned::json(json!({"entries": all}))),
        ("/xml", labelled("application/xml", format!("<Book>{in_xml}</Book>"))),
        ("/lines", labelled("application/x-ndjson", each(|entry| format!("{entry}\n")))),
        ("/events", labelled("text/event-stream", each(|entry| format!("data: {entry}\n\n")))),
        ("/file", labelled("application/pdf", file(count))),
    ];
    let page = |(number, rows): (usize, &[Value])| {
        let next = ((number + 1) * PAGE < count).then(|| (number + 1).to_string());
        Canned::json(json!({"entries": rows, "next": next}))
    };
    let pages: Vec<Canned> = all.chunks(PAGE).enumerate().map(page).collect();

    let api = StandIn::start([HOST]).await.expect("the stand-in starts");
    api.respond_with(move |request| {
        if request.method != "GET" {
            return Canned::empty(204);
        }
        if let Some((_, reply)) = replies.iter().find(|(path, _)| request.url.ends_with(path)) {
            return reply.clone();
        }
        let cursor = request.url.split_once("cursor=").and_then(|(_, number)| number.parse().ok());
        pages[cursor.unwrap_or(0)].clone()
    });
    api
}
