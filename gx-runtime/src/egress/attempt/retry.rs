//! When a request is sent again.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode, header};

const MOST_RETRIES: u32 = 2;

/// The retries that one request has used.
pub(in crate::egress) struct Retries {
    used: u32,
}

impl Retries {
    pub fn new() -> Self {
        Self { used: 0 }
    }

    /// How long to wait before another attempt, if one is left and the wait fits in `time_left`.
    pub fn next(&mut self, asked: Option<Duration>, time_left: Duration) -> Option<Duration> {
        // The jitter keeps callers that failed together from returning together.
        let wait = asked.unwrap_or_else(|| Duration::from_millis(fastrand::u64(100..200) << self.used));
        // The attempt itself needs some time too.
        let fits = wait.saturating_add(Duration::from_millis(100)) < time_left;
        (self.used < MOST_RETRIES && fits).then(|| {
            self.used += 1;
            wait
        })
    }
}

pub(in crate::egress) fn is_transient(status: StatusCode) -> bool {
    matches!(status.as_u16(), 429 | 502..=504)
}

/// The wait that `Retry-After` asks for, as seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    match text.parse::<f64>() {
        Ok(seconds) => Some(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)),
        Err(_) => Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(text: &str) -> Option<Duration> {
        retry_after(&HeaderMap::from_iter([(header::RETRY_AFTER, text.parse().unwrap())]))
    }

    #[test]
    fn reads_each_form_of_retry_after() {
        assert_eq!(wait("1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(wait("99999999999999999999999"), Some(Duration::MAX));
        assert_eq!(wait("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(wait("Fri, 31 Dec 9999 23:59:59 GMT").unwrap() > Duration::from_secs(3600));
        assert_eq!(wait("soon"), None);
    }
}
