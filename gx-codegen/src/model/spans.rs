//! What the checks need to know of how an operation was written.

use gx_core::host::HostRule;

use crate::report::source::Span;

/// Where the parts of an operation stand.
#[derive(Default, Clone)]
pub(crate) struct Spans<'a> {
    pub name: Span,
    /// The host in `url`.
    pub origin: Span,
    /// The key `body`, `form` or `multipart`.
    pub payload: Span,
    /// The input that `paging` names.
    pub paging_input: Span,
    /// The key `paging`.
    pub paging: Span,
    /// Each entry of `calls`.
    pub calls: Vec<Span>,
    pub trust: Vec<(HostRule<'a>, Span)>,
    pub keys: Vec<KeySpans<'a>>,
    /// The names of all the shared inputs of its API.
    pub shared_inputs: Vec<&'a str>,
    /// The inputs that a mistyped placeholder seems to mean, which are then not also reported as unused.
    pub mistyped: Vec<&'a str>,
}

#[derive(Default, Clone)]
pub(crate) struct KeySpans<'a> {
    pub name: &'a str,
    pub key: Span,
    /// Each entry of its `hosts`.
    pub hosts: Vec<Span>,
}

impl Spans<'_> {
    pub fn key(&self, name: &str) -> Span {
        self.keys.iter().find(|key| key.name == name).map(|key| key.key).unwrap_or_default()
    }
}

/// The parts that could not be read whole. That has been reported, so no check misses what they might have held.
#[derive(Default, Clone, Copy)]
pub(crate) struct Unread {
    pub inputs: bool,
    pub network: bool,
    pub keys: bool,
    pub request: bool,
}

impl Unread {
    pub const ALL: Self = Self { inputs: true, network: true, keys: true, request: true };

    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            inputs: self.inputs || other.inputs,
            network: self.network || other.network,
            keys: self.keys || other.keys,
            request: self.request || other.request,
        }
    }
}
