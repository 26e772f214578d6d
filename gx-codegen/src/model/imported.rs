//! What the command line shows of an OpenAPI description, beyond what is compiled.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `gx eject` reads some of it"))]

use std::collections::HashSet;

use crate::model::types::TypeId;
use crate::model::written::Written;
use crate::report::source::{FileId, Span};

/// An API's description.
pub(crate) struct Imported {
    /// `api.yml`
    pub file: FileId,
    /// How many schemas its tools reach.
    pub schemas: usize,
    /// Those that have a shape and became `any`, and why.
    pub untyped: Vec<(Span, String)>,
    /// The named types that a `tool.yml` can use.
    pub known_by_name: HashSet<TypeId>,
    /// Its servers, and how each security scheme is sent. `api.yml` has its own copy of these.
    pub settings: Vec<(String, String)>,
}

/// An operation as its description has it.
pub(crate) struct Source<'a> {
    pub path: &'a str,
    pub parameters: Vec<SourceParameter<'a>>,
    /// What `operations` sets for it that a `tool.yml` has under the same key, in the order that it applies.
    pub changes: Vec<(&'a str, Written<'a>)>,
    /// Where it is, and the schemes that it asks for.
    pub access: Access<'a>,
}

pub(crate) struct Access<'a> {
    /// Its own servers, if it is not at the API's.
    pub servers: Vec<String>,
    pub schemes: Vec<Vec<&'a str>>,
}

pub(crate) struct SourceParameter<'a> {
    pub location: &'static str,
    pub name: &'a str,
    pub input: &'a str,
}
