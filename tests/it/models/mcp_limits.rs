//! `serve` with clients that send what cannot be read, stall, or tell it to stop.

#![cfg(unix)]

use std::path::Path;
use std::time::Duration;

use gx_host::mcp::{HttpAccess, Server};
use gx_runtime::Registry;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::models::lua::EVAL;
use crate::models::mcp_server::Session;
use crate::support::{assert_has, eventually, fixture, within, write};

async fn with_eval(folder: &Path) -> Session {
    let script = write(folder.join("eval.lua"), EVAL);
    Session::start(fixture(&["serve", "--timeout=3600", "--script", script.to_str().unwrap()])).await
}

#[tokio::test]
async fn every_request_with_an_id_is_answered() {
    let mut session = Session::start(fixture(&["serve"])).await;
    let call =
        |text: &str| format!(r#""method":"tools/call","params":{{"name":"echo","arguments":{{"text":{text}}}}}"#);
    let (deep, long) = ("[".repeat(200) + &"]".repeat(200), format!("\"{}\"", "x".repeat(17 << 20)));
    for (text, why) in [
        (r#""a\ud83d""#, "escape"),
        ("1e400", "out of range"),
        (&deep, "recursion"),
        (&long, "16 MiB"),
        ("NaN", "expected value"),
        ("\"\t\\\"},\"", "control character"),
    ] {
        for line in
            [format!(r#"{{"jsonrpc":"2.0","id":"a",{}}}"#, call(text)), format!(r#"{{{},"id":"a"}}"#, call(text))]
        {
            session.write(line).await;
            let answer = session.read().await;
            assert_eq!(answer["id"], "a");
            assert_has(&answer["error"]["message"], &[why]);
        }
    }
    for (line, id) in [
        (r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"#, json!(7)),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, json!(1.5)),
        (r#"{"jsonrpc":"2.0","id":8,"method":"tools/call","params":[]}"#, json!(8)),
        (r#"{"id":9}"#, json!(9)),
    ] {
        session.write(line).await;
        let answer = session.read().await;
        assert!(answer["id"] == id && answer["error"].is_object(), "{line}: {answer}");
    }
    session.write(r#"[{"jsonrpc":"2.0","id":10,"method":"ping"}]"#).await;
    assert_eq!(session.read().await[0]["id"], 10);
    session
        .write("\nnot JSON\n{\"method\":\"notifications/cancelled\",\"params\":1e400}\n{\"id\":3,\"result\":1e400}")
        .await;
    session.write("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":11,\"method\":\"ping\"}\r").await;
    assert_eq!(session.read().await, json!({"jsonrpc": "2.0", "id": 11, "result": {}}));
}

#[tokio::test]
async fn a_running_call_finishes_after_sigterm_or_a_closed_input() {
    for is_signalled in [true, false] {
        let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::start(fixture(&["serve"])).await);
        let running = folder.path().join("running");
        let call = json!({"name": "local", "arguments": {"act": "block", "text": running}});
        let call = json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": call});
        session.write(&call).await;
        eventually(|| running.exists()).await;
        session.write(&call).await;
        assert_has(session.read().await, &["this id is still running"]);
        if is_signalled {
            let kill = format!("kill -TERM {}", session.child.id().unwrap());
            assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            within(60, async { while session.request("ping", json!({})).await["error"].is_null() {} }).await;
        } else {
            drop(session.child.stdin.take());
            // rmcp's own transport gives up after 5 seconds.
            tokio::time::sleep(Duration::from_millis(5500)).await;
        }
        std::fs::remove_file(running).unwrap();
        assert_eq!(session.read().await["result"]["content"][0]["text"], "null");
        assert!(within(60, session.child.wait()).await.unwrap().success());
    }
}

#[tokio::test]
async fn a_client_that_does_not_read_is_not_read_from() {
    const REQUESTS: u64 = 1000;
    let mut session = Session::start(fixture(&["serve"])).await;
    let (mut input, (progress, mut written)) = (session.child.stdin.take().unwrap(), tokio::sync::watch::channel(0));
    let text = "x".repeat(1 << 16);
    tokio::spawn(async move {
        for id in 1..=REQUESTS {
            // The answer repeats the id.
            let line = format!("{{\"jsonrpc\":\"2.0\",\"method\":\"ping\",\"id\":\"{id}{text}\"}}\n");
            input.write_all(line.as_bytes()).await.unwrap();
            progress.send_replace(id);
        }
    });
    // A slow machine can only make the count lower.
    while let Ok(Ok(())) = tokio::time::timeout(Duration::from_secs(1), written.changed()).await {}
    assert!(*written.borrow() < REQUESTS / 2, "{}", *written.borrow());
    for _ in 0..REQUESTS {
        assert_eq!(session.read().await["result"], json!({}));
    }
}

#[tokio::test]
async fn an_unread_standard_error_does_not_stop_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = with_eval(folder.path()).await;
    let code = "for _ = 1, 4096 do print(('x'):rep(1023)) end os.execute('echo from a child >&2') return 'printed'";
    assert_eq!(session.call("eval", json!({"code": code})).await, Ok("printed".into()));
    assert_eq!(session.call("local", json!({"act": "print"})).await, Ok("null".into()));
    drop(session.child.stdin.take());
    assert!(within(60, session.child.wait()).await.unwrap().success());
}

#[tokio::test]
async fn a_tool_and_its_children_read_an_empty_input() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = with_eval(folder.path()).await;
    let code = "return '<' .. io.read('a') .. io.popen('cat'):read('a') .. '>'";
    assert_eq!(session.call("eval", json!({"code": code})).await, Ok("<>".into()));
}

#[tokio::test]
async fn a_client_that_sends_slowly_over_http_is_cut_off() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, access) =
        (listener.local_addr().unwrap(), HttpAccess::default().read_timeout(Duration::from_millis(300)));
    tokio::spawn(Server::new(Registry::new()).unwrap().serve_http(listener, access, std::future::pending()));
    for (start, trickle) in [
        ("", ""),
        ("POST /mcp HTTP/1.1\r\nx-slow: ", "a"),
        ("POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 1000000\r\n\r\n", " "),
    ] {
        let (mut reader, mut writer) = TcpStream::connect(address).await.unwrap().into_split();
        writer.write_all(start.as_bytes()).await.unwrap();
        tokio::spawn(async move {
            while writer.write_all(trickle.as_bytes()).await.is_ok() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        });
        let mut answer = String::new();
        _ = within(60, reader.read_to_string(&mut answer)).await;
        assert!(answer.is_empty() || answer.starts_with("HTTP/1.1 408"), "{answer}");
    }
}

#[tokio::test]
async fn a_client_that_does_not_read_over_http_is_cut_off() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, access) =
        (listener.local_addr().unwrap(), HttpAccess::default().read_timeout(Duration::from_millis(300)));
    tokio::spawn(Server::new(Registry::new()).unwrap().serve_http(listener, access, std::future::pending()));
    // The answer repeats the id. Once the answers fill the buffers, the server reads no more, and a write can only fail.
    let ping = json!({"jsonrpc": "2.0", "method": "ping", "id": "x".repeat(1 << 18)}).to_string();
    let labels = "content-type: application/json\r\naccept: application/json, text/event-stream";
    let request =
        format!("POST /mcp HTTP/1.1\r\nhost: localhost\r\n{labels}\r\ncontent-length: {}\r\n\r\n{ping}", ping.len());
    let mut stream = TcpStream::connect(address).await.unwrap();
    within(60, async { while stream.write_all(request.as_bytes()).await.is_ok() {} }).await;
}
