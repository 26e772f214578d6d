//! The values of a YAML file.

use gx_core::json::Number;

/// A value in a YAML file, with aliases expanded.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    /// The position in a depth-first walk.
    pub id: usize,
    pub kind: Content<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    Null,
    Bool(bool),
    /// `None` for what JSON cannot hold exactly: `.inf`, `.nan`, or an integer past 64 bits.
    Number(Option<Number>),
    Text(&'a str),
    List(&'a [Node<'a>]),
    /// With `<<` not yet applied, and with any duplicate keys.
    Map(&'a [(Node<'a>, Node<'a>)]),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Scalar,
    List,
    Map,
}
