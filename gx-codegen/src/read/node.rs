//! Reads scalars, lists and maps, and says what is wrong when a node is something else.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use gx_core::json::Number;
use gx_core::text::{abridged, listed, nearest};

use crate::read::reader::{Entry, Reader};
use crate::yaml::{Content, Node};

impl<'a> Reader<'_, 'a> {
    /// Reports that `entry` is not `expected`.
    pub fn mismatch<T>(&self, entry: Entry<'a>, expected: &str, help: &str) -> Option<T> {
        if let Some(name) = self.unquoted_placeholder(entry.value) {
            return self.unquoted(entry, name);
        }
        let found = match entry.value.kind {
            Content::List(_) => "a list".into(),
            Content::Map(_) => "a map".into(),
            Content::Null => "empty".into(),
            Content::Text(text) => format!("the text {:?}", abridged(text, 40)),
            _ => format!("`{}`", abridged(self.document.text(entry.value).unwrap_or_default(), 40)),
        };
        self.error(entry, format!("`{}` must be {expected}, but is {found}", entry.name), help)
    }

    /// The name in `{name}`, if `node` is that, written without quotes.
    pub fn unquoted_placeholder(&self, node: Node<'a>) -> Option<&'a str> {
        let Content::Map([(key, Node { kind: Content::Null, .. })]) = node.kind else { return None };
        let (name, start) = (self.document.text(*key)?, self.document.verbatim_offset(*key)?);
        let (before, after) = (&self.document.source[..start], &self.document.source[start + name.len()..]);
        (before.trim_end().ends_with('{') && after.trim_start().starts_with('}')).then_some(name)
    }

    pub fn unquoted<T>(&self, entry: Entry<'a>, name: &str) -> Option<T> {
        let at = if let Content::Map([(key, _)]) = entry.value.kind { *key } else { entry.key };
        self.error(at, format!("YAML reads `{{{name}}}` without quotes as a map"), format!("write \"{{{name}}}\""))
    }

    /// A scalar, as it was typed.
    pub fn text(&self, entry: Entry<'a>) -> Option<&'a str> {
        let help = "write one value; put it in quotes if it starts with `[` or `{`";
        self.document.text(entry.value).or_else(|| self.mismatch(entry, "text", help))
    }

    /// Text without the space around it, whose number of characters is in `length`.
    pub fn prose(&self, entry: Entry<'a>, length: RangeInclusive<usize>) -> Option<&'a str> {
        let text = self.text(entry)?.trim();
        let (count, (least, most)) = (text.chars().count(), length.into_inner());
        let (bound, help) = match count {
            _ if count < least => (format!("at least {least}"), "say more"),
            _ if count > most => (format!("at most {most}"), "shorten it"),
            _ => return Some(text),
        };
        self.error(entry, format!("`{}` must have {bound} characters, but has {count}", entry.name), help)
    }

    pub fn flag(&self, entry: Entry<'a>) -> Option<bool> {
        match entry.value.kind {
            Content::Bool(value) => Some(value),
            _ => self.mismatch(entry, "true or false", "write `true` or `false`, without quotes"),
        }
    }

    pub fn number(&self, entry: Entry<'a>) -> Option<Number> {
        match entry.value.kind {
            Content::Number(Some(number)) => Some(number),
            _ => self.mismatch(entry, "a number", "write a finite number within 64 bits, without quotes or separators"),
        }
    }

    pub fn count(&self, entry: Entry<'a>) -> Option<usize> {
        // The generated code must also compile where `usize` has 32 bits.
        match entry.value.kind {
            Content::Number(Some(number)) if let Some(Ok(count)) = number.as_i64().map(u32::try_from) => {
                Some(count as usize)
            }
            _ => self.mismatch(entry, "a whole number from 0 to 4294967295", "write one, without quotes"),
        }
    }

    /// The value that goes with the word that `entry` holds.
    pub fn keyword<T: Copy>(&self, entry: Entry<'a>, options: &[(&str, T)]) -> Option<T> {
        let word = self.text(entry)?;
        options.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).or_else(|| {
            let names = || options.iter().map(|(name, _)| *name);
            let help = nearest(word, names()).map_or_else(
                || format!("write one of {}", listed(names())),
                |meant| format!("did you mean `{meant}`?"),
            );
            self.error(entry, format!("`{}` cannot be `{}`", entry.name, abridged(word, 40)), help)
        })
    }

    /// The items of a list of at most `most`. Nothing at all is an empty list.
    pub fn list(&self, entry: Entry<'a>, most: usize) -> Option<Vec<Entry<'a>>> {
        let items = match entry.value.kind {
            Content::List(items) => items,
            Content::Null => &[],
            _ => return self.mismatch(entry, "a list", "put it in brackets, as in `[a, b]`"),
        };
        self.at_most(entry, items.len(), most)?;
        Some(items.iter().map(|item| entry.item(*item)).collect())
    }

    pub fn at_most(&self, entry: Entry<'a>, count: usize, most: usize) -> Option<()> {
        if count <= most {
            return Some(());
        }
        self.error(entry.key, format!("`{}` has {count} entries; the most is {most}", entry.name), "remove some")
    }

    /// The entries of a map whose keys are the author's. No list of keys can show up a slip in one, so this looks.
    pub fn map(&self, entry: Entry<'a>) -> Option<Vec<Entry<'a>>> {
        let mut entries = self.entries(entry)?;
        entries.retain(|own| {
            let slip = self.slip(*own);
            slip.inspect(|help| self.report(own.key, format!("`{}` has no value", abridged(own.name, 60)), *help))
                .is_none()
        });
        Some(entries)
    }

    /// The fix, if YAML has made a key with no value of something that was meant otherwise.
    pub fn slip(&self, entry: Entry<'a>) -> Option<&'static str> {
        if !matches!(entry.value.kind, Content::Null) || self.document.text(entry.value) != Some("") {
            return None;
        }
        let after = &self.document.source[self.document.verbatim_offset(entry.key)? + entry.name.len()..];
        match after.trim_start_matches(['"', '\'']).trim_start().strip_prefix(':') {
            None if entry.name.contains(':') => Some("put a space after the colon"),
            None => Some("inside `{…}` a comma ends a value; put a value that holds one in quotes"),
            Some(value) => (value.trim_start_matches(' ').strip_prefix('#')?.starts_with(char::is_alphanumeric))
                .then_some("YAML reads `#` as the start of a comment; put the value in quotes"),
        }
    }

    /// The entries of a map in file order, with `<<` applied. Nothing at all is an empty map.
    pub fn entries(&self, entry: Entry<'a>) -> Option<Vec<Entry<'a>>> {
        let pairs = match entry.value.kind {
            Content::Map(pairs) if self.unquoted_placeholder(entry.value).is_none() => pairs,
            Content::Null => &[],
            _ => return self.mismatch(entry, "a map", "write `key: value` pairs, with a space after each colon"),
        };
        let mut own = Vec::with_capacity(pairs.len());
        let mut names = NameSet::default();
        for &(key, value) in pairs {
            match self.document.text(key) {
                Some(name) if names.insert(name) => own.push(Entry { name, key, value }),
                Some(name) => self.report(key, format!("`{name}` is given twice"), "remove one"),
                None => {
                    self.report(key, "a key must be text", "if this is a placeholder, put the whole value in quotes")
                }
            }
        }
        let is_quoted = |key| self.document.source[..self.document.offset(key)].ends_with(['"', '\'']);
        if let Some(position) = own.iter().position(|entry| entry.name == "<<" && !is_quoted(entry.key)) {
            let merge = own[position];
            let sources =
                if matches!(merge.value.kind, Content::List(_)) { self.list(merge, usize::MAX)? } else { vec![merge] };
            let merged = sources.into_iter().filter_map(|source| self.entries(source)).flatten();
            own.splice(position..=position, merged.filter(|entry| names.insert(entry.name)).collect::<Vec<_>>());
        }
        Some(own)
    }
}

/// A set that is a list while it is small, since the generator runs unoptimised, where hashing is slow.
#[derive(Default)]
struct NameSet<'a> {
    few: Vec<&'a str>,
    many: Option<HashSet<&'a str>>,
}

impl<'a> NameSet<'a> {
    fn insert(&mut self, name: &'a str) -> bool {
        if self.few.contains(&name) {
            return false;
        }
        if self.few.len() < 16 {
            self.few.push(name);
            return true;
        }
        self.many.get_or_insert_default().insert(name)
    }
}
