//! `--mcp FILE`

use std::path::Path;
use std::time::Duration;

use axum::Json;
use axum::response::{IntoResponse, Redirect};
use axum::routing::any;
use gx_host::mcp::{HttpAccess, Server, Servers};
use gx_runtime::Registry;
use serde_json::{Value, json};

use crate::models::mcp_server::{Session, mounted};
use crate::support::{FIXTURE, KEYS, assert_has, eventually, fixture, is_running, run, serve, write};

async fn connect(folder: &Path, servers: Value) -> (Registry, String) {
    connect_within(folder, servers, Duration::from_mins(2)).await
}

/// Short deadlines first. A test of a deadline tries the next when a busy machine made the wrong step miss it.
fn deadlines() -> impl Iterator<Item = Duration> {
    (0..8).map(|doublings| Duration::from_millis(250 << doublings))
}

async fn connect_within(folder: &Path, servers: Value, timeout: Duration) -> (Registry, String) {
    let file = write(folder.join("mcp.json"), json!({"servers": servers}).to_string());
    let (registry, failures) = Servers::from_file(file).unwrap().timeout(timeout).connect().await;
    (registry, failures.iter().map(|failure| format!("{failure}\n")).collect())
}

fn own_server() -> Value {
    json!({"command": FIXTURE, "args": ["serve"], "env": KEYS.into_iter().collect::<Value>()})
}

