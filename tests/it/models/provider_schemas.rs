//! Unions, maps, nullable and recursive types, and other authors' schemas, as each provider gets them.

use gx_runtime::{Provider, Registry, Spec, ToolResult};
use serde_json::{Value, json};

use crate::support::assert_has;

const PROVIDERS: [Provider; 5] =
    [Provider::Mcp, Provider::OpenAi, Provider::Anthropic, Provider::Gemini, Provider::Ollama];

/// A registry of one tool, `t`, that gives its arguments back.
fn registry(spec: Spec) -> Registry {
    let mut registry = Registry::new();
    registry.register(spec, |arguments| async move { ToolResult::ok(arguments.to_string()) }).unwrap();
    registry
}

/// The schema that `provider` gets, and whether it is strict.
fn offered(schema: &Value, provider: Provider, strict: bool) -> (Value, bool) {
    let all = json!(registry(Spec::new("t", "", schema)).definitions(provider, strict).unwrap());
    let tool = all[0].get("function").or(all[0].pointer("/functionDeclarations/0")).unwrap_or(&all[0]);
    let keys = ["parameters", "input_schema", "inputSchema", "parametersJsonSchema"];
    (keys.iter().find_map(|key| tool.get(key)).unwrap().clone(), tool["strict"] == true)
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// A filter is a name or a group of filters.
fn recursive() -> Value {
    let filter = json!({"$ref": "#/$defs/Filter", "description": "What to keep"});
    let mut schema = object(json!({"filter": filter, "except": {"$ref": "#/$defs/Filter"}}), &["filter"]);
    let group =
        object(json!({"not": {"$ref": "#/$defs/Filter"}, "id": {"type": "integer", "format": "uint64"}}), &["not"]);
    schema["$defs"] = json!({"Filter": {"oneOf": [{"type": "string", "const": "open"}, group]}});
    schema
}

#[test]
fn a_recursive_union_keeps_its_meaning_for_each_provider() {
    for provider in PROVIDERS {
        let (schema, _) = offered(&recursive(), provider, false);
        assert!(jsonschema::is_valid(&schema, &json!({"filter": {"not": {"not": {"not": "open"}}}})), "{schema}");
        assert!(!jsonschema::is_valid(&schema, &json!({"filter": "shut"})), "{schema}");
        let has_references = schema.to_string().contains('$');
        assert_eq!(has_references, !matches!(provider, Provider::Gemini | Provider::Ollama), "{schema}");
        assert_eq!(schema["properties"]["filter"]["description"], "What to keep");
    }
}

#[test]
fn openai_strict_takes_recursion_and_anthropic_strict_does_not() {
    let (schema, strict) = offered(&recursive(), Provider::OpenAi, true);
    let reference = json!({"$ref": "#/$defs/Filter"});
    assert_eq!(schema["properties"]["filter"], json!({"description": "What to keep", "anyOf": [reference]}));
    assert_eq!(schema["properties"]["except"], json!({"anyOf": [reference, {"type": "null"}]}));
    let id = &schema["$defs"]["Filter"]["anyOf"][1]["properties"]["id"];
    assert_eq!(*id, json!({"type": ["integer", "null"], "description": "(Format: uint64)"}));
    assert!(strict && !offered(&recursive(), Provider::Anthropic, true).1);
}

#[test]
fn only_what_strict_mode_can_express_is_strict() {
    let nullable = json!({"type": ["string", "null"]});
    let deep = (0..12).fold(json!({"type": "string"}), |inner, _| object(json!({"a": inner}), &["a"]));
    for (property, is_required, is_strict) in [
        (nullable.clone(), true, true),
        (nullable, false, false),
        (json!({"anyOf": [{"type": "string"}, {"type": "null"}]}), false, false),
        (json!({"anyOf": [{"type": "string"}, {"type": "integer"}]}), false, true),
        (json!({"type": "object", "additionalProperties": {"type": "string"}}), true, false),
        (json!({}), true, false),
        (json!({"$ref": "#/$defs/Missing"}), true, false),
        (deep, true, false),
    ] {
        let schema = object(json!({"a": property}), if is_required { &["a"] } else { &[] });
        for provider in [Provider::OpenAi, Provider::Anthropic] {
            assert_eq!(offered(&schema, provider, true).1, is_strict, "{provider:?}: {schema}");
        }
    }
    for (count, is_strict) in [(16, true), (17, false)] {
        let names: Vec<String> = (0..count).map(|number| format!("p{number}")).collect();
        let unions: Value = names.iter().map(|name| (name, json!({"type": ["string", "integer"]}))).collect();
        assert_eq!(offered(&object(unions, &[]), Provider::Anthropic, true).1, is_strict);
    }
}

#[test]
fn ollama_is_told_of_a_map_in_words() {
    let schema = object(json!({"labels": {"type": "object", "additionalProperties": {"type": "string"}}}), &[]);
    let (schema, _) = offered(&schema, Provider::Ollama, false);
    assert_eq!(schema["properties"]["labels"]["description"], "(Any keys, each with: string)");
}

#[test]
fn types_that_share_types_are_written_out_only_so_far() {
    let next = |number: usize| json!({"$ref": format!("#/$defs/T{}", number + 1)});
    let level = |number| object(["a", "b", "c"].map(|name| (name, next(number))).into_iter().collect(), &[]);
    let mut schema = level(0);
    schema["$defs"] = (1..60).map(|number| (format!("T{number}"), level(number))).collect();
    let (gemini, _) = offered(&schema, Provider::Gemini, false);
    assert!(gemini.to_string().len() < 100_000 && gemini.pointer("/properties/c/properties/c/properties/c").is_some());
    assert!(!offered(&schema, Provider::OpenAi, true).1);
}

#[test]
fn a_pattern_that_openai_cannot_compile_moves_into_the_description() {
    for (pattern, is_kept) in [(r"^(?!\.)\S+$", false), (r"(?<=a)b", false), (r"^(a)\1$", false), (r"^\(?=\\1$", true)]
    {
        let schema = object(json!({"pattern": {"anyOf": [{"type": "string", "pattern": pattern}]}}), &["pattern"]);
        for strict in [false, true] {
            let text = offered(&schema, Provider::OpenAi, strict).0["properties"]["pattern"]["anyOf"][0].take();
            assert_eq!((text["pattern"] == pattern, text["description"].is_null()), (is_kept, is_kept), "{text}");
        }
    }
}

#[test]
fn a_union_at_the_top_becomes_one_object() {
    let by = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let schema = json!({"type": "object", "oneOf": [by("id"), by("url")]});
    for provider in [Provider::OpenAi, Provider::Anthropic] {
        let properties = json!({"id": {"type": "string"}, "url": {"type": "string"}});
        let expected = json!({"type": "object", "properties": properties, "description": "(Needs `id`, or `url`)"});
        assert_eq!(offered(&schema, provider, true), (expected, false));
    }
}

#[test]
fn every_array_has_items() {
    let schema = object(json!({"a": {"anyOf": [{"type": ["array", "null"]}]}}), &[]);
    for provider in PROVIDERS {
        assert_eq!(offered(&schema, provider, false).0["properties"]["a"]["anyOf"][0]["items"], json!({}));
    }
}

#[test]
fn a_wrapped_result_keeps_its_references() {
    let mut spec = Spec::new("t", "", json!({"type": "object"}));
    let items = json!({"anyOf": [{"$ref": "#/$defs/Id"}, {"$ref": "#"}]});
    spec.output_schema =
        Some(json!({"type": "array", "items": items, "$defs": {"Id": {"type": "integer"}}}).to_string().into());
    let schema = json!(registry(spec.clone()).definitions(Provider::Mcp, false).unwrap())[0]["outputSchema"].take();
    assert!(jsonschema::is_valid(&schema, &spec.structured_content(json!([1, [2, [3]]]))));
    assert!(!jsonschema::is_valid(&schema, &spec.structured_content(json!([1, ["two"]]))));
}

#[tokio::test]
async fn a_null_for_an_absent_input_never_reaches_a_custom_tool() {
    let mut schema = recursive();
    schema["properties"]["due"] = json!({"type": ["string", "null"]});
    schema["properties"]["any"] = json!({});
    let given =
        json!({"filter": {"not": {"not": null, "id": null}}, "except": null, "due": null, "any": null, "new": null});
    let got: Value = registry(Spec::new("t", "", schema)).execute("t", given).await.content.parse().unwrap();
    assert_eq!(got, json!({"filter": {"not": {"not": null}}, "due": null, "any": null, "new": null}));
}

#[test]
fn mcp_gets_the_hints_that_a_tool_gives() {
    let spec = Spec::new("t", "", json!({"type": "object"}));
    let listed = |spec| registry(spec).definitions(Provider::Mcp, false).unwrap();
    assert_has(listed(spec.clone()), &[r#""annotations":{"readOnlyHint":false}"#]);
    let hints = r#"{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true}"#;
    assert_has(listed(spec.with_destructive(true).with_idempotent(true)), &[hints]);
}

#[test]
fn llama_cpp_gets_in_words_what_it_cannot_make_a_grammar_of() {
    let text = json!({"type": "string", "pattern": r"\d+", "maxLength": 5000});
    let (schema, _) = offered(&object(json!({"text": text, "list": {"type": "array"}}), &[]), Provider::LlamaCpp, true);
    let text = json!({"type": "string", "description": r"(Maximum length: 5000; Pattern: \d+)"});
    let list = json!({"type": "array", "items": {"description": "Any value"}});
    assert_eq!(schema["properties"], json!({"text": text, "list": list}));
}
