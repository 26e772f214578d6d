//! `serve`, on both transports.

use std::num::NonZeroUsize;
use std::process::Stdio;
use std::sync::Arc;

use gx_host::mcp::{Caller, HttpAccess, Server};
use gx_runtime::testing::Canned;
use gx_runtime::{Registry, Spec, ToolResult};
use gx_tests::tools;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use crate::models::lua::EVAL;
use crate::support::{api, assert_has, eventually, fixture, run, serve, within, write};

/// A client that speaks to a program's stdio line by line.
pub struct Session {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    id: u64,
}

impl Session {
    pub async fn start(command: std::process::Command) -> Self {
        let mut command = tokio::process::Command::from(command);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut session = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child, id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}});
        session.request("initialize", hello).await;
        session.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        session
    }

    pub async fn write(&mut self, message: impl std::fmt::Display) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    pub async fn send(&mut self, method: &str, params: Value) {
        self.id += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params})).await;
    }

    /// Every line that the server writes must be JSON.
    pub async fn read(&mut self) -> Value {
        serde_json::from_str(&within(60, self.lines.next_line()).await.unwrap().unwrap()).unwrap()
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).await;
        loop {
            let answer = self.read().await;
            if answer["id"] == self.id {
                return answer;
            }
        }
    }

    pub async fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let answer = self.request("tools/call", json!({"name": name, "arguments": arguments})).await;
        let text = answer["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned();
        if answer["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    /// Closes the server's input, and gives its standard error.
    pub async fn finish(mut self) -> String {
        drop(self.child.stdin.take());
        let output = within(30, self.child.wait_with_output()).await.unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }
}

#[tokio::test]
async fn stdio_lists_and_calls() {
    let mut session = Session::start(fixture(&["serve", "--tool=rows", "--tool=local", "--tool=isolated"])).await;
    let listed = session.request("tools/list", json!({})).await;
    let [_, local, rows] = &listed["result"]["tools"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!((&rows["title"], &rows["annotations"]["readOnlyHint"]), (&json!("Rows"), &json!(true)));
    assert_eq!((&local["annotations"]["readOnlyHint"], local.get("outputSchema")), (&json!(false), None));
    assert_has(session.call("rows", json!({"limit": 0})).await.unwrap_err(), &["`limit` must be at least 1"]);
    for unlisted in ["fetch", "echo"] {
        assert_eq!(session.request("tools/call", json!({"name": unlisted})).await["error"]["code"], -32602);
    }
    for tool in ["local", "isolated"] {
        assert_eq!(session.call(tool, json!({"act": "print"})).await, Ok("null".into()));
    }
    let (mut stderr, mut printed) = (BufReader::new(session.child.stderr.as_mut().unwrap()).lines(), 0);
    while printed < 2 {
        let line = within(60, stderr.next_line()).await.unwrap().unwrap();
        printed += line.matches("not a message of the protocol").count();
    }
    session.finish().await;
}

#[tokio::test]
async fn cancelling_stops_the_call() {
    let folder = tempfile::tempdir().unwrap();
    let (script, started) = (write(folder.path().join("eval.lua"), EVAL), folder.path().join("started"));
    let mut session = Session::start(fixture(&["serve", "--timeout=3600", "--script", script.to_str().unwrap()])).await;
    // Until this call is stopped, Lua can run no other.
    let code = format!("io.open({started:?}, 'w'):close() while true do end");
    session.send("tools/call", json!({"name": "eval", "arguments": {"code": code}})).await;
    eventually(|| started.exists()).await;
    session
        .write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": session.id}}))
        .await;
    assert_eq!(session.call("eval", json!({"code": "return 'free'"})).await, Ok("free".into()));
}

pub async fn mounted(server: Server, access: HttpAccess) -> String {
    serve(axum::Router::new().route_service("/mcp", server.into_service(access))).await + "/mcp"
}

pub fn post(url: &str, method: &str, params: Value) -> reqwest::RequestBuilder {
    let request = reqwest::Client::builder().no_proxy().build().unwrap().post(url);
    let request =
        request.header("accept", "application/json, text/event-stream").header("mcp-protocol-version", "2025-06-18");
    request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
}

pub async fn answer(request: reqwest::RequestBuilder) -> Value {
    let response = request.send().await.unwrap();
    assert!(response.headers().get("mcp-session-id").is_none());
    response.json::<Value>().await.unwrap()["result"].take()
}

#[tokio::test]
async fn http_needs_no_session_and_gives_typed_results_as_structured_content() {
    let (api, client) = api().await;
    let url = mounted(Server::new(tools::registry(client)).unwrap(), HttpAccess::default().token("s3cret")).await;
    api.reply(Canned::json(json!({"items": [{"id": i64::MAX, "name": "a"}]}))).reply(Canned::json("[1]"));
    let call =
        |name: &str| post(&url, "tools/call", json!({"name": name})).bearer_auth("s3cret").header("x-private", "1");
    let typed = answer(call("rows")).await;
    assert_eq!(typed["content"][0]["text"], "rows[1]{name,id,state}:\n  a,9223372036854775807,null");
    assert_eq!(typed["structuredContent"], json!({"result": [{"name": "a", "id": i64::MAX, "state": null}]}));
    let listed = answer(post(&url, "tools/list", json!({})).bearer_auth("s3cret")).await;
    let rows = listed["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == "rows").unwrap();
    assert!(jsonschema::is_valid(&rows["outputSchema"], &typed["structuredContent"]));
    assert!(!jsonschema::is_valid(&rows["outputSchema"], &json!({"result": [{"name": "a"}]})));

    assert_eq!(answer(call("fetch")).await.get("structuredContent"), None);
    assert!(
        api.requests().iter().all(|request| request.header("authorization").or(request.header("x-private")).is_none())
    );
}

#[tokio::test]
async fn http_checks_the_host_the_origin_and_the_token() {
    let server = Server::new(Registry::new()).unwrap();
    let open = mounted(
        server.clone(),
        HttpAccess::default().allow_host("mcp.example.com").allow_origin("https://app.example.com"),
    )
    .await;
    let locked = mounted(server, HttpAccess::default().token("s3cret")).await;
    for (url, name, value, status) in [
        (&open, "host", "localhost:1", 200),
        (&open, "host", "mcp.example.com", 200),
        (&open, "host", "rebound.example.org", 403),
        (&open, "origin", "http://localhost:6274", 200),
        (&open, "origin", "https://app.example.com", 200),
        (&open, "origin", "https://app.example.com:8443", 403),
        (&open, "origin", "https://other.example.org", 403),
        (&open, "origin", "null", 403),
        (&locked, "authorization", "Bearer s3cret", 200),
        (&locked, "authorization", "Bearer s3cre", 401),
        (&locked, "x-other", "s3cret", 401),
    ] {
        let response = post(url, "tools/list", json!({})).header(name, value).send().await.unwrap();
        assert_eq!(response.status(), status, "{name}: {value}");
    }
    let exposed = run(fixture(&["serve", "--http", "0.0.0.0:0"])).await;
    assert_eq!(exposed.code, Some(2));
    assert_has(exposed.stderr, &["not loopback", "GX_MCP_TOKEN"]);
}

#[tokio::test]
async fn http_caps_calls_and_a_disconnect_makes_room() {
    let (mut registry, running) = (Registry::new(), Arc::new(()));
    let watch = Arc::downgrade(&running);
    let wait = move |arguments: Value| {
        let held = Arc::clone(&running);
        async move {
            if arguments["forever"] == true {
                std::future::pending::<()>().await;
            }
            drop(held);
            ToolResult::ok("done")
        }
    };
    registry.register(Spec::new("wait", "Waits.", json!({"type": "object"})), wait).unwrap();
    let url = mounted(Server::new(registry).unwrap().max_calls(NonZeroUsize::MIN), HttpAccess::default()).await;
    let call = |forever: bool| post(&url, "tools/call", json!({"name": "wait", "arguments": {"forever": forever}}));
    let first = tokio::spawn(call(true).send());
    eventually(|| watch.strong_count() == 2).await;
    assert_has(answer(call(false)).await, &["too many calls", "\"isError\":true"]);
    first.abort();
    eventually(|| watch.strong_count() == 1).await;
    assert_eq!(answer(call(false)).await["content"][0]["text"], "done");
}

#[tokio::test]
async fn an_app_can_say_who_calls() {
    let registry =
        Registry::new().only(["echo"]).unwrap().before_call(|call| async move { Err(format!("{:?}", call.caller)) });
    let service = Server::new(registry).unwrap().into_service(HttpAccess::default());
    let url =
        serve(axum::Router::new().route_service("/", service).layer(axum::Extension(Caller("tenant".into())))).await;
    assert_has(answer(post(&url, "tools/call", json!({"name": "echo"}))).await, &["tenant"]);
}

#[tokio::test]
async fn a_cancellation_over_http_stops_that_clients_call_and_no_other() {
    let (mut registry, (started, mut calls)) = (Registry::new(), tokio::sync::mpsc::unbounded_channel());
    let wait = move |_| {
        let (finish, finished) = tokio::sync::oneshot::channel::<()>();
        started.send(finish).unwrap();
        async { ToolResult::ok(format!("{:?}", finished.await)) }
    };
    registry.register(Spec::new("wait", "Waits.", json!({"type": "object"})), wait).unwrap();
    let url = mounted(Server::new(registry).unwrap(), HttpAccess::default()).await;
    let mut start = async || {
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "0"}});
        let session = post(&url, "initialize", hello).send().await.unwrap().headers()["mcp-session-id"].clone();
        let call = post(&url, "tools/call", json!({"name": "wait"})).header("mcp-session-id", &session);
        (session, tokio::spawn(call.send()), within(60, calls.recv()).await.unwrap())
    };
    // Both requests have the id 1.
    let (session, cancelled, mut cancelled_tool) = start().await;
    let (_, other, other_tool) = start().await;

    let notification = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let sent = post(&url, "", json!({})).header("mcp-session-id", session).json(&notification).send().await;
    assert_eq!(sent.unwrap().status(), 202);
    within(60, cancelled_tool.closed()).await;
    assert_has(cancelled.await.unwrap().unwrap().text().await.unwrap(), &["was cancelled"]);
    other_tool.send(()).unwrap();
    assert_has(other.await.unwrap().unwrap().text().await.unwrap(), &["Ok(())"]);
}

#[tokio::test]
async fn the_name_and_instructions_come_from_the_api_unless_set() {
    let forge = Server::new(gx_tests::manual::registry(gx_runtime::Client::new()).discover()).unwrap();
    for (server, expected) in [
        (forge.clone(), json!(["forge", "Issues and files of a code forge."])),
        (forge.name("ours").instructions("Be brief."), json!(["ours", "Be brief."])),
        (Server::new(Registry::new()).unwrap(), json!(["gx", null])),
    ] {
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "0"}});
        let response = post(&mounted(server, HttpAccess::default()).await, "initialize", hello).send().await.unwrap();
        let result = response.json::<Value>().await.unwrap()["result"].take();
        assert_eq!(json!([result["serverInfo"]["name"], result["instructions"]]), expected);
    }
}
