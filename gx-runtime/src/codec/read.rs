//! Reads JSON into typed values, in place. What cannot be read leaves a violation and a blank, and reading goes on.

use std::collections::HashMap;

use gx_core::json::{Budget, Number, OverBudget, Value};
use gx_core::rule::{self, Rule, Subject, Type};
use gx_core::table::{Field, Fields, Member, Members, Presence, Rules, each};
use gx_core::text::{listed, nearest};
use serde_json::Value as Json;

use crate::codec::fit::{Fit, nearness};
use crate::codec::scalar;
use crate::codec::source::Source;
use crate::codec::typed::{Choice, List, Map, Place, Record, Typed, Union, address, boxed_size};
use crate::codec::violation::{Path, Violations};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// For arguments: JSON text in a string stands for its value, where the type calls for that.
    Repair,
    /// For arguments: values are taken as they are.
    Exact,
    /// For results: extra fields are ignored, and enums and unions take what the file does not list.
    Open,
    /// For an input that has been checked and then written as JSON: as `Open`, but with what a request requires.
    Checked,
}

/// The address of a value, the union that reads it, and whether it may be repaired.
type ChoiceKey = (usize, *const Members<'static>, bool);

pub(crate) struct Reader<'r> {
    mode: Mode,
    violations: &'r mut Violations,
    budget: Option<&'r Budget>,
    is_over_budget: bool,
    /// The bytes in boxes. They are charged at the end, since those of a member that was only tried are freed.
    boxed: usize,
    /// Whether a value has been read that may break a rule.
    needs_check: bool,
    /// Set while a member of a union is tried. Rules then count as they are met, and the first fault ends the trial.
    trial: Option<Fit>,
    /// The member that each union chose for each value during a trial. Without it, nested unions take exponential time.
    choices: Option<HashMap<ChoiceKey, (usize, Fit)>>,
    /// How often a trial has relied on `choices`, and so left a value unread.
    shortcuts: usize,
}

impl<'r> Reader<'r> {
    #[inline]
    pub fn new(mode: Mode, violations: &'r mut Violations, budget: Option<&'r Budget>) -> Self {
        Self {
            mode,
            violations,
            budget,
            is_over_budget: false,
            boxed: 0,
            needs_check: matches!(mode, Mode::Open | Mode::Checked),
            trial: None,
            choices: None,
            shortcuts: 0,
        }
    }

    /// Says whether all that has been read fits the budget.
    #[inline]
    pub fn finish(self) -> Result<(), OverBudget> {
        if self.is_over_budget {
            Err(OverBudget)
        } else {
            self.budget.map_or(Ok(()), |budget| budget.spend(self.boxed))
        }
    }

    /// False only if all that has been read is known to keep its rules.
    pub fn needs_check(&self) -> bool {
        self.needs_check || !self.violations.is_empty()
    }

    fn is_open(&self) -> bool {
        matches!(self.mode, Mode::Open | Mode::Checked)
    }

    #[inline]
    fn has_stopped(&self) -> bool {
        let has_said_enough = self.mode == Mode::Open && self.violations.is_incomplete();
        self.is_over_budget || has_said_enough || self.trial.is_some_and(|fit| fit.has_failed)
    }

    #[inline]
    fn hold_box(&mut self, bytes: usize) {
        self.boxed += bytes;
        self.is_over_budget |= self.budget.is_some_and(|budget| self.boxed > budget.left());
    }

    #[inline]
    fn charge(&mut self, bytes: usize) -> bool {
        self.is_over_budget |= self.budget.is_some_and(|budget| bytes > 0 && budget.allocate::<u8>(bytes).is_err());
        !self.is_over_budget
    }

    #[inline]
    fn note(&mut self, kept: usize, flaws: usize) {
        self.trial.iter_mut().for_each(|fit| fit.add(Fit { kept, flaws, has_failed: false }));
    }

    #[cold]
    fn fault(&mut self, path: &Path<'_>, problem: &dyn Fn() -> String) {
        match &mut self.trial {
            Some(fit) => fit.has_failed = true,
            None => self.violations.unread(path, problem),
        }
    }

