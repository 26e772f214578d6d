//! Places in the files that were read, and the one list of problems that every stage reports into.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::report::diagnostic::{Diagnostic, Lines, Severity};
use crate::yaml::{Content, Document, Node};

/// A file that was added to a [`Sink`]. The default is the tools folder as a whole.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

/// A place in a file. The default is no place in particular.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    file: FileId,
    /// Finding where a YAML node stands can take a pass over its file, so that waits until a problem is shown.
    node: Option<u32>,
    /// Bytes of the node's text, or without a node, of the file.
    range: Option<(u32, u32)>,
}

impl Span {
    /// These bytes of `file`.
    pub fn bytes(file: FileId, range: Range<usize>) -> Self {
        Self { file, node: None, range: Some((range.start as u32, range.end as u32)) }
    }

    /// A node of a file that was added with [`Sink::add_yaml`].
    pub fn node(file: FileId, node: Node<'_>) -> Self {
        Self { file, node: Some(node.id as u32), range: None }
    }

    pub fn file(self) -> FileId {
        self.file
    }

    /// A stretch of the text that this span covers.
    #[must_use]
    pub fn within(self, range: Range<usize>) -> Self {
        let start = self.range.map_or(0, |(start, _)| start);
        Self { range: Some((start + range.start as u32, start + range.end as u32)), ..self }
    }
}

/// Collects problems, and places them in their files at the end.
///
/// The same words at the same place are shown once, so a mistake that many tools inherit gives one message.
pub(crate) struct Sink<'a> {
    files: RefCell<Vec<File<'a>>>,
    errors: Cell<usize>,
}

struct File<'a> {
    shown: PathBuf,
    text: &'a str,
    document: Option<Rc<Document<'a>>>,
    problems: Vec<Problem>,
    seen: HashSet<(Span, String)>,
    /// Problems that were reported already placed, while this was the newest file.
    placed: Vec<Diagnostic>,
}

struct Problem {
    span: Span,
    severity: Severity,
    message: String,
    help: String,
}

impl<'a> Sink<'a> {
    /// `folder` is named by a problem that has no place.
    pub fn new(folder: &Path) -> Self {
        let sink = Self { files: RefCell::default(), errors: Cell::new(0) };
        sink.add_text(folder, "");
        sink
    }

    /// Adds a file whose places are given as [`Span::bytes`]. `shown` is its path in messages.
    pub fn add_text(&self, shown: &Path, text: &'a str) -> FileId {
        self.add(shown, text, None)
    }

    /// Adds a file whose places may also be given as [`Span::node`].
    pub fn add_yaml(&self, shown: &Path, document: Rc<Document<'a>>) -> FileId {
        self.add(shown, document.source, Some(document))
    }

    fn add(&self, shown: &Path, text: &'a str, document: Option<Rc<Document<'a>>>) -> FileId {
        let mut files = self.files.borrow_mut();
        let (problems, seen, placed) = Default::default();
        files.push(File { shown: shown.into(), text, document, problems, seen, placed });
        FileId(files.len() as u32 - 1)
    }

    /// The YAML scalar at `span` as it was typed, so that `1.10` is not `1.1`.
    pub fn typed(&self, span: Span) -> Option<&'a str> {
        let files = self.files.borrow();
        let document = files[span.file.0 as usize].document.as_ref()?;
        document.text(find(document.root, span.node? as usize)?)
    }

    /// How many times an error has been reported. A stage compares two counts to learn whether a part was sound.
    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    pub fn error(&self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.errors.set(self.errors() + 1);
        self.push(Problem { span, severity: Severity::Error, message: message.into(), help: help.into() });
    }

    pub fn warn(&self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.push(Problem { span, severity: Severity::Warning, message: message.into(), help: help.into() });
    }

    /// Reports a problem that needs no placing, such as a file that cannot be read.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.errors.set(self.errors() + usize::from(diagnostic.is_error()));
        if let Some(newest) = self.files.borrow_mut().last_mut() {
            newest.placed.push(diagnostic);
        }
    }

    fn push(&self, problem: Problem) {
        let file = &mut self.files.borrow_mut()[problem.span.file.0 as usize];
        if file.seen.insert((problem.span, problem.message.clone())) {
            file.problems.push(problem);
        }
    }

    /// Takes every problem: by file, in the order that the files were added, and then by line.
    pub fn finish(&self) -> Vec<Diagnostic> {
        self.files.take().into_iter().flat_map(File::into_diagnostics).collect()
    }
}

impl File<'_> {
    fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        // Placing a YAML node can take a pass over the file, so a huge file shows fewer.
        let most = if self.document.is_some() { ((4 << 20) / self.text.len().max(1)).clamp(5, 100) } else { 1000 };
        let (errors, warnings): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.problems).into_iter().partition(|own| own.severity == Severity::Error);
        let excess = [(errors.len(), Severity::Error, "errors"), (warnings.len(), Severity::Warning, "warnings")];
        let shown = errors.into_iter().take(most).chain(warnings.into_iter().take(most));
        let mut shown: Vec<_> = shown.map(|problem| (self.range(problem.span), problem)).collect();
        shown.sort_by_key(|(range, _)| range.as_ref().map_or(usize::MAX, |range| range.start));

        let (mut lines, mut diagnostics) = (Lines::new(self.text), Vec::new());
        for (range, Problem { severity, message, help, .. }) in shown {
            let diagnostic = Diagnostic::new(&self.shown, message, help).with_severity(severity);
            let diagnostic = if let Some(range) = range { lines.place(diagnostic, range) } else { diagnostic };
            // An alias shows one mistake once for each use.
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
        for (_, severity, what) in excess.into_iter().filter(|(count, ..)| *count > most) {
            let message = format!("this file has more than {most} {what}");
            diagnostics
                .push(Diagnostic::new(&self.shown, message, "fix these to see the rest").with_severity(severity));
        }
        diagnostics.append(&mut self.placed);
        diagnostics
    }

    fn range(&self, span: Span) -> Option<Range<usize>> {
        let range = span.range.map(|(start, end)| start as usize..end as usize);
        match (span.node, &self.document) {
            (Some(id), Some(document)) => Some(locate(document, find(document.root, id as usize)?, range)),
            _ => range.filter(|_| !self.text.is_empty()),
        }
    }
}

/// Nodes are numbered depth first, so the one sought lies under the last child whose id is not above its own.
fn find(node: Node<'_>, id: usize) -> Option<Node<'_>> {
    let child = match node.kind {
        _ if node.id == id => return Some(node),
        Content::List(items) => *items[..items.partition_point(|item| item.id <= id)].last()?,
        Content::Map(pairs) => {
            let (key, value) = *pairs[..pairs.partition_point(|(key, _)| key.id <= id)].last()?;
            if value.id <= id { value } else { key }
        }
        _ => return None,
    };
    find(child, id)
}

/// The bytes of the file that hold `node`, or the stretch `within` of its text.
fn locate<'a>(document: &Document<'a>, node: Node<'a>, within: Option<Range<usize>>) -> Range<usize> {
    let (source, start) = (document.source, document.offset(node));
    let text = document.text(node).unwrap_or_default();
    if document.verbatim_offset(node).is_some() {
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
