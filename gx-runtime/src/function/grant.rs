//! What one call's function may know.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::egress::{Placeholders, Session};

/// It crosses to a worker, so it holds no key that is not pass-in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Grant {
    pub caller: Option<String>,
    pub base_url: Option<String>,
    pub time_left: Duration,
    pub readable: Vec<(String, String)>,
    pub placeholders: Placeholders,
}

impl Grant {
    pub fn new(session: &Session, placeholders: Placeholders) -> Self {
        Self {
            caller: session.caller().map(str::to_owned),
            base_url: session.base_url().map(str::to_owned),
            time_left: session.deadline().left(),
            readable: session.readable(),
            placeholders,
        }
    }
}