    /// Outside a trial, a broken rule is only noted. The check of the typed value has the words for it.
    #[inline(always)]
    fn judge(&mut self, subject: Subject<'_>, rules: Rules<'static>) {
        if self.trial.is_some() {
            return self.judge_in_trial(subject, rules);
        }
        for rule in rules {
            self.needs_check = self.needs_check || !rule.holds(subject, &mut self.violations.effort);
        }
    }

    fn judge_in_trial(&mut self, subject: Subject<'_>, rules: Rules<'static>) {
        let is_open = self.is_open();
        let Some(fit) = &mut self.trial else { return };
        fit.kept += usize::from(!matches!(subject, Subject::List(_)));
        for rule in rules.iter().filter(|rule| !rule.holds(subject, &mut self.violations.effort)) {
            // A constant tells members apart, whatever else a server has added.
            fit.has_failed |= !is_open || matches!(rule, Rule::OneOf([_]));
            fit.flaws += usize::from(matches!(rule, Rule::OneOf(_) | Rule::Format(_)));
        }
    }

    /// Reads `source` into `target`, which is a blank.
    pub fn read(&mut self, target: &mut dyn Typed, source: Source<'_>, rules: Rules<'static>, path: &Path<'_>) {
        let address = address(target);
        let expected = match target.place() {
            Place::Nothing => return,
            Place::Text(place) if let Some(text) = source.as_str() => {
                *place = if self.charge(text.len()) { text.to_owned() } else { String::new() };
                return self.judge(Subject::Text(text), rules);
            }
            Place::Text(_) => return self.fault(path, &|| Type::String.complaint(source.describe())),
            Place::Choice(choice) => return self.choice(choice, source, path),
            Place::Optional(optional) if source.is_null() => return optional.set_null(),
            Place::Optional(optional) => return self.read(optional.fill(), source, rules, path),
            Place::Union(union) => {
                self.hold_box(boxed_size(union, address));
                return self.union(union, source, path);
            }
            Place::Json(place) => return self.json(source, path).into_iter().for_each(|json| *place = json),
            Place::Bytes(place) => match scalar::blob(source) {
                Ok(blob) => {
                    self.charge(blob.bytes().map_or(0, <[u8]>::len));
                    (*place, self.needs_check) = (blob, true);
                    return self.note(1, 0);
                }
                Err(complaint) if source.as_str().is_none_or(|text| !text.starts_with('{')) => {
                    return self.fault(path, &|| complaint.clone());
                }
                Err(_) => Type::Object,
            },
            Place::Bool(place) if let Some(value) = source.as_bool() => {
                *place = value;
                return self.judge(Subject::Bool(value), rules);
            }
            Place::Integer(place) if let Some(Number::Int(integer)) = source.as_number() => {
                *place = integer;
                return self.judge(Subject::Number(Number::Int(integer)), rules);
            }
            place @ (Place::Integer(_) | Place::Unsigned(_) | Place::Float(_))
                if let Some(number) = source.as_number() =>
            {
                return self.number(place, number, rules, path);
            }
            Place::List(list) if let Some(count) = source.item_count() => {
                return self.list(list, count, source, rules, path);
            }
            Place::Record(record) if source.is_object() => {
                self.hold_box(boxed_size(record, address));
                return self.record(record, source, path);
            }
            Place::Map(map) if source.is_object() => {
                return source.entries().for_each(|(key, value)| self.entry(map, key, value, each(rules), path));
            }
            Place::Object(place) if source.is_object() => {
                if let Some(Json::Object(object)) = self.json(source, path) {
                    *place = object;
                }
                return;
            }
            Place::Bool(_) => Type::Boolean,
            Place::Integer(_) | Place::Unsigned(_) => Type::Integer,
            Place::Float(_) => Type::Number,
            Place::List(_) => Type::Array,
            Place::Record(_) | Place::Map(_) | Place::Object(_) => Type::Object,
        };
        self.repair(target, expected, source, rules, path);
    }

