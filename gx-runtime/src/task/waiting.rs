//! Marks the threads that work for a blocking client.

use std::cell::Cell;

thread_local! {
    static IS_BLOCKING: Cell<bool> = const { Cell::new(false) };
}

/// Such work takes no connection of another runtime, whose thread may be the one that is waiting.
pub(crate) fn is_blocking() -> bool {
    IS_BLOCKING.get()
}

#[cfg(feature = "blocking")]
pub(crate) fn as_blocking<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_BLOCKING.replace(true);
    let outcome = work();
    IS_BLOCKING.set(before);
    outcome
}
