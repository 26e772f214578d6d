//! Each kind of reply body, and the rest of a reply.

use std::time::Duration;

use gx_core::packed::pack;
use gx_core::pick::Expr;
use gx_core::plan::Plan;
use gx_runtime::testing::Canned;
use gx_runtime::{Binary, Format, Policy, Tool, ToolResult, json};
use gx_tests::described::legacy;
use gx_tests::shapes::shop::note;
use gx_tests::tools::{fetch, rows};

use crate::support::{api, assert_has, eventually, key, with_policy};

pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff";

pub fn labelled(content_type: &str, body: impl AsRef<[u8]>) -> Canned {
    Canned::bytes(body.as_ref().to_vec()).header("content-type", content_type)
}

pub fn expression(source: &str) -> Option<&'static Expr<'static>> {
    let arena = Box::leak(Box::new(bumpalo::Bump::new()));
    Some(arena.alloc(gx_codegen::pick::lower(source, arena).unwrap()))
}

pub fn replan(tool: &mut Tool, change: impl FnOnce(&mut Plan<'static>)) {
    let mut plan = *tool.plan();
    change(&mut plan);
    let mut new = Tool::new::<fetch::Input>(tool.name, tool.description, tool.schema, tool.policy, pack(&plan).leak());
    new.input = tool.input;
    new.result = tool.result;
    new.output_schema = tool.output_schema;
    new.format = tool.format;
    *tool = new;
}

/// `fetch`, in TOON and with a change.
pub fn fetch_with(change: impl FnOnce(&mut Tool)) -> &'static Tool {
    let mut tool = fetch::TOOL.clone();
    tool.format = Format::Toon;
    change(&mut tool);
    Box::leak(Box::new(tool))
}

async fn executed(reply: Canned, change: impl FnOnce(&mut Tool)) -> ToolResult {
    let (api, client) = api().await;
    api.reply(reply);
    gx_runtime::__private::registry(client, &[fetch_with(change)]).execute("fetch", json!({})).await
}

