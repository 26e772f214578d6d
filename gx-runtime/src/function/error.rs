use std::fmt;

use crate::error::Error;

/// How a function fails.
///
/// [`ToolError::new`] makes a message for the model. `?` on an error of gx keeps that error. `?` on any
/// other gives the model a fixed sentence and the log the detail, since nobody wrote it for a model.
pub struct ToolError(pub(super) Error);

impl ToolError {
    /// A failure that the model reads, such as "no customer has that id".
    pub fn new(message: impl Into<String>) -> Self {
        Self(Error::Tool(message.into()))
    }

    /// A failure that only the log shows. Use it with `map_err` where `?` does not apply, as for `anyhow::Error`.
    pub fn internal(detail: impl fmt::Display) -> Self {
        Self(Error::Crashed { detail: format!("{detail:#}") })
    }
}

impl<E: std::error::Error + 'static> From<E> for ToolError {
    fn from(error: E) -> Self {
        let error: &dyn std::error::Error = &error;
        if let Some(own) = error.downcast_ref::<Error>() {
            return Self(own.clone());
        }
        let causes: Vec<String> =
            std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect();
        Self::internal(causes.join(": "))
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
