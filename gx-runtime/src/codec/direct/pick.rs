//! Reads straight into the type through a `pick` that only names fields, as `items[].{id: id, by: user.login}` does.

use gx_core::json::{MAX_DEPTH, Value};
use gx_core::pick::Expr;

use super::{Direct, Seen};
use crate::codec::source::Source;
use crate::codec::typed::{Place, Typed, filled};
use crate::codec::violation::Path;

type Steps<'e> = &'e [Expr<'static>];

impl Direct<'_> {
    /// As [`whole`](Self::whole), for what `pick` gives of the text. That only names fields.
    pub fn picked(mut self, target: &mut dyn Typed, pick: &Expr<'static>) -> Option<usize> {
        self.takes_null_as_empty = false;
        if self.follow(target, pick.steps(), MAX_DEPTH)? { self.end() } else { None }
    }

    /// Takes the next value, and reads into `target` what `steps` lead to. Gives `false` if that is null.
    fn follow(&mut self, target: &mut dyn Typed, steps: Steps<'_>, levels: usize) -> Option<bool> {
        match (steps, self.parser.scanner.peek()?) {
            (_, b'n') => self.parser.scanner.token().ok().map(|_| false),
            ([], _) => self.read(target, &[], levels).map(|()| true),
            ([Expr::Field(name), rest @ ..], b'{') => {
                let (levels, mut found, mut is_first) = (levels.checked_sub(1)?, None, true);
                self.parser.scanner.token().ok()?;
                while let Some(key) = self.parser.scanner.next_key(std::mem::take(&mut is_first)).ok()? {
                    match key.text(&mut self.scratch.unescaped) == *name {
                        true if found.is_some() => return None,
                        true => found = Some(self.follow(target, rest, levels)?),
                        false => self.parser.scanner.skip(levels).ok()?,
                    }
                }
                Some(found == Some(true))
            }
            ([Expr::Hash(entries)], b'{') => self.hash(target, entries, levels.checked_sub(1)?).map(|()| true),
            ([.., Expr::Project(Expr::Hash(entries))], b'[') if !matches!(steps[0], Expr::Field(_)) => {
                let (Place::List(list), mut is_first) = (filled(target), true) else { return None };
                self.parser.scanner.token().ok()?;
                while self.parser.scanner.next_item(std::mem::take(&mut is_first)).ok()? {
                    (self.parser.scanner.peek()? == b'{').then_some(())?;
                    let item = self.new_item(list)?;
                    self.hash(item, entries, levels.checked_sub(2)?)?;
                }
                (levels > 0).then_some(true)
            }
            _ => None,
        }
    }

    /// Takes an object, and reads what each of `entries` gives of it into the field of that name.
    fn hash(&mut self, target: &mut dyn Typed, entries: &[(&str, Expr<'static>)], levels: usize) -> Option<()> {
        let Place::Record(record) = filled(target) else { return None };
        // It may be in a box.
        let size = size_of_val(record);
        let mut record = record.fields_mut();
        let table = record.table();
        if table.has_rest() || table.listed.len() != entries.len() {
            return None;
        }
        self.budget.spend(size).ok()?;
        let start = self.scratch.seen.len();
        let mut is_first = true;
        self.scratch.seen.resize(start + entries.len(), Seen::No);
        self.parser.scanner.token().ok()?;
        while let Some(key) = self.parser.scanner.next_key(std::mem::take(&mut is_first)).ok()? {
            // Several entries may read one value.
            let (before, mut is_taken) = (self.parser.scanner, false);
            (!key.has_escapes).then_some(())?;
            for (index, (name, path)) in entries.iter().enumerate() {
                if let [Expr::Field(first), rest @ ..] = path.steps()
                    && *first == key.raw
                {
                    (self.scratch.seen[start + index] == Seen::No).then_some(())?;
                    (self.parser.scanner, is_taken) = (before, true);
                    let position = table.position_from(index, name)?;
                    let is_there = self.follow(record.at(position), rest, levels)?;
                    self.scratch.seen[start + index] = if is_there { Seen::Yes } else { Seen::AsNull };
                }
            }
            if !is_taken {
                self.parser.scanner.skip(levels).ok()?;
            }
        }
        for (index, (name, _)) in entries.iter().enumerate() {
            if self.scratch.seen[start + index] != Seen::Yes {
                let (position, null) = (table.position_from(index, name)?, Some(Source::Ordered(&Value::Null)));
                self.by_reader(|reader| {
                    reader.field(record.at(position), &table.listed[position], null, &Path::Result)
                })?;
            }
        }
        self.scratch.seen.truncate(start);
        Some(())
    }
}
