//! A document's elements, in the order that they open.

use std::borrow::Cow;
use std::ops::Range;

use gx_core::json::{Budget, MAX_DEPTH};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, Event};
use quick_xml::{Reader, XmlVersion};

use crate::response::decode::error::DecodeError;

/// A name is read again for each element under it, so its length has a limit.
const LONGEST_NAME: usize = 1000;

const ROOM_FOR_PIECES: usize = 32;

/// A small document gets room for all its elements at once, by the size of a short one.
const MOST_RESERVED: usize = 512;
const SHORT_ELEMENT: usize = 24;

pub(super) struct Document<'t> {
    source: &'t str,
    nodes: Vec<ElementData<'t>>,
    attributes: Vec<(&'t str, Cow<'t, str>)>,
}

struct ElementData<'t> {
    name: &'t str,
    /// Where the name starts after any prefix.
    local_start: u16,
    /// Its own text, without that of its children.
    text: Cow<'t, str>,
    /// Whether that is more than white space.
    has_text: bool,
    attributes: Range<usize>,
    /// Where its content is in the source.
    content: Range<usize>,
    parent: Option<usize>,
    /// The position after its last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'d> {
    document: &'d Document<'d>,
    position: usize,
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

fn malformed(cause: impl ToString) -> DecodeError {
    DecodeError::Xml(cause.to_string())
}

impl<'t> Document<'t> {
    pub fn parse(source: &'t str, budget: &Budget) -> Result<Self, DecodeError> {
        // The parser would skip a byte order mark without counting it.
        let source = source.trim_start_matches('\u{feff}');
        let nodes = Vec::with_capacity(MOST_RESERVED.min(source.len() / SHORT_ELEMENT));
        let mut document = Self { source, nodes, attributes: Vec::new() };
        let mut reader = Reader::from_str(source);
        let mut open: Vec<usize> = Vec::new();
        loop {
            let start = reader.buffer_position() as usize;
            // The parser's own words may quote the reply.
            let event = reader.read_event().map_err(|_| malformed(format!("it is malformed after byte {start}")))?;
            let end = reader.buffer_position() as usize;
            match event {
                Event::Start(tag) => {
                    let position = document.open(start..end, tag.len(), tag.name().0.len(), &open, budget)?;
                    open.push(position);
                }
                Event::Empty(tag) => _ = document.open(start..end, tag.len(), tag.name().0.len(), &open, budget)?,
                Event::End(_) => {
                    let count = document.nodes.len();
                    if let Some(node) = open.pop().map(|position| &mut document.nodes[position]) {
                        node.end = count;
                        node.content.end = start;
                    }
                }
                Event::Text(text) => document.push_text(text.xml10_content(), &open, budget)?,
                Event::CData(text) => document.push_text(text.xml10_content(), &open, budget)?,
                Event::GeneralRef(reference) => document.push_text(resolve(&reference)?, &open, budget)?,
                Event::Eof if document.nodes.is_empty() => return Err(malformed("it has no element")),
                Event::Eof if open.is_empty() => return Ok(document),
                Event::Eof => return Err(malformed("it is cut short")),
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            }
        }
    }

