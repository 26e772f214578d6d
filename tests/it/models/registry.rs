//! The registry as a library.

use gx_runtime::testing::Canned;
use gx_runtime::{Client, Format, Registry, RegistryError, Spec, ToolResult, json};
use gx_tests::tools;

use crate::support::{api, assert_has};

pub fn custom(names: &[&'static str]) -> Registry {
    let mut registry = Registry::new();
    for &name in names {
        let execute = move |arguments: serde_json::Value| async move {
            assert!(arguments.get("panic").is_none());
            ToolResult::ok(name).with("seen", arguments)
        };
        let schema = json!({"type": "object"});
        registry.register(Spec::new(name, "Says its name.", schema), execute).unwrap();
    }
    registry
}

fn offline() -> Registry {
    tools::registry(Client::builder().offline().build().unwrap())
}

#[test]
fn all_can_cross_threads() {
    fn is_shared<T: Clone + Send + Sync + 'static>(_: &T) {}
    fn is_send(_: impl Future + Send) {}
    let (client, registry) = (Client::new(), offline());
    is_shared(&client);
    is_shared(&registry);
    is_send(client.call(tools::rows::Input::builder().build()));
    is_send(registry.execute("rows", json!({})));
    is_send(registry.missing_keys());
    assert_eq!(registry.specs().len(), tools::TOOLS.len());
}

#[tokio::test]
async fn a_result_has_the_four_fields_and_the_arguments_as_given() {
    let (api, client) = api().await;
    api.reply(Canned::json("[1]"));
    let registry = tools::registry(client);
    let metadata = json!({"arguments": {"id": "5"}, "status": 200});
    let expected = json!({"tool_name": "fetch", "content": "[1]", "success": true, "metadata": metadata});
    assert_eq!(json!(registry.execute("fetch", json!({"id": "5"})).await), expected);
    assert_has(
        registry.with_repairs(false).execute("fetch", json!({"id": "5"})).await.content,
        &["must be an integer"],
    );
}

#[tokio::test]
async fn bad_calls_are_results() {
    let mut registry = offline();
    registry.merge(&custom(&["own"])).unwrap();
    for (name, arguments, kind, word) in [
        ("fetc", json!({}), "unknown_tool", "the nearest are `fetch`"),
        ("rows", json!([1]), "invalid_input", "the arguments must be an object, got an array"),
        (
            "everywhere",
            json!({"tags": 1}),
            "invalid_input",
            "input:\n- `text` is required\n- `tags` must be an array, got 1",
        ),
        ("own", json!(1), "invalid_input", "must be a JSON object"),
        ("own", json!({"panic": 1}), "crashed", "internal error"),
        ("echo", json!({}), "invalid_input", "`text`"),
    ] {
        let result = registry.execute(name, arguments.clone()).await;
        assert!(
            !result.success && result.metadata["error"] == kind && result.metadata["arguments"] == arguments,
            "{result:?}"
        );
        assert_has(result.content, &[word]);
    }
}

#[tokio::test]
async fn a_duplicate_is_an_error_and_changes_nothing() {
    let mut registry = custom(&["a", "b"]);
    assert_eq!(registry.merge(&custom(&["0", "b"])), Err(RegistryError::Duplicate { name: "b".into() }));
    let mut register =
        |name, schema: &str| registry.register(Spec::new(name, "", schema), |_| async { ToolResult::ok("new") });
    assert!(matches!(register("a", r#"{"type": "object"}"#), Err(RegistryError::Duplicate { .. })));
    assert!(matches!(register("c", "[]"), Err(RegistryError::InvalidSpec { .. })));
    assert_eq!((&*format!("{registry:?}"), &*registry.execute("a", json!(null)).await.content), (r#"{"a", "b"}"#, "a"));
}

#[tokio::test]
async fn subsets_hold_for_calls_and_echo_comes_only_when_named() {
    let (all, hello) = (offline(), json!({"text": "hello"}));
    assert!(all.spec("echo").is_err());
    assert_eq!(all.execute("echo", hello.clone()).await.content, "hello");
    assert_eq!(format!("{:?}", all.only(["rows", "echo", "rows"]).unwrap()), r#"{"echo", "rows"}"#);
    assert!(!all.only(["rows"]).unwrap().execute("echo", hello).await.success);
    assert_eq!(all.read_only().execute("fetch", json!({})).await.metadata["error"], "unknown_tool");
    assert_has(all.only(["rosw"]).unwrap_err(), &["`rows`"]);
}

#[tokio::test]
async fn a_hook_can_refuse_and_survives_merging() {
    let (api, client) = api().await;
    let guarded = tools::registry(client).before_call(|call| async move {
        if call.spec.read_only { Ok(()) } else { Err(format!("ask before {} with {}", call.spec.name, call.arguments)) }
    });
    let mut merged = custom(&["own"]);
    merged.merge(&guarded.only(["fetch", "rows"]).unwrap()).unwrap();
    assert_eq!(
        merged.execute("fetch", json!({"id": 1})).await.content,
        r#"the call was not approved: ask before fetch with {"id":1}"#
    );
    assert_eq!(api.connections(), 0);
    api.reply(Canned::json(r#"{"items": []}"#));
    assert!(merged.execute("rows", json!({})).await.success && merged.execute("own", json!({})).await.success);
}

#[tokio::test]
async fn long_content_is_cut_at_a_row_but_a_typed_call_is_not() {
    let (api, client) = api().await;
    let rows: serde_json::Value = (0..1000).map(|id| json!({"id": id})).collect();
    let registry = tools::registry(client.clone()).with_format(Format::Toon).with_max_content(70);
    for (reply, expected) in [
        (json!(rows), "[5]{id}:\n  0\n  1\n  2\n  3\n  4\n[cut: showing the first 5 of 1000 rows]".into()),
        (
            json!({"a": rows, "z": 1}),
            "a[4]{id}:\n  0\n  1\n  2\n  3\nz: 1\n[cut: showing the first 4 of 1000 rows]".into(),
        ),
        (json!("é".repeat(500)), format!("{}\n[cut: showing the first 24 of 500 characters]", "é".repeat(24))),
    ] {
        api.reply(Canned::json(reply));
        let result = registry.execute("fetch", json!({})).await;
        assert_eq!((result.content, &result.metadata["cut"]), (expected, &json!(true)));
    }
    api.respond_with(|_| Canned::text("x".repeat(200_000)));
    assert_eq!(tools::registry(client.clone()).execute("fetch", json!({})).await.content.len(), 99_999);
    assert_eq!(client.call(tools::fetch::Input::builder().build()).await.unwrap().text().len(), 200_002);
}
