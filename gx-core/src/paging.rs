//! How a tool gets from one page to the next, as constant data.

use crate::pick::Expr;

/// The `paging` section.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paging<'a> {
    /// Where the next page is found.
    pub scheme: Scheme<'a>,
    /// The page's list, before `pick`. Without it, that is the whole reply.
    pub items: Option<Expr<'a>>,
    /// A falsy value of this marks the last page.
    pub more: Option<Expr<'a>>,
    /// The number of rows on all pages. Without it, a field with a usual name gives that.
    pub total: Option<Expr<'a>>,
    /// For each field on the way to `items`, whether the reply's schema requires it. Empty if that is not known.
    pub required: &'a [bool],
}

/// The name of an input, and then of each field on the way into it, as in `body.cursor`.
pub type InputPath<'a> = &'a [&'a str];

/// A way to page.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scheme<'a> {
    /// The `Link` header's `rel="next"`.
    Link,
    /// The next page's URL, which may be relative.
    Url(Expr<'a>),
    /// The next value of an input.
    Cursor(Expr<'a>, InputPath<'a>),
    /// An input that counts up, and the page that is sent when it is absent, if that is stated.
    Page(InputPath<'a>, Option<i64>),
    /// An input that grows by the number of items, and where it starts when it is absent.
    Offset(InputPath<'a>, i64),
}

impl<'a> Scheme<'a> {
    /// What finds the next page's URL or cursor in a reply's body.
    pub fn next_in_body(&self) -> Option<Expr<'a>> {
        if let Self::Url(next) | Self::Cursor(next, _) = self { Some(*next) } else { None }
    }

    /// Whether gx counts its way through the pages, with no word from the server on where the next one is.
    pub fn is_counted(&self) -> bool {
        matches!(self, Self::Page(..) | Self::Offset(..))
    }
}

/// The fields in which a reply says why it failed.
pub const FAILURE_WORDS: [&str; 3] = ["error", "errors", "message"];
/// The fields that are `false` in a reply that failed.
pub const SUCCESS_FLAGS: [&str; 2] = ["ok", "success"];
/// The fields that are `true` in a page that is not the last.
pub const MORE_FLAGS: [&str; 7] =
    ["has_more", "hasMore", "has_next", "hasNext", "has_next_page", "hasNextPage", "IsTruncated"];
