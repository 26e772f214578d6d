use std::fmt;

use gx_core::text::counted;
use gx_runtime::RegistryError;

/// Why an [`Agent`](super::Agent) gave no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentError {
    /// The model was still calling tools after this many turns.
    OutOfTurns(usize),
    /// The model's server could not be reached, refused, or answered with something else.
    Model(String),
    /// The tools cannot be described to a model.
    Tools(RegistryError),
}

impl From<RegistryError> for AgentError {
    fn from(error: RegistryError) -> Self {
        Self::Tools(error)
    }
}

impl fmt::Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfTurns(turns) => {
                write!(f, "the model gave no answer in {}; allow it more", counted(*turns, "turn"))
            }
            Self::Model(why) => f.write_str(why),
            Self::Tools(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for AgentError {}
