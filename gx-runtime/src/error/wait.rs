//! How long a server asks its caller to wait.

use std::time::{Duration, SystemTime};

use http::HeaderMap;

/// A reset past this many seconds is a time since 1970, and no span.
const EARLIEST_TIME: f64 = 1e9;

/// A limit that is said to be reset already may be so by another clock.
const LEAST_UNTIL_RESET: Duration = Duration::from_secs(1);

/// The wait that a reply asks for: by `retry-after-ms`, by `Retry-After` as seconds or as a date, or until
/// `x-ratelimit-reset` where `x-ratelimit-remaining` is 0.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    invitation(headers).or_else(|| until_reset(headers))
}

/// The wait after which the server invites the same request again.
pub(crate) fn invitation(headers: &HeaderMap) -> Option<Duration> {
    let in_milliseconds = number(headers, "retry-after-ms").map(|milliseconds| milliseconds / 1e3);
    let span = in_milliseconds.or_else(|| number(headers, "retry-after")).map(seconds);
    span.or_else(|| Some(date(headers, "retry-after")?.duration_since(now(headers)).unwrap_or_default()))
}

fn until_reset(headers: &HeaderMap) -> Option<Duration> {
    number(headers, "x-ratelimit-remaining").filter(|remaining| *remaining <= 0.0)?;
    let reset = number(headers, "x-ratelimit-reset")?;
    let since_1970 = now(headers).duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let wait = if reset < EARLIEST_TIME {
        seconds(reset)
    } else if reset < EARLIEST_TIME * 1e3 {
        seconds(reset).saturating_sub(since_1970)
    } else {
        seconds(reset / 1e3).saturating_sub(since_1970)
    };
    Some(wait.max(LEAST_UNTIL_RESET))
}

/// By the server's own clock, where it gives that.
fn now(headers: &HeaderMap) -> SystemTime {
    date(headers, "date").unwrap_or_else(SystemTime::now)
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn number(headers: &HeaderMap, name: &str) -> Option<f64> {
    text(headers, name)?.parse().ok().filter(|number: &f64| !number.is_nan())
}

fn date(headers: &HeaderMap, name: &str) -> Option<SystemTime> {
    httpdate::parse_http_date(text(headers, name)?).ok()
}

fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count.max(0.0)).unwrap_or(Duration::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_way_to_ask_for_a_wait() {
        const SPENT: (&str, &str) = ("x-ratelimit-remaining", "0");
        for (headers, expected) in [
            (&[("retry-after", "1.5")][..], Some(1.5)),
            (&[("retry-after", "2"), ("retry-after-ms", "250")], Some(0.25)),
            (&[("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")], Some(0.0)),
            (&[("retry-after", "Sun, 13 Sep 2020 12:27:00 GMT")], Some(20.0)),
            (&[("retry-after", "soon")], None),
            (&[SPENT, ("x-ratelimit-reset", "1600000030")], Some(30.0)),
            (&[SPENT, ("x-ratelimit-reset", "1600000030000")], Some(30.0)),
            (&[SPENT, ("x-ratelimit-reset", "45")], Some(45.0)),
            (&[SPENT, ("x-ratelimit-reset", "1500000000")], Some(1.0)),
            (&[("x-ratelimit-remaining", "7"), ("x-ratelimit-reset", "45")], None),
            (&[("retry-after", "99999999999999999999999")], Some(Duration::MAX.as_secs_f64())),
        ] {
            let all = headers.iter().chain(&[("date", "Sun, 13 Sep 2020 12:26:40 GMT")]);
            let map = all.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            assert_eq!(retry_after(&map).map(|wait| wait.as_secs_f64()), expected, "{headers:?}");
        }
    }
}
