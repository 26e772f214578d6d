//! An MCP client on stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    id: u64,
}

impl Session {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let mut session = Self { output: BufReader::new(child.stdout.take().expect("it is piped")), child, id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}});
        session.send(&format!(r#""id":0,"method":"initialize","params":{hello}"#));
        session.receive();
        session.send(r#""method":"notifications/initialized""#);
        session
    }

    /// Starts a call, and does not wait for its answer.
    pub fn ask(&mut self, tool: &str, arguments: &str) {
        self.id += 1;
        let id = self.id;
        self.send(&format!(r#""id":{id},"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}"#));
    }

    fn send(&mut self, members: &str) {
        let line = format!("{{\"jsonrpc\":\"2.0\",{members}}}\n");
        self.child.stdin.as_mut().expect("it is piped").write_all(line.as_bytes()).expect("the server reads");
    }

    pub fn receive(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).expect("the server answers");
        line
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The text of the answer to a call that has worked.
pub fn text_of(answer: &str) -> String {
    let answer: Value = serde_json::from_str(answer).expect("the answer is JSON");
    assert_ne!(answer["result"]["isError"], true, "{answer}");
    answer["result"]["content"][0]["text"].as_str().expect("the answer has text").to_owned()
}
