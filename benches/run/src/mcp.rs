//! `tools/call` over stdio.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::mcp_client::{Session, text_of};
use crate::work::{self, ARGUMENTS, HOST, Ratio, TOKEN, race, report};
use crate::{calls, cargo};

const IN_FLIGHT: usize = 16;
const PYTHON_PACKAGES: [&str; 3] = ["fastmcp==4.2.12", "httpx==0.29.0", "jmespath==1.1.0"];

fn start(command: &mut Command) -> Session {
    Session::start(command.env("TOKEN", TOKEN))
}

/// Makes `total` calls, and gives the text of the last answer.
fn call(session: &mut Session, total: usize) -> String {
    let mut last = String::new();
    for step in 0..total + IN_FLIGHT {
        if step >= IN_FLIGHT {
            last = session.receive();
            assert!(last.contains("example-user-0"), "{last}");
        }
        if step < total {
            session.ask("list-issues", ARGUMENTS);
        }
    }
    text_of(&last)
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
        let mut gx = start(
            Command::new(&program)
                .args(["serve", &format!("--connect-to={HOST}={address}"), "--cacert"])
                .arg(&root_file),
        );
        let mut hand = start(Command::new(&program).args(["serve-by-hand", &address, root]));
        let mut fast =
            start(Command::new(python()).arg(cargo::benches().join("peers/fastmcp_server.py")).args([&address, root]));

        let rows = toon_format::decode_default::<Value>(&call(&mut gx, 1)).expect("it is TOON")["issues"].take();
        assert!(
            [call(&mut hand, 1), call(&mut fast, 1)]
                .iter()
                .all(|text| serde_json::from_str::<Value>(text).is_ok_and(|theirs| theirs == rows))
        );
        let (rounds, total) = if is_check { (1, 1) } else { (15, if count == 1 { 2000 } else { 200 }) };
        let fewer = total.min(200);
        let [gx, hand, fast] = race(
            rounds,
            [&mut || _ = call(&mut gx, total), &mut || _ = call(&mut hand, total), &mut || _ = call(&mut fast, fewer)],
        );
        let (work, gx) = (format!("MCP `tools/call` on stdio, {IN_FLIGHT} at a time, {size}"), gx / total as u32);
        report(&work, "FastMCP, httpx and jmespath", [gx, fast / fewer as u32], Ratio::Faster);
        report(&work, "rmcp by hand", [gx, hand / total as u32], Ratio::Throughput);
    }
}