    /// Reads a value of the `expected` type that a model has put in quotes, or reports the mismatch.
    #[cold]
    fn repair(
        &mut self,
        target: &mut dyn Typed,
        expected: Type,
        source: Source<'_>,
        rules: Rules<'static>,
        path: &Path<'_>,
    ) {
        let text = source.as_str().filter(|_| self.mode == Mode::Repair);
        match (expected, text.and_then(|text| serde_json::from_str(text).ok())) {
            (Type::Boolean, Some(json @ Json::Bool(_)))
            | (Type::Integer | Type::Number, Some(json @ Json::Number(_)))
            | (Type::Array, Some(json @ Json::Array(_)))
            | (Type::Object, Some(json @ Json::Object(_))) => {
                // Choices go by address, and another value may get this one's.
                let outer = self.choices.take();
                self.read(target, Source::Serde(&json), rules, path);
                self.choices = outer;
            }
            _ => self.fault(path, &|| expected.complaint(source.describe())),
        }
    }

    #[inline]
    fn number(&mut self, place: Place<'_>, number: Number, rules: Rules<'static>, path: &Path<'_>) {
        let outcome = match place {
            Place::Integer(place) => rule::integer(number).map(|integer| *place = integer),
            Place::Unsigned(place) => scalar::unsigned(number).map(|integer| *place = integer),
            Place::Float(place) => {
                *place = number.as_f64();
                self.note(0, usize::from(Number::Float(*place) != number));
                // The rules hold for what is kept, which may have been rounded.
                return self.judge(Subject::Number(Number::Float(*place)), rules);
            }
            _ => Ok(()),
        };
        match outcome {
            Ok(()) => self.judge(Subject::Number(number), rules),
            Err(complaint) => self.fault(path, &|| complaint.clone()),
        }
    }

    fn choice(&mut self, choice: &mut dyn Choice, source: Source<'_>, path: &Path<'_>) {
        let (listed, text) = (choice.listed(), source.as_str());
        let position = text.and_then(|text| choice.position(text));
        let is_listed = position.is_some();
        let may_be_unlisted = self.is_open() && (self.trial.is_none() || listed.len() > 1);
        if text
            .is_some_and(|text| (is_listed || may_be_unlisted && self.charge(text.len())) && choice.set(text, position))
        {
            return self.note(1, usize::from(!is_listed));
        }
        self.fault(path, &|| {
            let allowed: Vec<Subject<'_>> = listed.iter().copied().map(Subject::Text).collect();
            format!("{}, got {}", Rule::OneOf(&allowed), source.describe())
        });
    }

    fn json(&mut self, source: Source<'_>, path: &Path<'_>) -> Option<Json> {
        if self.budget.is_some() || self.trial.is_some() {
            let (scalars, bytes) = source.measure();
            self.note(scalars, 0);
            self.charge(bytes).then_some(())?;
        }
        source.to_json().or_else(|| {
            self.fault(path, &|| "holds a number that is too large for a float".into());
            None
        })
    }

    #[inline(never)]
    fn list(&mut self, list: &mut dyn List, count: usize, source: Source<'_>, rules: Rules<'static>, path: &Path<'_>) {
        self.judge(Subject::List(count), rules);
        if !self.charge(count.saturating_mul(list.measure().1)) || self.has_stopped() {
            return;
        }
        list.reset(count);
        for (index, item) in source.items().enumerate() {
            if self.has_stopped() {
                break;
            }
            self.read(list.push_blank(), item, each(rules), &Path::Item(path, index));
        }
    }

    fn entry(&mut self, map: &mut dyn Map, key: &str, value: Source<'_>, rules: Rules<'static>, path: &Path<'_>) {
        if !self.has_stopped() {
            let target = map.entry(key);
            // A map allocates room for several entries at a time.
            self.charge(key.len() + 4 * (size_of::<String>() + size_of_val(target)));
            self.read(target, value, rules, &Path::Field(path, key));
        }
    }

