//! The agent loop, against a scripted server.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, StatusCode};
use gx_host::agent::{Agent, AgentError, Model};
use gx_runtime::{Client, Registry};
use serde_json::{Value, json};

use crate::support::{assert_has, fixture, run, serve};

pub type Requests = Arc<Mutex<Vec<Value>>>;

/// A chat API that gives `messages` in order, and then refuses with the key that it was sent.
pub async fn scripted(messages: impl IntoIterator<Item = Value>) -> (String, Requests) {
    let (script, requests) = (Arc::new(Mutex::new(VecDeque::from_iter(messages))), Requests::default());
    let seen = Arc::clone(&requests);
    let complete = move |headers: HeaderMap, Json(request): Json<Value>| async move {
        seen.lock().unwrap().push(request);
        let message = script.lock().unwrap().pop_front();
        let refusal = (StatusCode::UNAUTHORIZED, format!("bad key {:?}", headers.get("authorization")));
        message.map(|message| Json(json!({"choices": [{"message": message}]}))).ok_or(refusal)
    };
    (serve(axum::Router::new().route("/v1/chat/completions", axum::routing::post(complete))).await, requests)
}

pub fn calling(calls: &[(&str, &str)]) -> Value {
    let call = |(name, arguments): &(&str, &str)| json!({"function": {"name": name, "arguments": arguments}});
    json!({"role": "assistant", "content": null, "tool_calls": calls.iter().map(call).collect::<Value>()})
}

