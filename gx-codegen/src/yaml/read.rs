//! The first pass: builds the tree, within limits.

use std::fmt;

use bumpalo::Bump;
use gx_core::json::Number;
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::node::{Content, Node, Shape};
use super::syntax::SyntaxError;

const MOST_LEVELS: usize = 64;
const MOST_NODES: usize = 100_000;
const MOST_TEXT: usize = 8 << 20;

pub(super) fn read<'a>(source: &'a str, arena: &'a Bump) -> Result<(usize, Node<'a>, Vec<Shape>), SyntaxError> {
    refuse_deep_brackets(source)?;
    let mut found = None;
    for (index, document) in serde_yaml::Deserializer::from_str(source).enumerate() {
        let mut tree = Tree::new(arena);
        let root = tree.deserialize(document).map_err(|error| tree.explain(source, &error))?;
        if !matches!(root.kind, Content::Null) && found.replace((index, root, tree.shapes)).is_some() {
            let offset = source.rfind("\n---").map_or(0, |line_break| line_break + 1);
            return Err(SyntaxError::new(
                offset,
                "the file holds more than one YAML document",
                "keep one, with no `---` inside it",
            ));
        }
    }
    Ok(found.unwrap_or_else(|| (0, Node { id: 0, kind: Content::Null }, vec![Shape::Scalar])))
}

/// The parser reads a whole file before it hands over a node, in time that grows with the square of its
/// bracket depth. So where brackets pile up, the start of the file is tried alone first, up to each of these.
pub(crate) fn deep_starts(source: &str) -> Vec<usize> {
    let (mut open, mut suspicious, mut starts) = (0_usize, 4 * MOST_LEVELS, Vec::new());
    if source.len() < 16 * suspicious {
        return starts;
    }
    let mut rest = source.as_bytes();
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => continue,
        }
        if open == suspicious {
            suspicious *= 2;
            starts.push(source.len() - rest.len() - 1);
        }
    }
    starts
}

/// The start of `source` up to one of its [`deep_starts`], for the parser. The line break decides which brackets are
/// keys, which the parser would otherwise wait for.
pub(crate) fn cut_at<'a>(source: &str, offset: usize, arena: &'a Bump) -> &'a str {
    arena.alloc_str(&format!("{}\n0,", &source[..offset]))
}

fn refuse_deep_brackets(source: &str) -> Result<(), SyntaxError> {
    for offset in deep_starts(source) {
        let arena = Bump::new();
        let mut tree = Tree::new(&arena);
        if let Err(error) = tree.deserialize(serde_yaml::Deserializer::from_str(cut_at(source, offset, &arena)))
            && tree.refusal.is_some()
        {
            return Err(tree.explain(source, &error));
        }
    }
    Ok(())
}

struct Tree<'a> {
    arena: &'a Bump,
    shapes: Vec<Shape>,
    depth: usize,
    text: usize,
    refusal: Option<(String, &'static str)>,
}

impl<'a> Tree<'a> {
    fn new(arena: &'a Bump) -> Self {
        Self { arena, shapes: Vec::with_capacity(128), depth: 0, text: 0, refusal: None }
    }

    fn explain(&mut self, source: &str, error: &serde_yaml::Error) -> SyntaxError {
        let offset = source.floor_char_boundary(error.location().map_or(0, |location| location.index()));
        match self.refusal.take() {
            Some((message, help)) => SyntaxError::new(offset, message, help),
            None => SyntaxError::from_parser(source, offset, &error.to_string()),
        }
    }

    fn refuse<E: de::Error>(&mut self, message: String, help: &'static str) -> E {
        E::custom(&self.refusal.insert((message, help)).0)
    }

    fn start<E: de::Error>(&mut self, shape: Shape) -> Result<usize, E> {
        const SMALLER: &str = "make it smaller; each alias counts in full";
        if self.shapes.len() == MOST_NODES {
            return Err(self.refuse(format!("the file expands past {MOST_NODES} nodes"), SMALLER));
        }
        if self.text > MOST_TEXT {
            return Err(self.refuse(format!("the file expands past {} MiB of text", MOST_TEXT >> 20), SMALLER));
        }
        if shape != Shape::Scalar {
            self.depth += 1;
            if self.depth > MOST_LEVELS {
                return Err(self.refuse(format!("the file nests deeper than {MOST_LEVELS} levels"), "flatten it"));
            }
        }
        self.shapes.push(shape);
        Ok(self.shapes.len() - 1)
    }

    fn scalar<E: de::Error>(&mut self, kind: Content<'a>) -> Result<Node<'a>, E> {
        if let Content::Text(text) = kind {
            self.text += text.len();
        }
        Ok(Node { id: self.start(Shape::Scalar)?, kind })
    }
}

impl<'a> DeserializeSeed<'a> for &mut Tree<'a> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Tree<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_none<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.scalar(Content::Null)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.scalar(Content::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node<'a>, E> {
        self.scalar(Content::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node<'a>, E> {
        self.scalar(Content::Number(Some(Number::Int(value))))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node<'a>, E> {
        self.scalar(Content::Number(Some(Number::from_i128(value.into()))))
    }

    fn visit_i128<E: de::Error>(self, _: i128) -> Result<Node<'a>, E> {
        self.scalar(Content::Number(None))
    }

    fn visit_u128<E: de::Error>(self, _: u128) -> Result<Node<'a>, E> {
        self.scalar(Content::Number(None))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node<'a>, E> {
        self.scalar(Content::Number(Number::finite(value)))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Node<'a>, E> {
        self.scalar(Content::Text(text))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node<'a>, E> {
        self.scalar(Content::Text(self.arena.alloc_str(text)))
    }

    fn visit_enum<A: EnumAccess<'a>>(self, _: A) -> Result<Node<'a>, A::Error> {
        Err(self.refuse("YAML reads a value that starts with `!` as a tag".into(), "put the value in quotes"))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> Result<Node<'a>, A::Error> {
        let (id, mut items) = (self.start(Shape::List)?, Vec::new());
        while let Some(item) = seq.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Node { id, kind: Content::List(self.arena.alloc_slice_copy(&items)) })
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let (id, mut entries) = (self.start(Shape::Map)?, Vec::new());
        while let Some(key) = map.next_key_seed(&mut *self)? {
            entries.push((key, map.next_value_seed(&mut *self)?));
        }
        self.depth -= 1;
        Ok(Node { id, kind: Content::Map(self.arena.alloc_slice_copy(&entries)) })
    }
}
