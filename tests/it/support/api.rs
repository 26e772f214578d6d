//! A stand-in API, and clients of it.

use gx_runtime::testing::StandIn;
use gx_runtime::{Client, ClientBuilder, Policy, Registry, Tool};

pub const HOSTS: [&str; 2] = ["api.example.com", "files.example.net"];

pub const KEYS: [(&str, &str); 6] = [
    ("HEADER_KEY", "h3ader-0123456789"),
    ("QUERY_KEY", "Qu3ry-0123456789/abc+="),
    ("PATH_KEY", "12345:p4th-0123456789"),
    ("BODY_KEY", "b0dy-\"0123456789\"&="),
    ("PASSWORD", "pa55word-0123456789"),
    ("DB_HOST", "127.0.0.1"),
];

pub fn key(name: &str) -> &'static str {
    KEYS.iter().find(|(own, _)| *own == name).unwrap().1
}

pub async fn api() -> (StandIn, Client) {
    let api = StandIn::start(HOSTS).await.unwrap();
    let client = keyed(&api).build().unwrap();
    (api, client)
}

pub fn keyed(api: &StandIn) -> ClientBuilder {
    api.client().keys(KEYS)
}

/// A registry of one generated tool under another policy, for what only the test knows, such as a pin.
pub fn with_policy(tool: &'static Tool, client: &Client, change: impl FnOnce(&mut Policy)) -> Registry {
    let mut tool = tool.clone();
    change(&mut tool.policy);
    gx_runtime::__private::registry(client.clone(), &[Box::leak(Box::new(tool))])
}

#[track_caller]
pub fn assert_has(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}
