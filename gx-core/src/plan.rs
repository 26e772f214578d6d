//! What a call of a tool sends, and what it makes of the reply.

use crate::paging::Paging;
use crate::pick::{Expr, Need};
use crate::table::UNLISTED;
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
    /// The variants that a reply's status chooses, where its type is a union of several replies.
    pub by_status: ByStatus<'a>,
}

/// Each is a status as a description writes it, such as `202`, `4XX` or `default`, and the name of its variant.
pub type StatusVariants<'a> = &'a [(&'a str, &'a str)];

/// The variant for each status.
#[derive(Debug, Clone, Copy, Default)]
pub struct ByStatus<'a> {
    /// Of the result's type.
    pub result: StatusVariants<'a>,
    /// Of a failed reply's type.
    pub error: StatusVariants<'a>,
}

impl<'a> ByStatus<'a> {
    /// The variant of a result with `status`. Servers mix up 200 and 201, so one that is not described goes by its shape.
    pub fn result_variant(&self, status: u16) -> Option<&'a str> {
        variant(self.result, status)
    }

    /// The variant of a failed reply with `status`. One that is not described is none of the others.
    pub fn error_variant(&self, status: u16) -> Option<&'a str> {
        if self.error.is_empty() {
            return None;
        }
        Some(variant(self.error, status).unwrap_or(UNLISTED))
    }
}

fn variant<'a>(variants: StatusVariants<'a>, status: u16) -> Option<&'a str> {
    if variants.is_empty() {
        return None;
    }
    let spellings = [status.to_string(), format!("{}XX", status / 100), "default".into()];
    let described = |spelling: &String| variants.iter().find(|(status, _)| status.eq_ignore_ascii_case(spelling));
    spellings.iter().find_map(described).map(|(_, variant)| *variant)
}
