//! Tools and scripts in Lua.

use std::time::Duration;

use gx_host::lua::Scripts;
use gx_runtime::{Registry, ToolResult};
use serde_json::json;

use crate::models::agent::{calling, scripted};
use crate::support::{assert_has, eventually, fixture, run, within, write};

const GREETER: &str = r#"
local tool = require("tool")
local greeter = { spec = { name = "greet", description = "Greets someone.", parameters = {
    type = "object", properties = { who = { type = "string" } }, required = {},
} } }
function greeter.execute(arguments)
    local who = arguments.who or "you"
    return { tool_name = "ignored", content = "hi " .. who, success = true, metadata = { who = who } }
end
tool.register(greeter)
"#;

#[tokio::test]
async fn a_script_registers_a_tool_for_any_command() {
    let folder = tempfile::tempdir().unwrap();
    let script = write(folder.path().join("greeter.lua"), format!("\u{feff}#!/usr/bin/env lua\r\n{GREETER}"));
    let script = format!("--script={}", script.display());
    let result = run(fixture(&["call", "greet", "who=007", "--json", &script])).await.ok();
    let expected = json!({"tool_name": "greet", "content": "hi 007", "success": true, "metadata": {"who": "007", "arguments": {"who": "007"}}});
    assert_eq!(serde_json::from_str::<serde_json::Value>(&result).unwrap(), expected);
    assert_has(run(fixture(&["list", "--for=mcp", "--tool=greet", &script])).await.ok(), &["\"required\": []"]);
    assert_has(
        run(fixture(&["list", &script, &script])).await.stderr,
        &["greeter.lua:11:", "`greet` is already registered"],
    );
}

