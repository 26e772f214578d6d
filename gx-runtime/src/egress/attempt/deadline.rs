//! When a call must end.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::error::Error;
use crate::task::sync::lock;

/// A deadline that can be put off, as it is for each page and for each piece of a stream. Clones move together.
#[derive(Clone)]
pub(crate) struct Deadline {
    timeout: Duration,
    at: Arc<Mutex<Instant>>,
    /// The deadline of the call that made this one.
    latest: Option<Instant>,
}

impl Deadline {
    pub fn new(timeout: Duration) -> Self {
        Self::counted_from(Instant::now(), timeout)
    }

    pub fn counted_from(start: Instant, timeout: Duration) -> Self {
        Self { timeout, at: Arc::new(Mutex::new(start + timeout)), latest: None }
    }

    /// This deadline, but never past `latest`.
    pub fn within(self, latest: Option<Instant>) -> Self {
        Self { latest, ..self }
    }

    /// Whether a function has made the call.
    pub fn is_nested(&self) -> bool {
        self.latest.is_some()
    }

    /// Gives the whole timeout again, from now.
    pub fn restart(&self) {
        *lock(&self.at) = Instant::now() + self.timeout;
    }

    pub fn at(&self) -> Instant {
        let at = *lock(&self.at);
        self.latest.map_or(at, |latest| latest.min(at))
    }

    pub fn left(&self) -> Duration {
        self.at().saturating_duration_since(Instant::now())
    }

    pub fn timed_out(&self) -> Error {
        Error::Timeout { limit: self.timeout }
    }

    /// Runs `work` until the deadline, wherever that has moved to.
    pub async fn bound<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout_at(self.at(), &mut work).await {
                Ok(outcome) => return outcome,
                Err(_) if self.left().is_zero() => return Err(self.timed_out()),
                Err(_) => {}
            }
        }
    }
}
