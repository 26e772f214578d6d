//! Servers and clients that this project did not write. `scripts/real-servers` sets them up and runs these.

use std::process::{Command, Stdio};

use gx_runtime::testing::{Canned, StandIn};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;

use crate::compiler::downstream::Project;
use crate::models::mcp_server::{answer, post};
use crate::support::{
    FIXTURE, Ran, api, assert_has, eventually, fixture, provided, root, run, services_program, stand_in_options, write,
};

#[test]
#[ignore = "needs scripts/real-servers"]
fn prometheus_with_a_pin_and_basic_auth() {
    let dependencies =
        "gx-macros = { path = \"ROOT/gx-macros\" }\ngx-runtime = { path = \"ROOT/gx-runtime\" }\ntokio = \"1\"";
    let project = Project::new("prometheus-client", dependencies);
    let template = include_str!("../../peers/prometheus.yml").replace("PORT", &provided("GX_PROMETHEUS_PORT"));
    for (name, pin) in [("query", provided("GX_PROMETHEUS_PIN")), ("mispinned", "00".repeat(32))] {
        write(project.app.join(format!("tools/{name}/tool.yml")), template.replace("TOOL", name).replace("PIN", &pin));
    }
    write(project.app.join("src/main.rs"), include_str!("../../peers/prometheus.rs.in"));
    let call = |basic: &str| Ran::from(project.cargo(&["run"]).env("PROMETHEUS_BASIC", basic).output().unwrap()).ok();
    let pin = provided("GX_PROMETHEUS_PIN");
    assert_has(
        call(&provided("GX_PROMETHEUS_BASIC")),
        &["value: 42 label: a&b c", "HTTP 400", "parse error", pin.rsplit('=').next().unwrap()],
    );
    assert_has(call("d3Jvbmc6d3Jvbmc="), &["HTTP 401"]);
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn prometheus_over_plain_http_under_a_sub_path() {
    let call = |query: &str, password: &str| {
        let mut command = services_program(&["call", "prometheus-query", &format!("query={query}")]);
        command.envs([("PROMETHEUS_USER", "reader"), ("PROMETHEUS_PASSWORD", password)]);
        command.env("PROMETHEUS_URL", provided("GX_PLAIN_PROMETHEUS"));
        run(command)
    };
    assert_eq!(call("vector(6 * 7)", "made-up-password").await.ok(), "[\"42\"]\n");
    assert_has(
        call("up{", "made-up-password").await.stderr,
        &["HTTP 400 Bad Request: invalid parameter", "parse error"],
    );
    assert_has(call("up", "not-the-password").await.stderr, &["HTTP 401"]);
}

const CLIENT_SECRET: &str = "made-up secret:+/=%";

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn oidc_provider_grants_client_credentials() {
    let call = |secret: &str| {
        let mut command = services_program(&["call", "accounts-service"]);
        command.env("ACCOUNTS_URL", provided("GX_OAUTH_API")).env("CLIENT_SECRET", secret);
        run(command)
    };
    assert_eq!(
        call(CLIENT_SECRET).await.ok().trim(),
        r#"{"client":"service:1","scope":"read","token":"[CLIENT_SECRET]"}"#
    );
    assert_has(call("not-the-secret").await.stderr, &["CLIENT_SECRET was refused", "invalid_client"]);
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn oidc_provider_replaces_refresh_tokens() {
    let keys = [
        ("ACCOUNTS_URL", provided("GX_OAUTH_API")),
        ("CLIENT_SECRET", CLIENT_SECRET.into()),
        ("REFRESH_TOKEN", provided("GX_REFRESH_TOKEN")),
    ];
    let (state, lost) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let program = |args: &[&str], state: &tempfile::TempDir| {
        let mut command = services_program(args);
        command.envs(keys.clone()).env("XDG_STATE_HOME", state.path());
        command
    };
    // This server revokes the whole grant if any two of these use one refresh token.
    for ran in futures_util::future::join_all((0..6).map(|_| run(program(&["call", "accounts-user"], &state)))).await {
        assert_has(ran.ok(), &["account-7"]);
    }
    let mut session = crate::models::mcp_server::Session::start(program(&["serve"], &state)).await;
    for tool in ["accounts-log-out", "accounts-user"] {
        assert_has(session.call(tool, json!({})).await.unwrap(), &["account-7"]);
    }
    assert_has(
        run(program(&["call", "accounts-user"], &lost)).await.stderr,
        &["REFRESH_TOKEN was refused", "invalid_grant"],
    );
}

fn functions(args: &[&str]) -> Command {
    let mut command = Command::new(provided("GX_FUNCTIONS"));
    command.args(args);
    command
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn postgres_through_connect() {
    let call = |more: &[&str]| functions(&[&["call", "postgres-customer-orders", "customer_id=1042"], more].concat());
    let all =
        "orders[2]{id,status,placed_on,total}:\n  2,pending,2026-02-01,\"5.00\"\n  1,shipped,2026-01-15,\"19.90\"\n";
    assert_eq!(run(call(&[])).await.ok(), all);
    assert_has(run(call(&["status=shipped", "since=2026-01-01"])).await.ok(), &["orders[1]", "19.90"]);
    assert_has(run(call(&["since=2026-02-31"])).await.stderr, &["not a day of the calendar"]);
    assert_has(run(functions(&["test", "postgres-customer-orders", "--live"])).await.ok(), &["1 passed"]);

    let mut wrong = call(&[]);
    wrong.env("PG_PASSWORD", "not-the-password");
    assert_has(run(wrong).await.stderr, &["internal error", "password authentication failed for user \"[PG_USER]\""]);
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn redis_through_connect() {
    let stand_in = format!("--connect-to=cache.example.com={}", provided("GX_REDIS"));
    let call =
        async |more: &[&str]| run(functions(&[&["call", "redis-inspect-keys", &stand_in], more].concat())).await.ok();
    assert_has(
        call(&["match=cart:*"]).await,
        &["keys[2]{key,type,ttl_seconds}:\n  \"cart:1\",string,null\n  \"cart:2\",list,8"],
    );
    assert_has(call(&["type=list", "limit=1"]).await, &["keys[1]", "cart:2"]);
    assert_eq!(call(&["db=1"]).await, "keys: []\n");
}

/// The fixture on HTTP, and its address.
async fn replica(options: &[String]) -> (Child, String) {
    let mut command = tokio::process::Command::from(fixture(&["serve", "--http", "0"]));
    let mut child = command.args(options).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    loop {
        if let Some(url) = lines.next_line().await.unwrap().unwrap().strip_prefix("serving MCP at ") {
            tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
            return (child, url.to_owned());
        }
    }
}

async fn rows_api(folder: &tempfile::TempDir) -> (StandIn, Vec<String>) {
    let (api, _) = api().await;
    api.respond_with(|_| Canned::json(json!({"items": [{"id": 1234567890123456789_i64, "name": "a"}]})));
    let options = stand_in_options(&api, folder.path());
    (api, options)
}

fn peer(program: &str, args: &[&str]) -> Command {
    let peers = provided("GX_PEERS");
    let mut command = Command::new(format!("{peers}/{program}"));
    command.args(args).current_dir(&peers).env("PATH", format!("{peers}/node/bin:{}", provided("PATH")));
    command
}

fn script(name: &str) -> String {
    root().join("tests/peers").join(name).to_str().unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn official_clients_list_and_call_on_both_transports() {
    let folder = tempfile::tempdir().unwrap();
    let (_api, options) = rows_api(&folder).await;
    let (_server, url) = replica(&options).await;
    let stdio: Vec<&str> = [FIXTURE, "serve"].into_iter().chain(options.iter().map(String::as_str)).collect();
    let (python, node) = (script("client.py"), script("client.cjs"));
    for (program, client) in [("mcp1/bin/python", &python), ("mcp2/bin/python", &python), ("node/bin/node", &node)] {
        for target in [&stdio[..], &[&*url]] {
            let mut command = peer(program, &[&[client.as_str()], target].concat());
            command.env("NODE_PATH", format!("{}/node_modules", provided("GX_PEERS")));
            let seen: Value = serde_json::from_str(&run(command).await.ok()).unwrap();
            let expected = json!({
                "title": "Rows", "read_only": true, "text": "rows[1]{name,id,state}:\n  a,1234567890123456789,null", "name": "a", "refused": true,
            });
            assert_eq!(seen, expected, "{program} {target:?}");
        }
    }
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn conformance_scenarios_for_a_tools_only_server() {
    let (_server, url) = replica(&[]).await;
    for scenario in [
        "server-initialize",
        "ping",
        "tools-list",
        "tools-call-simple-text",
        "tools-call-error",
        "dns-rebinding-protection",
    ] {
        let said =
            run(peer("node_modules/.bin/conformance", &["server", "--url", &url, "--scenario", scenario])).await.ok();
        assert!(said.contains(" 0 failed") && !said.contains("Passed: 0/"), "{scenario}: {said}");
    }
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn gx_calls_the_everything_server_and_python_servers() {
    let (peers, folder) = (provided("GX_PEERS"), tempfile::tempdir().unwrap());
    let everything = format!("{peers}/node_modules/.bin/mcp-server-everything");
    let python =
        |version: &str| json!({"command": format!("{peers}/{version}/bin/python"), "args": [script("server.py")]});
    let servers = json!({"everything": {"command": everything, "env": {"NAMED": "yes"}}, "one": python("mcp1"), "two": python("mcp2")});
    let file = write(folder.path().join("mcp.json"), json!({"servers": servers}).to_string());
    let call = async |args: &[&str]| {
        let ran = run(fixture(&[&["call", "--mcp", file.to_str().unwrap()], args].concat())).await;
        assert_eq!(ran.stderr, "");
        ran.ok()
    };
    assert_has(call(&["everything.get-sum", "a=2", "b=3"]).await, &["is 5"]);
    let environment = call(&["everything.get-env"]).await;
    assert!(environment.contains("NAMED") && !environment.contains("HEADER_KEY"), "{environment}");
    assert_eq!([call(&["one.add", "a=2", "b=3"]).await, call(&["two.add", "a=2", "b=3"]).await], ["5\n", "5\n"]);
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn two_replicas_answer_behind_nginx() {
    let folder = tempfile::tempdir().unwrap();
    let replicas = [replica(&[]).await, replica(&[]).await];
    let front = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let upstreams = replicas.each_ref().map(|(_, url)| format!("server {};", url.split('/').nth(2).unwrap())).concat();
    let config =
        include_str!("../../peers/nginx.conf").replace("REPLICAS", &upstreams).replace("FRONT", &front.to_string());
    let mut nginx = tokio::process::Command::new(provided("GX_NGINX"));
    nginx.arg("-p").arg(folder.path()).arg("-c").arg(write(folder.path().join("nginx.conf"), config));
    let _nginx = nginx.kill_on_drop(true).spawn().unwrap();
    eventually(|| std::net::TcpStream::connect(front).is_ok()).await;

    let (url, mut answered) = (format!("http://{front}/mcp"), std::collections::BTreeSet::new());
    for _ in 0..4 {
        let result = answer(post(&url, "tools/call", json!({"name": "local", "arguments": {"act": "pid"}}))).await;
        answered.insert(result["content"][0]["text"].as_str().unwrap().parse::<u32>().unwrap());
    }
    assert_eq!(answered, replicas.iter().map(|(child, _)| child.id().unwrap()).collect());
    // Its handshake and its calls go to different replicas.
    let file = write(folder.path().join("mcp.json"), json!({"servers": {"both": {"url": url}}}).to_string());
    assert_has(
        run(fixture(&["call", "both.test_simple_text", "--mcp", file.to_str().unwrap()])).await.ok(),
        &["simple text"],
    );
}

#[tokio::test]
#[ignore = "needs scripts/real-servers"]
async fn exports_fit_the_types_of_each_vendors_sdk() {
    use gx_runtime::{Client, Provider};
    let mut registry = gx_tests::tools::registry(Client::new());
    registry.merge(&gx_tests::golden::registry(Client::new())).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, provider) in [
        ("openai", Provider::OpenAi),
        ("openai-responses", Provider::OpenAiResponses),
        ("anthropic", Provider::Anthropic),
        ("gemini", Provider::Gemini),
        ("ollama", Provider::Ollama),
    ] {
        for strict in [false, true] {
            let file =
                write(folder.path().join("tools.json"), registry.definitions(provider, strict).unwrap().to_json());
            let checked =
                run(peer("mcp2/bin/python", &[&script("sdk_types.py"), name, file.to_str().unwrap()])).await.ok();
            assert_eq!(checked.trim(), registry.specs().len().to_string(), "{name}");
        }
    }
}
