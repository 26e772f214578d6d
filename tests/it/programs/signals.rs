//! A signal loses no refresh token, and leaves no temporary file.

use std::process::Stdio;

use gx_runtime::json;
use gx_runtime::testing::Canned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

use crate::support::{api, assert_has, eventually, fixture, services_program, stand_in_options, within};

/// Each signal's name, and the exit code after it.
const SIGNALS: [(&str, i32); 3] = [("INT", 130), ("TERM", 143), ("HUP", 129)];

fn start(command: std::process::Command) -> Child {
    tokio::process::Command::from(command)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap()
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Signals the program while its token request is open, and gives its exit code.
async fn signal_during_renewal(args: &[&str], input: &str, signal: &str) -> Option<i32> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let home = tempfile::tempdir().unwrap();
    let mut command = services_program(args);
    command.envs([("CLIENT_SECRET", "secret-0123456789"), ("REFRESH_TOKEN", "first-refresh-0123")]);
    command.env("HOME", home.path());
    command.env("ACCOUNTS_URL", format!("http://{}/api", listener.local_addr().unwrap()));
    let mut child = start(command);
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).await.unwrap();

    let (mut stream, _) = within(60, listener.accept()).await.unwrap();
    assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
    send(signal, &child);
    let answer = json!({"access_token": "access-0123456789", "refresh_token": "second-refresh-0123"}).to_string();
    let reply = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{answer}", answer.len());
    stream.write_all(reply.as_bytes()).await.unwrap();
    let code = within(60, child.wait()).await.unwrap().code();

    let files = std::fs::read_dir(home.path().join(".local/state/gx/tokens")).unwrap();
    let saved = String::from_iter(files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()));
    assert_has(saved, &["second-refresh-0123"]);
    code
}

#[tokio::test]
async fn a_call_saves_a_refresh_token_that_is_on_its_way() {
    for (signal, code) in SIGNALS {
        assert_eq!(signal_during_renewal(&["call", "accounts-user"], "", signal).await, Some(code), "{signal}");
    }
}

#[tokio::test]
async fn a_server_saves_a_refresh_token_that_is_on_its_way() {
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "accounts-user"}}),
    ];
    let input = String::from_iter(messages.map(|message| format!("{message}\n")));
    for (signal, code) in [("INT", 130), ("HUP", 129)] {
        assert_eq!(signal_during_renewal(&["serve", "--no-discover"], &input, signal).await, Some(code), "{signal}");
    }
}

#[tokio::test]
async fn a_download_leaves_no_file() {
    let (api, _) = api().await;
    api.respond_with(|_| Canned::bytes("part").endless(std::time::Duration::from_millis(20)));
    for (signal, code) in SIGNALS {
        let roots = tempfile::tempdir().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let files = || std::fs::read_dir(folder.path()).unwrap().count();
        let mut command = fixture(&["call", "lists-file", "--output"]);
        command.arg(folder.path().join("saved")).args(stand_in_options(&api, roots.path()));
        let mut child = start(command);
        eventually(|| files() == 1).await;
        send(signal, &child);
        assert_eq!(within(60, child.wait()).await.unwrap().code(), Some(code), "{signal}");
        assert_eq!(files(), 0, "{signal}");
    }
}
