//! Holds defaults, `enum` values and test inputs to the rules that a call is held to.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use gx_core::json::{Decimal, Number, Value};
use gx_core::rule::{self, Subject};
use gx_core::text::{abridged, listed, nearest};
use gx_core::union::{Fit, Likeness, Trials, Verdict, Writer, choose, tag_complaint};

use crate::model::types::{Field, Kind, Member, Presence, TypeId, Types};
use crate::model::written::{Written, WrittenKind, report_inexact};
use crate::report::source::{Sink, Span};

/// A rule that a value breaks.
#[derive(Clone)]
struct BrokenRule {
    span: Span,
    /// The way from the whole value to the part at fault, such as `.id` or `[2]`.
    path: String,
    /// `None` for a number that JSON cannot hold.
    problem: Option<String>,
}

/// Reads values by their declared types, so that `1.10` stays text where a string is declared.
pub(super) struct Values<'r, 'a> {
    sink: &'r Sink<'a>,
    types: &'r Types<'a>,
    faults: Vec<BrokenRule>,
    /// The types of the fields that were left out and have a default.
    pub defaulted: Vec<TypeId>,
    /// Unions inside unions would otherwise read one value over and over.
    unions: BTreeMap<(Span, TypeId), (Value, Vec<BrokenRule>)>,
}

