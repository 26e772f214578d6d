//! What a call of a tool sends, and what it makes of the reply.

use crate::paging::Paging;
use crate::pick::{Expr, Need};
use crate::template::Template;

/// The part of a tool that only its calls read.
#[derive(Debug, Clone, Copy)]
pub struct Plan<'a> {
    /// An http tool's request.
    pub request: Option<&'a Template<'a>>,
    /// The body is read as JSON, whatever its label.
    pub reads_json: bool,
    /// A typed result can be read straight from the JSON, since no expression needs a tree of it.
    pub reads_directly: bool,
    /// Whether the tool's format holds only for a result whose rows make a table, and any other is JSON.
    pub adapts_format: bool,
    /// The part of a reply that the expressions can read.
    pub need: &'a Need<'a>,
    /// `response.pick`
    pub pick: Option<&'a Expr<'a>>,
    /// `response.error`
    pub error: Option<&'a Expr<'a>>,
    /// `errors.message`
    pub error_message: Option<&'a Expr<'a>>,
    /// `paging`
    pub paging: Option<&'a Paging<'a>>,
}
