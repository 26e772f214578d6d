//! `tools/call` over stdio.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::work::{self, ARGUMENTS, HOST, Ratio, TOKEN, race, report};
use crate::{calls, cargo};

const IN_FLIGHT: usize = 16;
const PYTHON_PACKAGES: [&str; 3] = ["fastmcp==4.2.12", "httpx==0.29.0", "jmespath==1.1.0"];

struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    id: u64,
}

impl Session {
    fn start(command: &mut Command) -> Self {
        let mut child = command
            .env("TOKEN", TOKEN)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let mut session = Self { output: BufReader::new(child.stdout.take().expect("it is piped")), child, id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}});
        session.send(&format!(r#""id":0,"method":"initialize","params":{hello}"#));
        session.receive();
        session.send(r#""method":"notifications/initialized""#);
        session
    }

    fn send(&mut self, members: &str) {
        let line = format!("{{\"jsonrpc\":\"2.0\",{members}}}\n");
        self.child.stdin.as_mut().expect("it is piped").write_all(line.as_bytes()).expect("the server reads");
    }

    fn receive(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).expect("the server answers");
        line
    }

    /// Makes `total` calls, and gives the text of the last answer.
    fn call(&mut self, total: usize) -> String {
        let mut last = String::new();
        for step in 0..total + IN_FLIGHT {
            if step >= IN_FLIGHT {
                last = self.receive();
                assert!(last.contains("example-user-0"), "{last}");
            }
            if step < total {
                self.id += 1;
                self.send(&format!(
                    r#""id":{},"method":"tools/call","params":{{"name":"list-issues","arguments":{ARGUMENTS}}}"#,
                    self.id
                ));
            }
        }
        let answer: Value = serde_json::from_str(&last).expect("the answer is JSON");
        answer["result"]["content"][0]["text"].as_str().expect("the answer has text").to_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn python() -> PathBuf {
    let environment = cargo::target().join("bench-python");
    if !environment.join("bin/fastmcp").exists() {
        cargo::run(Command::new("python3").args(["-m", "venv"]).arg(&environment));
        cargo::run(Command::new(environment.join("bin/pip")).args(["install", "-q"]).args(PYTHON_PACKAGES));
    }
    environment.join("bin/python")
}

pub fn tools_call(is_check: bool) {
    let (runtime, program) = (calls::runtime(), std::env::current_exe().expect("this program has a path"));
    for (size, count) in calls::SIZES {
        let api = calls::api(&runtime, count);
        let (address, root, root_file) =
            (api.address().to_string(), api.identity().root_pem(), cargo::scratch().join("root.pem"));
        work::write(&root_file, root);
        let mut gx = Session::start(
            Command::new(&program)
                .args(["serve", &format!("--connect-to={HOST}={address}"), "--cacert"])
                .arg(&root_file),
        );
        let mut hand = Session::start(Command::new(&program).args(["serve-by-hand", &address, root]));
        let mut fast = Session::start(
            Command::new(python()).arg(cargo::benches().join("peers/fastmcp_server.py")).args([&address, root]),
        );

        let rows = toon_format::decode_default::<Value>(&gx.call(1)).expect("it is TOON")["issues"].take();
        assert!(
            [hand.call(1), fast.call(1)]
                .iter()
                .all(|text| serde_json::from_str::<Value>(text).is_ok_and(|theirs| theirs == rows))
        );
        let (rounds, total) = if is_check { (1, 1) } else { (15, if count == 1 { 2000 } else { 200 }) };
        let fewer = total.min(200);
        let [gx, hand, fast] =
            race(rounds, [&mut || _ = gx.call(total), &mut || _ = hand.call(total), &mut || _ = fast.call(fewer)]);
        let (work, gx) = (format!("MCP `tools/call` on stdio, {IN_FLIGHT} at a time, {size}"), gx / total as u32);
        report(&work, "FastMCP, httpx and jmespath", [gx, fast / fewer as u32], Ratio::Faster);
        report(&work, "rmcp by hand", [gx, hand / total as u32], Ratio::Throughput);
    }
}
