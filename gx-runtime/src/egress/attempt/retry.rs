//! When a request is sent again.

use std::ops::Range;
use std::time::Duration;

use http::{HeaderMap, StatusCode};

use crate::egress::transport::failure::{Recovery, SendFailure};
use crate::error::wait::{invitation, retry_after};

const USUAL_RETRIES: u32 = 2;

/// The first wait in milliseconds, where the server names none. The spread keeps callers that failed together from
/// returning together.
const FIRST_WAIT: Range<u64> = 100..200;
/// Servers ban a caller that returns at once after a 429.
const FIRST_WAIT_AFTER_LIMIT: Range<u64> = 1000..1500;
const MOST_DOUBLINGS: u32 = 6;

/// The time that an attempt needs after its wait.
const SHORTEST_ATTEMPT: Duration = Duration::from_millis(100);

/// A failure that may pass.
pub(in crate::egress) struct Setback {
    asked_wait: Option<Duration>,
    first_wait: Range<u64>,
    /// Whether the server has certainly done nothing, so that even a write can be sent again.
    pub had_no_effect: bool,
}

impl Setback {
    pub fn of_reply(status: StatusCode, headers: &HeaderMap) -> Option<Self> {
        if !matches!(status.as_u16(), 403 | 408 | 429 | 502..=504 | 529) {
            return None;
        }
        let asked_wait = retry_after(headers);
        if status == StatusCode::FORBIDDEN && asked_wait.is_none() {
            return None;
        }
        let is_limit = status == StatusCode::TOO_MANY_REQUESTS;
        Some(Self {
            asked_wait,
            first_wait: if is_limit { FIRST_WAIT_AFTER_LIMIT } else { FIRST_WAIT },
            had_no_effect: is_limit && invitation(headers).is_some(),
        })
    }

    pub fn of_failure(failure: &SendFailure) -> Option<Self> {
        let had_no_effect = failure.recovery == Recovery::NeverConnected;
        (failure.recovery != Recovery::None).then_some(Self { asked_wait: None, first_wait: FIRST_WAIT, had_no_effect })
    }
}

/// The retries of one request.
pub(in crate::egress) struct Retries {
    used: u32,
    most: u32,
}

impl Retries {
    pub fn new(most: Option<u32>) -> Self {
        Self { used: 0, most: most.unwrap_or(USUAL_RETRIES) }
    }

    /// How long to wait before another attempt, if one is left and the wait fits in `time_left`.
    pub fn next(&mut self, setback: Setback, time_left: Duration) -> Option<Duration> {
        let backoff = || Duration::from_millis(fastrand::u64(setback.first_wait) << self.used.min(MOST_DOUBLINGS));
        let wait = setback.asked_wait.unwrap_or_else(backoff);
        if self.used >= self.most || wait.saturating_add(SHORTEST_ATTEMPT) >= time_left {
            return None;
        }
        self.used += 1;
        Some(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_429_without_a_hint_waits_a_second_or_is_not_sent_again() {
        let limited = || Setback::of_reply(StatusCode::TOO_MANY_REQUESTS, &HeaderMap::new()).unwrap();
        let mut retries = Retries::new(None);
        assert_eq!(retries.next(limited(), Duration::from_secs(1)), None);
        assert!(retries.next(limited(), Duration::MAX).unwrap() >= Duration::from_secs(1));
        assert!(retries.next(limited(), Duration::MAX).unwrap() >= Duration::from_secs(2));
        assert_eq!(retries.next(limited(), Duration::MAX), None);
    }
}
