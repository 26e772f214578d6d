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
    /// An input that counts up, and the number of the page that is sent when it is absent.
    Page(InputPath<'a>, i64),
    /// An input that grows by the number of items, and where it starts when it is absent.
    Offset(InputPath<'a>, i64),
}

impl Scheme<'_> {
    /// Whether gx counts its way through the pages, with no word from the server on where the next one is.
    pub fn is_counted(&self) -> bool {
        matches!(self, Self::Page(..) | Self::Offset(..))
    }
}