#[tokio::test]
async fn each_kind_of_body_gives_its_value() {
    let (api, client) = api().await;
    for (reply, expected) in [
        (Canned::text("1.10"), r#""1.10""#),
        (Canned::text("{ \"a\": 1 }\n"), r#""{ \"a\": 1 }\n""#),
        (Canned::text("\n"), r#""\n""#),
        (labelled("text/plain ; charset=ISO-8859-1", b"Gr\xf6\xdfe"), r#""Größe""#),
        (labelled("TEXT/XML;a=\"b;charset=x\";\tCharset=\"utf-16le\" ", b"<\0a\0"), r#""<a""#),
        (labelled("application/problem+json; charset=latin1", b"[\"\xe9\", 1.10]"), r#"["é",1.10]"#),
        (Canned::json("{}\n[1]"), "[{},[1]]"),
        (Canned::json(" "), "null"),
        (labelled("application/x-ndjson", "{\"n\":1}\n"), r#"[{"n":1}]"#),
        (labelled("text/event-stream", "data: {\"n\":1}\n\ndata: hi\n\ndata: [DONE]\n\n"), r#"[{"n":1},"hi"]"#),
        (Canned::bytes("{}"), r#""{}""#),
        (Canned::bytes("a\0"), r#"{"content_type":"application/octet-stream","size":2}"#),
        (labelled("application/PDF; a=b", "%PDF"), r#"{"content_type":"application/pdf","size":4}"#),
    ] {
        api.reply(reply);
        assert_eq!(client.call(fetch::Input::builder().build()).await.unwrap().text(), expected);
    }
}

#[tokio::test]
async fn a_binary_result_is_intact_for_its_caller_and_guarded_for_a_model() {
    let (api, client) = api().await;
    let keyed = [PNG, key("HEADER_KEY").as_bytes()].concat();
    api.reply(labelled("image/png", &keyed));
    assert_eq!(client.call(fetch::Input::builder().build()).await.unwrap().bytes(), Some(&keyed[..]));

    let result = executed(labelled("image/png", PNG), |_| {}).await;
    assert_eq!(result.content, "binary content: image/png, 10 bytes");
    assert_eq!(result.binary.unwrap().bytes, PNG);
    for (body, why) in [(keyed, "holds a key"), (vec![0; Binary::LARGEST + 1], "too large")] {
        let result = executed(labelled("image/png", body), |_| {}).await;
        assert!(result.success && result.binary.is_none());
        assert_has(&result.metadata["note"], &[why]);
    }
}

#[tokio::test]
async fn headers_and_hidden_keys_are_told() {
    let (api, client) = api().await;
    api.reply(Canned::json(json!({"got": key("QUERY_KEY")})).status(201).header("x-echo", key("HEADER_KEY")));
    let output = client.call(fetch::Input::builder().build()).await.unwrap();
    assert_eq!((output.status().unwrap().as_u16(), output.hidden_keys()), (201, &["QUERY_KEY"][..]));
    assert_eq!(output.headers()["x-echo"], "[HEADER_KEY]");

    let reply = || Canned::empty(201).header("location", format!("/things/41?key={}", key("HEADER_KEY")));
    assert_eq!(executed(reply(), |_| {}).await.content, "done (HTTP 201, Location: /things/41?key=[HEADER_KEY])");
    assert_has(&executed(reply(), |tool| tool.format = Format::Json).await.metadata["note"], &["/things/41"]);
    assert_has(
        executed(reply(), |tool| replan(tool, |plan| plan.pick = expression("id"))).await.content,
        &["done (HTTP 201"],
    );
    let picked = executed(reply(), |tool| {
        replan(tool, |plan| plan.pick = expression("[header('LOCATION'), header('a b'), status()]"))
    })
    .await;
    assert_eq!(picked.content, r#"[3]: "/things/41?key=[HEADER_KEY]",null,201"#);
    assert_eq!(picked.metadata["hidden_keys"], json!(["HEADER_KEY"]));
    let failed =
        executed(reply(), |tool| replan(tool, |plan| plan.error = expression("status() == `201` && 'not yet'"))).await;
    assert_eq!((failed.success, &*failed.content), (false, "not yet"));
}

#[tokio::test]
async fn a_link_to_a_next_page_is_told() {
    let reply = || Canned::json("[1]").header("link", r#"</things/1?page=2>; rel="next""#);
    let result = executed(reply(), |_| {}).await;
    assert_eq!(result.content, "[1]: 1\n[more: this is one page, and there is a next one]");
    assert_eq!(result.metadata["more"], true);
    let result = executed(reply(), |tool| tool.format = Format::Json).await;
    assert_eq!((&*result.content, &result.metadata["more"]), ("[1]", &json!(true)));
    assert_has(&result.metadata["note"], &["next one"]);
}

#[tokio::test]
async fn an_expression_reads_the_list_of_a_stream_or_each_value() {
    let reply = || labelled("application/x-ndjson", "{\"n\":1}\n{\"n\":2,\"error\":\"no space\"}\n");
    for pick in ["[].n", "n"] {
        assert_eq!(
            executed(reply(), |tool| replan(tool, |plan| plan.pick = expression(pick))).await.content,
            "[2]: 1,2"
        );
    }
    let failed = executed(reply(), |tool| replan(tool, |plan| plan.error = expression("error"))).await;
    assert_eq!((failed.success, &*failed.content), (false, "no space"));
    assert!(executed(reply(), |tool| replan(tool, |plan| plan.error = expression("absent"))).await.success);
}

#[tokio::test]
async fn a_result_that_does_not_fit_keeps_its_reply() {
    let (api, client) = api().await;
    let body = json!({"items": [{"id": i64::MAX, "name": 5}], "receipt": "r-17"});
    api.reply(Canned::json(&body).status(201));
    let error = client.call(rows::Input::builder().build()).await.unwrap_err();
    assert_has(&error, &["the server accepted the call (HTTP 201)", "result[0].name"]);
    assert_eq!(error.body::<serde_json::Value>(), Some(body));
}

#[tokio::test]
async fn a_failed_reply_gives_its_own_words_and_its_whole_body() {
    let body = json!({"a_trace": "x".repeat(100_000), "message": format!("bad key {}", key("HEADER_KEY"))});
    let with_message = |tool: &mut Tool| replan(tool, |plan| plan.error_message = expression("message"));
    let result = executed(Canned::json(&body).status(401), with_message).await;
    assert_eq!(result.content, "HTTP 401 Unauthorized: bad key [HEADER_KEY]");
    assert_eq!(
        executed(Canned::text("down").status(500), with_message).await.content,
        "HTTP 500 Internal Server Error: down"
    );

    let (api, client) = api().await;
    api.reply(Canned::json(&body).status(401));
    let error = client.call(fetch::Input::builder().build()).await.unwrap_err();
    assert_eq!(error.body::<serde_json::Value>().unwrap()["message"], "bad key [HEADER_KEY]");
    assert_eq!(error.body::<Vec<u8>>(), None);
}

#[tokio::test]
async fn a_message_that_grows_without_end_gives_way_to_the_body() {
    let doubling = "| [@, @]".repeat(40);
    let with_message = |tool: &mut Tool| replan(tool, |plan| plan.error_message = expression(&format!("a{doubling}")));
    let result = executed(Canned::json(r#"{"a":"no"}"#).status(400), with_message).await;
    assert_eq!(result.content, r#"HTTP 400 Bad Request: {"a":"no"}"#);
}

#[tokio::test]
async fn a_model_is_warned_where_a_write_may_have_happened() {
    const WARNING: &str = "may have carried out the call";
    let (api, client) = api().await;
    let hasty: fn(&mut Policy) = |policy| policy.timeout = Duration::from_millis(100);
    let small: fn(&mut Policy) = |policy| policy.memory = Some(1 << 20);
    for (limit, reply, kind) in [
        (hasty, Canned::json(1).delay(Duration::MAX), "timeout"),
        (small, Canned::text("x".repeat(2 << 20)), "too_large"),
    ] {
        api.respond_with(move |_| reply.clone());
        let write = with_policy(&note::TOOL, &client, limit).execute("shop-note", json!({"text": ""})).await;
        let read = with_policy(&fetch::TOOL, &client, limit).execute("fetch", json!({})).await;
        assert_eq!([&write.metadata["error"], &read.metadata["error"]], [kind; 2]);
        assert!(write.content.contains(WARNING) && !read.content.contains(WARNING), "{write:?} {read:?}");
    }
}

#[tokio::test]
async fn a_stream_of_one_value_is_a_list_under_any_label() {
    let (api, _) = api().await;
    let client = api.client().key("LEGACY_TOKEN", "0ld-0123456789").build().unwrap();
    for (body, count) in [(r#"{"text":"a"}"#, 1), ("{\"text\":\"a\"}\n{\"text\":\"a\"}", 2), (r#"[{"text":"a"}]"#, 1)] {
        api.reply(Canned::json(body));
        let notes = client.call(legacy::get_changes::Input::builder().build()).await.unwrap().into_data();
        assert_eq!(Vec::from_iter(notes.iter().map(|note| note.text.as_deref())), vec![Some("a"); count]);
    }
}

#[tokio::test]
async fn an_imported_operation_adapts_its_format_and_takes_any_body() {
    let imported = |tool: &mut Tool| replan(tool, |plan| (plan.adapts_format, plan.reads_json) = (true, true));
    for (reply, expected) in [
        (Canned::json(r#"{"n":2,"rows":[{"a":1},{"a":2}]}"#), "n: 2\nrows[2]{a}:\n  1\n  2"),
        (Canned::json(r#"[{"a":1},{"b":[2]}]"#), r#"[{"a":1},{"b":[2]}]"#),
        (Canned::json(r#"{"a":1,"b":2,"tags":[{"c":3}]}"#), r#"{"a":1,"b":2,"tags":[{"c":3}]}"#),
        (Canned::text("{ \"a\": 1 }"), r#"{"a":1}"#),
        (Canned::json("OK"), "OK"),
        (Canned::empty(204), "done (HTTP 204)"),
        (labelled("image/png", PNG), "binary content: image/png, 10 bytes"),
    ] {
        assert_eq!(executed(reply, imported).await.content, expected);
    }
}

#[tokio::test]
async fn a_pick_that_doubles_its_value_stops_at_the_budget() {
    let doubled = ["[@,@]"; 40].join("|");
    let searched = format!("{}|[?contains(@, 'b')]", ["[@,@][]"; 14].join("|"));
    for pick in
        [format!("[{doubled}, {doubled}] | [0]==[1]"), format!("contains([{doubled}], {doubled})"), doubled, searched]
    {
        let change = |tool: &mut Tool| {
            replan(tool, |plan| plan.pick = expression(&pick));
            tool.policy.memory = Some(16 << 20);
        };
        let result = executed(Canned::json(json!("a".repeat(1 << 20))), change).await;
        assert_eq!(result.metadata["error"], "too_large", "{pick}");
    }
}

#[tokio::test]
async fn a_pick_that_takes_for_ever_holds_up_no_other_call_and_ends_with_its_own() {
    let (api, client) = api().await;
    let endless = |timeout| {
        let pick = format!("{} | [0]==[1]", ["[@,@]"; 60].join("|"));
        let tool = fetch_with(|tool| {
            replan(tool, |plan| plan.pick = expression(&pick));
            (tool.policy.memory, tool.policy.timeout) = (Some(1 << 60), timeout);
        });
        let registry = gx_runtime::__private::registry(client.clone(), &[tool]);
        tokio::spawn(async move { registry.execute("fetch", json!({})).await })
    };
    api.reply(Canned::json(1)).reply(Canned::json(1)).reply(Canned::json(1));
    // This runtime has one thread, and does not end before its blocking work has.
    let running = endless(Duration::from_hours(1));
    eventually(|| api.requests().len() == 1).await;
    assert_eq!(endless(Duration::from_millis(500)).await.unwrap().metadata["error"], "timeout");
    let other = gx_runtime::__private::registry(client.clone(), &[fetch_with(|_| {})]);
    assert!(other.execute("fetch", json!({})).await.success && !running.is_finished());
}
