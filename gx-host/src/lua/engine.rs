//! The thread that owns one script's Lua state. Each call is a coroutine, so one that waits holds up no other.

use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use gx_runtime::ToolResult;
use mlua::Lua;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::LocalSet;

use super::memory::Owner;
use super::state::{Job, Ran, Registries, State, Waiter};
use super::{library, tool};

#[derive(Clone)]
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
    let (lua, state) = (Lua::new(), Rc::new(State::new(registries, sender, settings.timeout)));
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
    let watched = Rc::clone(state);
    library::make_stoppable(lua, move || watched.caller_has_left())?;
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
            let script = async { lua.load(source).set_name(format!("@{name}")).exec_async().await };
            let outcome = within_limits(&lua, &state, Owner::Script, None, script).await;
            let has_tools = !state.functions.borrow().is_empty();
            _ = done.send(Ran { outcome: outcome.map_err(|why| describe(&why)), has_tools });
        }
        // It has waited behind another call of this script for all of its time.
        Job::Call { caller, done, .. } if caller.has_left() => _ = done.send(tool::timed_out(state.timeout)),
        Job::Call { tool, arguments, caller, mut done, place: _place } => {
            // Inside the limits, since dropping a call runs its `__close` methods.
            let call = async {
                tokio::select! {
                    biased;
                    () = done.closed() => Ok(None),
                    outcome = tool::call(&lua, &state, tool, &arguments) => outcome.map(Some),
                }
            };
            let result = match within_limits(&lua, &state, Owner::Tool(tool), Some(&caller), call).await {
                Ok(Some(result)) if !caller.has_left() => result,
                Err(why) if !caller.has_left() => {
                    let why = describe(&why);
                    // Charging for a full state is slow, and the next tool should not be the one to wait for it.
                    if why.ends_with("not enough memory") {
                        _ = state.memory.borrow_mut().charge(&lua);
                    }
                    ToolResult::error(why).with("error", "tool")
                }
                _ => tool::timed_out(state.timeout),
            };
            _ = done.send(result);
        }
    }
}

/// Runs `work` in the memory of `owner`, and for no longer than `caller` waits.
async fn within_limits<T>(
    lua: &Lua,
    state: &State,
    owner: Owner,
    caller: Option<&Waiter>,
    work: impl Future<Output = mlua::Result<T>>,
) -> mlua::Result<T> {
    let mut work = pin!(work);
    std::future::poll_fn(|cx| {
        state.memory.borrow_mut().switch_to(lua, owner)?;
        state.caller.replace(caller.cloned());
        let progress = work.as_mut().poll(cx);
        state.caller.take();
        progress
    })
    .await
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
