//! llama.cpp's server with a small chat model. `scripts/real-model` starts it.

use gx_runtime::{Client, Provider, Registry};
use serde_json::{Value, json};

use crate::support::{assert_has, fixture, imported, provided, run};

/// Sends the definitions of `tools`, and gives the reply. The server makes a grammar of their schemas first.
async fn offer(tools: &Registry, provider: Provider) -> Result<Value, String> {
    let tools = tools.definitions(provider, false).unwrap();
    let body = json!({"messages": [{"role": "user", "content": "Hi."}], "tools": tools, "tool_choice": "required", "max_tokens": 1});
    let request =
        reqwest::Client::builder().no_proxy().build().unwrap().post(provided("GX_MODEL_URL") + "/chat/completions");
    let response = request.json(&body).send().await.unwrap();
    if response.status().is_success() {
        Ok(response.json().await.unwrap())
    } else {
        Err(response.text().await.unwrap())
    }
}

async fn assert_accepted(tools: &Registry) {
    let reply = offer(tools, Provider::LlamaCpp).await.unwrap_or_else(|why| panic!("{tools:?}: {why}"));
    assert_eq!(reply["usage"]["completion_tokens"], 1);
    // A grammar that it cannot read is only logged.
    let log = std::fs::read_to_string(provided("GX_MODEL_LOG")).unwrap();
    let faults: Vec<&str> = log.lines().filter(|line| line.contains("error parsing grammar")).collect();
    assert!(faults.is_empty(), "{tools:?}: {:.300}", faults[0]);
}

#[tokio::test]
#[ignore = "needs the server that scripts/real-model starts"]
async fn the_model_makes_a_tool_call_and_answers() {
    let mut command = fixture(&["ask", "--tool=echo", "Echo hello.", "--endpoint", &provided("GX_MODEL_URL")]);
    command.args(["--field=tool_choice=required", "--field=temperature=0", "--field=max_tokens=100"]);
    let ran = run(command).await;
    assert_has(&ran.stderr, &["-> echo {\"text\":\"hello\"}\n<- hello\n"]);
    assert_has(ran.ok(), &["hello"]);
}

#[tokio::test]
#[ignore = "needs the server that scripts/real-model starts"]
async fn the_server_accepts_the_discovery_tools_and_each_kind_of_type() {
    let tools = gx_tests::tools::registry(Client::new());
    assert_accepted(&tools.discover()).await;
    assert_accepted(&gx_tests::shapes::registry(Client::new())).await;

    // The server does read schemas: it refuses OpenAI's form of this one.
    let mut unanchored = Registry::new();
    let schema = json!({"type": "object", "properties": {"a": {"type": "string", "pattern": "a+"}}});
    unanchored.register(gx_runtime::Spec::new("t", "", schema), |_| async { gx_runtime::ToolResult::ok("") }).unwrap();
    assert_has(offer(&unanchored, Provider::OpenAi).await.unwrap_err(), &["Pattern must start"]);
    assert_accepted(&unanchored).await;
}

#[tokio::test]
#[ignore = "needs the server that scripts/real-model starts, and GX_OPENAPI"]
async fn the_server_accepts_a_sample_of_imported_tools() {
    const SAMPLE: usize = 8;
    for api in ["github", "stripe", "qdrant", "discord", "kratos"] {
        let tools = imported(api);
        let mut specs: Vec<_> = tools.specs().collect();
        // From the largest schema down to the smallest.
        specs.sort_by_key(|spec| std::cmp::Reverse(spec.schema.len()));
        let sample = specs.iter().step_by(specs.len().div_ceil(SAMPLE)).map(|spec| &spec.name);
        assert_accepted(&tools.only(sample).unwrap()).await;
    }
}
