//! The work that every measure shares: a reply, the arguments, and a folder of many tools.

#![allow(dead_code, reason = "each program uses its own part")]

use std::path::Path;
use std::time::{Duration, Instant};

use gx_runtime::__private::CannedReply;
use gx_runtime::{ToolTest, json};

pub mod tools {
    gx_macros::include_tools!("../tools");
}

pub const HOST: &str = "api.example.com";
pub const TOKEN: &str = "made-up-token-0123456789abcdefghijklmnop";
pub const ARGUMENTS: &str =
    r#"{"owner":"example-org","repo":"widgets","state":"closed","labels":"bug,needs triage","limit":50}"#;

/// A page of issues in the shape of GitHub's, at about 4 KB each.
pub fn issues(count: usize) -> String {
    let links = |base: &str, names: &str| -> Vec<(String, gx_runtime::serde_json::Value)> {
        names
            .split(' ')
            .map(|name| (format!("{name}_url"), format!("https://api.example.com/{base}/{name}").into()))
            .collect()
    };
    let issue = |n: usize| {
        let login = format!("example-user-{}", n % 17);
        let mut user = json!({"login": login, "id": 1000 + n % 17, "type": "User", "site_admin": false});
        let user_links =
            "avatar html followers following gists starred subscriptions organizations repos events received_events";
        user.as_object_mut().into_iter().for_each(|user| user.extend(links(&format!("users/{login}"), user_links)));
        let label = |name: &str| json!({"id": 208045946, "name": name, "color": "f29513", "default": false, "description": "Needs a look"});
        let mut issue = json!({
            "id": 3_000_000_000 + n, "number": 9000 - n, "title": format!("Export drops row {n}, when the \"last\" cell is empty"),
            "user": user, "assignee": user, "labels": [label("bug"), label("needs triage")], "milestone": null, "locked": false,
            "state": if n.is_multiple_of(3) { "closed" } else { "open" }, "comments": n * 7 % 23,
            "created_at": "2026-03-01T10:59:59Z", "updated_at": "2026-03-02T11:00:00Z", "closed_at": null,
            "reactions": {"total_count": 3, "+1": 2, "-1": 0, "laugh": 0, "hooray": 1, "confused": 0, "heart": 0},
            "body": "### Steps\r\n1. Open a sheet with \"many\" rows, and export it as CSV.\r\n2. Count the lines: one is missing.\r\n".repeat(10),
        });
        issue
            .as_object_mut()
            .into_iter()
            .for_each(|issue| issue.extend(links(&format!("issues/{n}"), "repository labels comments events html")));
        issue
    };
    (0..count).map(issue).collect::<gx_runtime::serde_json::Value>().to_string()
}

/// A call that takes the whole road but the network, with `body` as its reply.
pub fn canned_call(input: &'static str, body: &'static str) -> ToolTest {
    let reply = Box::leak(Box::new(CannedReply {
        status: 200,
        headers: &[("content-type", "application/json")],
        body: body.as_bytes(),
    }));
    let mut test = ToolTest::new("", input);
    test.reply = Some(reply);
    test
}

pub fn write(path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().expect("a file has a folder")).expect("the folder can be made");
    std::fs::write(path, text).expect("the file can be written");
}

/// Fills `folder` with `count` five-input tools.
pub fn write_tools(folder: &Path, count: usize) {
    _ = std::fs::remove_dir_all(folder);
    for number in 0..count {
        let name = format!("tool-{number:05}");
        let text = include_str!("tools/list-issues/tool.yml")
            .replace("list-issues", &name)
            .replace("/issues", &format!("/{name}"));
        write(folder.join(name).join("tool.yml"), text);
    }
}

/// The median time of each contender. They take turns, so that a busy moment falls on all alike.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let start = Instant::now();
            contender();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort_unstable();
        times[rounds / 2]
    })
}

/// How two times are compared.
#[derive(Clone, Copy)]
pub enum Ratio {
    Time,
    Faster,
    Throughput,
}

pub fn report(work: &str, peer: &str, [gx, theirs]: [Duration; 2], ratio: Ratio) {
    let speed = theirs.as_secs_f64() / gx.as_secs_f64();
    let ratio = match ratio {
        Ratio::Time => format!("{:.2}× the time", 1.0 / speed),
        Ratio::Faster => format!("{speed:.1}× faster"),
        Ratio::Throughput => format!("{:.0}% of its throughput", speed * 100.0),
    };
    println!("| {work} | {gx:.2?} | {peer} | {theirs:.2?} | {ratio} |");
}

pub fn report_sizes(work: &str, peer: &str, bytes: [usize; 2]) {
    let [gx, theirs] = bytes.map(|bytes| bytes as f64 / 1e6);
    println!("| {work} | {gx:.2} MB | {peer} | {theirs:.2} MB | {:.2}× the size |", gx / theirs);
}
