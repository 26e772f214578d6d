//! What an expression can use besides its input, and how it fails.

use gx_core::json::{Budget, OverBudget, Value};
use http::StatusCode;

/// Why an expression has no value.
#[derive(Debug, PartialEq)]
pub enum PickError {
    /// A function was given a value of the wrong type.
    InvalidType(String),
    /// The budget ran out.
    TooLarge,
}

impl From<OverBudget> for PickError {
    fn from(OverBudget: OverBudget) -> Self {
        Self::TooLarge
    }
}

pub(crate) struct Scope<'a> {
    /// Charged for what is allocated, and for what is searched or compared. Values share parts, so a small one can
    /// take any time to walk.
    pub budget: &'a Budget,
    /// What `status()` gives.
    pub status: Option<StatusCode>,
    /// What `event()` gives.
    pub event: Option<&'a Value>,
    /// What `header(name)` gives.
    pub header: &'a dyn Fn(&str) -> Option<String>,
}
