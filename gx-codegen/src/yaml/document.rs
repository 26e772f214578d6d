//! A parsed file, which can say how each value was typed and where it stands.

use std::cell::OnceCell;

use bumpalo::Bump;

use super::node::{Content, Node, Shape};
use super::revisit::Revisit;
use super::syntax::SyntaxError;
use super::{anchors, read};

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
            Content::Text(text) => Some(text),
            Content::List(_) | Content::Map(_) => None,
            _ => self.typed.get_or_init(|| self.revisit().scalars()).get(node.id).copied(),
        }
    }

    /// Where a scalar's text stands in the source, if it stands there just as it reads.
    pub fn verbatim_offset(&self, node: Node<'a>) -> Option<usize> {
        let offset = self.text(node)?.as_ptr().addr().checked_sub(self.source.as_ptr().addr())?;
        (offset < self.source.len()).then_some(offset)
    }

    /// Where a node starts in the source.
    pub fn offset(&self, node: Node<'a>) -> usize {
        let offset = self.verbatim_offset(node).or_else(|| self.revisit().offset(node.id));
        self.source.floor_char_boundary(offset.unwrap_or(0))
    }

    fn revisit(&self) -> Revisit<'_, 'a> {
        Revisit { source: self.source, index: self.index, shapes: &self.shapes, arena: self.arena }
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
