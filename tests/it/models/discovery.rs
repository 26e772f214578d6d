//! `discover()`: four tools in front of the others.

use gx_runtime::testing::Canned;
use gx_runtime::{Client, Provider, Registry, Spec, ToolResult};
use gx_tests::tools;
use serde_json::{Value, json};

use crate::support::{api, assert_has, fixture, run};

const FOUR: &str = r#"{"call_read_only_tool", "call_tool", "describe_tool", "search_tools"}"#;

/// Tools that answer with their input `give`.
fn registry(specs: impl IntoIterator<Item = Spec>) -> Registry {
    let mut registry = Registry::new();
    for spec in specs {
        registry.register(spec, |arguments| async move { ToolResult::ok(arguments["give"].to_string()) }).unwrap();
    }
    registry
}

fn tracker() -> Registry {
    let body = json!({"type": "object", "properties": {"state": {"enum": ["open", "closed"]}}, "required": ["state"]});
    let update =
        json!({"type": "object", "properties": {"id": {"type": "integer"}, "body": body}, "required": ["id", "body"]});
    let none = json!({"type": "object"});
    registry([
        Spec::new("issues-update", "<p>Update an issue. Only its owner can.</p>", update),
        Spec::new("issues-update-comment", "Update an issue comment", &none),
        Spec::new("issues-list", "List issues", &none).with_read_only(true),
        Spec::new("repos.delete", "Delete a repository", &none).with_destructive(true),
    ])
}

async fn text(tools: &Registry, name: &str, arguments: Value) -> String {
    tools.execute(name, arguments).await.content
}

