//! Runs a function on a thread of its own, where blocking delays no one else and a panic harms no one.
//!
//! Tokio's blocking pool would not do: a runtime waits for those threads when it shuts down.

use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, Once, Weak};

use tokio::sync::oneshot;

use super::code;
use super::ctx::Ctx;
use crate::error::Error;
use crate::response::read::function::Returned;
use crate::task::sync::lock;
use crate::tool::Tool;
use crate::tool::input::Function;

/// How many of one tool's calls may still be running after their callers have left.
const MOST_ABANDONED: usize = 16;

/// As much as a main thread has, since tool code is written without a thought for it.
const STACK: usize = 8 << 20;

/// For each tool, the threads that nobody waits for. A thread holds the strong end until it stops.
#[derive(Default)]
pub(super) struct Abandoned(Mutex<HashMap<&'static str, Arc<Threads>>>);

pub(super) type Threads = Mutex<Vec<Weak<()>>>;

impl Abandoned {
    pub fn of(&self, tool: &Tool) -> Arc<Threads> {
        Arc::clone(lock(&self.0).entry(tool.module).or_default())
    }
}

/// Ends the context when the caller stops waiting, for whatever reason.
struct Waiting {
    ctx: Ctx,
    finished: bool,
    thread: Weak<()>,
    abandoned: Arc<Threads>,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.ctx.end(self.finished);
        if !self.finished {
            lock(&self.abandoned).push(self.thread.clone());
        }
    }
}

pub(super) async fn run(function: Function, ctx: Ctx, abandoned: Arc<Threads>) -> Result<Returned, Error> {
    let stuck = {
        let mut threads = lock(&abandoned);
        threads.retain(|thread| thread.strong_count() > 0);
        threads.len()
    };
    if stuck >= MOST_ABANDONED {
        return Err(Error::Unavailable(format!(
            "the tool is unavailable: {stuck} earlier calls are still running past their end"
        )));
    }
    let alive = Arc::new(());
    let mut waiting = Waiting { ctx: ctx.clone(), finished: false, thread: Arc::downgrade(&alive), abandoned };
    let (runtime, span) = (tokio::runtime::Handle::current(), tracing::Span::current());
    let (sender, receiver) = oneshot::channel();
    let work = move || {
        let _held = (alive, span.enter());
        let running = code::run(function, ctx.clone());
        _ = sender.send(catching(|| runtime.block_on(ctx.lifetime().bound(running))));
    };
    let spawned = std::thread::Builder::new().name("gx-function".into()).stack_size(STACK).spawn(work);
    spawned.map_err(|error| Error::Unavailable(format!("no thread could be started for the tool: {error}")))?;
    let outcome = receiver.await.unwrap_or_else(|_| Err(Error::Crashed { detail: "its thread ended early".into() }));
    waiting.finished = true;
    outcome
}

thread_local! {
    /// On a function's thread, the report of its last panic.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

fn catching(work: impl FnOnce() -> Result<Returned, Error>) -> Result<Returned, Error> {
    // The default hook would print the message as it is, and it may quote a pass-in key.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let noted = PANIC.try_with(|report| report.borrow_mut().as_mut().map(|report| *report = info.to_string()));
            if !matches!(noted, Ok(Some(()))) || cfg!(panic = "abort") {
                previous(info);
            }
        }));
    });
    PANIC.set(Some("it panicked".into()));
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Crashed { detail: PANIC.take().unwrap_or_default() }))
}
