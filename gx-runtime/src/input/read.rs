//! Reads JSON into typed values. A value that cannot be read leaves a violation and a stand-in, and reading goes on.

use gx_core::rule::{self, Rule, Subject, Type};
use gx_core::text::{listed, nearest};

use super::{Field, Path, Record, Source, Violations, Visitor};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// JSON text in a string stands for its value, where the type calls for that.
    Repair,
    /// Values are taken as they are.
    Exact,
}

/// One JSON value on its way to a typed one.
pub struct Reading<'a, 'v> {
    source: Source<'a>,
    path: &'a Path<'a>,
    mode: Mode,
    violations: &'v mut Violations,
}

impl<'a, 'v> Reading<'a, 'v> {
    pub(crate) fn new(source: Source<'a>, path: &'a Path<'a>, mode: Mode, violations: &'v mut Violations) -> Self {
        Self { source, path, mode, violations }
    }

    pub(super) fn source(&self) -> Source<'a> {
        self.source
    }

    fn at<'b>(&'b mut self, source: Source<'b>, path: &'b Path<'b>) -> Reading<'b, 'b> {
        Reading::new(source, path, self.mode, self.violations)
    }

    /// Reads a value of type `expected`, which `accept` recognises, or one that a model has put in quotes.
    #[inline]
    fn read<T>(&mut self, expected: Type, accept: impl Fn(&mut Reading<'_, '_>) -> Option<T>) -> Option<T> {
        accept(self).or_else(|| {
            let (unquoted, path) = (self.unquoted(), self.path);
            let repaired = unquoted.and_then(|json| accept(&mut self.at(Source::Argument(&json), path)));
            if repaired.is_none() {
                self.mismatch(expected);
            }
            repaired
        })
    }

    #[cold]
    fn unquoted(&self) -> Option<serde_json::Value> {
        serde_json::from_str(self.source.as_str().filter(|_| self.mode == Mode::Repair)?).ok()
    }

    #[cold]
    fn mismatch(&mut self, expected: Type) {
        self.violations.unread(self.path, &|| expected.complaint(self.source.describe()));
    }

    #[inline]
    pub(super) fn string(&mut self) -> String {
        if self.source.as_str().is_none() {
            self.mismatch(Type::String);
        }
        self.source.as_str().unwrap_or_default().to_owned()
    }

    pub(super) fn boolean(&mut self) -> bool {
        self.read(Type::Boolean, |reading| reading.source.as_bool()).unwrap_or_default()
    }

    pub(super) fn number(&mut self) -> f64 {
        self.read(Type::Number, |reading| reading.source.as_number()).map_or(0.0, |number| number.as_f64())
    }

    pub(super) fn integer(&mut self) -> i64 {
        let number = self.read(Type::Integer, |reading| reading.source.as_number());
        number.map_or(Ok(0), rule::integer).unwrap_or_else(|complaint| {
            self.violations.unread(self.path, &|| complaint.clone());
            0
        })
    }

    pub(super) fn map(&mut self) -> super::Map {
        let accept = |reading: &mut Reading<'_, '_>| match reading.source.to_json() {
            serde_json::Value::Object(map) => Some(map),
            _ => None,
        };
        self.read(Type::Object, accept).unwrap_or_default()
    }

    pub(super) fn list<T: Field>(&mut self) -> Vec<T> {
        let accept = |list: &mut Reading<'_, '_>| {
            let (source, path) = (list.source, list.path);
            let item =
                |index| T::read(&mut list.at(source.item(index).unwrap_or(Source::NULL), &Path::Item(path, index)));
            Some((0..source.item_count()?).map(item).collect())
        };
        self.read(Type::Array, accept).unwrap_or_default()
    }

    /// The position of the value among `names`.
    pub fn choice(&mut self, names: &[&str]) -> usize {
        let given = self.source.as_str();
        names.iter().position(|name| Some(*name) == given).unwrap_or_else(|| {
            self.violations.unread(self.path, &|| {
                let allowed: Vec<Subject<'_>> = names.iter().copied().map(Subject::Text).collect();
                format!("{}, got {}", Rule::OneOf(&allowed), self.source.describe())
            });
            0
        })
    }

    /// Reads a struct through `read`.
    pub(super) fn fields<T>(&mut self, read: fn(&mut Fields<'_, '_>) -> T, record: fn(&T) -> &dyn Record) -> T {
        let mut unquoted = None;
        let mut fields = self.open(&mut unquoted);
        let value = read(&mut fields);
        fields.close(record(&value));
        value
    }

    fn open<'b>(&'b mut self, unquoted: &'b mut Option<serde_json::Value>) -> Fields<'b, 'b> {
        if !self.source.is_object() {
            *unquoted = self.unquoted().filter(serde_json::Value::is_object);
            if unquoted.is_none() {
                self.mismatch(Type::Object);
            }
        }
        let source = unquoted.as_ref().map_or(self.source, Source::Argument);
        Fields { object: self.at(source, self.path), matched: 0 }
    }
}

/// The fields of one JSON object on its way to a struct.
pub struct Fields<'a, 'v> {
    object: Reading<'a, 'v>,
    matched: usize,
}

impl<'a> Fields<'a, '_> {
    #[inline]
    fn given(&mut self, name: &str) -> Option<Source<'a>> {
        let source = self.object.source.field(name)?;
        self.matched += 1;
        Some(source).filter(|source| !source.is_null())
    }

    /// Reads a field that may be absent or `null`.
    pub fn optional<T: Field>(&mut self, name: &str) -> Option<T> {
        let (source, path) = (self.given(name)?, self.object.path);
        Some(T::read(&mut self.object.at(source, &Path::Field(path, name))))
    }

    /// Reads a field that must be there.
    pub fn required<T: Field>(&mut self, name: &str) -> T {
        self.optional(name).unwrap_or_else(|| {
            self.object.violations.unread(&Path::Field(self.object.path, name), &|| "is required".into());
            super::blank()
        })
    }

    /// Reads a field that has a default.
    pub fn or<T: Field>(&mut self, name: &str, default: T) -> T {
        self.optional(name).unwrap_or(default)
    }

    /// Reads a string that has a default.
    pub fn or_text(&mut self, name: &str, default: &str) -> String {
        self.optional(name).unwrap_or_else(|| default.to_owned())
    }

    /// Reads a list or an object whose default, which the generator has checked, is given as JSON.
    pub fn or_json<T: Field>(&mut self, name: &str, default: &str) -> T {
        self.optional(name).unwrap_or_else(|| {
            let json = serde_json::from_str(default).unwrap_or_default();
            T::read(&mut Reading::new(Source::Argument(&json), &Path::Root, Mode::Exact, &mut Violations::muted()))
        })
    }

    /// Reports the arguments that `record` has no field for. A result may have more than its schema names.
    fn close(self, record: &dyn Record) {
        let Source::Argument(serde_json::Value::Object(given)) = self.object.source else { return };
        if given.len() == self.matched {
            return;
        }
        let mut known = Vec::new();
        record.visit(&mut Visitor(&mut |name, _, _| known.push(name)));
        for name in given.keys().filter(|name| !known.contains(&name.as_str())) {
            self.object.violations.unknown(&Path::Field(self.object.path, name), &|| match nearest(
                name,
                known.iter().copied(),
            ) {
                Some(meant) => format!("is not a known input; did you mean `{meant}`?"),
                None if known.is_empty() => "is not a known input; there are none".into(),
                None => format!("is not a known input; the inputs are {}", listed(&known)),
            });
        }
    }
}