#[test]
fn four_small_tools_stand_for_any_number() {
    let many =
        registry((0..2000).map(|n| Spec::new(format!("server{n}.tool"), "", r#"{"type": "object"}"#))).discover();
    assert_eq!(format!("{:?}", many.discover()), FOUR);
    for provider in [Provider::Mcp, Provider::OpenAi, Provider::Anthropic, Provider::Gemini, Provider::Ollama] {
        assert!(many.definitions(provider, true).unwrap().to_json().len() < 4000);
    }
    assert_eq!(format!("{:?}", many.read_only()), FOUR.replace(r#""call_tool", "#, ""));
}

#[tokio::test]
async fn a_hit_has_a_name_a_sentence_and_the_required_inputs() {
    let tools = tracker().discover();
    let first = async |query: &str| text(&tools, "search_tools", json!({"query": query, "limit": "1"})).await;
    assert_eq!(first("close an issue").await, "issues-update (writes): Update an issue. [required: id, body.state]");
    for (query, start) in [
        ("which tickets are there", "issues-list (read-only)"),
        ("remove my repo", "repos.delete (destructive)"),
        ("edit a commnet", "issues-update-comment "),
        ("issues-update-comment", "issues-update-comment "),
        ("weather", "No match among 4 tools"),
    ] {
        assert!(first(query).await.starts_with(start), "{query}: {}", first(query).await);
    }
    assert_has(text(&Registry::new().discover(), "search_tools", json!({"query": ""})).await, &["No match"]);
}

#[tokio::test]
async fn a_wrong_call_says_how_to_correct_it() {
    let tools = tracker().discover();
    for (name, arguments, words) in [
        ("call_read_only_tool", json!({"name": "issues-update"}), "not read-only"),
        ("call_tool", json!({"name": "issue-list"}), "the nearest are `issues-list`"),
        ("call_tool", json!({"name": "call_tool"}), "no tool named"),
        ("call_tool", json!({"name": "echo"}), "no tool named"),
        ("call_tool", json!({"name": "issues-list", "id": 1}), "go inside `arguments`"),
        ("call_tool", json!({"name": "issues-list", "fields": 1}), "list of at most"),
        ("describe_tool", json!({"name": "issues-update", "path": "body.stat"}), "the nearest are `state`"),
        ("search_tools", json!({"limit": 3}), "`query` is required"),
        ("issues-update", json!({}), "no tool named"),
    ] {
        let result = tools.execute(name, arguments).await;
        assert!(!result.success && result.content.contains(words), "{result:?}");
    }
}

#[tokio::test]
async fn subsets_hooks_and_callers_apply_to_the_tool_behind_in_either_order() {
    let hook = |call: gx_runtime::PendingCall| async move {
        Err(format!("{} {} {:?}", call.spec.name, call.arguments, call.caller))
    };
    let mut merged = Registry::new().for_caller("ann");
    merged.merge(&tracker().discover().before_call(hook)).unwrap();
    for tools in [
        tracker().before_call(hook).for_caller("ann").discover(),
        tracker().discover().before_call(hook).for_caller("ann"),
        merged,
    ] {
        let result = tools.execute("call_tool", json!({"name": "repos__delete", "arguments": "{\"id\": 1}"})).await;
        assert_eq!(result.content, r#"the call was not approved: repos.delete {"id":1} Some("ann")"#);
        assert_eq!((&*result.tool_name, &result.metadata["arguments"]), ("repos.delete", &json!({"id": 1})));
        assert!(tools.execute("search_tools", json!({"query": "issue"})).await.success);
    }
    for tools in [
        tracker().read_only().discover(),
        tracker().discover().read_only(),
        tracker().only(["issues-list"]).unwrap().discover(),
        tracker().discover().only(["issues-list"]).unwrap(),
    ] {
        assert_eq!(text(&tools, "search_tools", json!({"query": "issue"})).await.lines().count(), 1);
        for step in ["describe_tool", "call_tool", "call_read_only_tool"] {
            assert!(!tools.execute(step, json!({"name": "issues-update"})).await.success);
        }
        assert!(tools.execute("call_read_only_tool", json!({"name": "issues-list"})).await.success);
    }
    let keyless = tools::registry(Client::builder().offline().build().unwrap());
    assert_eq!(keyless.discover().included().count(), keyless.included().count());
}

#[tokio::test]
async fn a_description_shows_unions_maps_and_recursion() {
    let kind = |name: &str| json!({"type": "object", "properties": {"kind": {"const": name}}});
    let schema = r##"{"type": "object", "required": ["id"], "properties": {
        "id": {"type": "integer", "minimum": 1, "description": "Its [number](https://example.com)."},
        "labels": {"type": "object", "additionalProperties": {"type": ["string", "null"]}},
        "tree": {"$ref": "#/$defs/Node"},
        "pet": {"anyOf": [CAT, DOG]}
    }, "$defs": {"Node": {"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}}}}"##;
    let schema = schema.replace("CAT", &kind("cat").to_string()).replace("DOG", &kind("dog").to_string());
    let tools = registry([Spec::new("t", "Does it.", schema)]).discover();
    let expected = r#"t (writes)
Does it.
Inputs:
- id: integer, required (Minimum: 1). Its number.
- labels: map of (string | null)
- tree: object
  - kids: list of object [+]
- pet: object
  - #1: object with kind "cat"
    - kind: "cat"
  - #2: object with kind "dog"
    - kind: "dog"
For a part marked [+], ask again with its `path`, as in "tree.kids"."#;
    assert_eq!(text(&tools, "describe_tool", json!({"name": "t"})).await, expected);
    assert_eq!(text(&tools, "describe_tool", json!({"name": "t", "path": "pet.#2.kind"})).await, "kind: \"dog\"");
}

#[tokio::test]
async fn a_description_stays_short_and_every_part_can_be_opened() {
    let long = "Ünïcödé words. ".repeat(2000);
    let object = |count: usize, inner: &Value| json!({"type": "object", "description": long, "properties": (0..count).map(|n| (format!("field_{n}"), inner.clone())).collect::<Value>()});
    let choices = json!({"enum": (0..3000).map(|n| format!("choice_{n}")).collect::<Value>(), "description": long});
    let mut schema = object(40, &json!({"$ref": "#/$defs/Wide"}));
    schema["$defs"] = json!({"Wide": object(1500, &json!({"$ref": "#/$defs/Choice"})), "Choice": choices});
    let tools = registry([Spec::new("t", long.clone(), schema)]).discover();
    for (path, words) in [
        ("", "- field_39: object"),
        ("field_39", "There are 1500"),
        ("field_39.field_149*", "- field_1499: "),
        ("field_39.field_1499", "\"choice_200\""),
    ] {
        let described = text(&tools, "describe_tool", json!({"name": "t", "path": path})).await;
        assert!(described.len() < 8000 && described.contains(words), "{path}, {} bytes: {described}", described.len());
    }
}

#[tokio::test]
async fn fields_are_kept_through_lists() {
    let tools = tracker().discover();
    let whole = json!({"a.b": 1, "rows": [{"id": 1, "user": {"id": 2, "name": "x"}}, {"id": 3, "user": null}]});
    let all = "its fields are: a.b, rows, rows.id, rows.user, rows.user.id, rows.user.name]";
    for (fields, expected) in [
        (json!(["rows.user.name", "a.b"]), r#"{"a.b":1,"rows":[{"user":{"name":"x"}},{"user":null}]}"#.to_owned()),
        (
            json!(["rows[].id", "nope"]),
            format!("{{\"rows\":[{{\"id\":1}},{{\"id\":3}}]}}\n[this result has no `nope`; {all}"),
        ),
        (json!(["id"]), format!("{whole}\n[this result has no `id`; {all}")),
    ] {
        let arguments = json!({"name": "issues-list", "arguments": {"give": whole}, "fields": fields});
        assert_eq!(text(&tools, "call_tool", arguments).await, expected);
    }
}

#[tokio::test]
async fn a_cut_result_names_its_fields_and_they_make_it_fit() {
    let (api, client) = api().await;
    let rows: Value = (0..20).map(|id| json!({"id": id, "user": {"bio": "words ".repeat(50)}})).collect();
    let mut tools = tools::registry(client).with_max_content(1000);
    tools.merge(&tracker()).unwrap();
    let tools = tools.discover();
    api.reply(Canned::json(&rows)).reply(Canned::json(&rows));
    for (name, arguments) in [("fetch", json!({})), ("issues-list", json!({"give": rows}))] {
        let cut = tools.execute("call_tool", json!({"name": name, "arguments": arguments})).await;
        assert_has(&cut.content, &["[cut: showing", "choose `fields` from: id, user, user.bio]"]);
        assert!(cut.content.len() <= 1000 && cut.metadata["cut"] == true);
        let kept = text(&tools, "call_tool", json!({"name": name, "arguments": arguments, "fields": ["id"]})).await;
        assert_eq!(kept, (0..20).map(|id| json!({"id": id})).collect::<Value>().to_string());
    }
}

#[tokio::test]
async fn a_typed_result_is_cut_with_its_text() {
    let (api, client) = api().await;
    let tools = tools::registry(client).with_max_content(2000);
    let schema: Value = tools.spec("rows").unwrap().output_schema.as_ref().unwrap().parse().unwrap();
    api.reply(Canned::json(
        json!({"items": (0..5000).map(|id| json!({"id": i64::MAX - id, "name": "a"})).collect::<Value>()}),
    ));
    api.reply(Canned::json(json!({"items": [{"id": i64::MAX, "name": "é".repeat(100_000)}]})));
    let many = tools.execute("rows", json!({})).await;
    assert_has(&many.content, &[&format!("first {} of 5000 rows", many.metadata["result"].as_array().unwrap().len())]);
    let long = tools.execute("rows", json!({})).await.metadata["result"].take();
    assert!((1000..=2000).contains(&long.to_string().len()) && jsonschema::is_valid(&schema, &long), "{long}");

    let mut custom = Registry::new().with_max_content(2000);
    let huge = ToolResult::ok("x".repeat(9000)).with("result", json!({"rows": vec!["abc"; 100_000], "count": 7}));
    custom.register(Spec::new("t", "", r#"{"type": "object"}"#), move |_| std::future::ready(huge.clone())).unwrap();
    let typed = custom.execute("t", json!({})).await.metadata["result"].take();
    assert!(typed.to_string().len() <= 2000 && typed["rows"][0] == "abc" && typed["count"] == 7, "{typed}");
}

#[tokio::test]
async fn the_command_line_turns_it_on_when_told_or_for_a_large_import() {
    assert_has(
        run(fixture(&["call", "search_tools", "query=typed rows", "--discover"])).await.ok(),
        &["rows (read-only)"],
    );
    for (api, options, is_on) in [
        ("imported", &[][..], true),
        ("imported", &["--no-discover"], false),
        ("imported", &["--tool=copy-101", "--tool=copy-102"], false),
        ("written", &[], false),
        ("written", &["--no-discover", "--discover"], true),
    ] {
        let mut command = fixture(&[&["serve"], options].concat());
        command.env("LARGE_API", api);
        let listed = crate::models::mcp_server::Session::start(command).await.request("tools/list", json!({})).await;
        assert_eq!(listed["result"]["tools"][0]["name"] == "call_read_only_tool", is_on, "{api} {options:?}");
    }
    let (endpoint, requests) = crate::models::agent::scripted([
        crate::models::agent::calling(&[("call_tool", r#"{"name": "test_simple_text"}"#)]),
        json!({"content": "Done."}),
    ])
    .await;
    run(fixture(&["ask", "--discover", "Go.", "--endpoint", &endpoint])).await.ok();
    let last = requests.lock().unwrap().remove(1);
    assert_eq!(last["tools"].as_array().unwrap().len(), 4);
    assert_has(&last["messages"][2]["content"], &["simple text"]);
}
