//! `require("agent")`

use std::rc::Rc;

use mlua::{Lua, Table, Value};

use super::json::{check_size, from_lua};
use super::state::{State, lock, on_runtime};
use crate::agent::{Agent, Model, Step};

const OPTIONS: [&str; 7] = ["model", "endpoint", "context", "fields", "system", "max_turns", "tools"];

pub(super) fn module(lua: &Lua, state: &Rc<State>, model: Model) -> mlua::Result<Table> {
    let state = Rc::clone(state);
    let create = move |lua: &Lua, (kind, options): (String, Table)| {
        if kind != "react" {
            return Err(mlua::Error::runtime(format!("there is no agent of the kind {kind:?}; write \"react\"")));
        }
        runner(lua, agent(lua, &state, model.clone(), &options)?)
    };
    lua.create_table_from([("create", lua.create_function(create)?)])
}

fn agent(lua: &Lua, state: &State, mut model: Model, options: &Table) -> mlua::Result<Agent> {
    options.for_each(|name: String, _: Value| {
        let unknown =
            || mlua::Error::runtime(format!("`{name}` is not an option; they are {}", gx_core::text::listed(OPTIONS)));
        OPTIONS.contains(&&*name).then_some(()).ok_or_else(unknown)
    })?;
    model.name = options.get::<Option<String>>("model")?.unwrap_or(model.name);
    // The key was given for the endpoint that the program was told of, and for no other.
    if let Some(endpoint) = options.get::<Option<String>>("endpoint")?.filter(|endpoint| *endpoint != model.endpoint) {
        (model.endpoint, model.key) = (endpoint, None);
    }
    let model = options.get::<Option<u32>>("context")?.into_iter().fold(model, Model::context);
    let fields: Option<serde_json::Map<_, _>> = from_lua(lua, options.get("fields")?)?;
    let model = fields.into_iter().flatten().fold(model, |model, (name, value)| model.field(name, value));
    check_size(&options.get("tools")?)?;
    let names = options.get::<Option<Vec<String>>>("tools")?.unwrap_or_default();
    let tools = lock(&state.registries.visible).only(names).map_err(mlua::Error::runtime)?;
    let agent = Agent::new(model, tools).on_step(|step| eprintln!("{step}"));
    let agent = options.get::<Option<usize>>("max_turns")?.into_iter().fold(agent, Agent::max_turns);
    Ok(options.get::<Option<String>>("system")?.into_iter().fold(agent, Agent::system))
}

/// A table whose `run` method gives the model's answer.
fn runner(lua: &Lua, agent: Agent) -> mlua::Result<Table> {
    let run = move |_: Lua, (_, prompt): (Value, Option<String>)| {
        let agent = agent.clone();
        async move {
            let prompt = prompt.ok_or_else(|| mlua::Error::runtime("write runner:run(prompt)"))?;
            let answer = on_runtime(async move { agent.run(&prompt).await }).await?.map_err(mlua::Error::runtime)?;
            eprintln!("{}", Step::Said(&answer));
            Ok(answer)
        }
    };
    lua.create_table_from([("run", lua.create_async_function(run)?)])
}
