//! Reads an object into a struct: its listed fields, and then all other keys.

use gx_core::json::{Text, Value};
use gx_core::table::{Field, Fields, OtherKeys, Presence};
use gx_core::text::{abridged, is_typo, listed, nearest};

use super::{AllowedAs, Mode, Reader, read_default};
use crate::codec::source::Source;
use crate::codec::typed::{Place, Record, Typed};
use crate::codec::violation::Path;

/// The most unlisted fields that are named for one result.
const MOST_NAMED: usize = 200;
/// The most keys that a message names.
const MOST_SHOWN: usize = 10;

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn record(&mut self, record: &mut dyn Record, source: Source<'_>, path: &Path<'_>) {
        const FEW: usize = 8;
        let table = record.fields();
        let fields = table.listed;
        let mut few = [None; FEW];
        let mut many = Vec::new();
        let given = few.get_mut(..fields.len()).unwrap_or_else(|| {
            many.resize(fields.len(), None);
            &mut many
        });
        let mut others = Vec::new();
        let mut next = 0;
        source.each_entry(|key, value| match table.position_from(next, key) {
            Some(position) => {
                given[position] = Some(value);
                next = position + 1;
            }
            None => others.push((key, value)),
        });
        if self.telling == Some(source.address()) && self.is_of_another_type(table, source, given, &others) {
            return self.fault(path, &|| {
                let keys = listed(others.iter().take(MOST_SHOWN).map(|(key, _)| abridged(key, 40)));
                format!("has none of the fields of {}, and has {keys}", table.name)
            });
        }
        // A member that cannot have them fails at once, before its fields are read.
        let is_tried_first = self.trial.is_some();
        if is_tried_first && !others.is_empty() {
            self.other_keys(record, source, &others, given, path);
        }
        // A model writes back what it was sent.
        let takes_null_as_empty = self.takes_null_as_empty;
        self.takes_null_as_empty |= !self.is_open() && matches!(table.others, OtherKeys::Unlisted);
        for (position, (field, value)) in fields.iter().zip(&*given).enumerate() {
            if self.has_stopped() {
                break;
            }
            if value.is_some() || !matches!(field.presence, Presence::Optional) {
                self.field(record.field_mut(position), field, *value, &Path::Field(path, field.name));
            }
        }
        self.takes_null_as_empty = takes_null_as_empty;
        if !is_tried_first && !others.is_empty() {
            self.other_keys(record, source, &others, given, path);
        }
    }

    fn is_of_another_type(
        &self,
        table: &Fields<'_>,
        object: Source<'_>,
        given: &[Option<Source<'_>>],
        others: &[(&str, Source<'_>)],
    ) -> bool {
        let is_tag = |key: &str| self.allowances.iter().any(|own| own.object == object.address() && own.key == key);
        let has_fields = !given.is_empty() && !matches!(table.others, OtherKeys::Typed(_));
        has_fields
            && given.iter().all(Option::is_none)
            && !others.is_empty()
            && !others.iter().any(|(key, _)| is_tag(key))
    }

    #[inline(always)]
    pub fn field(
        &mut self,
        target: &mut dyn Typed,
        field: &Field<'static>,
        value: Option<Source<'_>>,
        path: &Path<'_>,
    ) {
        if let Some(value) = value.filter(|value| !value.is_null() || target.place().takes_null()) {
            return self.read(target, value, field.rules, path);
        }
        match (field.presence, self.mode) {
            (Presence::Or(default), _) => self.is_over_budget |= read_default(target, default, self.budget).is_err(),
            (Presence::Optional, _) | (Presence::WriteOnly, Mode::Open) => {}
            (Presence::ReadOnly, mode) if mode != Mode::Open => {}
            // Servers leave out what is null, and `None` says the same.
            (Presence::Required, Mode::Open) if matches!(target.place(), Place::Optional(_)) => self.note(0, 1),
            _ if value.is_some() && self.takes_null_as_empty && target.place().is_collection() => self.leave_empty(),
            _ => self.fault(path, &|| "is required".into()),
        }
    }

    /// `given` has the value of each listed field that `object` has.
    fn other_keys(
        &mut self,
        record: &mut dyn Record,
        object: Source<'_>,
        others: &[(&str, Source<'_>)],
        given: &[Option<Source<'_>>],
        path: &Path<'_>,
    ) {
        let table = record.fields();
        for &(key, value) in others {
            if self.has_stopped() {
                return;
            }
            let allowed = self.allowances.iter().rev().find(|own| own.object == object.address() && own.key == key);
            let allowed = allowed.map(|allowance| allowance.reason);
            let key_path = &Path::Field(path, key);
            match (allowed, table.others) {
                (Some(AllowedAs::ImpliedTag), _) if value.as_str().is_some() => {
                    self.note(1, 0);
                    continue;
                }
                (_, OtherKeys::Typed(rules)) => {
                    if let Place::Map(map) = record.rest_mut() {
                        self.entry(map, key, value, rules, path);
                    }
                    continue;
                }
                (Some(AllowedAs::Tag | AllowedAs::ImpliedTag), _) => self.note(1, 0),
                (_, OtherKeys::Any) => self.note(0, usize::from(self.is_open())),
                (None, _) if !self.is_open() && !may_be_given(table, key, given) => {
                    self.refuse_key(table, key, given, key_path);
                    continue;
                }
                _ => self.note_unlisted(key_path),
            }
            if let Place::Entries(entries) = record.rest_mut()
                && self.charge(key.len() + 2 * size_of::<(Text, Value)>())
            {
                entries.push((Text::copy(key), self.ordered(value, key_path)));
            }
        }
    }

    fn note_unlisted(&mut self, path: &Path<'_>) {
        self.note(0, 1);
        if let (Some(unlisted), None) = (&mut self.remarks.unlisted, self.trial)
            && unlisted.len() < MOST_NAMED
        {
            unlisted.insert(path.without_indexes());
        }
    }

    #[cold]
    fn refuse_key(&mut self, table: &Fields<'_>, key: &str, given: &[Option<Source<'_>>], path: &Path<'_>) {
        if let Some(fit) = &mut self.trial {
            fit.has_failed = true;
            return;
        }
        let known = || table.listed.iter().map(|field| field.name);
        self.violations.unknown(path, &|| match mistyped(table, key, given).or_else(|| nearest(key, known())) {
            Some(meant) => format!("is not a known input; did you mean `{meant}`?"),
            None if table.listed.is_empty() => "is not a known input; there are none".into(),
            None => format!("is not a known input; the inputs are {}", listed(known())),
        });
    }
}

/// Whether arguments may have `key`, which the struct does not list.
fn may_be_given(table: &Fields<'_>, key: &str, given: &[Option<Source<'_>>]) -> bool {
    match table.others {
        OtherKeys::Dropped => false,
        OtherKeys::Typed(_) | OtherKeys::Any => true,
        OtherKeys::Unlisted => mistyped(table, key, given).is_none(),
        OtherKeys::Only(keys) => keys.contains(&key),
    }
}

/// The absent field that `key` is a typo for.
fn mistyped<'t>(table: &Fields<'t>, key: &str, given: &[Option<Source<'_>>]) -> Option<&'t str> {
    let absent = table.listed.iter().zip(given).filter(|(_, value)| value.is_none());
    absent.map(|(field, _)| field.name).find(|name| is_typo(key, name))
}
