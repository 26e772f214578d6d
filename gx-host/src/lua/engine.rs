//! The thread that owns the Lua state. Each call is a coroutine, so one that waits holds up no other.

use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use gx_runtime::ToolResult;
use mlua::{HookTriggers, Lua, VmState};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::LocalSet;

use super::state::{Job, Registries, State};
use super::tool;

const MEMORY_LIMIT: usize = 256 << 20;
const MOST_CALLS: usize = 256;

/// Lua's ways to catch an error must not catch the one that stops a call.
const PRELUDE: &str = "
local check = ...
local function checked(...) check() return ... end
local function guard(catch) return function(...) return checked(catch(...)) end end
pcall, xpcall, coroutine.resume = guard(pcall), guard(xpcall), guard(coroutine.resume)
";

pub(super) struct Settings {
    pub timeout: Duration,
    #[cfg(feature = "agent")]
    pub model: crate::agent::Model,
}

pub(super) fn serve(
    settings: Settings,
    runtime: &Handle,
    registries: Arc<Registries>,
    sender: mpsc::WeakUnboundedSender<Job>,
    mut queue: mpsc::UnboundedReceiver<Job>,
) {
    let (lua, timeout, (functions, caller, calls)) = (Lua::new(), settings.timeout, Default::default());
    let state = Rc::new(State { registries, sender, timeout, functions, caller, calls });
    if let Err(why) = prepare(&lua, &state, settings) {
        return tracing::error!("Lua could not start: {why}");
    }
    runtime.block_on(LocalSet::new().run_until(async {
        while let Some(job) = queue.recv().await {
            tokio::task::spawn_local(perform(Rc::clone(&state), lua.clone(), job));
        }
    }));
}

fn prepare(lua: &Lua, state: &Rc<State>, settings: Settings) -> mlua::Result<()> {
    lua.set_memory_limit(MEMORY_LIMIT)?;
    let (hooked, checked) = (Rc::clone(state), Rc::clone(state));
    let triggers = HookTriggers::new().every_nth_instruction(10_000);
    lua.set_global_hook(triggers, move |_, _| hooked.check_caller().map(|()| VmState::Continue))?;
    lua.load(PRELUDE).set_name("=gx").call::<()>(lua.create_function(move |_, ()| checked.check_caller())?)?;
    #[cfg(feature = "agent")]
    lua.register_module("agent", super::agent::module(lua, state, settings.model)?)?;
    #[cfg(not(feature = "agent"))]
    let _ = settings;
    lua.register_module("tool", tool::module(lua, state)?)
}

async fn perform(state: Rc<State>, lua: Lua, job: Job) {
    match job {
        Job::Run { name, source, done } => {
            let source = if source.starts_with("#!") { format!("--{source}") } else { source };
            _ = done
                .send(lua.load(source).set_name(format!("@{name}")).exec_async().await.map_err(|why| describe(&why)));
        }
        Job::Call { done, .. } if state.calls.get() == MOST_CALLS => {
            _ = done.send(ToolResult::error(format!("{MOST_CALLS} calls of Lua tools are running already")));
        }
        Job::Call { tool, arguments, caller, mut done } => {
            state.calls.set(state.calls.get() + 1);
            let mut call = pin!(tool::call(&lua, &state, tool, &arguments));
            let as_caller = std::future::poll_fn(|cx| {
                state.caller.replace(Some(caller.clone()));
                let progress = call.as_mut().poll(cx);
                state.caller.take();
                progress
            });
            let outcome = tokio::select! {
                biased;
                () = done.closed() => None,
                outcome = as_caller => Some(outcome).filter(|_| !caller.has_left()),
            };
            state.calls.set(state.calls.get() - 1);
            let failed = |why| ToolResult::error(describe(&why)).with("error", "tool");
            _ = done
                .send(outcome.map_or_else(|| tool::timed_out(state.timeout), |outcome| outcome.unwrap_or_else(failed)));
        }
    }
}

/// The error's own line, with the place in the script and without the traceback.
fn describe(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, traceback } => {
            let is_users =
                |line: &&str| !line.starts_with('[') && !line.starts_with("gx:") && !line.starts_with("__mlua");
            let place = traceback.lines().skip(1).map(str::trim).find(is_users);
            let place = place.and_then(|line| line.split_once(": in ")).map(|(place, _)| format!("{place}: "));
            place.unwrap_or_default() + &describe(cause)
        }
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
            text.split("\nstack traceback:").next().unwrap_or(text).to_owned()
        }
        other => other.to_string(),
    }
}
