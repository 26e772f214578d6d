//! What the Lua thread and the modules that it offers to scripts share.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use gx_runtime::{Registry, ToolResult};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::Instant;

pub(super) struct Registries {
    /// What scripts can call.
    pub visible: Mutex<Registry>,
    /// What scripts have registered.
    pub own: Mutex<Registry>,
}

pub(super) fn lock(registry: &Mutex<Registry>) -> MutexGuard<'_, Registry> {
    registry.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) enum Job {
    Run { name: String, source: String, done: oneshot::Sender<Result<(), String>> },
    Call { tool: usize, arguments: serde_json::Value, caller: Caller, done: oneshot::Sender<ToolResult> },
}

/// Whoever waits for a call.
#[derive(Clone)]
pub(super) struct Caller {
    pub deadline: Instant,
    /// Dropped when the caller stops waiting.
    pub waiting: Weak<()>,
}

impl Caller {
    pub fn has_left(&self) -> bool {
        self.waiting.strong_count() == 0 || Instant::now() >= self.deadline
    }
}

pub(super) struct State {
    pub registries: Arc<Registries>,
    pub sender: mpsc::WeakUnboundedSender<Job>,
    pub timeout: Duration,
    /// The `execute` of each registered tool.
    pub functions: RefCell<Vec<mlua::RegistryKey>>,
    /// Of the call whose code is running at this moment.
    pub caller: RefCell<Option<Caller>>,
    pub calls: Cell<usize>,
}

impl State {
    pub fn check_caller(&self) -> mlua::Result<()> {
        match &*self.caller.borrow() {
            Some(caller) if caller.has_left() => Err(mlua::Error::runtime("the call has ended")),
            _ => Ok(()),
        }
    }
}

/// Runs `work` on the runtime, where busy Lua code cannot hold it up. Dropping the future cancels it.
pub(super) async fn on_runtime<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> mlua::Result<T> {
    let outcome = JoinSet::from_iter([work]).join_next().await;
    outcome.and_then(Result::ok).ok_or_else(|| mlua::Error::runtime("the call ended without a result"))
}
