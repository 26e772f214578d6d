//! Tool definitions for model providers.

use gx_runtime::{Client, Provider, Registry, RegistryError, Spec, ToolResult};
use gx_tests::{golden, tools};
use serde_json::{Value, json};

use crate::models::registry::custom;

fn defined(registry: &Registry, provider: Provider, strict: bool) -> Value {
    json!(registry.definitions(provider, strict).unwrap())
}

fn only(name: &str) -> Registry {
    let mut registry = tools::registry(Client::new());
    registry.merge(&golden::registry(Client::new())).unwrap();
    registry.only([name]).unwrap()
}

#[test]
fn each_provider_has_its_wrapper() {
    let (registry, schema) = (custom(&["a"]), json!({"type": "object", "properties": {}}));
    let with = |more: Value| -> Value {
        let base = [("name".to_owned(), json!("a")), ("description".to_owned(), json!("Says its name."))];
        base.into_iter().chain(more.as_object().cloned().unwrap()).collect()
    };
    for (provider, expected) in [
        (
            Provider::OpenAi,
            json!({"type": "function", "function": with(json!({"parameters": schema, "strict": false}))}),
        ),
        (Provider::OpenAiResponses, with(json!({"type": "function", "parameters": schema, "strict": false}))),
        (Provider::Anthropic, with(json!({"input_schema": schema}))),
        (Provider::Gemini, json!({"functionDeclarations": [with(json!({"parametersJsonSchema": schema}))]})),
        (Provider::Ollama, json!({"type": "function", "function": with(json!({"parameters": schema}))})),
    ] {
        assert_eq!(defined(&registry, provider, false), json!([expected]));
    }
}

#[test]
fn properties_stay_in_file_order() {
    let text = only("typed-rows").definitions(Provider::Gemini, false).unwrap().to_json();
    assert!(
        ["owner", "state", "labels", "limit"].map(|name| text.find(&format!("\"{name}\":{{")).unwrap()).is_sorted()
    );
}

#[test]
fn openai_strict_requires_all_and_a_null_is_absent() {
    let function = defined(&only("nested"), Provider::OpenAiResponses, true)[0].take();
    let owner = json!({
        "type": "object",
        "properties": {
            "id": {"type": "integer", "minimum": 1},
            "displayName": {"type": ["string", "null"]},
            "kind": {"type": ["string", "null"], "enum": ["user", "team", null], "description": "(Default: \"user\")"},
        },
        "required": ["id", "displayName", "kind"],
        "additionalProperties": false,
    });
    assert_eq!((&function["strict"], &function["parameters"]["properties"]["owner"]), (&json!(true), &owner));
    let arguments = json!({"owner": {"id": 1, "displayName": null, "kind": null}, "points": null});
    assert!(
        jsonschema::is_valid(&function["parameters"], &arguments)
            && golden::nested::Input::from_json(&arguments).is_ok()
    );
    assert_eq!(
        defined(&only("optional"), Provider::OpenAiResponses, true)[0]["strict"],
        false,
        "it has a free-form object"
    );
}

#[test]
fn rules_that_would_be_lost_move_into_the_description() {
    let anthropic = defined(&only("rows"), Provider::Anthropic, true);
    let limit = json!({"type": "integer", "description": "How many (Minimum: 1; Maximum: 100)", "default": 20});
    assert_eq!((&anthropic[0]["strict"], &anthropic[0]["input_schema"]["properties"]["limit"]), (&json!(true), &limit));
    assert_eq!(
        defined(&only("nested"), Provider::Anthropic, true)[0]["input_schema"]["properties"]["points"]["description"],
        "(Maximum items: 2)"
    );
    let ollama = defined(&only("rows"), Provider::Ollama, true);
    assert_eq!(
        ollama[0]["function"]["parameters"]["properties"]["limit"]["description"],
        "How many (Minimum: 1; Maximum: 100; Default: 20)"
    );
    let gemini = defined(&only("2fa"), Provider::Gemini, false);
    assert_eq!(
        gemini[0]["functionDeclarations"][0]["parametersJsonSchema"]["properties"]["a__b"],
        json!({"type": "array", "items": {}})
    );
}

#[test]
fn strict_stops_at_the_providers_limits() {
    let strict_count = |provider, tools: usize, property: Value, required: &[&str]| {
        let mut registry = Registry::new();
        for number in 0..tools {
            let schema = json!({"type": "object", "properties": {"a": property, "b": property}, "required": required});
            registry.register(Spec::new(format!("t{number}"), "", schema), |_| async { ToolResult::ok("") }).unwrap();
        }
        defined(&registry, provider, true).as_array().unwrap().iter().filter(|tool| tool["strict"] == true).count()
    };
    assert_eq!(strict_count(Provider::Anthropic, 30, json!({"type": "string"}), &["a", "b"]), 20);
    assert_eq!(strict_count(Provider::Anthropic, 30, json!({"type": "string"}), &[]), 12);
    assert_eq!(
        strict_count(Provider::OpenAiResponses, 9, json!({"type": "integer", "enum": Vec::from_iter(0..99)}), &[]),
        5
    );
}

#[tokio::test]
async fn unsafe_names_are_renamed_and_map_back() {
    let long = ["a", "b"].map(|end| &*format!("{}{end}", "x".repeat(70)).leak());
    let registry = custom(&["2fa", "docs.lookup", "plain-name", long[0], long[1], "日本"]);
    for (definition, spec) in
        defined(&registry, Provider::Anthropic, false).as_array().unwrap().iter().zip(registry.specs())
    {
        assert!(
            jsonschema::is_valid(&json!({"pattern": "^[A-Za-z_][A-Za-z0-9_-]{0,63}$"}), &definition["name"]),
            "{definition}"
        );
        assert_eq!(registry.execute(definition["name"].as_str().unwrap(), json!({})).await.tool_name, spec.name);
    }
    let colliding = custom(&["a.b", "a__b"]);
    assert!(matches!(colliding.definitions(Provider::OpenAi, false), Err(RegistryError::Collision { .. })));
    assert_eq!(defined(&colliding, Provider::Mcp, false)[0]["name"], "a.b");
}