    /// Adds the element whose tag is at `span`, with `length` bytes between its brackets.
    fn open(
        &mut self,
        span: Range<usize>,
        length: usize,
        name_length: usize,
        open: &[usize],
        budget: &Budget,
    ) -> Result<usize, DecodeError> {
        let position = self.nodes.len();
        if open.is_empty() && position > 0 {
            return Err(malformed("it has more than one root"));
        }
        // Each level can be both a list and an object in it.
        if 2 * open.len() >= MAX_DEPTH {
            return Err(malformed(format!("it nests deeper than {} levels", MAX_DEPTH / 2)));
        }
        // An event lends its parts only for as long as it lives, so they are taken from the source.
        let tag = self.source.get(span.start + 1..).and_then(|rest| rest.get(..length)).unwrap_or_default();
        let first_attribute = self.attributes.len();
        let mut attributes = (length > name_length).then(|| Attributes::new(tag, name_length));
        for attribute in attributes.iter_mut().flat_map(|all| all.with_checks(false)) {
            let faulty =
                || malformed(format!("an attribute after byte {} is malformed, or uses an entity", span.start));
            let attribute = attribute.map_err(|_| faulty())?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| faulty())?;
            budget.spend(2 * size_of::<(&str, Cow<'_, str>)>() + value.len())?;
            self.attributes.push((short(attribute.key.0)?, value));
        }
        budget.spend(2 * size_of::<ElementData<'_>>())?;
        let name = short(tag.get(..name_length).unwrap_or_default())?;
        self.nodes.push(ElementData {
            name,
            local_start: (name.len() - split_name(name).1.len()) as u16,
            text: Cow::Borrowed(""),
            has_text: false,
            attributes: first_attribute..self.attributes.len(),
            content: span.end..span.end,
            parent: open.last().copied(),
            end: position + 1,
        });
        Ok(position)
    }

    fn push_text(&mut self, text: Cow<'t, str>, open: &[usize], budget: &Budget) -> Result<(), DecodeError> {
        let is_blank = text.trim_ascii().is_empty();
        let Some(&position) = open.last() else {
            return if is_blank { Ok(()) } else { Err(malformed("it has text outside its root")) };
        };
        let has_children = self.nodes.len() > position + 1;
        let node = &mut self.nodes[position];
        node.has_text |= !is_blank;
        if node.text.is_empty() {
            node.text = text;
        } else if node.has_text || !has_children {
            budget.spend(2 * text.len())?;
            if let Cow::Borrowed(start) = node.text {
                // An entity ends a piece, so more of them are likely.
                node.text = Cow::Owned(String::with_capacity(start.len() + text.len() + ROOM_FOR_PIECES) + start);
                budget.spend(ROOM_FOR_PIECES)?;
            }
            node.text.to_mut().push_str(&text);
        }
        Ok(())
    }

    pub fn root(&self) -> Element<'_> {
        Element { document: self, position: 0 }
    }
}

fn short(name: &str) -> Result<&str, DecodeError> {
    if name.len() > LONGEST_NAME {
        return Err(malformed(format!("it has a name of more than {LONGEST_NAME} bytes")));
    }
    Ok(name)
}

/// An entity that the document declares is never expanded: it could name a file, or grow without end.
fn resolve(reference: &BytesRef<'_>) -> Result<Cow<'static, str>, DecodeError> {
    match reference.resolve_char_ref() {
        Ok(Some(character)) => Ok(character.to_string().into()),
        Ok(None) => {
            resolve_xml_entity(reference).map(Cow::Borrowed).ok_or_else(|| malformed("it uses an entity of its own"))
        }
        Err(_) => Err(malformed("it refers to a character that there is not")),
    }
}

/// The prefix of a name, and the rest.
pub(super) fn split_name(name: &str) -> (Option<&str>, &str) {
    // Names are too short for a searcher to pay.
    let colon = name.bytes().position(|byte| byte == b':');
    colon.map_or((None, name), |colon| (Some(&name[..colon]), &name[colon + 1..]))
}

impl<'d> Element<'d> {
    fn data(self) -> &'d ElementData<'d> {
        &self.document.nodes[self.position]
    }

    /// With any prefix.
    pub fn name(self) -> &'d str {
        self.data().name
    }

    pub fn local_name(self) -> &'d str {
        &self.name()[self.data().local_start.into()..]
    }

    pub fn prefix(self) -> Option<&'d str> {
        usize::from(self.data().local_start).checked_sub(1).map(|colon| &self.name()[..colon])
    }

    pub fn text(self) -> &'d str {
        &self.data().text
    }

    pub fn has_text(self) -> bool {
        self.data().has_text
    }

    /// All that stands between its tags, as it is written.
    pub fn markup(self) -> &'d str {
        self.document.source.get(self.data().content.clone()).unwrap_or_default()
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'d str, &'d str)> {
        self.document.attributes[self.data().attributes.clone()].iter().map(|(name, value)| (*name, &**value))
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { position: self.data().parent?, ..self })
    }

    /// Whether neither of the elements beside it has its name.
    pub fn is_only_of_its_name(self) -> bool {
        let ElementData { name, parent, end, .. } = self.data();
        let is_twin = |other: &ElementData<'_>| other.parent == *parent && other.name == *name;
        let nodes = &self.document.nodes;
        let mut before = std::iter::successors(self.position.checked_sub(1), |position| nodes[*position].parent);
        !nodes.get(*end).is_some_and(is_twin) && !before.any(|position| is_twin(&nodes[position]))
    }

    pub fn has_children(self) -> bool {
        self.data().end > self.position + 1
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.data().end;
        let at = move |position| (position < end).then_some(Self { position, ..self });
        std::iter::successors(at(self.position + 1), move |child| at(child.data().end))
    }

    /// The namespace that `prefix` stands for here, or without one the default.
    pub fn namespace(self, prefix: Option<&str>, budget: &Budget) -> Result<Option<&'d str>, DecodeError> {
        let declares = |name: &str| match prefix {
            Some(_) => name.strip_prefix("xmlns:") == prefix,
            None => name == "xmlns",
        };
        for element in std::iter::successors(Some(self), |own| own.parent()) {
            // The search is charged, so that many attributes cannot make it long.
            budget.spend(element.data().attributes.len())?;
            if let Some((_, namespace)) = element.attributes().find(|(name, _)| declares(name)) {
                return Ok(Some(namespace));
            }
        }
        Ok(None)
    }
}
