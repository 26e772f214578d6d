//! Reads a result from JSON text straight into its type, with no tree between.
//!
//! It takes only what is regular. At a fault or a repeated key it gives up, and the caller reads the
//! text through a tree, which has the words for those. It hides no key, since typed data goes to the keys' holder.

pub(crate) mod pick;

use gx_core::json::{Budget, MAX_DEPTH, Object, Parser, Text, Token, Value};
use gx_core::table::{OtherKeys, Presence, Rules, each};

use crate::codec::fields::FieldsMut;
use crate::codec::read::{Mode, Reader};
use crate::codec::source::Source;
use crate::codec::typed::{List, Place, Typed, address, boxed_size};
use crate::codec::violation::{Path, Violations};

pub(crate) struct Direct<'a> {
    parser: Parser<'a>,
    budget: &'a Budget,
    violations: Violations,
    scratch: Scratch,
    /// See [`Reader::takes_null_as_empty`].
    takes_null_as_empty: bool,
}

#[derive(Default)]
pub(crate) struct Scratch {
    /// For each field of each open record, whether its key has come.
    seen: Vec<Seen>,
    /// The other keys of all open records, so that each record's take one allocation of the right size.
    others: Vec<(Text, Value)>,
    unescaped: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    No,
    AsNull,
    Yes,
}

impl<'a> Direct<'a> {
    #[inline]
    pub fn new(text: &'a str, budget: &'a Budget) -> Self {
        let parser = Parser::new(text, budget, None);
        Self {
            parser,
            budget,
            violations: Violations::default(),
            scratch: Scratch::default(),
            takes_null_as_empty: true,
        }
    }

    /// Reads a text of one value into `target`, which is a blank. Gives the number of values in it, at every depth.
    pub fn whole(mut self, target: &mut dyn Typed) -> Option<usize> {
        self.read(target, &[], MAX_DEPTH)?;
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
        if self.parser.scanner.peek()? != b'{' {
            return None;
        }
        self.read(target, &[], MAX_DEPTH)?;
        *scratch = self.scratch;
        Some(self.parser.scanner.position())
    }