#[tokio::test]
async fn run_executes_tools_and_agents() {
    let folder = tempfile::tempdir().unwrap();
    let (endpoint, requests) =
        scripted([calling(&[("greet", r#"{"who": "model"}"#)]), json!({"content": "Done."})]).await;
    let script = GREETER.to_owned()
        + r#"
        print(tool.execute({ "echo" }, "echo", { text = "hello" }).content, tool.execute({ "greet" }, "greet").content)
        print(tool.execute({ "echo" }, "greet", {}).success, table.concat(tool.names(), ","))
        print(require("agent").create("react", { model = "small", max_turns = 2, tools = { "greet" } }):run("Greet."))
        tool.execute({ "fetch" }, "fetch")
        "#;
    let script = write(folder.path().join("main.lua"), script);
    let ran = run(fixture(&["run", script.to_str().unwrap(), "--read-only", "--endpoint", &endpoint])).await;
    assert_eq!((&*ran.stdout, ran.code), ("hello\thi you\nfalse\tgreet,rows\nDone.\n", Some(1)), "{}", ran.stderr);
    assert_has(ran.stderr, &["main.lua:15: there is no tool named `fetch`"]);
    assert_eq!(requests.lock().unwrap()[1]["messages"][2]["content"], "hi model");
}

pub const EVAL: &str = r#"
local tool = require("tool")
tool.register({ spec = { name = "eval", description = "Runs code." }, execute = function(arguments)
    return load(arguments.code, "=code")(tool, arguments)
end })
"#;

pub async fn evaluator(timeout: Duration) -> Registry {
    let folder = tempfile::tempdir().unwrap();
    let scripts = Scripts::builder(Registry::new().only(["echo"]).unwrap()).timeout(timeout).start().unwrap();
    scripts.run(write(folder.path().join("eval.lua"), EVAL)).await.unwrap();
    scripts.tools()
}

pub async fn eval(registry: Registry, code: impl ToString) -> ToolResult {
    within(60, registry.execute("eval", json!({"code": code.to_string()}))).await
}

#[tokio::test]
async fn a_tool_that_errs_is_a_failed_result() {
    let registry = evaluator(Duration::from_hours(1)).await;
    for (code, why) in [
        ("error('no luck')", "code:1: no luck"),
        ("return 5", "must return a result table"),
        ("return { success = true }", "`result.content` must be a string"),
        ("return { content = 'refused', success = false }", "refused"),
        ("local t = {} t.t = t return { content = '', metadata = t }", "recursive"),
        ("return ('x'):rep(1 << 30)", "memory"),
        ("local tool, arguments = ... return tool.execute({ 'eval' }, 'eval', arguments)", "running already"),
    ] {
        let result = eval(registry.clone(), code).await;
        assert!(!result.success && result.content.contains(why), "{code}: {result:?}");
        assert_eq!(eval(registry.clone(), "return 'fine'").await.content, "fine", "after {code}");
    }
}

#[tokio::test]
async fn a_tool_that_never_ends_is_stopped() {
    let hurried = evaluator(Duration::from_millis(100)).await;
    assert_has(eval(hurried, "while true do end").await.content, &["timed out after 100ms"]);

    let (registry, folder) = (evaluator(Duration::from_hours(1)).await, tempfile::tempdir().unwrap());
    let started = folder.path().join("started");
    for code in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
    ] {
        let call = tokio::spawn(eval(registry.clone(), format!("io.open({started:?}, 'w'):close() {code}")));
        eventually(|| std::fs::remove_file(&started).is_ok()).await;
        call.abort();
        assert_eq!(eval(registry.clone(), "return 'fine'").await.content, "fine", "after {code}");
    }
}

#[tokio::test]
async fn calls_wait_side_by_side_and_a_cancelled_one_goes_no_further() {
    let (gates, (opened, mut arrivals)) = (tempfile::tempdir().unwrap(), tokio::sync::mpsc::unbounded_channel());
    let mut inner = Registry::new();
    let gate = move |_| {
        let (open, wait) = tokio::sync::oneshot::channel::<()>();
        opened.send(open).unwrap();
        async { ToolResult::ok(format!("{:?}", wait.await)) }
    };
    inner.register(gx_runtime::Spec::new("gate", "Waits.", json!({"type": "object"})), gate).unwrap();
    let source = r#"
        local tool = require("tool")
        tool.register({ spec = { name = "twice", description = "Waits twice." }, execute = function()
            tool.execute({ "gate" }, "gate")
            return tool.execute({ "gate" }, "gate")
        end })
    "#;
    let scripts = Scripts::builder(inner).start().unwrap();
    scripts.run(write(gates.path().join("twice.lua"), source)).await.unwrap();
    let call = |registry: Registry| tokio::spawn(async move { registry.execute("twice", json!({})).await });
    let mut arrival = async || within(20, arrivals.recv()).await.unwrap();

    let (first, first_gate) = (call(scripts.tools()), arrival().await);
    let (second, mut second_gate) = (call(scripts.tools()), arrival().await);
    first_gate.send(()).unwrap();
    arrival().await.send(()).unwrap();
    assert_eq!(within(20, first).await.unwrap().content, "Ok(())");

    second.abort();
    within(20, second_gate.closed()).await;
    assert!(arrivals.try_recv().is_err());
}

#[tokio::test]
async fn null_and_empty_lists_survive() {
    let registry = evaluator(Duration::from_hours(1)).await;
    let value = json!({"gap": [1, null, 3, null], "none": null, "list": [], "map": {}, "nested": [[], {}]});
    let code = "local _, arguments = ... return { content = '', metadata = { back = arguments.value } }";
    assert_eq!(registry.execute("eval", json!({"code": code, "value": value})).await.metadata["back"], value);
    let code = "local tool = ... return { content = '', metadata = { made = { tool.null, tool.array(), {} } } }";
    assert_eq!(eval(registry, code).await.metadata["made"], json!([null, [], {}]));
}

#[tokio::test]
async fn an_empty_table_is_a_list_where_the_schema_has_one() {
    let folder = tempfile::tempdir().unwrap();
    let source = r##"
        local tool = require("tool")
        local list = { type = "array", default = {} }
        local properties = { ids = list, map = { type = "object" }, rows = { items = { ["$ref"] = "#/$defs/Row" } } }
        local row = { anyOf = { { properties = { tags = list }, required = {} } } }
        local parameters = { type = "object", properties = properties, ["$defs"] = { Row = row } }
        tool.register({ spec = { name = "take", description = "", parameters = parameters }, execute = function() return "" end })
        local given = tool.execute({ "take" }, "take", { ids = {}, map = {}, rows = { { tags = {} } } }).metadata.arguments
        tool.register({ spec = { name = "given", description = "" }, execute = function()
            return { content = "", metadata = { given = given } }
        end })
    "##;
    let scripts = Scripts::builder(Registry::new()).start().unwrap();
    scripts.run(write(folder.path().join("take.lua"), source)).await.unwrap();
    let given = scripts.tools().execute("given", json!({})).await.metadata["given"].take();
    assert_eq!(given, json!({"ids": [], "map": {}, "rows": [{"tags": []}]}));
    assert_has(&scripts.tools().spec("take").unwrap().schema, &[r#""default":[]"#, r#""required":[]"#]);
}
