use std::fmt;

use gx_core::text::listed;

use super::name::safe_name;
use super::spec::Spec;

/// Why a [`Registry`](super::Registry) cannot do what it was asked.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// No tool has this name.
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The names that may have been meant.
        nearest: Vec<String>,
    },
    /// A tool has this name already.
    Duplicate {
        /// The name.
        name: String,
    },
    /// Two tools would have one name in a provider's definitions.
    Collision {
        /// Their names in the registry.
        names: [String; 2],
    },
    /// A custom tool's spec cannot be used.
    InvalidSpec {
        /// The tool.
        name: String,
        /// What is wrong.
        problem: String,
    },
}

impl RegistryError {
    pub(super) fn collision(first: &Spec, second: &Spec) -> Self {
        Self::Collision { names: [first, second].map(|spec| spec.name.to_string()) }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { name, nearest } if nearest.is_empty() => write!(f, "there is no tool named `{name}`"),
            Self::Unknown { name, nearest } => {
                write!(f, "there is no tool named `{name}`; the nearest are {}", listed(nearest))
            }
            Self::Duplicate { name } => write!(f, "a tool named `{name}` is already registered"),
            Self::Collision { names: [first, second] } => {
                write!(f, "`{first}` and `{second}` would both be `{}` to a model provider", safe_name(first))
            }
            Self::InvalidSpec { name, problem } => write!(f, "the tool {name:?} cannot be registered: {problem}"),
        }
    }
}

impl std::error::Error for RegistryError {}