    #[inline(never)]
    fn record(&mut self, record: &mut dyn Record, source: Source<'_>, path: &Path<'_>) {
        const FEW: usize = 8;
        let Fields(_, fields, rest) = record.fields();
        let (mut few, mut many) = ([None; FEW], Vec::new());
        let given = few.get_mut(..fields.len()).unwrap_or_else(|| {
            many.resize(fields.len(), None);
            &mut many
        });
        let (mut next, mut others) = (0, 0);
        source.each_entry(|key, value| {
            // Keys mostly come in the order of the table.
            match (next..fields.len()).chain(0..next).find(|position| fields[*position].0 == key) {
                Some(position) => (given[position], next) = (Some(value), position + 1),
                None => others += 1,
            }
        });
        if others > 0 && rest.is_none() && !self.is_open() {
            self.trial.iter_mut().for_each(|fit| fit.has_failed = true);
        }
        for (position, (field, value)) in fields.iter().zip(given).enumerate() {
            if self.has_stopped() {
                return;
            }
            if value.is_some() || !matches!(field.1, Presence::Optional) {
                self.field(record.field_mut(position), field, *value, &Path::Field(path, field.0));
            }
        }
        match rest {
            _ if others == 0 => {}
            None if self.is_open() => self.note(0, others),
            _ => self.other_keys(record, source, path),
        }
    }

    #[inline(always)]
    pub fn field(
        &mut self,
        target: &mut dyn Typed,
        field: &Field<'static>,
        value: Option<Source<'_>>,
        path: &Path<'_>,
    ) {
        let &Field(_, presence, rules) = field;
        if let Some(value) = value.filter(|value| !value.is_null() || target.place().takes_null()) {
            return self.read(target, value, rules, path);
        }
        match (presence, self.mode) {
            (Presence::Or(default), _) => self.is_over_budget |= read_default(target, default, self.budget).is_err(),
            (Presence::Optional, _) | (Presence::WriteOnly, Mode::Open) => {}
            (Presence::ReadOnly, mode) if mode != Mode::Open => {}
            // Servers leave out what is null, and `None` says the same.
            (Presence::Required, Mode::Open) if matches!(target.place(), Place::Optional(_)) => self.note(0, 1),
            _ => self.fault(path, &|| "is required".into()),
        }
    }

    fn other_keys(&mut self, record: &mut dyn Record, source: Source<'_>, path: &Path<'_>) {
        let Fields(_, fields, rest) = record.fields();
        let known = || fields.iter().map(|field| field.0);
        for (key, value) in source.entries().filter(|(key, _)| !known().any(|name| name == *key)) {
            if let Some(rules) = rest
                && let Place::Map(map) = record.field_mut(fields.len()).place()
            {
                self.entry(map, key, value, rules, path);
                continue;
            }
            self.violations.unknown(&Path::Field(path, key), &|| match nearest(key, known()) {
                Some(meant) => format!("is not a known input; did you mean `{meant}`?"),
                None if fields.is_empty() => "is not a known input; there are none".into(),
                None => format!("is not a known input; the inputs are {}", listed(known())),
            });
        }
    }

    #[inline(never)]
    fn union(&mut self, union: &mut dyn Union, source: Source<'_>, path: &Path<'_>) {
        self.needs_check = true;
        let key = (source.address(), std::ptr::from_ref(union.members()), self.mode == Mode::Repair);
        let known = self.choices.as_ref().and_then(|choices| choices.get(&key)).copied();
        if let (Some((_, fit)), Some(trial)) = (known, &mut self.trial) {
            self.shortcuts += 1;
            return trial.add(fit);
        }
        // A value that fits no member is looked at again, to name the faults of the nearest.
        let known = known.filter(|(_, fit)| !fit.has_failed);
        let boxed = self.boxed;
        let (position, is_read) =
            known.map_or_else(|| self.choose(union, source, path), |(position, _)| (position, None));
        if is_read.is_none() {
            self.boxed = boxed;
        }
        let fit = match (is_read, self.trial) {
            (Some(fit), _) => fit,
            (None, Some(_)) => self.try_member(union, position, source, path),
            (None, None) => return self.read_member(union, position, source, path),
        };
        if let Some(trial) = &mut self.trial {
            trial.add(fit);
            self.choices.get_or_insert_default().insert(key, (position, fit));
        }
    }

