//! Shares a limited number of workers among tools, so that one whose calls hang cannot starve another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use crate::task::sync::lock;

struct Taken {
    by_tool: HashMap<&'static str, usize>,
    free: usize,
}

impl Taken {
    /// A tool stops at three times what is free: 24 of 32, and a second at 6 of the other 8. The last seat is for a
    /// tool that has none.
    fn take(&mut self, tool: &'static str) -> bool {
        let held = self.by_tool.entry(tool).or_default();
        let is_allowed = if *held == 0 { self.free > 0 } else { self.free > 1 && *held / 3 < self.free };
        if is_allowed {
            (*held, self.free) = (*held + 1, self.free - 1);
        }
        is_allowed
    }
}

pub(super) struct Seats {
    taken: watch::Sender<Taken>,
    /// Keeps each tool's waiting calls in the order that they came.
    queues: Mutex<HashMap<&'static str, Arc<tokio::sync::Mutex<()>>>>,
}

impl Seats {
    pub fn new(count: usize) -> Self {
        let taken = Taken { by_tool: HashMap::new(), free: count.max(1) };
        Self { taken: watch::Sender::new(taken), queues: Mutex::default() }
    }

    pub fn free(&self) -> usize {
        self.taken.borrow().free
    }

    pub async fn take(&self, tool: &'static str) -> Seat<'_> {
        let queue = Arc::clone(lock(&self.queues).entry(tool).or_default());
        let (_first_in_queue, mut changes) = (queue.lock().await, self.taken.subscribe());
        while !self.taken.send_if_modified(|taken| taken.take(tool)) {
            _ = changes.changed().await;
        }
        Seat { seats: self, tool }
    }
}

pub(super) struct Seat<'a> {
    seats: &'a Seats,
    tool: &'static str,
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.seats.taken.send_modify(|taken| {
            taken.by_tool.entry(self.tool).and_modify(|held| *held -= 1);
            taken.free += 1;
        });
    }
}
