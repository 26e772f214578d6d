use std::cell::Cell;

/// The bytes that a call may still allocate for its reply and what is built from it.
#[derive(Debug)]
pub struct Budget(Cell<usize>);

/// A [`Budget`] ran out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverBudget;

impl Budget {
    /// What an allocation costs beyond its contents: reference counts and the allocator's header.
    const OVERHEAD: usize = 32;

    /// A budget of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self(Cell::new(bytes))
    }

    /// The bytes that have not been spent.
    pub fn left(&self) -> usize {
        self.0.get()
    }

    /// Takes `bytes` out of the budget.
    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<(), OverBudget> {
        self.0.set(self.0.get().checked_sub(bytes).ok_or(OverBudget)?);
        Ok(())
    }

    /// Charges one allocation of `count` values of `T`.
    #[inline]
    pub fn allocate<T>(&self, count: usize) -> Result<(), OverBudget> {
        self.spend(count.saturating_mul(size_of::<T>()).saturating_add(Self::OVERHEAD))
    }
}