    /// The position of the variant for `source`, and how it fits if there is nothing more to read.
    fn choose(&mut self, union: &mut dyn Union, source: Source<'_>, path: &Path<'_>) -> (usize, Option<Fit>) {
        let Members(tag, members) = *union.members();
        let (mode, is_open, unlisted) = (self.mode, self.is_open(), members.len());
        let tag = tag.and_then(|tag| source.field(tag)).filter(|tag| !tag.is_null());
        let tag = tag.map(|tag| tag.as_str().map_or_else(|| tag.describe().into(), std::borrow::Cow::from));
        let is_named = |member: &Member<'_>| tag.as_deref().is_some_and(|tag| member.0.contains(&tag));
        let named = members.iter().filter(|member| is_named(member)).count();
        // A tag that names no member is one that the server has added, unless a member has no tag of its own.
        let is_candidate = |position: &usize| match named {
            0 => tag.is_none() || !is_open || members[*position].0.is_empty(),
            _ => is_named(&members[*position]),
        };
        let candidates = || (0..members.len()).filter(is_candidate);
        if named == 1 {
            return (candidates().next().unwrap_or(unlisted), None);
        }
        let rank = |fit: Fit| (!fit.has_failed, fit.kept, std::cmp::Reverse(fit.flaws));
        let (mut best, shortcuts): (Option<(usize, Fit)>, _) = (None, self.shortcuts);
        let boxed = self.boxed;
        for pass in [Mode::Exact, Mode::Repair].into_iter().take(if mode == Mode::Repair { 2 } else { 1 }) {
            for position in candidates() {
                (self.mode, self.boxed) = (if is_open { mode } else { pass }, boxed);
                let fit = self.try_member(union, position, source, path);
                self.mode = mode;
                if !fit.has_failed && (!is_open || fit.flaws == 0) {
                    let is_read = self.shortcuts == shortcuts || self.trial.is_some();
                    return (position, is_read.then_some(fit));
                }
                best = best.filter(|(_, best)| rank(*best) >= rank(fit)).or(Some((position, fit)));
            }
        }
        match best {
            Some((position, fit)) if !fit.has_failed => (position, self.trial.map(|_| fit)),
            _ if is_open && union.select(unlisted).is_some() => (unlisted, None),
            _ if self.trial.is_some() => (unlisted, Some(Fit { has_failed: true, ..Fit::default() })),
            _ => {
                (candidates().rev().max_by_key(|position| nearness(union.select(*position), source)).unwrap_or(0), None)
            }
        }
    }

    fn try_member(&mut self, union: &mut dyn Union, position: usize, source: Source<'_>, path: &Path<'_>) -> Fit {
        let outer = self.trial.replace(Fit::default());
        self.read_member(union, position, source, path);
        let fit = std::mem::replace(&mut self.trial, outer).unwrap_or_default();
        // Keeping a value as unlisted says nothing for the member that holds it.
        if position == union.members().1.len() { Fit { kept: 0, flaws: 1, ..fit } } else { fit }
    }

    fn read_member(&mut self, union: &mut dyn Union, position: usize, source: Source<'_>, path: &Path<'_>) {
        let rules = union.members().1.get(position).map_or(&[][..], |member| member.1);
        match union.select(position) {
            Some(target) => self.read(target, source, rules, path),
            None => self.fault(path, &|| format!("fits none of its types, got {}", source.describe())),
        }
    }
}

/// Reads a default, which the generator has checked.
pub(crate) fn read_default(target: &mut dyn Typed, default: &Value, budget: Option<&Budget>) -> Result<(), OverBudget> {
    let mut violations = Violations::muted();
    let mut reader = Reader::new(Mode::Exact, &mut violations, budget);
    reader.read(target, Source::Ordered(default), &[], &Path::Root);
    reader.finish()
}
