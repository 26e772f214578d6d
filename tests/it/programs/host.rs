//! `list`, `call` and `test` on the command line.

use gx_runtime::testing::Canned;
use gx_runtime::{Client, TestOutcome};
use gx_tests::tools::{fetch, rows};
use serde_json::{Value, json};

use crate::support::{api, assert_has, fixture, key, run, stand_in_options};

#[tokio::test]
async fn list_shows_a_table_or_a_providers_json() {
    assert_eq!(
        run(fixture(&["list", "--read-only"])).await.ok(),
        "rows  reads   Lists typed rows.\n              (limit?)\n"
    );
    let definitions: Value =
        serde_json::from_str(&run(fixture(&["list", "--for", "anthropic", "--tool", "echo"])).await.ok()).unwrap();
    let schema = json!({"type": "object", "properties": {"text": {"type": "string", "description": "Text to echo."}}, "required": ["text"]});
    assert_eq!(definitions[0]["input_schema"], schema);
}

#[tokio::test]
async fn call_types_its_pairs_by_the_schema() {
    let args = [
        "call",
        "optional",
        "text=007",
        "ids=1",
        "ids=2",
        "code=1.10",
        "--args",
        r#"{"text": "x", "flag": true}"#,
        "--dry-run",
    ];
    assert_has(
        run(fixture(&args)).await.ok(),
        &["POST https://api.example.com/things?text=007&flag=true&id=1&id=2&csv=1,2&code=1.10\n"],
    );
    let shown = run(fixture(&["call", "send", "--dry-run"])).await.ok();
    assert!(shown.contains("bot{{secret:PATH_KEY}}") && !shown.contains(key("PATH_KEY")), "{shown}");
}

#[tokio::test]
async fn call_reads_its_arguments_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("arguments.json");
    crate::support::write(&file, "\u{feff}{\"text\": \"x\", \"flag\": true}\r\n");
    let args = ["call", "optional", "--args", &format!("@{}", file.display()), "--dry-run"];
    assert_has(run(fixture(&args)).await.ok(), &["POST https://api.example.com/things?text=x&flag=true"]);
}

#[tokio::test]
async fn call_prints_the_content_and_exits_by_the_outcome() {
    let ((api, _), folder) = (api().await, tempfile::tempdir().unwrap());
    api.reply(Canned::json(r#"{"a": 1}"#));
    let mut command = fixture(&["call", "fetch", "--format", "toon"]);
    command.args(stand_in_options(&api, folder.path()));
    assert_eq!(run(command).await.ok(), "a: 1\n");
    for (args, code, word) in [
        (&["call", "rows", "limit=0"][..], 1, "`limit` must be at least 1"),
        (&["call", "row"], 1, "`rows`"),
        (&["call", "fetch", "--read-only"], 1, "no tool named `fetch`"),
        (&["call", "rows", "--args", "{"], 2, "not JSON"),
        (&["call", "rows", "--args", "@/no/such/file"], 2, "/no/such/file cannot be read"),
        (&["call", "rows", "limit=1", "limit=2"], 2, "twice"),
        (&["call", "local", "act=pid", "--dry-run"], 2, "not an http tool"),
        (&["list", "--tool", "row"], 2, "`rows`"),
        (&["list", "--cacert", "/no/such/file"], 2, "cannot be read"),
    ] {
        let ran = run(fixture(args)).await;
        assert!(ran.code == Some(code) && ran.stdout.is_empty() && ran.stderr.contains(word), "{args:?}: {ran:?}");
    }
}

#[tokio::test]
async fn test_skips_live_tests_until_asked_and_shows_what_differs() {
    let offline = "ok       rows: canned\nok       rows: refused\nskipped  rows: live (needs --live)\n2 passed, 0 failed, 1 skipped\n";
    assert_eq!(run(fixture(&["test"])).await.ok(), offline);

    let ((api, _), folder) = (api().await, tempfile::tempdir().unwrap());
    api.reply(Canned::json(r#"{"items": []}"#));
    let mut command = fixture(&["test", "rows", "--live"]);
    command.args(stand_in_options(&api, folder.path()));
    let ran = run(command).await;
    assert_eq!((ran.code, api.requests().len()), (Some(1), 1));
    assert_has(
        ran.stdout,
        &["FAILED   rows: live\n  expected: 2 rows\n  actual:   0 rows: rows: []\n2 passed, 1 failed"],
    );
}

#[tokio::test]
async fn a_tool_that_never_ran_does_not_satisfy_error_true() {
    let mut expects_error = rows::TOOL.tests[2].clone();
    (expects_error.error, expects_error.rows) = (true, None);
    let (api, client) = api().await;
    api.reply(Canned::empty(404));
    assert_eq!(expects_error.run(&fetch::TOOL, &client).await, TestOutcome::Passed);
    let keys = crate::support::KEYS;
    let unreachable =
        Client::builder().keys(keys).connect_to("api.example.com", std::net::SocketAddr::from(([127, 0, 0, 1], 1)));
    for client in [api.client(), Client::builder().keys(keys).offline(), unreachable] {
        let outcome = expects_error.run(&fetch::TOOL, &client.build().unwrap()).await;
        assert!(matches!(&outcome, TestOutcome::Failed { actual, .. } if actual.contains("never ran")), "{outcome:?}");
    }
}
