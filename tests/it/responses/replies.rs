//! From a reply to a result.

use gx_runtime::testing::Canned;
use gx_runtime::{Error, Format, Output, json};
use gx_tests::tools::{self, fetch, rows, send};

use super::picks::pick;
use crate::support::{api, assert_has};

async fn fetched(reply: Canned) -> Result<Output, Error> {
    let (api, client) = api().await;
    api.reply(reply);
    client.call(fetch::Input::builder().build()).await
}

async fn listed(reply: Canned) -> Result<Output<rows::Output>, Error> {
    let (api, client) = api().await;
    api.reply(reply);
    client.call(rows::Input::builder().build()).await
}

#[tokio::test]
async fn ids_are_exact_and_keys_keep_the_order_of_pick() {
    let items = json!([
        {"id": 1234567890123456790_i64, "name": "c, d", "state": "open"},
        {"id": 1234567890123456788_i64, "name": "a"},
        {"id": 1234567890123456789_i64, "name": "true"},
    ]);
    let output = listed(Canned::json(json!({"items": items}))).await.unwrap();
    assert_eq!(
        output.text(),
        "rows[2]{name,id,state}:\n  \"true\",1234567890123456789,null\n  \"c, d\",1234567890123456790,open"
    );
    assert_eq!(
        output.data()[1],
        rows::Row { name: "c, d".into(), id: 1234567890123456790, state: Some(rows::RowState::Open) }
    );
    assert_eq!(output.parse::<Vec<rows::Row>>().unwrap(), *output.data());
}

#[tokio::test]
async fn a_reply_that_does_not_fit_names_the_row_and_the_field() {
    let items = json!({"items": [{"id": i64::MAX - 1, "name": "a"}, {"id": i64::MAX, "name": 5, "state": "merged"}]});
    let error = listed(Canned::json(&items)).await.unwrap_err();
    assert!(matches!(error, Error::BadReply(_)));
    assert_has(&error, &["`result[1].name` must be a string, got a number"]);

    let (api, client) = api().await;
    api.reply(Canned::json(items));
    let for_model = tools::registry(client).execute("rows", json!({})).await.content;
    assert_has(for_model, &[&format!("{error}. The result is: "), r#""name":5"#]);
    assert_has(
        listed(Canned::json("{}")).await.unwrap_err(),
        &["response.pick", "sort_by() takes an array, but got null"],
    );
    assert_has(listed(Canned::empty(204)).await.unwrap_err(), &["`result` must be an array, got null"]);
}

#[tokio::test]
async fn each_format_renders_each_kind_of_result() {
    for (reply, toon, text, json) in [
        (Canned::empty(204), "done (HTTP 204)", "done (HTTP 204)", "null"),
        (Canned::json(r#""a: b""#), "a: b", "a: b", r#""a: b""#),
        (
            Canned::json(r#""\\ud83d \ud83d\ude00 \ud83d""#),
            "\\ud83d 😀 \u{fffd}",
            "\\ud83d 😀 \u{fffd}",
            "\"\\\\ud83d 😀 \u{fffd}\"",
        ),
        (Canned::text("<p>1</p>"), "<p>1</p>", "<p>1</p>", r#""<p>1</p>""#),
        (Canned::json(r#"{"z": 1, "a": [2]}"#), "z: 1\na[1]: 2", r#"{"z":1,"a":[2]}"#, r#"{"z":1,"a":[2]}"#),
        (Canned::json("\u{feff}[1, \"a b\", null]"), "[3]: 1,a b,null", "1\na b\nnull", r#"[1,"a b",null]"#),
        (
            Canned::bytes(&b"caf\xe9"[..]).header("content-type", "text/plain; charset=\"ISO-8859-1\""),
            "café",
            "café",
            "\"café\"",
        ),
    ] {
        let output = fetched(reply).await.unwrap();
        assert_eq!([Format::Toon, Format::Text, Format::Json].map(|format| output.render(format)), [toon, text, json]);
    }
}

#[tokio::test]
async fn what_should_be_json_and_is_not_is_named() {
    assert_has(
        listed(Canned::text("<html>Sign in").header("content-type", "text/html")).await.unwrap_err(),
        &["text/html", "line 1 column 1"],
    );
    assert_has(fetched(Canned::json(r#"{"cut": "#)).await.unwrap_err(), &["application/json", "the text ends"]);
    assert_has(fetched(Canned::text("x").header("content-encoding", "br")).await.unwrap_err(), &["compressed"]);
}

#[tokio::test]
async fn another_status_is_an_error_with_its_headers_and_body() {
    let error = fetched(Canned::text("é".repeat(50_000)).status(404).header("retry-after", "7")).await.unwrap_err();
    assert_eq!(error.to_string(), format!("HTTP 404 Not Found (Retry-After: 7): {}…", "é".repeat(1024)));
    let Error::Status(reply) = error else { panic!("{error}") };
    assert_eq!(
        (reply.status.as_u16(), reply.headers["retry-after"].as_bytes(), reply.body.len()),
        (404, &b"7"[..], 32 << 10)
    );
}

#[tokio::test]
async fn response_error_fails_a_200() {
    let (api, client) = api().await;
    api.reply(Canned::json(r#"{"problem": "no such channel"}"#)).reply(Canned::json(r#"{"problem": "", "id": 1}"#));
    assert!(
        matches!(client.call(send::Input::builder().build()).await, Err(Error::Tool(why)) if why == "no such channel")
    );
    assert_eq!(client.call(send::Input::builder().build()).await.unwrap().text(), "problem: \"\"\nid: 1");
    api.reply(Canned::text("<html>Sign in"));
    assert_has(client.call(send::Input::builder().build()).await.unwrap_err(), &["accepted", "not the expected JSON"]);
}

#[test]
fn picks_at_the_edges() {
    for (expression, json, expected) in [
        ("[1::2147483647]", "[1,2,3]", "[2]"),
        ("[-2147483647::-2147483647]", "[1,2,3]", "[]"),
        ("sum(@)", "[9007199254740993,9223372036854775807]", "9232379236109516800"),
        ("sum(@)", "[1e308,1e308]", "null"),
        ("avg(@)", "[]", "null"),
        ("abs(@)", "-9223372036854775808", "9223372036854775808"),
        ("max(@)", "[18446744073709551614,18446744073709551615,1.5]", "18446744073709551615"),
        ("[?@ > '2026-01-01']", r#"["2025-12-31","2026-01-02"]"#, r#"["2026-01-02"]"#),
        ("merge(@, `{\"z\": 1, \"b\": 2}`)", r#"{"b":0,"a":0}"#, r#"{"b":2,"a":0,"z":1}"#),
        ("max_by(@, &a).b", r#"[{"a":1,"b":"first"},{"a":1,"b":"last"}]"#, r#""first""#),
    ] {
        assert_eq!(pick(expression, json, true).unwrap().to_json(), expected, "{expression}");
    }
}
