//! YAML as a tree. Descriptions, which are larger and sloppier, have one of their own in `openapi`.

mod anchors;
mod read;
mod revisit;
mod syntax;

use std::cell::OnceCell;

use bumpalo::Bump;
use gx_core::json::Number;

pub(crate) use read::{cut_at, deep_starts};
pub(crate) use syntax::SyntaxError;

/// A value in a YAML file, with aliases expanded.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    /// The position in a depth-first walk.
    pub id: usize,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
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
enum Shape {
    Scalar,
    List,
    Map,
}

pub(crate) struct Document<'a> {
    pub source: &'a str,
    pub root: Node<'a>,
    arena: &'a Bump,
    /// Which document of the stream this is; any others are empty.
    index: usize,
    shapes: Vec<Shape>,
    /// Each scalar as it was typed. That takes a second pass, so only a file that needs it pays.
    typed: OnceCell<Vec<&'a str>>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str, arena: &'a Bump) -> Result<Self, SyntaxError> {
        let (index, root, shapes) = read::read(source, arena)?;
        anchors::refuse_repeats(source)?;
        Ok(Self { source, root, arena, index, shapes, typed: OnceCell::new() })
    }

    /// A scalar as it was typed, so that `1.10` is not `1.1`.
    pub fn text(&self, node: Node<'a>) -> Option<&'a str> {
        match node.kind {
            Kind::Text(text) => Some(text),
            Kind::List(_) | Kind::Map(_) => None,
            _ => self.typed.get_or_init(|| revisit::scalars(self)).get(node.id).copied(),
        }
    }

    /// Where a scalar's text stands in the source, if it stands there just as it reads.
    pub fn verbatim_offset(&self, node: Node<'a>) -> Option<usize> {
        let offset = self.text(node)?.as_ptr().addr().checked_sub(self.source.as_ptr().addr())?;
        (offset < self.source.len()).then_some(offset)
    }

    /// Where a node starts in the source.
    pub fn offset(&self, node: Node<'a>) -> usize {
        let offset = self.verbatim_offset(node).or_else(|| revisit::offset(self, node.id));
        self.source.floor_char_boundary(offset.unwrap_or(0))
    }
}

/// JSON writes an emoji as two escapes, which the YAML parser takes only as one.
pub(crate) fn with_yaml_escapes(text: String) -> String {
    if text.trim_start().starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok() {
        gx_core::json::replace_surrogates(&text, |pair| {
            pair.map_or("\\ud800".into(), |c| format!("\\U{:08x}", u32::from(c)))
        })
    } else {
        text
    }
}

/// Whether `c` looks like a space, though YAML does not read it as one.
pub(crate) fn is_special_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}
