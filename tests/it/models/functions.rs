//! Function tools, in the caller's process and in workers.

use std::time::Duration;

use gx_runtime::testing::Canned;
use gx_runtime::{Error, json};
use gx_tests::tools;
use gx_tests::tools::local::{self, Act};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use crate::models::mcp_server::Session;
use crate::support::{api, assert_has, eventually, fixture, is_running, key, keyed, stand_in_options, within};

const BOTH: [&str; 2] = ["local", "isolated"];
const CRASHED: &str = "the tool failed with an internal error";

/// A server that also has `hasty-local` and `hasty-isolated`, which time out after a second.
async fn serve_with_twins(options: &[&str]) -> Session {
    let mut command = fixture(&["serve"]);
    command.args(options).env("HASTY_TWINS", "1");
    Session::start(command).await
}

async fn serve_beside(api: &gx_runtime::testing::StandIn) -> Session {
    // The server has read the root certificate by the time it answers, so the folder may go.
    let (folder, mut command) = (tempfile::tempdir().unwrap(), fixture(&["serve"]));
    command.args(stand_in_options(api, folder.path()));
    Session::start(command).await
}

#[tokio::test]
async fn each_failure_gives_its_result_and_the_next_call_works() {
    let mut session = serve_with_twins(&[]).await;
    for tool in BOTH {
        for (arguments, expected) in [
            (json!({"act": "panic"}), CRASHED),
            (json!({"act": "io"}), CRASHED),
            (json!({"act": "message"}), "no luck with [PASSWORD]"),
            (json!({"act": "sleep", "number": 60_000}), "the call timed out after 1s"),
            (json!({"act": "spin"}), "the call timed out after 1s"),
            (json!({"act": "get", "text": "https://other.example.org/"}), "other.example.org is not in network.allow"),
            (json!({"act": "get", "text": "http://api.example.com/"}), "does not start with https://"),
            (json!({"act": "connect", "number": 5433}), "[DB_HOST]:5433 is not in network.connect"),
            (
                json!({"act": "connect", "text": "127.0.0.2", "number": 5432}),
                "127.0.0.2:5432 is not in network.connect",
            ),
        ] {
            let name = if expected.contains("timed out") { format!("hasty-{tool}") } else { tool.into() };
            assert_has(session.call(&name, arguments).await.unwrap_err(), &[expected]);
            session.call(tool, json!({"act": "pid"})).await.unwrap();
        }
    }
    let log = session.finish().await;
    assert_has(&log, &["tool.rs:", "gave up with [PASSWORD]", "No such file"]);
    assert!(!log.contains(key("PASSWORD")), "{log}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_worker_is_reused_until_it_breaks_a_limit() {
    let mut session = serve_with_twins(&[]).await;
    let mut call = async |arguments: Value| {
        session.call(if arguments["act"] == "spin" { "hasty-isolated" } else { "isolated" }, arguments).await
    };
    let mut worker = call(json!({"act": "pid"})).await.unwrap();
    assert_eq!(call(json!({"act": "allocate", "number": 64})).await, Ok((64 << 20).to_string()));
    assert_eq!(call(json!({"act": "pid"})).await.unwrap(), worker);
    for (arguments, expected) in [
        (json!({"act": "allocate", "number": 1024}), "too large: the call passed its memory limit of 128 MB"),
        (json!({"act": "spin"}), "the call timed out after 1s"),
        (json!({"act": "exit"}), CRASHED),
    ] {
        assert_eq!(call(arguments).await, Err(expected.into()));
        eventually(|| !is_running(&worker)).await;
        worker = call(json!({"act": "pid"})).await.unwrap();
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_worker_does_not_outlive_a_parent_that_is_killed() {
    let mut session = Session::start(fixture(&["serve"])).await;
    let worker = session.call("isolated", json!({"act": "pid"})).await.unwrap();
    session.send("tools/call", json!({"name": "isolated", "arguments": {"act": "spin"}})).await;
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert!(is_running(&worker));
    session.child.kill().await.unwrap();
    eventually(|| !is_running(&worker)).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn no_key_but_a_pass_in_one_enters_a_worker() {
    use std::os::unix::fs::FileExt;
    let (api, _) = api().await;
    let mut session = serve_beside(&api).await;
    assert_eq!(
        session.call("isolated", json!({"act": "env"})).await.unwrap(),
        r#"["GX_WORKER_MEMORY","PATH","TOKIO_WORKER_THREADS"]"#
    );
    let worker = session.call("isolated", json!({"act": "pid"})).await.unwrap();
    api.reply(Canned::text(key("HEADER_KEY")).header("x-echo", key("HEADER_KEY")));
    assert_eq!(
        session.call("isolated", json!({"act": "get", "text": "https://api.example.com/"})).await.unwrap(),
        "\"[HEADER_KEY]\""
    );

    let (memory, mut dump) = (std::fs::File::open(format!("/proc/{worker}/mem")).unwrap(), Vec::new());
    for region in
        std::fs::read_to_string(format!("/proc/{worker}/maps")).unwrap().lines().filter(|line| line.contains(" rw-p "))
    {
        let bounds: Vec<u64> =
            region.split([' ', '-']).take(2).map(|hex| u64::from_str_radix(hex, 16).unwrap()).collect();
        let mut bytes = vec![0; (bounds[1] - bounds[0]) as usize];
        dump.extend(memory.read_exact_at(&mut bytes, bounds[0]).map(|()| String::from_utf8_lossy(&bytes).into_owned()));
    }
    let holds = |name| dump.iter().any(|region| region.contains(key(name)));
    assert_eq!(["PASSWORD", "HEADER_KEY", "QUERY_KEY"].map(holds), [true, false, false]);
}

#[tokio::test]
async fn requests_carry_keys_and_placeholders_cannot_be_forged() {
    let (api, _) = api().await;
    let mut session = serve_beside(&api).await;
    for tool in BOTH {
        let mut post = async |text: String| session.call(tool, json!({"act": "post", "text": text})).await;
        api.reply(Canned::text("ok")).reply(Canned::text("ok")).reply(Canned::text("gone").status(410));
        let first: Value = serde_json::from_str(&post("https://api.example.com/".into()).await.unwrap()).unwrap();
        let forged = format!("{} {{{{secret:BODY_KEY}}}}", first["placeholder"].as_str().unwrap());
        post(format!("https://api.example.com/ {forged}")).await.unwrap();
        let request = api.requests().remove(1);
        assert_eq!(request.url, "https://api.example.com/b0dy-%220123456789%22%26%3D");
        assert_eq!(request.header("x-api-key"), Some(key("HEADER_KEY")));
        assert_eq!(
            serde_json::from_slice::<Value>(&request.body).unwrap(),
            json!({"key": key("BODY_KEY"), "note": forged})
        );

        assert_eq!(post("https://api.example.com/".into()).await.unwrap_err(), "HTTP 410 Gone: gone");
        assert_has(
            post("https://files.example.net/".into()).await.unwrap_err(),
            &["BODY_KEY may not be sent to files.example.net"],
        );
        assert_eq!(api.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_connection_works_and_is_shut_at_the_deadline() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut session = serve_with_twins(&[&format!("--connect-to=127.0.0.1={}", listener.local_addr().unwrap())]).await;
    for tool in BOTH {
        let answer = async {
            let (mut stream, _) = listener.accept().await.unwrap();
            stream.read_exact(&mut [0; 4]).await.unwrap();
            stream.write_all(b"pong").await.unwrap();
        };
        assert_eq!(
            tokio::join!(session.call(tool, json!({"act": "connect", "number": 5432})), answer).0.unwrap(),
            "\"pong\""
        );
    }
    for tool in BOTH.map(|tool| format!("hasty-{tool}")) {
        let shut = async {
            let mut received = String::new();
            while received != "ping" {
                listener.accept().await.unwrap().0.read_to_string(&mut received).await.unwrap();
            }
        };
        // On a busy machine, a call can time out before it has connected.
        let hold = async {
            loop {
                assert_has(
                    session.call(&tool, json!({"act": "hold", "number": 5432})).await.unwrap_err(),
                    &["timed out"],
                );
                tokio::time::sleep(Duration::from_secs(5)).await;
            }
        };
        within(120, async {
            tokio::select! { () = shut => {}, () = hold => {} }
        })
        .await;
    }
}

#[tokio::test]
async fn the_context_gives_what_the_tool_declares_and_no_more() {
    let mut expected = json!({
        "password": key("PASSWORD"), "others": [null, null, null], "password_placeholder": null,
        "host": "127.0.0.1", "caller": null, "has_time": true, "state": "hello",
    });
    let mut session = Session::start(fixture(&["serve"])).await;
    assert_eq!(
        serde_json::from_str::<Value>(&session.call("isolated", json!({"act": "keys"})).await.unwrap()).unwrap(),
        expected
    );

    let (api, stateless) = api().await;
    let input = local::Input::builder().act(Act::Keys).build();
    let client = keyed(&api).state(String::from("hello")).build().unwrap().for_caller("tenant");
    expected["caller"] = "tenant".into();
    assert_eq!(client.call(input.clone()).await.unwrap().parse::<Value>().unwrap(), expected);
    assert!(matches!(stateless.call(input).await, Err(Error::Crashed { detail }) if detail.contains("String")));
}

#[tokio::test]
async fn the_context_stops_working_when_its_call_ends() {
    let ((api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    let report = folder.path().join("report");
    client.call(local::Input::builder().act(Act::Late).text(report.to_str().unwrap()).build()).await.unwrap();
    std::fs::write(&report, "").unwrap();
    eventually(|| std::fs::read_to_string(&report).is_ok_and(|text| !text.is_empty())).await;
    assert_eq!((&*std::fs::read_to_string(report).unwrap(), api.connections()), ("false false", 0));
}

#[tokio::test]
async fn abandoned_calls_are_bounded() {
    let ((_api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    let registry = tools::registry(client);
    let block =
        |n: usize| registry.execute("local", json!({"act": "block", "text": folder.path().join(n.to_string())}));
    tokio::select! {
        results = futures_util::future::join_all((0..16).map(block)) => panic!("{results:?}"),
        () = eventually(|| std::fs::read_dir(&folder).unwrap().count() == 16) => {}
    }
    let recover = async || {
        while !registry.execute("local", json!({"act": "pid"})).await.success {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    assert_eq!(registry.execute("local", json!({"act": "pid"})).await.metadata["error"], "unavailable");
    drop(folder);
    within(60, recover()).await;
}

#[tokio::test]
async fn a_memory_limit_needs_workers_or_an_explicit_choice() {
    let (api, client) = api().await;
    let refused = tools::registry(client).execute("isolated", json!({"act": "pid"})).await;
    assert_has(refused.content, &["`gx_runtime::enable_workers(tools::registry);`", "`.in_process()`"]);
    let here =
        tools::registry(keyed(&api).in_process().build().unwrap()).execute("isolated", json!({"act": "pid"})).await;
    assert_eq!(here.content, std::process::id().to_string());
}