impl<'r, 'a> Values<'r, 'a> {
    pub fn new(sink: &'r Sink<'a>, types: &'r Types<'a>) -> Self {
        Self { sink, types, faults: Vec::new(), defaulted: Vec::new(), unions: BTreeMap::new() }
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Forgets the broken rules, for a value that is meant to be refused.
    pub fn excuse(&mut self) {
        self.faults.retain(|fault| fault.problem.is_none());
    }

    /// Reports the faults so far, and gives `None` if there were any. `what` names the value.
    pub fn report(&mut self, what: &str, help: &str) -> Option<()> {
        let is_sound = self.faults.is_empty();
        for BrokenRule { span, path, problem, .. } in self.faults.drain(..) {
            let place = if path.is_empty() { String::new() } else { format!(": `{}`", path.trim_start_matches('.')) };
            match problem {
                Some(problem) => self.sink.error(span, format!("{what}{place} {problem}"), help),
                None => report_inexact(self.sink, span),
            }
        }
        is_sound.then_some(())
    }

    fn fault(&mut self, span: Span, path: &str, problem: String) {
        self.faults.push(BrokenRule { span, path: path.to_owned(), problem: Some(problem) });
    }

    fn mismatch(&mut self, written: &Written<'a>, word: &str, path: &str) {
        let given = match written.kind {
            WrittenKind::List(_) => "a list".into(),
            WrittenKind::Map(_) => "a map".into(),
            WrittenKind::Null => "null".into(),
            WrittenKind::Text(text) => Subject::Text(text).to_string(),
            _ => abridged(written.text(self.sink).unwrap_or_default(), 40),
        };
        let problem = match rule::Type::ALL.iter().find(|ty| ty.name() == word) {
            Some(ty) => ty.complaint(given),
            None => format!("must be base64 text, or a map with `text` or `base64`, got {given}"),
        };
        self.fault(written.span(), path, problem);
    }

    fn apply_rules(&mut self, written: &Written<'a>, id: TypeId, subject: Subject<'_>, path: &str) {
        let effort = &mut gx_core::pattern::Effort::default();
        for rule in self.types[id].rules() {
            if !rule.holds(subject, effort) {
                self.fault(written.span(), path, rule.complaint(subject, *effort, true));
            }
        }
    }

    fn json(&mut self, written: &Written<'a>) -> Value {
        written.json(&mut |span| self.faults.push(BrokenRule { span, path: String::new(), problem: None }))
    }

    /// `None` if the value is not of the type `id`, which has no name.
    pub fn scalar(&mut self, written: &Written<'a>, id: TypeId, path: &str) -> Option<Subject<'a>> {
        let subject = match (&self.types[id].kind, &written.kind) {
            (Kind::String, _) if let Some(text) = written.text(self.sink) => Ok(Subject::Text(text)),
            (Kind::Boolean, WrittenKind::Bool(value)) => Ok(Subject::Bool(*value)),
            (Kind::Number, WrittenKind::Number(Some(number))) if number.to_float().is_none() => {
                Err(rule::changed_by_float(number))
            }
            (Kind::Number | Kind::Decimal, WrittenKind::Number(Some(number))) => Ok(Subject::Number(*number)),
            (Kind::Integer, WrittenKind::Number(Some(number))) => {
                rule::integer(*number).map(|integer| Subject::Number(Number::Int(integer)))
            }
            (Kind::Unsigned, WrittenKind::Number(Some(number))) => match number.as_i128() {
                Some(integer) if u64::try_from(integer).is_ok() => Ok(Subject::Number(Number::from_i128(integer))),
                _ => Err(format!("must be an integer from 0 to {}, got {number}", u64::MAX)),
            },
            (kind, _) => {
                self.mismatch(written, kind.word(), path);
                return None;
            }
        };
        let subject = subject.map_err(|problem| self.fault(written.span(), path, problem)).ok()?;
        self.apply_rules(written, id, subject, path);
        Some(subject)
    }

    /// The value as JSON, even if it has faults.
    pub fn value(&mut self, written: &Written<'a>, id: TypeId, path: &str) -> Value {
        let (types, resolved) = (self.types, self.types.resolve(id));
        match (&types[resolved].kind, &written.kind) {
            _ if types.is_faulty(id) => Value::Null,
            (_, WrittenKind::Null) if types.is_nullable(id) => Value::Null,
            (Kind::Any, _) => self.json(written),
            (Kind::Bytes, WrittenKind::Text(_) | WrittenKind::Map(_)) => self.bytes(written, path),
            (Kind::List(each), WrittenKind::List(items)) => {
                self.apply_rules(written, resolved, Subject::List(items.len()), path);
                let Some(each) = *each else { return self.json(written) };
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.value(item, each, &format!("{path}[{index}]")))
                    .collect()
            }
            (Kind::Map(None), WrittenKind::Map(_)) => self.json(written),
            (Kind::Map(rest), WrittenKind::Map(_)) => self.record(written, &[], *rest, path),
            (Kind::Record { fields, rest }, WrittenKind::Map(_)) => self.record(written, fields, *rest, path),
            (Kind::Decimal, _) if let Some(decimal) = written.text(self.sink).and_then(Decimal::parse) => {
                self.apply_rules(written, resolved, Subject::of_decimal(&decimal), path);
                Value::Decimal(decimal)
            }
            (Kind::Union { members, tag, .. }, _) => {
                let known = self.unions.get(&(written.value, resolved)).cloned();
                let (value, faults) = known.unwrap_or_else(|| self.union(written, members, *tag, path));
                self.unions.insert((written.value, resolved), (value.clone(), faults.clone()));
                self.faults.extend(faults);
                value
            }
            _ => match self.scalar(written, resolved, path) {
                Some(Subject::Text(text)) => Value::string(text),
                Some(Subject::Number(number)) => Value::Number(number),
                _ => self.json(written),
            },
        }
    }

    pub fn record(&mut self, written: &Written<'a>, fields: &[Field<'a>], rest: Option<TypeId>, path: &str) -> Value {
        let WrittenKind::Map(given) = &written.kind else { return self.json(written) };
        for field in fields.iter().filter(|field| !self.types.is_faulty(field.ty)) {
            let is_given = |(name, value): &(&str, Written<'a>)| {
                *name == field.name && (!value.is_null() || self.types.takes_null(field.ty))
            };
            match field.presence {
                _ if given.iter().any(is_given) => {}
                Presence::Required | Presence::RequiredInRequests => {
                    self.fault(written.key, &format!("{path}.{}", field.name), "is required".into());
                }
                Presence::Default(_) => self.defaulted.push(field.ty),
                _ => {}
            }
        }
        Value::object(given.iter().map(|(name, own)| {
            let path = format!("{path}.{name}");
            let value = match (fields.iter().find(|field| field.name == *name), rest) {
                (Some(_), _) if own.is_null() => Value::Null,
                (Some(field), _) => self.value(own, field.ty, &path),
                (None, Some(rest)) => self.value(own, rest, &path),
                (None, None) => {
                    let names = || fields.iter().map(|field| field.name);
                    let hint = nearest(name, names()).map_or_else(
                        || format!("the inputs are [{}]", listed(names())),
                        |meant| format!("did you mean `{meant}`?"),
                    );
                    self.fault(own.key, &path, format!("is not a known input; {hint}"));
                    self.json(own)
                }
            };
            ((*name).to_owned(), value)
        }))
    }

