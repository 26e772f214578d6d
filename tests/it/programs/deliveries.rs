//! Replies and files as the command line, MCP and a tool's tests handle them.

use gx_runtime::__private::{CannedReply, ExpectedRequest};
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Client, TestOutcome, ToolTest, json};
use gx_tests::tools::lists::upload;

use crate::models::mcp_server::Session;
use crate::responses::paging::linking;
use crate::responses::reply_bodies::{PNG, labelled};
use crate::responses::streams::LINES;
use crate::support::{Ran, api, assert_has, fixture, run, stand_in_options, write};

async fn call(api: &StandIn, args: &[&str]) -> Ran {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), fixture(&["call"]));
    command.args(args).args(stand_in_options(api, folder.path()));
    run(command).await
}

#[tokio::test]
async fn output_leaves_a_whole_file_or_the_old_one() {
    let ((api, _), folder) = (api().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("saved");
    for (reply, code) in [
        (labelled("image/png", PNG), 0),
        (Canned::bytes("part").cut_off(), 1),
        (Canned::empty(404), 1),
        (Canned::json("{}").status(202), 1),
        (Canned::empty(204), 1),
        (Canned::bytes("part").status(206), 1),
    ] {
        api.reply(reply);
        assert_eq!(call(&api, &["lists-file", "--output", path.to_str().unwrap()]).await.code, Some(code));
        assert_eq!(std::fs::read(&path).unwrap(), PNG);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
    assert_has(
        call(&api, &["lists-file", "--output", "/no/such/folder/saved"]).await.stderr,
        &["cannot write /no/such"],
    );
    assert_eq!(api.requests().len(), 6);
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
