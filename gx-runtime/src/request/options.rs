//! What a program sets for its calls, over what their tools say.

use std::fmt;
use std::time::Duration;

use crate::tool::Tool;

/// Settings for all of a client's calls, through [`ClientBuilder::options`](crate::ClientBuilder::options), or for some,
/// through [`Client::with`](crate::Client::with). A value that cannot be used fails the call.
///
/// ```
/// use gx_runtime::{Client, Options};
///
/// let client = Client::new();
/// let hasty = client.with(Options::new().header("X-Trace", "t").query("beta", "1").retries(0));
/// let patient = client.with(Options::new().timeout(None));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) query: Vec<(String, String)>,
    pub(crate) retries: Option<u32>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) memory: Option<usize>,
}

impl Options {
    /// Longer than any program runs, and short enough to add to the time.
    const FOREVER: Duration = Duration::from_hours(30 * 365 * 24);

    /// Options that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a header, in place of the tool's own. It cannot be one that carries a key, and no redirect takes it to
    /// another origin.
    pub fn header(mut self, name: impl AsRef<str>, value: impl ToString) -> Self {
        let name = name.as_ref().to_ascii_lowercase();
        self.headers.retain(|(own, _)| *own != name);
        self.headers.push((name, value.to_string()));
        self
    }

    /// Adds a query parameter, in place of the tool's own of that name. It cannot be one that carries a key.
    pub fn query(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.query.push((name.into(), value.to_string()));
        self
    }

    /// How many more times a request may be sent, where that is safe: 2 unless set.
    pub fn retries(mut self, count: u32) -> Self {
        self.retries = Some(count);
        self
    }

    /// Replaces the tool's `timeout`. With `None` there is no limit, as a watch needs.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = Some(timeout.into().map_or(Self::FOREVER, |timeout| timeout.min(Self::FOREVER)));
        self
    }

    /// Replaces the tool's `memory` for a reply and what is built from it. A function's own limit stays.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    pub(crate) fn timeout_for(&self, tool: &Tool) -> Duration {
        self.timeout.unwrap_or(tool.policy.timeout)
    }

    pub(crate) fn memory_for(&self, tool: &Tool) -> usize {
        self.memory.unwrap_or_else(|| tool.policy.reply_limit())
    }

    pub(crate) fn sets_parameter(&self, name: &str) -> bool {
        self.query.iter().any(|(own, _)| own == name)
    }

    /// These, with `later` over them.
    pub(crate) fn and(&self, later: Self) -> Self {
        Self {
            headers: replaced(&self.headers, later.headers),
            query: replaced(&self.query, later.query),
            retries: later.retries.or(self.retries),
            timeout: later.timeout.or(self.timeout),
            memory: later.memory.or(self.memory),
        }
    }
}

fn replaced(earlier: &[(String, String)], later: Vec<(String, String)>) -> Vec<(String, String)> {
    let mut pairs = earlier.to_vec();
    pairs.retain(|(name, _)| later.iter().all(|(other, _)| other != name));
    pairs.extend(later);
    pairs
}

/// Without the values, which may be secrets.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |pairs: &[(String, String)]| Vec::from_iter(pairs.iter().map(|(name, _)| name.clone()));
        f.debug_struct("Options")
            .field("headers", &names(&self.headers))
            .field("query", &names(&self.query))
            .field("retries", &self.retries)
            .field("timeout", &self.timeout)
            .field("memory", &self.memory)
            .finish()
    }
}
