//! A JSON Schema, as text that is put together when it is first read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;

use memchr::memmem::Finder;

use crate::codec::kept::Kept;

const REFERENCE: &str = r##""$ref":"#/$defs/"##;

/// A JSON Schema as JSON text, which keeps the order of its properties. It dereferences to `str`.
///
/// A program holds each type's schema once, however many tools reach it. A tool's whole text is made when it is first read.
#[derive(Clone)]
pub struct Schema {
    own: Cow<'static, str>,
    definitions: Definitions,
}

/// Each is `"Name":{…}`, and they are sorted by name.
type DefinitionList = &'static [&'static str];

#[derive(Clone, Copy)]
enum Definitions {
    Own(DefinitionList),
    /// Those of a whole API. Given a reference, the compiler would go through them all again for each tool.
    Shared(fn() -> DefinitionList),
}

impl Schema {
    /// The object `own`, with those of `definitions` that it reaches under `$defs`.
    #[doc(hidden)]
    pub const fn linked(own: &'static str, definitions: DefinitionList) -> Self {
        Self { own: Cow::Borrowed(own), definitions: Definitions::Own(definitions) }
    }

    /// The same, with the definitions that all tools of an API share.
    #[doc(hidden)]
    pub const fn shared(own: &'static str, definitions: fn() -> DefinitionList) -> Self {
        Self { own: Cow::Borrowed(own), definitions: Definitions::Shared(definitions) }
    }

    fn definitions(&self) -> DefinitionList {
        match self.definitions {
            Definitions::Own(list) => list,
            Definitions::Shared(list) => list(),
        }
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        static KEPT: Kept<Box<str>> = Kept::new();
        let definitions = self.definitions();
        match self.own {
            Cow::Borrowed(own) if !definitions.is_empty() => KEPT.get(own, definitions, || self.whole().into()),
            _ => &self.own,
        }
    }

    /// The whole text, which is not kept. That suits work on every tool of a large API.
    pub(crate) fn whole(&self) -> Cow<'_, str> {
        let reached = self.reached();
        match self.own.strip_suffix('}').filter(|_| !reached.is_empty()) {
            Some(start) => format!(r#"{start},"$defs":{{{}}}}}"#, reached.join(",")).into(),
            None => Cow::Borrowed(&self.own),
        }
    }

    fn reached(&self) -> Vec<&'static str> {
        let definitions = self.definitions();
        let finder = Finder::new(REFERENCE);
        let (mut found, mut unread) = (BTreeSet::new(), vec![&*self.own]);
        while let Some(text) = unread.pop() {
            for start in finder.find_iter(text.as_bytes()) {
                let name = until_quote(&text[start + REFERENCE.len()..]);
                if let Ok(position) = definitions.binary_search_by_key(&name, |own| until_quote(&own[1..]))
                    && found.insert(position)
                {
                    unread.push(definitions[position]);
                }
            }
        }
        found.into_iter().map(|position| definitions[position]).collect()
    }
}

fn until_quote(text: &str) -> &str {
    text.split_once('"').map_or(text, |(start, _)| start)
}

impl Deref for Schema {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Schema {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T: Into<Cow<'static, str>>> From<T> for Schema {
    fn from(text: T) -> Self {
        Self { own: text.into(), definitions: Definitions::Own(&[]) }
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Schema {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Schema {}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.whole())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.whole(), f)
    }
}

/// It is written as a string.
impl serde::Serialize for Schema {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.whole())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_holds_the_definitions_that_it_reaches() {
        let definitions = &[r##""A":{"items":{"$ref":"#/$defs/B"}}"##, r#""A-1":{}"#, r##""B":{"$ref":"#/$defs/A"}"##];
        let schema = Schema::linked(r##"{"$ref":"#/$defs/B"}"##, definitions);
        assert_eq!(schema, format!(r##"{{"$ref":"#/$defs/B","$defs":{{{},{}}}}}"##, definitions[0], definitions[2]));
        let quoted = r##"{"description":"\"$ref\":\"#/$defs/A\"","default":{"$ref":"#/$defs/C"}}"##;
        assert_eq!(Schema::linked(quoted, definitions), quoted);
    }
}