    fn read(&mut self, target: &mut dyn Typed, rules: Rules<'static>, levels: usize) -> Option<()> {
        let address = address(target);
        match (target.place(), self.parser.scanner.peek()?) {
            (Place::Text(place), b'"') => {
                *place = self.text()?.to_owned();
                self.budget.spend(place.len()).ok()
            }
            (Place::Choice(choice), b'"') => {
                let budget = self.budget;
                let text = self.text()?;
                budget.spend(text.len()).ok()?;
                choice.set(text, choice.position(text)).then_some(())
            }
            (Place::Optional(optional), b'n') => self.parser.scanner.token().ok().map(|_| optional.set_null()),
            (Place::Optional(optional), _) => self.read(optional.fill(), rules, levels),
            (Place::Record(record), b'{') => {
                let boxed = boxed_size(record, address);
                let fields = record.fields_mut();
                if matches!(fields.table().others, OtherKeys::Typed(_)) {
                    return self.through_tree(target, rules, levels);
                }
                self.budget.spend(boxed).ok()?;
                self.record(fields, levels.checked_sub(1)?)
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
                    self.read(item, each(rules), levels.checked_sub(1)?)?;
                }
                (levels > 0).then_some(())
            }
            // A union must see its value more than once. A number takes no allocation this way.
            _ => self.through_tree(target, rules, levels),
        }
    }

    #[inline(never)]
    fn through_tree(&mut self, target: &mut dyn Typed, rules: Rules<'static>, levels: usize) -> Option<()> {
        let value = self.parser.whole_value(levels).ok()?;
        let source = Source::Ordered(&value);
        self.by_reader(|reader| {
            reader.telling = (levels == MAX_DEPTH).then(|| source.address());
            reader.read(target, source, rules, &Path::Result);
        })
    }

    /// Takes the next number if it is a plain integer.
    #[inline]
    fn integer(&mut self) -> Option<i64> {
        let mut ahead = self.parser.scanner;
        let Ok(Token::Number(digits)) = ahead.token() else { return None };
        let integer = digits.parse().ok()?;
        self.parser.scanner = ahead;
        Some(integer)
    }

    #[inline]
    fn text(&mut self) -> Option<&str> {
        let Token::String(quoted) = self.parser.scanner.token().ok()? else { return None };
        self.budget.allocate::<u8>(if quoted.has_escapes { quoted.raw.len() } else { 0 }).ok()?;
        Some(quoted.text(&mut self.scratch.unescaped))
    }

    #[inline]
    fn new_item<'l>(&self, list: &'l mut dyn List) -> Option<&'l mut dyn Typed> {
        // A list's room doubles, and starts at four.
        let (count, size) = list.measure();
        self.budget.spend(size * if count == 0 { 4 } else { 2 }).ok()?;
        Some(list.push_blank())
    }

    fn record(&mut self, mut record: FieldsMut<'_>, levels: usize) -> Option<()> {
        let table = record.table();
        let fields = table.listed;
        let first_seen = self.scratch.seen.len();
        let first_other = self.scratch.others.len();
        self.scratch.seen.resize(first_seen + fields.len(), Seen::No);
        self.parser.scanner.token().ok()?;
        let (mut is_first, mut next, mut given) = (true, 0, 0);
        while let Some(key) = self.parser.scanner.next_key(std::mem::take(&mut is_first)).ok()? {
            let key = key.text(&mut self.scratch.unescaped);
            let Some(position) = table.position_from(next, key) else {
                if table.has_rest() {
                    self.budget.allocate::<u8>(key.len() + 2 * size_of::<(Text, Value)>()).ok()?;
                    let entry = (Text::copy(key), self.parser.whole_value(levels).ok()?);
                    self.scratch.others.push(entry);
                } else {
                    self.parser.scanner.skip(levels).ok()?;
                }
                continue;
            };
            let seen = &mut self.scratch.seen[first_seen + position];
            if *seen != Seen::No {
                return None;
            }
            let target = record.at(position);
            if self.parser.scanner.peek()? == b'n' && !target.place().takes_null() {
                *seen = Seen::AsNull;
                self.parser.scanner.skip(levels).ok()?;
            } else {
                *seen = Seen::Yes;
                given += 1;
                self.read(target, fields[position].rules, levels)?;
            }
            next = position + 1;
        }
        // The reader decides whether a whole result with none of its fields is of its type.
        if given == 0 && levels + 1 == MAX_DEPTH {
            return None;
        }
        for (position, field) in fields.iter().enumerate().take_while(|_| given < fields.len()) {
            let seen = self.scratch.seen[first_seen + position];
            if seen != Seen::Yes && !matches!(field.presence, Presence::Optional) {
                let null = (seen == Seen::AsNull).then_some(Source::Ordered(&Value::Null));
                self.by_reader(|reader| reader.field(record.at(position), field, null, &Path::Result))?;
            }
        }
        self.scratch.seen.truncate(first_seen);
        if self.scratch.others.len() > first_other {
            self.keep_others(record.at(fields.len()), first_other)
        } else {
            Some(())
        }
    }

    fn keep_others(&mut self, rest: &mut dyn Typed, first: usize) -> Option<()> {
        let Place::Entries(rest) = rest.place() else { return None };
        *rest = self.scratch.others.drain(first..).collect();
        (!Object::has_repeats(rest)).then_some(())
    }

    #[inline]
    fn by_reader(&mut self, work: impl FnOnce(&mut Reader<'_>)) -> Option<()> {
        let mut reader = Reader::new(Mode::Open, &mut self.violations, Some(self.budget));
        reader.takes_null_as_empty = self.takes_null_as_empty;
        work(&mut reader);
        (reader.finish().is_ok() && self.violations.is_empty()).then_some(())
    }
}
