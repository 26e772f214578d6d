//! `require("tool")`

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use gx_runtime::{Spec, ToolResult};
use mlua::{Function, Lua, LuaSerdeExt, Table, Value};
use serde_json::Value as Json;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::json::{self, from_lua, to_lua};
use super::library;
use super::state::{Job, MOST_CALLS, State, Waiter, lock, on_runtime};

pub(super) fn module(lua: &Lua, state: &Rc<State>) -> mlua::Result<Table> {
    let [registering, executing, naming] = [state; 3].map(Rc::clone);
    let names = move |_: &Lua, ()| {
        Ok(lock(&naming.registries.visible).specs().map(|spec| spec.name.to_string()).collect::<Vec<_>>())
    };
    let module = lua.create_table_from([
        ("register", lua.create_function(move |lua, tool: Table| register(lua, &registering, &tool))?),
        (
            "execute",
            lua.create_async_function(move |lua, (allowed, name, arguments)| {
                execute(lua, Rc::clone(&executing), allowed, name, arguments)
            })?,
        ),
        ("names", lua.create_function(names)?),
        ("array", lua.create_function(json::array)?),
    ])?;
    module.set("null", lua.null())?;
    Ok(module)
}

fn field<T: mlua::FromLua>(table: &Table, path: &str, kind: &str) -> mlua::Result<T> {
    table
        .get(path.rsplit('.').next().unwrap_or(path))
        .map_err(|_| mlua::Error::runtime(format!("a tool's `{path}` must be {kind}")))
}

fn register(lua: &Lua, state: &State, tool: &Table) -> mlua::Result<()> {
    let (table, function): (Table, Function) = (field(tool, "spec", "a table")?, field(tool, "execute", "a function")?);
    let mut schema = from_lua::<Option<Json>>(lua, table.get("parameters")?)?
        .unwrap_or_else(|| serde_json::json!({"type": "object"}));
    json::fix_schema(&mut schema);
    let name: String = field(&table, "spec.name", "a string")?;
    let mut spec = Spec::new(name, field::<String>(&table, "spec.description", "a string")?, schema);
    spec.title = field::<Option<String>>(&table, "spec.title", "a string")?.map(Into::into);
    spec.read_only = table.get::<Value>("read_only")? == Value::Boolean(true);

    let (tool, sender, timeout) = (state.functions.borrow().len(), state.sender.clone(), state.timeout);
    let places = Arc::clone(&state.places);
    let execute = move |arguments: Json| {
        let (sender, places) = (sender.clone(), Arc::clone(&places));
        async move {
            let Ok(place) = places.try_acquire_owned() else {
                return ToolResult::error(format!("{MOST_CALLS} calls of this script's tools are running already"));
            };
            let ((done, result), waiting) = (oneshot::channel(), Arc::new(()));
            let caller = Waiter { deadline: Instant::now() + timeout, waiting: Arc::downgrade(&waiting) };
            let job = Job::Call { tool, arguments, caller, done, place };
            _ = sender.upgrade().map(|sender| sender.send(job).is_ok());
            // The hook cannot interrupt a wait for a file or a program, so the caller keeps the time too.
            tokio::time::timeout(timeout, result).await.map_or_else(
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
            result.metadata = from_lua(lua, table.get("metadata")?)?;
            Ok(result)
        }
        other => Err(mlua::Error::runtime(format!(
            "`execute` must return a result table, but returned {}",
            other.type_name()
        ))),
    }
}

async fn execute(lua: Lua, state: Rc<State>, allowed: Value, name: Value, arguments: Value) -> mlua::Result<Value> {
    if state.caller_has_left() {
        return Err(library::call_ended());
    }
    json::check_size(&allowed)?;
    let usage = |_| mlua::Error::runtime("write tool.execute({ allowed names }, name, arguments)");
    let (allowed, name): (Vec<String>, String) =
        (lua.unpack(allowed).map_err(usage)?, lua.unpack(name).map_err(usage)?);
    let registry = lock(&state.registries.visible).only(allowed).map_err(mlua::Error::runtime)?;
    let mut arguments: Json = from_lua(&lua, arguments)?;
    if let Some(schema) = registry.spec(&name).ok().and_then(|spec| serde_json::from_str(&spec.schema).ok()) {
        json::fix_arguments(&mut arguments, vec![&schema], &schema);
    }
    to_lua(&lua, &on_runtime(async move { registry.execute(&name, arguments).await }).await?)
}