#[tokio::test]
async fn a_child_gets_a_minimal_environment_and_what_its_entry_names() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join(".env"), "\u{feff}HEADER_KEY=a\r\n# a comment\r\nBODY_KEY=\"b c\"\r\n");
    let text = format!(
        r#"// a comment
        {{"servers": {{"own": {{
            "type": "stdio", "command": "{FIXTURE}", "args": ["serve"], "envFile": "${{workspaceFolder}}/.env",
            "env": {{"PASSWORD": "${{env:PASSWORD}}", "DB_HOST": "${{env:DB_HOST}}", "NUMBER": 1}}, /* another */
        }}}}}}"#
    );
    let utf16: Vec<u8> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = write(folder.path().join(".vscode/mcp.json"), utf16);
    let call = async |act| run(fixture(&["call", "own.local", act, "--mcp", file.to_str().unwrap()])).await.ok();
    assert_eq!(call("act=env").await.trim(), r#"["BODY_KEY","DB_HOST","HEADER_KEY","NUMBER","PASSWORD","PATH"]"#);
    assert_has(call("act=keys").await, &[r#""password":"[hidden]""#, r#""host":"127.0.0.1""#]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn servers_that_fail_say_why_and_leave_the_others_working() {
    let folder = tempfile::tempdir().unwrap();
    let shell =
        |script: &str| json!({"command": "sh", "args": ["-c", script], "env": {"API_TOKEN": "t0ken-0123456789"}});
    let servers = json!({
        "own": own_server(),
        "dead": shell("yes noise | head -c 300000 >&2; echo \"bad token $API_TOKEN\" >&2; exit 1"),
        "absent": {"command": "no-such-program"},
        "unset": {"url": "http://127.0.0.1:1/${env:GX_NO_SUCH_VARIABLE}"},
        "closed": {"url": "http://127.0.0.1:1/mcp"},
        "typo": {"command": "sh", "arsg": []},
        "old": {"type": "sse", "url": "http://127.0.0.1:1/sse"},
    });
    let (registry, failures) = connect(folder.path(), servers).await;
    assert_has(&failures, &["`dead` ", "noise\nbad token [hidden]"]);
    assert_has(&failures, &["`absent` could not start `no-such-program`", "GX_NO_SUCH_VARIABLE, which is not set"]);
    assert_has(&failures, &["`closed` cannot be reached", "did you mean `args`?", "old SSE transport"]);
    assert!(registry.spec("own.rows").unwrap().read_only && failures.len() < 3000);

    let server = registry.execute("own.local", json!({"act": "pid"})).await.content;
    assert!(is_running(&server));
    assert_has(registry.execute("own.local", json!({"act": "exit"})).await.content, &["`own` has stopped"]);
    let pid = || registry.execute("own.local", json!({"act": "pid"}));
    let (first, second) = tokio::join!(pid(), pid());
    assert!(first.success && first.content != server && first == second, "it is started again, once: {first:?}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_hung_server_is_given_up_on() {
    let folder = tempfile::tempdir().unwrap();
    let servers = json!({"hung": {"command": "sh", "args": ["-c", "echo loading >&2; sleep 600"]}});
    for deadline in deadlines() {
        let (_, failures) = connect_within(folder.path(), servers.clone(), deadline).await;
        assert_has(&failures, &[&format!("`hung` did not answer within {deadline:?}")]);
        if failures.contains("its stderr ends:\nloading") {
            return;
        }
    }
    panic!("its standard error was never shown");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_child_and_its_children_end_with_a_parent_that_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("sleep 600 & echo $! > {}/pid; exec {FIXTURE} serve", folder.path().display());
    let file = write(
        folder.path().join("mcp.json"),
        json!({"mcpServers": {"own": {"command": "sh", "args": ["-c", script]}}}).to_string(),
    );
    let mut session = Session::start(fixture(&["serve", "--mcp", file.to_str().unwrap()])).await;
    assert_has(session.call("own.test_simple_text", json!({})).await.unwrap(), &["simple text"]);
    let grandchild = std::fs::read_to_string(folder.path().join("pid")).unwrap();
    assert!(is_running(grandchild.trim()));
    session.child.kill().await.unwrap();
    eventually(|| !is_running(grandchild.trim())).await;
}

#[tokio::test]
async fn http_sends_its_headers() {
    let folder = tempfile::tempdir().unwrap();
    let url =
        mounted(Server::new(Registry::new().only(["echo"]).unwrap()).unwrap(), HttpAccess::default().token("s3cret"))
            .await;
    let servers =
        json!({"in": {"type": "http", "url": url, "headers": {"Authorization": "Bearer s3cret"}}, "out": {"url": url}});
    let (registry, failures) = connect(folder.path(), servers).await;
    assert_has(failures, &["`out`"]);
    assert_eq!(registry.execute("in__echo", json!({"text": "hi"})).await.content, "hi");
}

/// A server of the oldest protocol version, with a list in two pages and a tool that never answers.
async fn old_server(Json(request): Json<Value>) -> axum::response::Response {
    let tool = |name| json!([{"name": name, "inputSchema": {"type": "object"}}]);
    let result = match (request["method"].as_str().unwrap(), &request["params"]) {
        ("initialize", _) => {
            json!({"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "old", "version": "0"}})
        }
        ("tools/list", params) if params["cursor"] == "2" => json!({"tools": tool("hang")}),
        ("tools/list", _) => json!({"tools": tool("picture"), "nextCursor": "2"}),
        ("tools/call", params) if params["name"] == "hang" => std::future::pending().await,
        ("tools/call", _) => {
            json!({"content": [{"type": "text", "text": "here"}, {"type": "image", "data": "", "mimeType": "image/png"}]})
        }
        (method, _) if method.starts_with("notifications/") => return axum::http::StatusCode::ACCEPTED.into_response(),
        _ => return (axum::http::StatusCode::BAD_REQUEST, "no session").into_response(),
    };
    Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})).into_response()
}

#[tokio::test]
async fn an_old_server_is_paged_through_and_held_to_a_deadline() {
    let (folder, url) =
        (tempfile::tempdir().unwrap(), serve(axum::Router::new().route("/", axum::routing::post(old_server))).await);
    let (registry, failures) = connect(folder.path(), json!({"old": {"url": url}})).await;
    assert_eq!((&*failures, format!("{registry:?}")), ("", r#"{"old.hang", "old.picture"}"#.into()));
    assert_eq!(registry.execute("old.picture", json!({})).await.content, "here\n[an image, image/png]");
    for deadline in deadlines() {
        let (registry, failures) = connect_within(folder.path(), json!({"old": {"url": url}}), deadline).await;
        if failures.is_empty() {
            let late = format!("`old` did not answer within {deadline:?}");
            return assert_has(registry.execute("old.hang", json!({})).await.content, &[&late]);
        }
    }
    panic!("it never connected");
}

#[test]
fn a_bad_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (text, why) in [
        (&b"{\"server\": {}}"[..], "neither"),
        (b"{\n\"servers\": [", "line 2"),
        (b"", "neither"),
        (b"{\"\xe9\": 1}", "UTF-8"),
    ] {
        assert_has(Servers::from_file(write(folder.path().join("mcp.json"), text)).err().unwrap(), &["mcp.json", why]);
    }
}

#[tokio::test]
async fn tools_that_are_turned_off_or_confined_do_not_run() {
    let folder = tempfile::tempdir().unwrap();
    let with = |key: &str, value: Value| {
        let mut entry = json!({"command": FIXTURE, "args": ["serve", "--tool=echo", "--tool=rows", "--tool=local"]});
        entry[key] = value;
        entry
    };
    let servers = json!({
        "a": with("disabledTools", json!(["local", "a.rows"])),
        "b": with("excludeTools", json!(["*o*l", "e*"])),
        "c": with("tools", json!(["r*"])),
        "d": with("sandboxEnabled", json!(true)),
        "e": with("disabledTools", json!("local")),
        "f": with("disabled_tools", json!(["local"])),
        "g": with("enabled", json!(false)),
    });
    let (registry, failures) = connect(folder.path(), servers).await;
    assert_eq!(format!("{registry:?}"), r#"{"a.echo", "b.rows", "c.rows"}"#);
    assert_has(&failures, &["`d` sets `sandboxEnabled`", "`e` has `disabledTools`", "did you mean `disabledTools`?"]);
}

#[cfg(unix)]
#[tokio::test]
async fn variables_are_filled_in_and_an_env_file_is_taken_as_typed() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join(".env"), "FILED=pa$$w0rd$HOME#1\n");
    let script = format!(r#"printf '%s|' "$FILED" "$A" "$B" "$C" "${{D}}" "${{0}}" > seen; exec {FIXTURE} serve"#);
    let env = json!({"A": "${DB_HOST}", "B": "${UNSET:-a b}", "C": "${DB_HOST:-unused}", "D": "the shell's"});
    let servers = json!({
        "own": {"command": "sh", "args": ["-c", script], "env": env, "envFile": ".env"},
        "lacking": {"command": "sh", "env": {"TOKEN": "${TOKEN}"}},
    });
    write(folder.path().join(".mcp.json"), json!({"mcpServers": servers}).to_string());
    let mut command = fixture(&["list", "--mcp=.mcp.json"]);
    command.current_dir(folder.path());
    assert_has(run(command).await.stderr, &["`lacking` needs the variable TOKEN"]);
    let seen = std::fs::read_to_string(folder.path().join("seen")).unwrap();
    assert_eq!(seen, "pa$$w0rd$HOME#1|127.0.0.1|a b|127.0.0.1|the shell's|sh|");
}

#[cfg(unix)]
#[tokio::test]
async fn a_child_gets_time_to_exit_after_its_input_closes() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("{FIXTURE} serve; sleep 0.2; echo saving >&2; : > {}/saved", folder.path().display());
    let servers = json!({"servers": {"own": {"command": "sh", "args": ["-c", script]}}});
    let file = write(folder.path().join("mcp.json"), servers.to_string());
    // On a busy machine the child may miss its time, but not every time.
    for _ in 0..10 {
        run(fixture(&["list", "--mcp", file.to_str().unwrap()])).await.ok();
        if folder.path().join("saved").exists() {
            return;
        }
    }
    panic!("it was always stopped too early");
}

#[tokio::test]
async fn redirects_are_followed_within_the_origin_only() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::new(Registry::new().only(["echo"]).unwrap()).unwrap();
    let other = mounted(server.clone(), HttpAccess::default()).await;
    let app = axum::Router::new()
        .route("/old", any(async || Redirect::permanent("/mcp")))
        .route("/mcp", any(async || Redirect::temporary("/mcp/")))
        .route("/away", any(async move || Redirect::temporary(&other)))
        .route("/round", any(async || Redirect::temporary("/round")))
        .route_service("/mcp/", server.into_service(HttpAccess::default().token("s3cret")));
    let origin = serve(app).await;
    let entry =
        |name| (name, json!({"url": format!("{origin}/{name}"), "headers": {"Authorization": "Bearer s3cret"}}));
    let (registry, failures) = connect(folder.path(), ["old", "away", "round"].map(entry).into_iter().collect()).await;
    assert_eq!(registry.execute("old.echo", json!({"text": "hi"})).await.content, "hi");
    assert_has(failures, &["`away`", "`round`", "307"]);
}

#[cfg(unix)]
#[tokio::test]
async fn an_oversized_reply_is_explained_and_the_next_call_works() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        r#"{FIXTURE} serve --tool=echo | while read -r line; do case $line in
            *HUGE*) printf %s "${{line%%HUGE*}}"; head -c 17000000 /dev/zero | tr '\0' x; printf '%s\n' "${{line#*HUGE}}";;
            *) printf '%s\n' "$line";;
        esac; done"#
    );
    let (registry, _) = connect(folder.path(), json!({"own": {"command": "sh", "args": ["-c", script]}})).await;
    assert_eq!(
        registry.execute("own.echo", json!({"text": "HUGE"})).await.content,
        "the MCP server `own` answered with more than 16 MiB, which is too large to read; ask it for less"
    );
    assert_eq!(registry.execute("own.echo", json!({"text": "small"})).await.content, "small");
}