    /// The value as the member that a call would choose reads it.
    fn union(
        &mut self,
        written: &Written<'a>,
        members: &[Member<'a>],
        tag: Option<&'a str>,
        path: &str,
    ) -> (Value, Vec<BrokenRule>) {
        let given = tag.and_then(|tag| written.get(tag)).filter(|value| !value.is_null());
        let given_text = given.map(|value| value.text(self.sink).unwrap_or("a list or a map"));
        let before = self.faults.len();
        let mut attempts = Attempts { values: self, written, members, tag, path, read: BTreeMap::new() };
        match choose(&mut attempts, given_text, Writer::LooseCaller) {
            Verdict::Named(position) | Verdict::Fits(position, _) | Verdict::Nearest(position) => {
                attempts.read(position).clone()
            }
            Verdict::UnknownTag | Verdict::MissingTag => {
                let quoted = given_text.map(|text| Subject::Text(text).to_string());
                let complaint = tag_complaint(&attempts, quoted.as_deref());
                let span = given.map_or(written.key, Written::span);
                self.fault(span, &format!("{path}.{}", tag.unwrap_or_default()), complaint);
                (self.json(written), self.faults.split_off(before))
            }
            Verdict::Unlisted => Default::default(),
        }
    }

    fn bytes(&mut self, written: &Written<'a>, path: &str) -> Value {
        let whole = [("base64", written.clone())];
        let entries = if let WrittenKind::Map(entries) = &written.kind { &entries[..] } else { &whole };
        if entries.iter().filter(|(name, _)| matches!(*name, "text" | "base64")).count() != 1 {
            self.fault(written.span(), path, "must have one of `text` and `base64`".into());
        }
        let value = Value::object(entries.iter().map(|(name, own)| {
            let text = own.text(self.sink);
            match (*name, text) {
                ("base64", Some(text)) if BASE64.decode(text.replace(char::is_whitespace, "")).is_err() => {
                    self.fault(own.span(), path, "is not base64; for text, write `{text: …}`".into());
                }
                ("text" | "base64" | "name" | "content_type", Some(_)) => {}
                _ => self.fault(
                    own.key,
                    path,
                    "can have only `text` or `base64`, `name` and `content_type`, each as text".into(),
                ),
            }
            ((*name).to_owned(), text.map_or(Value::Null, Value::string))
        }));
        if let WrittenKind::Text(text) = written.kind { Value::string(text) } else { value }
    }
}

/// One value on trial in the members of one union.
struct Attempts<'t, 'r, 'a> {
    values: &'t mut Values<'r, 'a>,
    written: &'t Written<'a>,
    members: &'t [Member<'a>],
    tag: Option<&'a str>,
    path: &'t str,
    /// What each member has made of the value.
    read: BTreeMap<usize, (Value, Vec<BrokenRule>)>,
}

impl Attempts<'_, '_, '_> {
    fn read(&mut self, position: usize) -> &(Value, Vec<BrokenRule>) {
        let member = &self.members[position];
        self.read.entry(position).or_insert_with(|| {
            let before = self.values.faults.len();
            let value = self.values.value(self.written, member.ty, self.path);
            let mut faults = self.values.faults.split_off(before);
            // The union's tag is no unknown key in a member that does not list it.
            if let Some(tag) = self.tag.filter(|tag| self.values.types.field(member.ty, tag).is_none())
                && !member.tags.is_empty()
                && matches!(self.values.types.kind(member.ty), Kind::Record { .. })
            {
                faults.retain(|fault| fault.path != format!("{}.{tag}", self.path));
            }
            (value, faults)
        })
    }
}

impl Trials for Attempts<'_, '_, '_> {
    fn count(&self) -> usize {
        self.members.len()
    }

    fn tags(&self, position: usize) -> &[&str] {
        &self.members[position].tags
    }

    /// In a file, the repair is that a string takes any scalar as it was typed.
    fn fit(&mut self, position: usize, may_repair: bool) -> Fit {
        let as_written = self.written.json(&mut |_| {});
        let (value, faults) = self.read(position);
        if faults.is_empty() && (may_repair || *value == as_written) { Fit::default() } else { Fit::FAILED }
    }

    fn likeness(&mut self, position: usize) -> Likeness {
        let types = self.values.types;
        let alternatives = types.alternatives(self.members[position].ty).into_iter();
        alternatives.map(|id| likeness(types, id, self.written)).max().unwrap_or_default()
    }
}

fn likeness(types: &Types<'_>, id: TypeId, written: &Written<'_>) -> Likeness {
    let is_same_kind = matches!(
        (&types[id].kind, &written.kind),
        (Kind::Record { .. } | Kind::Map(_), WrittenKind::Map(_))
            | (Kind::List(_), WrittenKind::List(_))
            | (Kind::String | Kind::Bytes, WrittenKind::Text(_))
            | (Kind::Integer | Kind::Unsigned | Kind::Number | Kind::Decimal, WrittenKind::Number(_))
            | (Kind::Boolean, WrittenKind::Bool(_))
    );
    let mut likeness = Likeness { is_same_kind, ..Likeness::default() };
    let WrittenKind::Map(entries) = &written.kind else { return likeness };
    for (key, value) in entries {
        let Some(field) = types.field(id, key) else { continue };
        likeness.listed_keys += 1;
        if let (Some(choices), WrittenKind::Text(text)) = (types[types.resolve(field.ty)].choices(), &value.kind) {
            likeness.listed_values += usize::from(choices.contains(text));
        }
    }
    likeness
}
