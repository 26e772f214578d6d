use std::cell::Cell;

/// The bytes that a call may still allocate for its reply and what is built from it.
pub struct Budget {
    left: Cell<usize>,
    must_stop: Option<Box<dyn Fn() -> bool + Send>>,
    was_stopped: Cell<bool>,
}

/// A [`Budget`] ran out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverBudget;

impl Budget {
    /// What an allocation costs beyond its contents: reference counts and the allocator's header.
    const OVERHEAD: usize = 32;

    /// A budget of `bytes`.
    #[inline]
    pub fn new(bytes: usize) -> Self {
        Self { left: Cell::new(bytes), must_stop: None, was_stopped: Cell::new(false) }
    }

    /// Asks `must_stop` once for each megabyte that is spent, and runs out when it says so. All work is charged, so
    /// this bounds its time.
    #[must_use]
    pub fn stopping_when(self, must_stop: impl Fn() -> bool + Send + 'static) -> Self {
        Self { must_stop: Some(Box::new(must_stop)), ..self }
    }

    /// Whether it ran out because it was told to stop.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped.get()
    }

    /// The bytes that have not been spent.
    pub fn left(&self) -> usize {
        self.left.get()
    }

    /// Takes `bytes` out of the budget.
    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<(), OverBudget> {
        let before = self.left.get();
        let after = before.checked_sub(bytes).ok_or(OverBudget)?;
        self.left.set(after);
        // A budget is mostly whole megabytes, and its first byte should not count as one of them.
        if before.wrapping_sub(1) >> 20 == after.wrapping_sub(1) >> 20 { Ok(()) } else { self.stop_if_told() }
    }

    #[cold]
    fn stop_if_told(&self) -> Result<(), OverBudget> {
        if !self.must_stop.as_ref().is_some_and(|must_stop| must_stop()) {
            return Ok(());
        }
        self.left.set(0);
        self.was_stopped.set(true);
        Err(OverBudget)
    }

    /// Charges one allocation of `count` values of `T`.
    #[inline]
    pub fn allocate<T>(&self, count: usize) -> Result<(), OverBudget> {
        self.spend(count.saturating_mul(size_of::<T>()).saturating_add(Self::OVERHEAD))
    }
}
