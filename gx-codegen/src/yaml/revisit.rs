//! Further passes, which follow the shapes that the first one saw, to learn what serde_yaml does not tell:
//! `deserialize_str` gives any scalar as it was typed, and an error gives the position of its node.

use std::fmt;

use bumpalo::Bump;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::node::Shape;

/// What the first pass leaves for the others.
#[derive(Clone, Copy)]
pub(super) struct Revisit<'d, 'a> {
    pub source: &'a str,
    /// Which document of the stream to read.
    pub index: usize,
    pub shapes: &'d [Shape],
    pub arena: &'a Bump,
}

impl<'a> Revisit<'_, 'a> {
    /// The text of each node, by id.
    pub fn scalars(self) -> Vec<&'a str> {
        let mut walk = Revisitor { document: self, texts: Vec::with_capacity(self.shapes.len()), stop_at: usize::MAX };
        walk.run();
        walk.texts
    }

    pub fn offset(self, id: usize) -> Option<usize> {
        Some(Revisitor { document: self, texts: Vec::new(), stop_at: id }.run()?.location()?.index())
    }
}

struct Revisitor<'d, 'a> {
    document: Revisit<'d, 'a>,
    texts: Vec<&'a str>,
    stop_at: usize,
}

impl<'a> Revisitor<'_, 'a> {
    fn run(&mut self) -> Option<serde_yaml::Error> {
        let deserializer = serde_yaml::Deserializer::from_str(self.document.source).nth(self.document.index)?;
        self.deserialize(deserializer).err()
    }

    fn arrive<E: de::Error>(&mut self, text: &'a str) -> Result<(), E> {
        if self.texts.len() == self.stop_at {
            return Err(E::custom("here"));
        }
        self.texts.push(text);
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for &mut Revisitor<'_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.document.shapes.get(self.texts.len()) {
            Some(Shape::List | Shape::Map) => deserializer.deserialize_any(self),
            _ => deserializer.deserialize_str(self),
        }
    }
}

impl<'a> Visitor<'a> for &mut Revisitor<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("what the first pass saw")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<(), E> {
        self.arrive(text)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.arrive(if self.stop_at == usize::MAX { self.document.arena.alloc_str(text) } else { "" })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> Result<(), A::Error> {
        self.arrive("")?;
        while seq.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        self.arrive("")?;
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
