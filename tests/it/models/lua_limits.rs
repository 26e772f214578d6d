//! Lua keeps to its limits of time and memory, and one tool cannot use up another's.

use std::time::Duration;

use gx_host::lua::Scripts;
use gx_runtime::Registry;
use serde_json::json;

use crate::models::lua::{EVAL, eval, evaluator};
use crate::support::{assert_has, eventually, within, write};

const NO_HURRY: Duration = Duration::from_hours(1);

async fn tools_of(sources: &[&str]) -> Registry {
    let folder = tempfile::tempdir().unwrap();
    let scripts = Scripts::builder(Registry::new()).timeout(NO_HURRY).start().unwrap();
    for source in sources {
        scripts.run(write(folder.path().join("script.lua"), source)).await.unwrap();
    }
    scripts.tools()
}

fn tool(name: &str, body: &str) -> String {
    format!(
        "require('tool').register({{ spec = {{ name = '{name}', description = '' }}, execute = function() {body} end }})\n"
    )
}

#[tokio::test]
async fn the_replaced_functions_agree_with_luas_own() {
    let (folder, calls) = (tempfile::tempdir().unwrap(), include_str!("lua_library.lua"));
    let expected = mlua::Lua::new().load(calls).set_name("=calls").eval::<mlua::LuaString>().unwrap().to_string_lossy();
    let file = folder.path().join("lines");
    tools_of(&[&format!("local f <close> = io.open({file:?}, 'wb') f:write(load([=[{calls}]=], '=calls')())")]).await;
    let found = std::fs::read(file).unwrap();
    let found = String::from_utf8_lossy(&found);
    let differences: Vec<_> = found.lines().zip(expected.lines()).filter(|(a, b)| a != b).take(20).collect();
    assert!(differences.is_empty(), "{differences:#?}");
    assert!(found.len() == expected.len() && found.lines().count() > 20_000);
}

#[tokio::test]
async fn usual_patterns_end_on_text_that_would_take_luas_own_for_hours() {
    let registry = evaluator(NO_HURRY).await;
    for (call, expected) in [
        ("#(' ' .. x .. ' '):match('^%s*(.-)%s*$')", "1000002"),
        ("#x:gsub('%s+$', '')", "1000002"),
        ("x:find('.-c')", "nil"),
        ("x:find((' '):rep(500000) .. 'c')", "nil"),
        ("#(''):rep(1 << 60)", "0"),
    ] {
        let code = format!("local x = 'a' .. (' '):rep(1000000) .. 'b' return tostring({call})");
        assert_eq!(eval(registry.clone(), code).await.content, expected, "{call}");
    }
}

#[tokio::test]
async fn a_library_call_that_never_ends_is_stopped() {
    let (registry, folder) = (evaluator(NO_HURRY).await, tempfile::tempdir().unwrap());
    let started = folder.path().join("started");
    let prepare =
        "local x = ('a'):rep(60) local p = ('a?'):rep(60) .. x .. 'b' local function spin() while true do end end
        local function endless(length) return setmetatable({}, { __len = function() return length end }) end";
    for code in [
        "x:find(p)",
        "x:match(p)",
        "x:gmatch(p)()",
        "x:gsub(p, '')",
        "x:gsub(p, print)",
        "x:rep(99):find('(.*).*.*.*.*%1b')",
        "('('):rep(1 << 24):find('%b()')",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(endless(1 << 60), 1, 0)",
        "table.remove(endless(1 << 60), 1)",
        "table.sort(endless(1 << 30), getmetatable)",
        "table.concat(setmetatable({}, { __index = table.concat }), '', 1, 1 << 60)",
        "while true do xpcall(spin, spin) end",
        "while true do load(spin) end",
    ] {
        let call = tokio::spawn(eval(registry.clone(), format!("{prepare} io.open({started:?}, 'w'):close(); {code}")));
        eventually(|| std::fs::remove_file(&started).is_ok()).await;
        assert!(!call.is_finished(), "{code}: {:?}", call.await);
        call.abort();
        assert_eq!(eval(registry.clone(), "return 'fine'").await.content, "fine", "after {code}");
    }
}

#[tokio::test]
async fn a_value_too_large_for_json_is_refused_wherever_it_leaves_lua() {
    let registry = evaluator(NO_HURRY).await;
    let doubled = "local t = { 1 } for i = 1, 22 do t = { t, t } end";
    let repeated = "local t, s = {}, ('x'):rep(1 << 20) for i = 1, 1000 do t[i] = s end";
    for (value, used) in [
        (doubled, "return { content = '', metadata = t }"),
        (repeated, "return { content = '', metadata = { t = t } }"),
        (repeated, "tool.execute({ 'echo' }, 'echo', { text = t })"),
        (repeated, "tool.execute(t, 'echo')"),
        (repeated, "tool.register({ spec = { parameters = t }, execute = print })"),
        (repeated, "require('agent').create('react', { fields = { t = t } })"),
        (repeated, "require('agent').create('react', { tools = t })"),
    ] {
        let result = eval(registry.clone(), format!("local tool = ... {value} {used}")).await;
        assert_has(result.content, &["more than 64 MB"]);
    }
    assert_has(
        eval(registry, format!("{repeated} return (t[1]:gsub('x', t[1]))")).await.content,
        &["not enough memory"],
    );
}

#[tokio::test]
async fn a_tool_that_fills_a_global_leaves_the_others_room() {
    let fill = "kept = kept or {} for _, size in ipairs({ 1 << 20, 1 << 8 }) do
        pcall(function() while true do kept[#kept + 1] = ('x'):rep(size) end end) end
        return ('x'):rep(1 << 21)";
    let work = "return tostring(#('x'):rep(50 << 20))";
    let megabytes = "collectgarbage() return ('%.0f'):format(collectgarbage('count') / 1024)";
    let first = tool("fill", fill) + &tool("beside", work) + &tool("megabytes", megabytes);
    let registry = tools_of(&[&first, &tool("apart", work)]).await;
    let call = async |name| within(120, registry.execute(name, json!({}))).await.content;
    for _ in 0..2 {
        assert_has(call("fill").await, &["not enough memory"]);
        assert_eq!([call("beside").await, call("apart").await], ["52428800"; 2]);
    }
    assert!((250..=256).contains(&call("megabytes").await.parse::<u32>().unwrap()));
}

#[tokio::test]
async fn a_busy_script_holds_up_no_other() {
    let (registry, folder) = (tools_of(&[EVAL, &tool("other", "return 'fine'")]).await, tempfile::tempdir().unwrap());
    let started = folder.path().join("started");
    let busy = tokio::spawn(eval(registry.clone(), format!("io.open({started:?}, 'w'):close() while true do end")));
    eventually(|| started.exists()).await;
    assert_eq!(within(60, registry.execute("other", json!({}))).await.content, "fine");
    assert!(!busy.is_finished());
}