#[tokio::test]
async fn ask_shows_its_steps_and_prints_the_answer() {
    let (endpoint, requests) =
        scripted([calling(&[("echo", r#"{"text": "hello"}"#)]), json!({"content": "It said hello."})]).await;
    let ran =
        run(fixture(&["ask", "--tool", "echo", "Echo hello.", "--model", "small", "--endpoint", &endpoint])).await;
    assert_eq!(ran.stderr, "-> echo {\"text\":\"hello\"}\n<- hello\n");
    assert_eq!(ran.ok(), "It said hello.\n");
    let last = requests.lock().unwrap().remove(1);
    assert_eq!((&last["model"], &last["tools"][0]["function"]["name"]), (&json!("small"), &json!("echo")));
    assert_eq!(
        last["messages"][2],
        json!({"role": "tool", "tool_call_id": last["messages"][1]["tool_calls"][0]["id"], "content": "hello"})
    );
    assert_eq!(run(fixture(&["ask", "Anything."])).await.code, Some(2), "no tools were chosen");
}

#[tokio::test]
async fn bad_calls_go_back_to_the_model() {
    let calls = calling(&[("rows", "{\"limit\": "), ("row", "{}"), ("echo", "{}"), ("rows", "{\"limit\": 0}")]);
    let (endpoint, requests) = scripted([calls, json!({"tool_calls": [7]}), json!({"content": "Sorry."})]).await;
    let tools = gx_tests::tools::registry(Client::builder().offline().build().unwrap()).read_only();
    assert_eq!(Agent::new(Model::new(endpoint, "m"), tools).run("Go.").await.unwrap(), "Sorry.");
    let messages = requests.lock().unwrap().remove(2)["messages"].take();
    assert_eq!(messages[1]["tool_calls"][0]["function"]["arguments"], "{}", "a server would refuse to take it back");
    for (index, word) in [
        (2, "not valid JSON"),
        (3, "the nearest are `rows`"),
        (4, "no tool named `echo`"),
        (5, "at least 1"),
        (7, "no tool"),
    ] {
        assert_has(&messages[index]["content"], &["Error: ", word]);
    }
}

#[tokio::test]
async fn running_out_of_turns_is_a_failure() {
    let (endpoint, requests) = scripted(vec![calling(&[("echo", r#"{"text": "again"}"#)]); 9]).await;
    let agent = Agent::new(Model::new(endpoint, "m"), Registry::new().only(["echo"]).unwrap()).max_turns(3);
    assert_eq!((agent.run("Go.").await, requests.lock().unwrap().len()), (Err(AgentError::OutOfTurns(3)), 3));
}

#[tokio::test]
async fn the_key_comes_from_the_environment_and_is_never_shown() {
    let (endpoint, _) = scripted([]).await;
    let mut command = fixture(&["ask", "--tool=echo", "Go.", "--endpoint", &endpoint]);
    command.env("OPENAI_API_KEY", "sk-0123456789");
    let ran = run(command).await;
    assert_eq!(ran.code, Some(1));
    assert_has(ran.stderr, &["401", "Bearer [hidden]"]);

    let mut nowhere = gx_host::HttpOptions::default();
    nowhere.connect_to.push(("models.example.com".into(), ([127, 0, 0, 1], 1).into()));
    let exposed = Model::new("http://models.example.com/v1", "m").key("sk-0123456789").http(nowhere);
    assert_has(Agent::new(exposed, Registry::new()).run("Go.").await.unwrap_err(), &["without TLS"]);
}

#[tokio::test]
async fn an_empty_reply_is_no_answer() {
    let (endpoint, _) = scripted([json!({"content": ""})]).await;
    assert_has(Agent::new(Model::new(endpoint, "m"), Registry::new()).run("Go.").await.unwrap_err(), &["neither text"]);
}

/// A server that gives `replies` in order at any path, and keeps each request's body, path and port.
async fn replying(replies: impl IntoIterator<Item = (u16, &'static str, Value)>) -> (String, Requests) {
    let (replies, requests) = (Arc::new(Mutex::new(VecDeque::from_iter(replies))), Requests::default());
    let seen = Arc::clone(&requests);
    let reply = move |ConnectInfo(peer): ConnectInfo<SocketAddr>, uri: axum::http::Uri, Json(body): Json<Value>| async move {
        seen.lock().unwrap().push(json!({"body": body, "path": uri.path(), "port": peer.port()}));
        let (status, wait, body) = replies.lock().unwrap().pop_front().unwrap();
        (StatusCode::from_u16(status).unwrap(), [("retry-after", wait)], Json(body))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let app = axum::Router::new().fallback(reply).into_make_service_with_connect_info::<SocketAddr>();
    tokio::spawn(axum::serve(listener, app).into_future());
    (origin, requests)
}

fn completion(message: Value, reason: &str) -> (u16, &'static str, Value) {
    (200, "", json!({"choices": [{"message": message, "finish_reason": reason}]}))
}

fn echoing(model: Model) -> Agent {
    Agent::new(model, Registry::new().only(["echo"]).unwrap())
}

#[tokio::test]
async fn a_reply_that_was_cut_off_is_no_answer_and_its_calls_are_not_run() {
    for (reason, words) in [("length", "length limit"), ("content_filter", "content filter")] {
        for message in [json!({"content": "The first ha"}), calling(&[("echo", r#"{"text": "a"}"#)])] {
            let (endpoint, _) = replying([completion(message, reason)]).await;
            let agent = echoing(Model::new(endpoint, "m")).on_step(|step| panic!("{step}"));
            assert_has(agent.run("Go.").await.unwrap_err(), &[words]);
        }
    }
}

#[tokio::test]
async fn a_busy_server_is_asked_again() {
    let (busy, done) = (|status, wait| (status, wait, json!("busy")), completion(json!({"content": "Done."}), "stop"));
    for (replies, words) in [
        (vec![busy(429, "0"), busy(500, "0"), busy(529, "0.01"), done.clone()], "Done."),
        (vec![busy(503, ""), done], "Done."),
        (vec![busy(503, "0"); 4], "HTTP 503"),
        (vec![busy(429, "86400")], "HTTP 429"),
        (vec![busy(400, "0")], "HTTP 400"),
    ] {
        let (endpoint, requests) = replying(replies.clone()).await;
        assert_has(format!("{:?}", echoing(Model::new(endpoint, "m")).run("Go.").await), &[words]);
        assert_eq!(requests.lock().unwrap().len(), replies.len());
    }
}

#[tokio::test]
async fn ollama_gets_its_own_api_with_a_context_that_it_may_not_overrun() {
    let call = json!({"content": "", "tool_calls": [{"function": {"name": "echo", "arguments": {"text": "hi"}}}]});
    let reply = |message: Value, reason: &str| (200, "", json!({"message": message, "done_reason": reason}));
    let (origin, requests) = replying([
        reply(call, "stop"),
        reply(json!({"content": "Hi."}), "stop"),
        reply(json!({"content": "H"}), "length"),
    ])
    .await;
    let model = Model::new(format!("{origin}/api/chat"), "m").context(9000).field("options", json!({"seed": 1}));
    assert_eq!(echoing(model.clone()).run("Go.").await.unwrap(), "Hi.");
    let last = requests.lock().unwrap()[1]["body"].take();
    assert_eq!(last["options"], json!({"num_ctx": 9000, "seed": 1}));
    assert_eq!([&last["stream"], &last["truncate"], &last["shift"]], [false; 3]);
    assert_eq!(last["messages"][1]["tool_calls"][0]["function"]["arguments"], json!({"text": "hi"}));
    assert_eq!([&last["messages"][2]["tool_name"], &last["messages"][2]["content"]], ["echo", "hi"]);
    assert_has(echoing(model).run("Go.").await.unwrap_err(), &["length limit"]);
}

#[tokio::test]
async fn fields_go_with_each_request_and_a_forced_choice_with_the_first() {
    let (endpoint, requests) = scripted([calling(&[("echo", r#"{"text": "a"}"#)]), json!({"content": "Done."})]).await;
    let ask =
        |fields: &[&str]| run(fixture(&[&["ask", "--tool=echo", "Go.", "--endpoint", &endpoint], fields].concat()));
    ask(&["--field=reasoning_effort=low", "--field=temperature=0.5", "--field=tool_choice=required"]).await.ok();
    let sent = |request: &Value| json!([request["reasoning_effort"], request["temperature"], request["tool_choice"]]);
    let sent: Value = requests.lock().unwrap().iter().map(sent).collect();
    assert_eq!(sent, json!([["low", 0.5, "required"], ["low", 0.5, null]]));
    assert_has(ask(&["--field=stream=true"]).await.stderr, &["`stream` cannot be set"]);
    assert_has(ask(&["--field=stop=[1,"]).await.stderr, &["not JSON"]);
}

#[tokio::test]
async fn runs_share_a_connection() {
    let (endpoint, requests) = replying(vec![completion(json!({"content": "Done."}), "stop"); 8]).await;
    let model = Model::new(endpoint, "m");
    for _ in 0..8 {
        echoing(model.clone()).run("Go.").await.unwrap();
    }
    let ports: std::collections::HashSet<_> =
        requests.lock().unwrap().iter().map(|seen| seen["port"].clone()).collect();
    // A run may start just before the last one's connection is back in the pool.
    assert!(ports.len() <= 2, "{ports:?}");
}
