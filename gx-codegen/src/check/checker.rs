//! Collects what is wrong with one YAML file, and places each problem.

use std::cell::RefCell;
use std::ops::Range;

use super::Context;
use crate::discover::Place;
use crate::lock::Grant;
use crate::yaml::{Document, Kind, Node};
use crate::{Diagnostic, Severity};

/// A key and its value.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    /// One item of this entry's list, under the same name.
    pub fn item(self, value: Node<'a>) -> Self {
        Self { key: value, value, ..self }
    }
}

/// A node, or a stretch of a scalar's text.
pub(crate) struct Spot<'a>(pub Node<'a>, pub Option<Range<usize>>);

impl<'a> From<Node<'a>> for Spot<'a> {
    fn from(node: Node<'a>) -> Self {
        Self(node, None)
    }
}

/// The value, unless there is nothing of it to point at.
impl<'a> From<Entry<'a>> for Spot<'a> {
    fn from(entry: Entry<'a>) -> Self {
        Self(
            if matches!(entry.value.kind, Kind::Null | Kind::Map(_) | Kind::List(_)) { entry.key } else { entry.value },
            None,
        )
    }
}

pub(crate) struct Checker<'c, 'a> {
    pub context: &'c Context<'a>,
    pub document: Document<'a>,
    file: &'c Place,
    diagnostics: RefCell<Vec<Diagnostic>>,
    errors: std::cell::Cell<usize>,
    grants: RefCell<Vec<(Grant<'a>, Node<'a>)>>,
}

impl<'c, 'a> Checker<'c, 'a> {
    /// Reads `file` and runs `check` on its top level. The result counts only if nothing was wrong.
    pub fn run<T>(
        context: &'c Context<'a>,
        file: &'c Place,
        diagnostics: &mut Vec<Diagnostic>,
        check: impl FnOnce(&Self, Entry<'a>) -> Option<T>,
    ) -> Option<T> {
        let parsed = file.text().and_then(|text| {
            let source = context.arena.alloc_str(&crate::yaml::with_yaml_escapes(text));
            Document::parse(source, context.arena).map_err(|error| {
                Diagnostic::new(&file.shown, error.message, error.help).at(source, error.offset..error.offset)
            })
        });
        let document = parsed.map_err(|diagnostic| diagnostics.push(diagnostic)).ok()?;
        let name = context.keep(&file.shown.file_name().unwrap_or_default().to_string_lossy());
        let root = Entry { name, key: document.root, value: document.root };
        let checker = Self {
            context,
            document,
            file,
            diagnostics: RefCell::default(),
            errors: 0.into(),
            grants: RefCell::default(),
        };
        let checked = check(&checker, root).filter(|_| checker.errors() == 0);
        let mut own = checker.diagnostics.take();
        own.sort_by_key(|diagnostic| (diagnostic.position.is_none(), diagnostic.position));
        diagnostics.extend(own);
        if checker.errors() > checker.most_problems() {
            let message = format!("this file has more than {} errors", checker.most_problems());
            diagnostics.push(Diagnostic::new(&file.shown, message, "mend these to see the rest"));
        }
        checked
    }

    /// How many errors there have been. A check compares two counts to learn whether a part was sound.
    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    /// Reports an error. It returns `None` so that a check can end with it.
    pub fn error<T>(
        &self,
        spot: impl Into<Spot<'a>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(spot, message, help);
        None
    }

    pub fn report(&self, spot: impl Into<Spot<'a>>, message: impl Into<String>, help: impl Into<String>) {
        self.errors.set(self.errors() + 1);
        if self.errors() <= self.most_problems() {
            self.push(spot.into(), Diagnostic::new(&self.file.shown, message, help));
        }
    }

    /// Placing a problem can take a pass over the file, so a huge file shows fewer.
    fn most_problems(&self) -> usize {
        ((4 << 20) / self.document.source.len().max(1)).clamp(5, 100)
    }

    /// Reports an error that lies in another file.
    pub fn report_elsewhere(&self, diagnostic: Diagnostic) {
        self.errors.set(self.errors() + 1);
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn warn(&self, spot: impl Into<Spot<'a>>, message: impl Into<String>, help: impl Into<String>) {
        let mut warning = Diagnostic::new(&self.file.shown, message, help);
        warning.severity = Severity::Warning;
        if self.diagnostics.borrow().len() < self.most_problems() {
            self.push(spot.into(), warning);
        }
    }

    /// Notes a use of something that the reference format lacks.
    pub fn addition(&self, spot: impl Into<Spot<'a>>, what: &str) {
        if self.context.portable {
            self.report(
                spot,
                format!("`{what}` is gx's own addition to the format"),
                "remove it to keep the file portable",
            );
        }
    }

    /// Notes something that a person must approve.
    pub fn needs(&self, grant: Grant<'a>, node: Node<'a>) {
        self.grants.borrow_mut().push((grant, node));
    }

    /// The name of the file's folder, which for a tool is the tool's name.
    pub fn folder_name(&self) -> &'a str {
        self.context
            .keep(&self.file.real.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy())
    }

    pub fn take_grants(&self) -> Vec<(Grant<'a>, Node<'a>)> {
        self.grants.take()
    }

    fn push(&self, spot: Spot<'a>, diagnostic: Diagnostic) {
        let diagnostic = diagnostic.at(self.document.source, self.span(spot));
        // An alias shows one mistake once for each use.
        if !self.diagnostics.borrow().contains(&diagnostic) {
            self.diagnostics.borrow_mut().push(diagnostic);
        }
    }

    fn span(&self, Spot(node, within): Spot<'a>) -> Range<usize> {
        let (source, start) = (self.document.source, self.document.offset(node));
        let text = self.document.text(node).unwrap_or_default();
        if self.document.verbatim_offset(node).is_some() {
            let within = within.unwrap_or(0..text.len());
            return start + within.start..start + within.end;
        }
        // Folding and escapes move the text about, but keep the order in which a word recurs.
        let found = within.and_then(|within| {
            let word = text.get(within.clone()).filter(|word| !word.trim().is_empty())?;
            let earlier = text[..within.start].matches(word).count();
            let near = &source[start..source.floor_char_boundary(start + 2 * text.len() + 256)];
            near.match_indices(word).nth(earlier).map(|(offset, _)| start + offset..start + offset + word.len())
        });
        found.unwrap_or(start..source.len())
    }
}
