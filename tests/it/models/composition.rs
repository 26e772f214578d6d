//! Functions that call other tools, and that stream and send files, in the caller's process and in workers.

use std::time::Duration;

use gx_runtime::json;
use gx_runtime::testing::{Canned, StandIn};
use gx_tests::services::{self, store};

use crate::models::mcp_server::Session;
use crate::support::{HOSTS, api, assert_has, key, keyed, services_program, stand_in_options, with_policy, write};

const BOTH: [&str; 2] = ["store-local", "store-isolated"];

async fn serve() -> (StandIn, Session) {
    serve_with(&[]).await
}

async fn serve_with(variables: &[(&str, &str)]) -> (StandIn, Session) {
    let ((api, _), folder) = (api().await, tempfile::tempdir().unwrap());
    let mut command = services_program(&["serve"]);
    command
        .args(stand_in_options(&api, folder.path()))
        .env("STORE_URL", api.url() + "/v2/")
        .env("FILES_HOST", HOSTS[1])
        .envs(variables.iter().copied());
    let session = Session::start(command).await;
    (api, session)
}

#[tokio::test]
async fn a_listed_tool_gives_its_typed_result_or_its_error() {
    let (api, mut session) = serve().await;
    for tool in BOTH {
        let mut call = async |number| session.call(tool, json!({"act": "call", "number": number})).await;
        api.reply(Canned::json(json!({"name": key("HEADER_KEY")})).header("x-note", key("HEADER_KEY")));
        assert_eq!(call(7).await.unwrap(), r#"["[HEADER_KEY]","[HEADER_KEY]",["HEADER_KEY"]]"#);
        assert_eq!(api.requests()[0].url, api.url() + "/v2/things/7");

        api.reply(Canned::json(json!({"message": "gone"})).status(410)).reply(Canned::json(json!({"name": 1})));
        assert_eq!(call(7).await.unwrap(), "\"gone\"");
        assert_has(call(7).await.unwrap_err(), &["accepted the call", "name"]);
        assert_has(call(0).await.unwrap_err(), &["`id` must be at least 1"]);
        assert_has(
            session.call(tool, json!({"act": "call-unlisted"})).await.unwrap_err(),
            &["signed is not under `calls`"],
        );
        assert_eq!(api.requests().len(), 2);
    }
}

#[tokio::test]
async fn another_tools_key_is_hidden_in_its_bytes() {
    let (api, mut session) = serve().await;
    for tool in BOTH {
        api.reply(Canned::bytes(format!("\0{}", key("QUERY_KEY"))).header("content-type", "image/png"));
        assert_eq!(
            session.call(tool, json!({"act": "call-for-file"})).await.unwrap(),
            r#"["\u0000[QUERY_KEY]","image/png"]"#
        );
    }
}

#[tokio::test]
async fn calls_nest_eight_deep_and_no_more() {
    let (_api, mut session) = serve().await;
    for (tool, next) in [("store-local", "isolated"), ("store-isolated", "local")] {
        let mut descend =
            async |number| session.call(tool, json!({"act": "descend", "text": next, "number": number})).await;
        descend(8).await.unwrap();
        assert_has(descend(9).await.unwrap_err(), &["more than 8 deep"]);
    }
}

#[tokio::test]
async fn a_worker_that_calls_does_not_wait_for_its_own_seat() {
    let (_api, mut session) = serve_with(&[("ONE_WORKER", "1")]).await;
    let descent = session.call("store-isolated", json!({"act": "descend", "text": "isolated", "number": 3})).await;
    assert_has(descent.unwrap(), &["[null,"]);
}

#[tokio::test]
async fn a_called_tool_has_the_same_caller_and_no_more_time() {
    let (api, _) = api().await;
    let client = keyed(&api).key("FILES_HOST", HOSTS[1]).build().unwrap().for_caller("tenant");
    let within = |timeout| with_policy(&store::local::TOOL, &client, |policy| policy.timeout = timeout);
    let result = within(Duration::from_secs(100)).execute("store-local", json!({"act": "descend", "number": 2})).await;
    let (caller, seconds): (String, u64) = serde_json::from_str(&result.content).unwrap();
    assert!(caller == "tenant" && seconds <= 100, "{result:?}");

    api.respond_with(|_| Canned::json(1).delay(Duration::MAX));
    let result = within(Duration::from_millis(300)).execute("store-local", json!({"act": "call", "number": 1})).await;
    assert_eq!(result.content, "the call timed out after 300ms");
}

#[tokio::test]
async fn the_keys_of_called_tools_are_asked_for_at_start_up() {
    let client = StandIn::start_plain().await.unwrap().client().build().unwrap();
    let expected = ["FILES_HOST", "HEADER_KEY", "PATH_KEY", "QUERY_KEY"];
    assert_eq!(client.missing_keys(&[&services::store::local::TOOL]).await, expected);
}

#[tokio::test]
async fn another_tools_request_keeps_its_base_url_vault_host_and_keys() {
    let (api, mut session) = serve().await;
    for tool in BOTH {
        api.reply(Canned::text("a")).reply(Canned::text("b"));
        assert_eq!(session.call(tool, json!({"act": "send", "number": 7})).await.unwrap(), r#"["a","b"]"#);
        let signed = "https://files.example.net/bot12345%3Ap4th-0123456789/status?again=12345%3Ap4th-0123456789";
        let requests = api.requests();
        let seen: Vec<_> = requests.iter().map(|own| (&*own.url, own.header("x-api-key"))).collect();
        assert_eq!(seen, [(&*(api.url() + "/v2/things/7"), Some(key("HEADER_KEY"))), (signed, None)]);

        let foreign = session.call(tool, json!({"act": "send-foreign"})).await.unwrap_err();
        assert_has(foreign, &["{ACCOUNTS_URL} is not this tool's base URL"]);
    }
}

#[tokio::test]
async fn a_function_reads_a_stream_that_has_not_ended() {
    let (api, mut session) = serve().await;
    let event = Canned::text(format!("data: {}\n\n", json!({"key": key("HEADER_KEY")})))
        .header("content-type", "text/event-stream");
    for tool in BOTH {
        let mut read = async || session.call(tool, json!({"act": "stream", "number": 2})).await;
        api.reply(event.clone().endless(Duration::from_millis(5))).reply(event.clone()).reply(event.clone().cut_off());
        assert_eq!(read().await.unwrap(), r#"[{"key":"[HEADER_KEY]"},{"key":"[HEADER_KEY]"}]"#);
        assert_eq!(read().await.unwrap(), r#"[{"key":"[HEADER_KEY]"}]"#);
        assert_has(read().await.unwrap_err(), &["the connection to 127.0.0.1 failed"]);
    }
}

#[tokio::test]
async fn a_function_sends_and_saves_files_intact() {
    let ((api, mut session), folder) = (serve().await, tempfile::tempdir().unwrap());
    let content: Vec<u8> = (0..700_000_u32).map(|n| (n % 251) as u8).collect();
    let (sent, saved) = (write(folder.path().join("sent"), &content), folder.path().join("saved"));
    for tool in BOTH {
        for act in ["upload", "call-with-file"] {
            api.reply(Canned::empty(204));
            session.call(tool, json!({"act": act, "text": sent})).await.unwrap();
            assert!(api.requests().pop().unwrap().body == content, "{tool} {act}");
        }
        api.reply(Canned::bytes(content.clone()));
        assert_eq!(session.call(tool, json!({"act": "download", "text": saved})).await.unwrap(), "700000");
        assert!(std::fs::read(&saved).unwrap() == content, "{tool}");
    }
}

#[tokio::test]
async fn a_range_asks_for_no_compression_and_takes_none() {
    let (api, mut session) = serve().await;
    api.reply(Canned::text("part").status(206).header("content-encoding", "gzip"));
    assert_has(session.call(BOTH[0], json!({"act": "range"})).await.unwrap_err(), &["gzip`, which gx did not ask for"]);
    assert_eq!(api.requests()[0].header("accept-encoding"), Some("identity"));
}
