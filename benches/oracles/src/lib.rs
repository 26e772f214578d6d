//! Seeded comparisons with other implementations, and the main workspace's tests of requests and replies,
//! all with serde_json's `preserve_order` and `arbitrary_precision` switched on.

#![cfg(test)]

extern crate self as gx_tests;

mod jmespath;
#[path = "../../../tests/it/responses/picks.rs"]
mod picks;
#[path = "../../../tests/it/responses/replies.rs"]
mod replies;
#[path = "../../../tests/it/values/requests.rs"]
mod requests;
#[allow(dead_code, reason = "it serves all tests of the main workspace")]
#[path = "../../../tests/it/support/api.rs"]
mod support;
mod toon;

mod tools {
    gx_macros::include_tools!("../../tests/tools");
}

mod golden {
    gx_macros::include_tools!("../../tests/golden");
}

#[test]
fn both_features_are_on() {
    let text = r#"{"z":0.10000000000000000000001,"a":1}"#;
    assert_eq!(text.parse::<serde_json::Value>().unwrap().to_string(), text);
}
