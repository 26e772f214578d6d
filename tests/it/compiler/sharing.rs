//! What a tool gets from its API. The requests themselves are in the `tests` of the tools under `sharing/`.

use std::time::Duration;

use gx_tests::sharing::shop::{elsewhere, form_map, own_entries};
use serde_json::Value;

#[test]
fn a_tool_gets_the_shared_inputs_that_it_names() {
    let schema: Value = own_entries::SCHEMA.parse().unwrap();
    assert_eq!(schema["required"], serde_json::json!(["id", "note"]));
    let places = ["\"id\"", "\"store\"", "\"note\"", "\"unnamed\""].map(|name| own_entries::SCHEMA.find(name));
    assert!(matches!(places, [Some(id), Some(store), Some(note), None] if id < store && store < note), "{schema}");
}

#[test]
fn a_tool_gets_only_the_shared_keys_that_it_could_carry() {
    let keys = |tool: &gx_runtime::Tool| tool.policy.keys.iter().map(|key| key.name).collect::<Vec<_>>();
    assert_eq!(keys(&form_map::TOOL), ["TOKEN"]);
    assert_eq!(keys(&own_entries::TOOL), ["ADMIN_TOKEN"]);
    assert_eq!(keys(&elsewhere::TOOL), ["FILES_KEY"]);
}

#[test]
fn limits_are_shared_entry_by_entry() {
    let policy = &own_entries::TOOL.policy;
    assert_eq!((policy.timeout, policy.memory), (Duration::from_secs(5), Some(128 << 20)));
}
