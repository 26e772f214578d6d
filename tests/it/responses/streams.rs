//! Streams and downloads.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt};
use gx_runtime::testing::Canned;
use gx_runtime::{Delivery, Error, json};
use gx_tests::tools::fetch;
use gx_tests::tools::lists::{events, file, link};

use crate::responses::paging::until_error;
use crate::responses::reply_bodies::{PNG, expression, fetch_with, labelled, replan};
use crate::support::{api, assert_has, key, within};

pub const LINES: &str = "application/x-ndjson";

#[tokio::test]
async fn a_stream_gives_its_values_before_it_ends() {
    let (api, client) = api().await;
    let event = format!("data: {}\n\n", json!({"thing": {"id": 1, "note": key("QUERY_KEY")}}));
    api.reply(labelled("text/event-stream", event).endless(Duration::from_millis(5)));
    let first: Vec<_> =
        within(60, client.stream(events::Input::builder().build()).take(3).try_collect()).await.unwrap();
    assert_eq!((first.len(), first[2].id, first[2].note.as_deref()), (3, 1, Some(key("QUERY_KEY"))));
}

#[tokio::test]
async fn a_pick_for_a_list_gives_a_stream_its_rows() {
    let (api, client) = api().await;
    api.reply(labelled(LINES, "{\"id\":1}\n{\"id\":2,\"hidden\":true}\n{\"id\":3}"));
    api.reply(Canned::json(r#"[{"id":1},{"id":3}]"#));
    for _ in 0..2 {
        let ids = client.stream(link::Input::builder().build()).map_ok(|thing| thing.id);
        assert_eq!(ids.try_collect::<Vec<_>>().await.unwrap(), [1, 3]);
    }
}

#[tokio::test]
async fn a_stream_that_fails_ends_in_its_error() {
    let (api, client) = api().await;
    let good = "{\"thing\":{\"id\":1}}\n";
    for (reply, values, words) in [
        (labelled(LINES, format!("{good}{{\"thing\":")), 1, "is not the expected JSON"),
        (labelled(LINES, format!("{good}{{\"problem\":\"overloaded\"}}\n{good}")), 1, "overloaded"),
        (labelled(LINES, format!("{good}{{\"thing\":{{}}}}")), 1, "id` is required"),
        (labelled("text/event-stream", format!("data: {good}\ndata: {{")), 1, "cut off"),
        (labelled("text/html", "<html>Sign in"), 0, "text/html"),
        (Canned::empty(404), 0, "HTTP 404"),
    ] {
        api.reply(reply);
        let (seen, error) = until_error(client.stream(events::Input::builder().build())).await;
        assert_has(&error, &[words]);
        assert_eq!(seen, values, "{error}");
    }
    api.reply(labelled(LINES, good).cut_off());
    let broken = client.stream(events::Input::builder().build()).try_collect::<Vec<_>>().await;
    assert!(matches!(broken, Err(Error::Transport(_))), "{broken:?}");
}

#[tokio::test]
async fn memory_bounds_each_value_and_not_the_whole() {
    let (api, client) = api().await;
    let registry = gx_runtime::__private::registry(client, &[fetch_with(|tool| tool.policy.memory = Some(1 << 20))]);
    api.reply(labelled(LINES, format!("\"{}\"\n", "a".repeat(50_000)).repeat(50)));
    api.reply(labelled(LINES, "[".repeat(1 << 16)).endless(Duration::ZERO));
    for words in ["50 values", "too large"] {
        let mut on_row = |_: &_| ControlFlow::Continue(());
        assert_has(
            registry.deliver("fetch", json!({}).into(), Delivery::EachValue(&mut on_row)).await.content,
            &[words],
        );
    }
}

#[tokio::test]
async fn the_timeout_bounds_each_wait_and_not_the_whole() {
    let (api, client) = api().await;
    let within =
        |timeout| gx_runtime::__private::registry(client.clone(), &[fetch_with(|tool| tool.policy.timeout = timeout)]);
    api.respond_with(|_| labelled(LINES, "1\n").endless(Duration::from_millis(10)));
    // A busy machine can miss a short timeout by itself, so longer ones are tried before the test fails.
    let mut has_outlasted = false;
    for timeout in [300, 3000, 30_000].map(Duration::from_millis) {
        let end = Instant::now() + 2 * timeout;
        let mut until_end =
            |_: &_| if Instant::now() < end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        has_outlasted = has_outlasted
            || within(timeout).deliver("fetch", json!({}).into(), Delivery::EachValue(&mut until_end)).await.success;
    }
    assert!(has_outlasted);

    api.respond_with(|_| labelled(LINES, "1\n").endless(Duration::MAX));
    let stalled =
        within(Duration::from_millis(200)).deliver("fetch", json!({}).into(), Delivery::Body(&mut Vec::new())).await;
    assert_eq!(stalled.metadata["error"], "timeout");
}

#[tokio::test]
async fn a_file_arrives_as_it_was_sent_under_any_label() {
    let (api, client) = api().await;
    let keyed = format!("{{ \"a\": \"{}\" }}", key("QUERY_KEY"));
    for (content_type, body) in
        [("image/png", PNG), ("application/json", keyed.as_bytes()), ("text/plain", b"\xff"), ("a/b", b"")]
    {
        api.reply(labelled(content_type, body)).reply(labelled(content_type, body));
        assert_eq!(client.call(file::Input::builder().build()).await.unwrap().data().bytes(), Some(body));
        let mut written = Vec::new();
        let download = client.download(file::Input::builder().build(), &mut written).await.unwrap();
        assert_eq!((&written[..], download.size()), (body, body.len() as u64));
        assert_eq!(download.headers()["content-type"], content_type);
    }
}

#[tokio::test]
async fn a_download_that_fails_says_so() {
    let (api, client) = api().await;
    api.reply(Canned::bytes("long enough"));
    let full = client.download(fetch::Input::builder().build(), std::io::Cursor::new(&mut [0; 4][..])).await;
    assert_has(full.unwrap_err(), &["cannot be written"]);

    let registry = gx_runtime::__private::registry(
        client,
        &[fetch_with(|tool| replan(tool, |plan| plan.error = expression("problem")))],
    );
    let long = json!({"data": "x".repeat(200_000)}).to_string();
    for (body, written) in [(r#"{"problem":"no such file"}"#, ""), ("{}", "{}"), (&long, &long)] {
        api.reply(Canned::json(body));
        let mut file = Vec::new();
        let result = registry.deliver("fetch", json!({}).into(), Delivery::Body(&mut file)).await;
        assert_eq!((result.success, &file[..]), (!written.is_empty(), written.as_bytes()), "{}", result.content);
    }
}
