//! Values written in a tool file: defaults, enum values and test inputs, held to the rules that a call is held to.

use gx_core::json::{Number, Value};
use gx_core::rule::{self, Subject, Type};
use gx_core::text::{abridged, listed, nearest};

use super::{Checker, Entry, Spot, all};
use crate::model::{Field, Presence, Shape};
use crate::yaml::Kind;

/// A rule that a value breaks.
pub(super) struct Fault<'a> {
    spot: Spot<'a>,
    /// The way from the whole value to the part at fault, such as `.id` or `[2]`.
    path: String,
    problem: String,
}

/// Reads values by their declared types, so that `1.10` stays text where a string is declared.
pub(super) struct Reader<'r, 'c, 'a> {
    cx: &'r Checker<'c, 'a>,
    pub faults: Vec<Fault<'a>>,
}

/// The value of `entry`, if it keeps the rules of `shape`. `what` names it in messages.
pub(super) fn checked<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, shape: &Shape<'a>, what: &str) -> Option<Value> {
    let mut reader = Reader::new(cx);
    let value = reader.value(entry, shape, "");
    reader.report(what, "change the value or the rule").and(value)
}

pub(super) fn checked_scalar<'a>(
    cx: &Checker<'_, 'a>,
    entry: Entry<'a>,
    shape: &Shape<'a>,
    what: &str,
) -> Option<Subject<'a>> {
    let mut reader = Reader::new(cx);
    let subject = reader.scalar(entry, shape, "");
    reader.report(what, "change the value or the rule").and(subject)
}

impl<'r, 'c, 'a> Reader<'r, 'c, 'a> {
    pub fn new(cx: &'r Checker<'c, 'a>) -> Self {
        Self { cx, faults: Vec::new() }
    }

    /// Reports the faults, and gives `None` if there were any.
    pub fn report(self, what: &str, help: &str) -> Option<()> {
        let is_sound = self.faults.is_empty();
        for Fault { spot, path, problem } in self.faults {
            let place = if path.is_empty() { String::new() } else { format!(": `{}`", path.trim_start_matches('.')) };
            self.cx.report(spot, format!("{what}{place} {problem}"), help);
        }
        is_sound.then_some(())
    }

    fn fault(&mut self, spot: impl Into<Spot<'a>>, path: &str, problem: String) {
        self.faults.push(Fault { spot: spot.into(), path: path.to_owned(), problem });
    }

    fn mismatch(&mut self, entry: Entry<'a>, ty: Type, path: &str) {
        let given = match entry.value.kind {
            Kind::List(_) => "a list".into(),
            Kind::Map(_) => "a map".into(),
            Kind::Null => "null".into(),
            Kind::Text(text) => Subject::Text(text).to_string(),
            _ => abridged(self.cx.document.text(entry.value).unwrap_or_default(), 40),
        };
        self.fault(entry, path, ty.complaint(given));
    }

    fn apply_rules(&mut self, entry: Entry<'a>, shape: &Shape<'a>, subject: Subject<'_>, path: &str) {
        for rule in shape.rules().filter(|rule| !rule.holds(subject)) {
            self.fault(entry, path, rule.complaint(subject));
        }
    }

    /// `None` if the value is not of the declared type.
    fn scalar(&mut self, entry: Entry<'a>, shape: &Shape<'a>, path: &str) -> Option<Subject<'a>> {
        let subject = match (shape.ty, entry.value.kind) {
            (Type::String, _) if let Some(text) = self.cx.document.text(entry.value) => Subject::Text(text),
            (Type::Boolean, Kind::Bool(value)) => Subject::Bool(value),
            (Type::Number, Kind::Number(Some(number))) => Subject::Number(number),
            (Type::Integer, Kind::Number(Some(number))) => Subject::Number(Number::Int(
                rule::integer(number).map_err(|problem| self.fault(entry, path, problem)).ok()?,
            )),
            _ => {
                self.mismatch(entry, shape.ty, path);
                return None;
            }
        };
        self.apply_rules(entry, shape, subject, path);
        Some(subject)
    }

    /// The value as JSON, even if it has faults. `None` if JSON cannot hold it, which has then been reported.
    fn value(&mut self, entry: Entry<'a>, shape: &Shape<'a>, path: &str) -> Option<Value> {
        match (shape.ty, entry.value.kind) {
            (Type::Array, Kind::List(items)) => {
                self.apply_rules(entry, shape, Subject::List(items.len()), path);
                let Some(each) = &shape.items else { return json(self.cx, entry) };
                let items = items.iter().enumerate();
                let items = items.map(|(index, item)| self.value(entry.item(*item), each, &format!("{path}[{index}]")));
                all(items).map(Value::from_iter)
            }
            (Type::Object, Kind::Map(_)) => match &shape.properties {
                Some(fields) => self.record(entry, &fields.iter().collect::<Vec<_>>(), path),
                None => json(self.cx, entry),
            },
            _ => match self.scalar(entry, shape, path) {
                Some(Subject::Text(text)) => Some(Value::string(text)),
                Some(Subject::Number(number)) => Some(Value::Number(number)),
                _ => json(self.cx, entry),
            },
        }
    }

    fn require(&mut self, entry: Entry<'a>, given: &[Entry<'a>], fields: &[&Field<'a>], path: &str) {
        let is_given = |name: &str| given.iter().any(|own| own.name == name && !matches!(own.value.kind, Kind::Null));
        for field in fields.iter().filter(|field| matches!(field.presence, Presence::Required) && !is_given(field.name))
        {
            self.fault(entry.key, &format!("{path}.{}", field.name), "is required".into());
        }
    }

    /// The record that `owner` leaves out, which is an empty one.
    pub fn absent(&mut self, owner: Entry<'a>, fields: &[&Field<'a>]) -> Value {
        self.require(owner, &[], fields, "");
        Value::Object(Default::default())
    }

    pub fn record(&mut self, entry: Entry<'a>, fields: &[&Field<'a>], path: &str) -> Option<Value> {
        let given = self.cx.map(entry)?;
        self.require(entry, &given, fields, path);
        let entries = given.iter().map(|&own| {
            let path = format!("{path}.{}", own.name);
            let value = match fields.iter().find(|field| field.name == own.name) {
                Some(_) if matches!(own.value.kind, Kind::Null) => Some(Value::Null),
                Some(field) => self.value(own, &field.shape, &path),
                None => {
                    let names = || fields.iter().map(|field| field.name);
                    let hint = nearest(own.name, names()).map_or_else(
                        || format!("the inputs are [{}]", listed(names())),
                        |meant| format!("did you mean `{meant}`?"),
                    );
                    self.fault(own.key, &path, format!("is not a known input; {hint}"));
                    json(self.cx, own)
                }
            };
            Some((own.name.to_owned(), value?))
        });
        all(entries).map(Value::object)
    }
}

/// A value with YAML's own types.
pub(super) fn json<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>) -> Option<Value> {
    match entry.value.kind {
        Kind::Null => Some(Value::Null),
        Kind::Bool(value) => Some(Value::Bool(value)),
        Kind::Number(Some(number)) => Some(Value::Number(number)),
        Kind::Number(None) => {
            cx.error(entry, "JSON cannot hold this number exactly", "put it in quotes, to send it as text")
        }
        Kind::Text(text) => Some(Value::string(text)),
        Kind::List(items) => all(items.iter().map(|item| json(cx, entry.item(*item)))).map(Value::from_iter),
        Kind::Map(_) => {
            all(cx.map(entry)?.into_iter().map(|own| Some((own.name.to_owned(), json(cx, own)?)))).map(Value::object)
        }
    }
}
