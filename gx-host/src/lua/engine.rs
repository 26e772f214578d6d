//! The thread that owns the Lua state.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gx_runtime::ToolResult;
use mlua::{HookTriggers, Lua, VmState};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::{Registries, ScriptsBuilder, tool};

const MEMORY_LIMIT: usize = 256 << 20;
const MOST_NESTED_CALLS: usize = 32;

/// Lua's ways to catch an error must not catch the one that ends a call at its deadline.
const PRELUDE: &str = "
local check = ...
local function checked(...) check() return ... end
local function guard(catch) return function(...) return checked(catch(...)) end end
pcall, xpcall, coroutine.resume = guard(pcall), guard(xpcall), guard(coroutine.resume)
";

pub(super) enum Job {
    Run { name: String, source: String, done: oneshot::Sender<Result<(), String>> },
    Call { tool: usize, arguments: serde_json::Value, deadline: Instant, done: oneshot::Sender<ToolResult> },
}

pub(super) struct Engine {
    pub registries: Arc<Registries>,
    pub sender: mpsc::WeakUnboundedSender<Job>,
    pub timeout: Duration,
    /// The `execute` of each registered tool.
    pub functions: RefCell<Vec<mlua::RegistryKey>>,
    runtime: Handle,
    queue: RefCell<mpsc::UnboundedReceiver<Job>>,
    /// Of the innermost call that is running.
    deadline: Cell<Option<Instant>>,
    depth: Cell<usize>,
}

pub(super) fn serve(
    settings: ScriptsBuilder,
    runtime: Handle,
    registries: Arc<Registries>,
    sender: mpsc::WeakUnboundedSender<Job>,
    queue: mpsc::UnboundedReceiver<Job>,
) {
    let (lua, timeout, queue) = (Lua::new(), settings.timeout, RefCell::new(queue));
    let (functions, deadline, depth) = Default::default();
    let engine = Rc::new(Engine { registries, sender, timeout, functions, runtime, queue, deadline, depth });
    if let Err(why) = prepare(&lua, &engine, settings) {
        return tracing::error!("Lua could not start: {why}");
    }
    let next = || engine.queue.borrow_mut().blocking_recv();
    while let Some(job) = next() {
        engine.perform(&lua, job);
    }
}

fn prepare(lua: &Lua, engine: &Rc<Engine>, settings: ScriptsBuilder) -> mlua::Result<()> {
    lua.set_memory_limit(MEMORY_LIMIT)?;
    let (hooked, checked) = (Rc::clone(engine), Rc::clone(engine));
    let triggers = HookTriggers::new().every_nth_instruction(10_000);
    lua.set_global_hook(triggers, move |_, _| hooked.check_deadline().map(|()| VmState::Continue))?;
    lua.load(PRELUDE).set_name("=gx").call::<()>(lua.create_function(move |_, ()| checked.check_deadline())?)?;
    #[cfg(feature = "agent")]
    lua.register_module("agent", super::agent::module(lua, engine, settings.model)?)?;
    #[cfg(not(feature = "agent"))]
    drop(settings);
    lua.register_module("tool", tool::module(lua, engine)?)
}

impl Engine {
    fn check_deadline(&self) -> mlua::Result<()> {
        match self.deadline.get() {
            Some(deadline) if Instant::now() >= deadline => {
                Err(mlua::Error::runtime(tool::timed_out(self.timeout).content))
            }
            _ => Ok(()),
        }
    }

    /// Waits for `work`, and meanwhile runs the jobs that arrive: `work` may itself be calling a Lua tool.
    pub fn wait<T: Send + 'static>(
        &self,
        lua: &Lua,
        work: impl Future<Output = T> + Send + 'static,
    ) -> mlua::Result<T> {
        let mut tasks = tokio::task::JoinSet::new();
        tasks.spawn_on(work, &self.runtime);
        loop {
            self.check_deadline()?;
            let left = self
                .deadline
                .get()
                .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            let mut queue = self.queue.borrow_mut();
            let event = self.runtime.block_on(async {
                tokio::select! {
                    biased;
                    Some(outcome) = tasks.join_next() => Ok(outcome),
                    Some(job) = queue.recv() => Err(Some(job)),
                    () = tokio::time::sleep(left) => Err(None),
                }
            });
            drop(queue);
            match event {
                Ok(outcome) => return outcome.map_err(mlua::Error::external),
                Err(job) => job.into_iter().for_each(|job| self.perform(lua, job)),
            }
        }
    }

    fn perform(&self, lua: &Lua, job: Job) {
        match job {
            Job::Run { name, source, done } => {
                let source = if source.starts_with("#!") { format!("--{source}") } else { source };
                _ = done.send(lua.load(source).set_name(format!("@{name}")).exec().map_err(|why| describe(&why)));
            }
            Job::Call { done, .. } if done.is_closed() => {}
            Job::Call { done, .. } if self.depth.get() == MOST_NESTED_CALLS => {
                _ = done.send(ToolResult::error(format!(
                    "{MOST_NESTED_CALLS} calls of Lua tools are already waiting for other calls"
                )));
            }
            Job::Call { tool, arguments, deadline, done } => {
                let outer = (self.deadline.replace(Some(deadline)), self.depth.replace(self.depth.get() + 1));
                let result = match tool::call(lua, self, tool, &arguments) {
                    _ if self.check_deadline().is_err() => tool::timed_out(self.timeout),
                    Ok(result) => result,
                    Err(why) => ToolResult::error(describe(&why)).with("error", "tool"),
                };
                self.deadline.set(outer.0);
                self.depth.set(outer.1);
                _ = done.send(result);
            }
        }
    }
}

/// The error's own line, with the place in the script and without the traceback.
fn describe(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, traceback } => {
            let place = traceback
                .lines()
                .skip(1)
                .map(str::trim)
                .find(|line| !line.starts_with("[C]") && !line.starts_with("gx:"));
            let place = place.and_then(|line| line.split_once(": in ")).map(|(place, _)| format!("{place}: "));
            place.unwrap_or_default() + &describe(cause)
        }
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
            text.split("\nstack traceback:").next().unwrap_or(text).to_owned()
        }
        other => other.to_string(),
    }
}
