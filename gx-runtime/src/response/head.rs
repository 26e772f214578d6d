//! The status and headers of a reply.

use std::sync::{Arc, OnceLock};

use http::{HeaderMap, HeaderName, StatusCode};

use crate::redact::Redactor;
use crate::response::decode::headers::joined;

/// Few callers read the headers, so keys are hidden in them only on demand. It has no `Debug`, on purpose.
#[derive(Clone)]
pub(crate) struct Head {
    pub status: StatusCode,
    /// As received.
    pub raw: HeaderMap,
    pub redactor: Arc<Redactor>,
    hidden: OnceLock<Box<HeaderMap>>,
}

impl Head {
    pub fn new(status: StatusCode, raw: HeaderMap, redactor: Arc<Redactor>) -> Self {
        Self { status, raw, redactor, hidden: OnceLock::new() }
    }

    pub fn headers(&self) -> &HeaderMap {
        self.hidden.get_or_init(|| Box::new(self.redactor.headers(&self.raw)))
    }

    /// One header, with keys hidden.
    pub fn header(&self, name: &str) -> Option<String> {
        let key = HeaderName::try_from(name).ok()?;
        let alone = self.raw.get_all(&key).iter().map(|value| (key.clone(), value.clone())).collect();
        joined(&self.redactor.headers(&alone), name)
    }
}
