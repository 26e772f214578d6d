//! `require("tool")`

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use gx_runtime::{Spec, ToolResult};
use mlua::serde::SerializeOptions;
use mlua::{Function, Lua, LuaSerdeExt, Table, Value};
use serde_json::Value as Json;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::state::{Caller, Job, State, lock, on_runtime};

pub(super) fn module(lua: &Lua, state: &Rc<State>) -> mlua::Result<Table> {
    let [registering, executing, naming] = [state; 3].map(Rc::clone);
    let names = move |_: &Lua, ()| {
        Ok(lock(&naming.registries.visible).specs().map(|spec| spec.name.to_string()).collect::<Vec<_>>())
    };
    lua.create_table_from([
        ("register", lua.create_function(move |lua, tool: Table| register(lua, &registering, &tool))?),
        (
            "execute",
            lua.create_async_function(move |lua, (allowed, name, arguments)| {
                execute(lua, Rc::clone(&executing), allowed, name, arguments)
            })?,
        ),
        ("names", lua.create_function(names)?),
    ])
}

fn to_lua(lua: &Lua, value: &impl serde::Serialize) -> mlua::Result<Value> {
    let options = SerializeOptions::new().serialize_none_to_null(false).serialize_unit_to_null(false);
    lua.to_value_with(value, options.detect_serde_json_arbitrary_precision(true))
}

fn field<T: mlua::FromLua>(table: &Table, path: &str, kind: &str) -> mlua::Result<T> {
    table
        .get(path.rsplit('.').next().unwrap_or(path))
        .map_err(|_| mlua::Error::runtime(format!("a tool's `{path}` must be {kind}")))
}

fn register(lua: &Lua, state: &State, tool: &Table) -> mlua::Result<()> {
    let (table, function): (Table, Function) = (field(tool, "spec", "a table")?, field(tool, "execute", "a function")?);
    let mut schema = lua
        .from_value::<Option<Json>>(table.get("parameters")?)?
        .unwrap_or_else(|| serde_json::json!({"type": "object"}));
    fix_empty_lists(&mut schema);
    let name: String = field(&table, "spec.name", "a string")?;
    let mut spec = Spec::new(name, field::<String>(&table, "spec.description", "a string")?, schema);
    spec.title = field::<Option<String>>(&table, "spec.title", "a string")?.map(Into::into);
    spec.read_only = table.get::<Value>("read_only")? == Value::Boolean(true);

    let (tool, sender, timeout) = (state.functions.borrow().len(), state.sender.clone(), state.timeout);
    let execute = move |arguments: Json| {
        let ((done, result), waiting) = (oneshot::channel(), Arc::new(()));
        let caller = Caller { deadline: Instant::now() + timeout, waiting: Arc::downgrade(&waiting) };
        let job = Job::Call { tool, arguments, caller, done };
        _ = sender.upgrade().map(|sender| sender.send(job).is_ok());
        // The hook cannot interrupt a blocking call into C, so the caller keeps the time too.
        async move {
            let answer = tokio::time::timeout(timeout, result).await;
            drop(waiting);
            answer.map_or_else(
                |_| timed_out(timeout),
                |result| result.unwrap_or_else(|_| ToolResult::error("Lua has stopped")),
            )
        }
    };
    for registry in [&state.registries.visible, &state.registries.own] {
        lock(registry).register(spec.clone(), execute.clone()).map_err(mlua::Error::runtime)?;
    }
    state.functions.borrow_mut().push(lua.create_registry_value(function)?);
    Ok(())
}

/// Lua has one empty table, which reads as an object, where a schema's `required` must be a list.
fn fix_empty_lists(schema: &mut Json) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("required", value) if value.as_object().is_some_and(serde_json::Map::is_empty) => {
                *value = Json::Array(Vec::new())
            }
            ("properties", Json::Object(properties)) => properties.values_mut().for_each(fix_empty_lists),
            ("items", items) => fix_empty_lists(items),
            _ => {}
        }
    }
}

pub(super) fn timed_out(limit: Duration) -> ToolResult {
    let error = gx_runtime::Error::Timeout { limit };
    ToolResult::error(error.to_string()).with("error", error.kind())
}

/// Calls a Lua tool's `execute`, which returns a result table, or just the content.
pub(super) async fn call(lua: &Lua, state: &State, tool: usize, arguments: &Json) -> mlua::Result<ToolResult> {
    let function = state.functions.borrow().get(tool).map(|key| lua.registry_value::<Function>(key));
    match function
        .unwrap_or_else(|| Err(mlua::Error::runtime("the tool was not registered")))?
        .call_async(to_lua(lua, arguments)?)
        .await?
    {
        Value::String(content) => Ok(ToolResult::ok(content.to_string_lossy())),
        Value::Table(table) => {
            let content = field::<mlua::LuaString>(&table, "result.content", "a string")?;
            let mut result = ToolResult::ok(content.to_string_lossy());
            result.success = table.get::<Option<bool>>("success")?.unwrap_or(true);
            result.metadata = lua.from_value(table.get("metadata")?)?;
            Ok(result)
        }
        other => Err(mlua::Error::runtime(format!(
            "`execute` must return a result table, but returned {}",
            other.type_name()
        ))),
    }
}

async fn execute(lua: Lua, state: Rc<State>, allowed: Value, name: Value, arguments: Value) -> mlua::Result<Value> {
    state.check_caller()?;
    let usage = |_| mlua::Error::runtime("write tool.execute({ allowed names }, name, arguments)");
    let (allowed, name): (Vec<String>, String) =
        (lua.unpack(allowed).map_err(usage)?, lua.unpack(name).map_err(usage)?);
    let registry = lock(&state.registries.visible).only(allowed).map_err(mlua::Error::runtime)?;
    let arguments: Json = lua.from_value(arguments)?;
    to_lua(&lua, &on_runtime(async move { registry.execute(&name, arguments).await }).await?)
}
