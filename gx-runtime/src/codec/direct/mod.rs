//! Reads a result from JSON text straight into its type, with no tree between.
//!
//! It takes only what is regular. At a fault, a repeated key or an echoed key it gives up, and the caller reads the
//! text through a tree, which has the words for each of those.

pub(crate) mod pick;

use gx_core::json::{Budget, MAX_DEPTH, Parser, Scrub, Token};
use gx_core::table::{Fields, Presence};

use crate::codec::read::{Mode, Reader};
use crate::codec::source::Source;
use crate::codec::typed::{List, Place, Record, Typed, address, boxed_size};
use crate::codec::violation::{Path, Violations};

pub(crate) struct Direct<'a> {
    parser: Parser<'a>,
    budget: &'a Budget,
    violations: Violations,
    scratch: Scratch,
}

#[derive(Default)]
pub(crate) struct Scratch {
    /// For each field of each open record, whether its key has come.
    seen: Vec<Seen>,
    unescaped: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    No,
    AsAbsent,
    Yes,
}

impl<'a> Direct<'a> {
    #[inline]
    pub fn new(text: &'a str, budget: &'a Budget, scrub: Option<&'a dyn Scrub>) -> Self {
        let parser = Parser::new(text, budget, scrub);
        Self { parser, budget, violations: Violations::default(), scratch: Scratch::default() }
    }

    /// Reads a text of one value into `target`, which is a blank. Gives the number of values in it, at every depth.
    pub fn whole(mut self, target: &mut dyn Typed) -> Option<usize> {
        self.read(target, None, MAX_DEPTH)?;
        self.end()
    }

    fn end(&mut self) -> Option<usize> {
        self.parser.scanner.peek().is_none().then(|| self.parser.scanner.values())
    }

    /// Reads the object that the text starts with into `target`, which is a blank, and gives the length of its text.
    /// `scratch` keeps its room from one to the next.
    #[inline]
    pub fn first(mut self, target: &mut dyn Typed, scratch: &mut Scratch) -> Option<usize> {
        self.scratch = std::mem::take(scratch);
        (self.parser.scanner.peek()? == b'{').then(|| self.read(target, None, MAX_DEPTH))??;
        *scratch = self.scratch;
        Some(self.parser.scanner.position())
    }

    fn read(&mut self, target: &mut dyn Typed, key: Option<&str>, levels: usize) -> Option<()> {
        let address = address(target);
        match (target.place(), self.parser.scanner.peek()?) {
            (Place::Text(place), b'"') => {
                *place = self.text(key)?.to_owned();
                self.budget.spend(place.len()).ok()
            }
            (Place::Choice(choice), b'"') => {
                let (budget, text) = (self.budget, self.text(key)?);
                (budget.spend(text.len()).is_ok() && choice.set(text, choice.position(text))).then_some(())
            }
            (Place::Optional(optional), b'n') => self.parser.scanner.token().ok().map(|_| optional.set_null()),
            (Place::Optional(optional), _) => self.read(optional.fill(), key, levels),
            (Place::Record(record), b'{') if record.fields().2.is_none() => {
                self.budget.spend(boxed_size(record, address)).ok()?;
                self.record(record, levels.checked_sub(1)?)
            }
            (Place::Integer(place), b'0'..=b'9') if let Some(integer) = self.integer() => {
                *place = integer;
                Some(())
            }
            (Place::Bool(place), first @ (b't' | b'f')) => {
                self.parser.scanner.token().ok().map(|_| *place = first == b't')
            }
            (Place::List(list), b'[') => {
                self.parser.scanner.token().ok()?;
                let mut is_first = true;
                while self.parser.scanner.next_item(std::mem::take(&mut is_first)).ok()? {
                    let item = self.new_item(list)?;
                    self.read(item, None, levels.checked_sub(1)?)?;
                }
                (levels > 0).then_some(())
            }
            // A union must see its value more than once. A number takes no allocation this way.
            _ => {
                let value = self.parser.whole_value(key, levels).ok()?;
                self.by_reader(|reader| reader.read(target, Source::Ordered(&value), &[], &Path::Result))
            }
        }
    }

    /// Takes the next number if it is a plain integer.
    #[inline]
    fn integer(&mut self) -> Option<i64> {
        let mut ahead = self.parser.scanner;
        let Ok(Token::Number(digits)) = ahead.token() else { return None };
        let integer = digits.parse().ok().filter(|_| self.parser.scrub_for(digits).is_none())?;
        self.parser.scanner = ahead;
        Some(integer)
    }

    #[inline]
    fn text(&mut self, key: Option<&str>) -> Option<&str> {
        let Token::String(quoted) = self.parser.scanner.token().ok()? else { return None };
        self.budget.allocate::<u8>(if quoted.has_escapes { quoted.raw.len() } else { 0 }).ok()?;
        let text = quoted.text(&mut self.scratch.unescaped);
        let hidden = self.parser.scrub_for(text).and_then(|scrub| scrub.text(text).or_else(|| scrub.field(key?, text)));
        hidden.is_none().then_some(text)
    }

    #[inline]
    fn new_item<'l>(&self, list: &'l mut dyn List) -> Option<&'l mut dyn Typed> {
        // A list's room doubles, and starts at four.
        let (count, size) = list.measure();
        self.budget.spend(size * if count == 0 { 4 } else { 2 }).ok()?;
        Some(list.push_blank())
    }

    fn record(&mut self, record: &mut dyn Record, levels: usize) -> Option<()> {
        let (Fields(_, fields, _), start) = (record.fields(), self.scratch.seen.len());
        self.scratch.seen.resize(start + fields.len(), Seen::No);
        self.parser.scanner.token().ok()?;
        let (mut is_first, mut next, mut given) = (true, 0, 0);
        while let Some(key) = self.parser.scanner.next_key(std::mem::take(&mut is_first)).ok()? {
            let key = key.text(&mut self.scratch.unescaped);
            // Keys mostly come in the order of the table.
            let Some(position) = (next..fields.len()).chain(0..next).find(|position| fields[*position].0 == key) else {
                self.parser.scanner.skip(levels).ok()?;
                continue;
            };
            let target = record.field_mut(position);
            let is_absent = self.parser.scanner.peek()? == b'n' && !target.place().takes_null();
            let seen = if is_absent { Seen::AsAbsent } else { Seen::Yes };
            (std::mem::replace(&mut self.scratch.seen[start + position], seen) == Seen::No).then_some(())?;
            match is_absent {
                true => self.parser.scanner.skip(levels).ok()?,
                false => self.read(target, Some(fields[position].0), levels)?,
            }
            (next, given) = (position + 1, given + usize::from(!is_absent));
        }
        for (position, field) in fields.iter().enumerate().take_while(|_| given < fields.len()) {
            if self.scratch.seen[start + position] != Seen::Yes && !matches!(field.1, Presence::Optional) {
                self.by_reader(|reader| reader.field(record.field_mut(position), field, None, &Path::Result))?;
            }
        }
        self.scratch.seen.truncate(start);
        Some(())
    }

    #[inline]
    fn by_reader(&mut self, work: impl FnOnce(&mut Reader<'_>)) -> Option<()> {
        let mut reader = Reader::new(Mode::Open, &mut self.violations, Some(self.budget));
        work(&mut reader);
        (reader.finish().is_ok() && self.violations.is_empty()).then_some(())
    }
}
