//! The thread that owns the Lua state. Each call is a coroutine, so one that waits holds up no other.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::Duration;

use gx_runtime::ToolResult;
use mlua::{HookTriggers, Lua, VmState};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinSet, LocalSet};
use tokio::time::Instant;

use super::{Registries, ScriptsBuilder, tool};

const MEMORY_LIMIT: usize = 256 << 20;
const MOST_CALLS: usize = 256;

/// Lua's ways to catch an error must not catch the one that stops a call.
const PRELUDE: &str = "
local check = ...
local function checked(...) check() return ... end
local function guard(catch) return function(...) return checked(catch(...)) end end
pcall, xpcall, coroutine.resume = guard(pcall), guard(xpcall), guard(coroutine.resume)
";

pub(super) enum Job {
    Run { name: String, source: String, done: oneshot::Sender<Result<(), String>> },
    Call { tool: usize, arguments: serde_json::Value, caller: Caller, done: oneshot::Sender<ToolResult> },
}

/// Whoever waits for a call.
#[derive(Clone)]
pub(super) struct Caller {
    pub deadline: Instant,
    pub presence: Weak<()>,
}

impl Caller {
    fn has_left(&self) -> bool {
        self.presence.strong_count() == 0 || Instant::now() >= self.deadline
    }
}

pub(super) struct Engine {
    pub registries: Arc<Registries>,
    pub sender: mpsc::WeakUnboundedSender<Job>,
    pub timeout: Duration,
    /// The `execute` of each registered tool.
    pub functions: RefCell<Vec<mlua::RegistryKey>>,
    /// Of the call whose code is running at this moment.
    caller: RefCell<Option<Caller>>,
    calls: Cell<usize>,
}

pub(super) fn serve(
    settings: ScriptsBuilder,
    runtime: &Handle,
    registries: Arc<Registries>,
    sender: mpsc::WeakUnboundedSender<Job>,
    mut queue: mpsc::UnboundedReceiver<Job>,
) {
    let (lua, timeout, (functions, caller, calls)) = (Lua::new(), settings.timeout, Default::default());
    let engine = Rc::new(Engine { registries, sender, timeout, functions, caller, calls });
    if let Err(why) = prepare(&lua, &engine, settings) {
        return tracing::error!("Lua could not start: {why}");
    }
    runtime.block_on(LocalSet::new().run_until(async {
        while let Some(job) = queue.recv().await {
            tokio::task::spawn_local(Rc::clone(&engine).perform(lua.clone(), job));
        }
    }));
}

fn prepare(lua: &Lua, engine: &Rc<Engine>, settings: ScriptsBuilder) -> mlua::Result<()> {
    lua.set_memory_limit(MEMORY_LIMIT)?;
    let (hooked, checked) = (Rc::clone(engine), Rc::clone(engine));
    let triggers = HookTriggers::new().every_nth_instruction(10_000);
    lua.set_global_hook(triggers, move |_, _| hooked.check_caller().map(|()| VmState::Continue))?;
    lua.load(PRELUDE).set_name("=gx").call::<()>(lua.create_function(move |_, ()| checked.check_caller())?)?;
    #[cfg(feature = "agent")]
    lua.register_module("agent", super::agent::module(lua, engine, settings.model)?)?;
    #[cfg(not(feature = "agent"))]
    drop(settings);
    lua.register_module("tool", tool::module(lua, engine)?)
}

/// Runs `work` on the runtime, where busy Lua code cannot hold it up. Dropping the future cancels it.
pub(super) async fn elsewhere<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> mlua::Result<T> {
    let outcome = JoinSet::from_iter([work]).join_next().await;
    outcome.and_then(Result::ok).ok_or_else(|| mlua::Error::runtime("the call ended without a result"))
}

impl Engine {
    pub fn check_caller(&self) -> mlua::Result<()> {
        match &*self.caller.borrow() {
            Some(caller) if caller.has_left() => Err(mlua::Error::runtime("the call has ended")),
            _ => Ok(()),
        }
    }

    async fn perform(self: Rc<Self>, lua: Lua, job: Job) {
        match job {
            Job::Run { name, source, done } => {
                let source = if source.starts_with("#!") { format!("--{source}") } else { source };
                _ = done.send(
                    lua.load(source).set_name(format!("@{name}")).exec_async().await.map_err(|why| describe(&why)),
                );
            }
            Job::Call { done, .. } if self.calls.get() == MOST_CALLS => {
                _ = done.send(ToolResult::error(format!("{MOST_CALLS} calls of Lua tools are running already")));
            }
            Job::Call { tool, arguments, caller, mut done } => {
                self.calls.set(self.calls.get() + 1);
                let mut call = pin!(tool::call(&lua, &self, tool, &arguments));
                let as_caller = std::future::poll_fn(|cx| {
                    self.caller.replace(Some(caller.clone()));
                    let progress = call.as_mut().poll(cx);
                    self.caller.take();
                    progress
                });
                let outcome = tokio::select! {
                    biased;
                    () = done.closed() => None,
                    outcome = as_caller => Some(outcome).filter(|_| !caller.has_left()),
                };
                self.calls.set(self.calls.get() - 1);
                let failed = |why| ToolResult::error(describe(&why)).with("error", "tool");
                _ = done.send(
                    outcome.map_or_else(|| tool::timed_out(self.timeout), |outcome| outcome.unwrap_or_else(failed)),
                );
            }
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
