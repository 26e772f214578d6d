//! The agent loop, against a scripted server.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Json;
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
