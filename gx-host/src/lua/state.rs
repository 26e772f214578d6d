//! What a script's thread and the modules that it offers to the script share.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use gx_runtime::{Registry, ToolResult};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::memory::Memory;

/// Of one script, running or waiting to.
pub(super) const MOST_CALLS: usize = 256;

pub(super) struct Registries {
    /// What scripts can call.
    pub visible: Mutex<Registry>,
    /// What scripts have registered.
    pub own: Mutex<Registry>,
}

pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) enum Job {
    Run {
        name: String,
        source: String,
        done: oneshot::Sender<Ran>,
    },
    Call {
        tool: usize,
        arguments: serde_json::Value,
        caller: Waiter,
        done: oneshot::Sender<ToolResult>,
        /// One of [`State::places`].
        place: OwnedSemaphorePermit,
    },
}

pub(super) struct Ran {
    pub outcome: Result<(), String>,
    pub has_tools: bool,
}

/// Whoever waits for a call.
#[derive(Clone)]
pub(super) struct Waiter {
    pub deadline: Instant,
    /// Dropped when the caller stops waiting.
    pub waiting: Weak<()>,
}

impl Waiter {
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
    pub caller: RefCell<Option<Waiter>>,
    pub memory: RefCell<Memory>,
    /// A call takes one before it is queued, so that the queue of a script that is blocked cannot grow.
    pub places: Arc<Semaphore>,
}

impl State {
    pub fn new(registries: Arc<Registries>, sender: mpsc::WeakUnboundedSender<Job>, timeout: Duration) -> Self {
        let (functions, caller, memory) = Default::default();
        Self { registries, sender, timeout, functions, caller, memory, places: Arc::new(Semaphore::new(MOST_CALLS)) }
    }

    pub fn caller_has_left(&self) -> bool {
        self.caller.borrow().as_ref().is_some_and(Waiter::has_left)
    }
}

/// Runs `work` on the runtime, where busy Lua code cannot hold it up. Dropping the future cancels it.
pub(super) async fn on_runtime<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> mlua::Result<T> {
    let outcome = JoinSet::from_iter([work]).join_next().await;
    outcome.and_then(Result::ok).ok_or_else(|| mlua::Error::runtime("the call ended without a result"))
}
