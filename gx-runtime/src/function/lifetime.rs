//! Whether a function's call is still going on.

use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::error::Error;

/// Clones end together.
#[derive(Clone)]
pub(super) struct Lifetime {
    deadline: Instant,
    timeout: Duration,
    ended: watch::Sender<bool>,
}

impl Lifetime {
    pub fn new(time_left: Duration, timeout: Duration) -> Self {
        Self { deadline: Instant::now() + time_left, timeout, ended: watch::Sender::new(false) }
    }

    pub fn time_left(&self) -> Duration {
        if *self.ended.borrow() { Duration::ZERO } else { self.deadline.saturating_duration_since(Instant::now()) }
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.time_left().is_zero() { Err(Error::Timeout { limit: self.timeout }) } else { Ok(()) }
    }

    /// Runs `work` until the call ends.
    pub async fn bound<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        self.check()?;
        let mut ended = self.ended.subscribe();
        tokio::select! {
            biased;
            () = async { _ = ended.wait_for(|ended| *ended).await } => Err(Error::Timeout { limit: self.timeout }),
            outcome = work => outcome,
        }
    }

    pub fn end(&self) {
        self.ended.send_replace(true);
    }
}
