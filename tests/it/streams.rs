//! Streams, downloads and files, for programs and on the command line.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt};
use gx_runtime::__private::{CannedReply, ExpectedRequest};
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Client, Delivery, Error, TestOutcome, ToolTest, json};
use gx_tests::tools::fetch;
use gx_tests::tools::lists::{events, file, link, upload};

use crate::mcp_server::Session;
use crate::paging::{linking, until_error};
use crate::reply_bodies::{PNG, expression, fetch_with, labelled};
use crate::support::{Ran, api, assert_has, fixture, key, run, stand_in_options, within, write};

const LINES: &str = "application/x-ndjson";

#[tokio::test]
async fn a_stream_gives_its_values_before_it_ends() {
    let (api, client) = api().await;
    let event = format!("data: {}\n\n", json!({"thing": {"id": 1, "note": key("QUERY_KEY")}}));
    api.reply(labelled("text/event-stream", event).endless(Duration::from_millis(5)));
    let first: Vec<_> =
        within(60, client.stream(events::Input::builder().build()).take(3).try_collect()).await.unwrap();
    assert_eq!((first.len(), first[2].id, first[2].note.as_deref()), (3, 1, Some("[QUERY_KEY]")));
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

    let registry = gx_runtime::__private::registry(client, &[fetch_with(|tool| tool.error = expression("problem"))]);
    let long = json!({"data": "x".repeat(200_000)}).to_string();
    for (body, written) in [(r#"{"problem":"no such file"}"#, ""), ("{}", "{}"), (&long, &long)] {
        api.reply(Canned::json(body));
        let mut file = Vec::new();
        let result = registry.deliver("fetch", json!({}).into(), Delivery::Body(&mut file)).await;
        assert_eq!((result.success, &file[..]), (!written.is_empty(), written.as_bytes()), "{}", result.content);
    }
}

async fn call(api: &StandIn, args: &[&str]) -> Ran {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), fixture(&["call"]));
    command.args(args).args(stand_in_options(api, folder.path()));
    run(command).await
}

#[tokio::test]
async fn output_leaves_a_whole_file_or_the_old_one() {
    let ((api, _), folder) = (api().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("saved");
    for (reply, code) in
        [(labelled("image/png", PNG), 0), (Canned::bytes("part").cut_off(), 1), (Canned::empty(404), 1)]
    {
        api.reply(reply);
        assert_eq!(call(&api, &["lists-file", "--output", path.to_str().unwrap()]).await.code, Some(code));
        assert_eq!(std::fs::read(&path).unwrap(), PNG);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
    assert_has(
        call(&api, &["lists-file", "--output", "/no/such/folder/saved"]).await.stderr,
        &["cannot write /no/such"],
    );
    assert_eq!(api.requests().len(), 3);
}

#[tokio::test]
async fn call_prints_a_stream_all_pages_or_the_typed_result() {
    let (api, _) = api().await;
    api.reply(labelled(LINES, "{\"thing\":{\"id\":1}}\n{\"thing\":{\"id\":2}}\n{"));
    let cut = call(&api, &["lists-events", "--stream"]).await;
    assert_eq!((cut.code, &*cut.stdout), (Some(1), "{\"id\":1}\n{\"id\":2}\n"));

    for (option, expected) in [("--format=text", "a\nb\n"), ("--stream", "\"a\"\n\"b\"\n")] {
        api.reply(Canned::json(r#"[{"kind":"a"}]"#)).reply(Canned::json(r#"[{"kind":"b"}]"#)).reply(Canned::json("[]"));
        assert_eq!(call(&api, &["lists-number", "--all", option]).await.ok(), expected);
    }

    api.reply(Canned::json(r#"{"results":[{"extra":0,"id":1.0}]}"#));
    assert_eq!(call(&api, &["lists-url", "--typed", "--format=json"]).await.ok(), "{\"results\":[{\"id\":1}]}\n");
}

#[tokio::test]
#[ignore = "needs the egress to send files"]
async fn only_an_input_of_bytes_on_the_command_line_reads_a_file() {
    let ((api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    let at = |name: &str| format!("@{}", write(folder.path().join(name), name).display());
    let pairs = [("note", "a"), ("files", "a"), ("files", "b"), ("cover.image", "c")]
        .map(|(key, name)| format!("{key}={}", at(name)));
    api.reply(Canned::empty(204));
    call(&api, &[&["lists-upload"][..], &pairs.each_ref().map(String::as_str)].concat()).await.ok();
    let sent: serde_json::Value = serde_json::from_slice(&api.requests()[0].body).unwrap();
    assert_eq!(sent, json!({"note": at("a"), "files": ["YQ==", "Yg=="], "cover": {"image": "Yw=="}}));

    assert_has(call(&api, &["lists-upload", "files=@/no/such/file"]).await.stderr, &["/no/such/file"]);
    let from_model = gx_tests::tools::registry(client).execute("lists-upload", json!({"files": [at("a")]})).await;
    assert_eq!((&from_model.metadata["error"], api.requests().len()), (&json!("invalid_input"), 0));
}

#[tokio::test]
async fn mcp_gives_binary_content_and_the_next_page_beside_the_text() {
    let ((api, _), folder, mut command) = (api().await, tempfile::tempdir().unwrap(), fixture(&["serve"]));
    command.args(stand_in_options(&api, folder.path()));
    let mut session = Session::start(command).await;
    let resource = json!({"uri": "gx://result/fetch", "mimeType": "application/pdf", "blob": "AAE="});
    for (reply, expected) in [
        (labelled("image/png", [0, 1]), json!({"type": "image", "mimeType": "image/png", "data": "AAE="})),
        (labelled("audio/wav", [0, 1]), json!({"type": "audio", "mimeType": "audio/wav", "data": "AAE="})),
        (labelled("application/pdf", [0, 1]), json!({"type": "resource", "resource": resource})),
        (
            linking(json!([]), "?p=2"),
            json!({"type": "text", "text": "[more: this is one page, and there is a next one]"}),
        ),
    ] {
        api.reply(reply);
        assert_eq!(session.request("tools/call", json!({"name": "fetch"})).await["result"]["content"][1], expected);
    }
}

#[tokio::test]
async fn a_test_judges_its_request() {
    const RIGHT: ExpectedRequest = ExpectedRequest {
        method: Some("PUT"),
        url: Some("/files"),
        headers: &[("Content-Type", Some("application/json")), ("X-Other", None)],
        body: Some(r#"{ "note": "a" }"#),
    };
    for (request, difference) in [
        (&RIGHT, None),
        (&ExpectedRequest { body: Some(r#""{\"note\":\"a\"}""#), ..RIGHT }, None),
        (&ExpectedRequest { method: Some("POST"), ..RIGHT }, Some("the method PUT")),
        (&ExpectedRequest { url: Some("/v1/files"), ..RIGHT }, Some("the URL /files")),
        (&ExpectedRequest { headers: &[("accept", Some("a/b"))], ..RIGHT }, Some("no header `accept`")),
        (&ExpectedRequest { body: Some("{}"), ..RIGHT }, Some(r#"the body {"note":"a"}"#)),
    ] {
        let mut test = ToolTest::new("", r#"{"note": "a"}"#);
        (test.request, test.contains) = (Some(request), Some("Location: /files/1"));
        test.reply = Some(&CannedReply { status: 201, headers: &[("Location", "/files/1")], body: b"" });
        let outcome = test.run(&upload::TOOL, &Client::new()).await;
        assert_eq!(if let TestOutcome::Failed { actual, .. } = &outcome { Some(&**actual) } else { None }, difference);
    }
}
