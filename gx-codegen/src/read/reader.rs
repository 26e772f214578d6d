//! One YAML file, and the ways to report a problem in it.

use std::rc::Rc;

use crate::files::discover::Place;
use crate::load::context::Context;
use crate::lock::grant::Grant;
use crate::report::diagnostic::Diagnostic;
use crate::report::source::{FileId, Span};
use crate::yaml::{self, Content, Document, Node};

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

/// Something that a message can point at.
pub(crate) trait Located {
    fn span(self, file: FileId) -> Span;
}

impl Located for Span {
    fn span(self, _: FileId) -> Span {
        self
    }
}

impl Located for Node<'_> {
    fn span(self, file: FileId) -> Span {
        Span::node(file, self)
    }
}

/// The value, unless there is nothing of it to point at.
impl Located for Entry<'_> {
    fn span(self, file: FileId) -> Span {
        let has_no_text = matches!(self.value.kind, Content::Null | Content::Map(_) | Content::List(_));
        Span::node(file, if has_no_text { self.key } else { self.value })
    }
}

pub(crate) struct Reader<'c, 'a> {
    pub context: &'c Context<'a>,
    pub document: Rc<Document<'a>>,
    /// The top level, under the file's name.
    pub root: Entry<'a>,
    /// The folder that holds the file.
    pub folder: Place,
    file: FileId,
}

impl<'c, 'a> Reader<'c, 'a> {
    /// Reads and parses `file`, or reports why it cannot be.
    pub fn open(context: &'c Context<'a>, file: &Place) -> Option<Self> {
        context.files.borrow_mut().push(file.real.clone());
        let repaired = context.repaired.as_ref().filter(|(path, _)| *path == file.real);
        let parsed = repaired.map_or_else(|| file.text(), |(_, text)| Ok(text.clone())).and_then(|text| {
            let source = context.keep(&yaml::with_yaml_escapes(text));
            Document::parse(source, context.arena).map_err(|error| {
                Diagnostic::new(&file.shown, error.message, error.help).at(source, error.offset..error.offset)
            })
        });
        let document = Rc::new(parsed.map_err(|diagnostic| context.sink.report(diagnostic)).ok()?);
        let name = context.keep(&file.shown.file_name().unwrap_or_default().to_string_lossy());
        let root = Entry { name, key: document.root, value: document.root };
        let id = context.sink.add_yaml(&file.shown, Rc::clone(&document));
        yaml::find_suspects(&document, &mut |node, message, help| context.sink.warn(node.span(id), message, help));
        Some(Self { context, document, root, folder: file.parent(), file: id })
    }

    pub fn span(&self, at: impl Located) -> Span {
        at.span(self.file)
    }

    /// How many errors there have been. A reader compares two counts to learn whether a part was sound.
    pub fn errors(&self) -> usize {
        self.context.sink.errors()
    }

    /// Reports an error. It returns `None` so that a reader can end with it.
    pub fn error<T>(&self, at: impl Located, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report(at, message, help);
        None
    }

    pub fn report(&self, at: impl Located, message: impl Into<String>, help: impl Into<String>) {
        self.context.sink.error(self.span(at), message, help);
    }

    pub fn warn(&self, at: impl Located, message: impl Into<String>, help: impl Into<String>) {
        self.context.sink.warn(self.span(at), message, help);
    }

    /// Notes a use of something that the reference format lacks.
    pub fn addition(&self, at: impl Located, what: &'a str) {
        self.context.note_addition(self.span(at), what);
    }

    /// Notes something that a person must approve.
    pub fn needs(&self, grant: Grant<'a>, at: impl Located) {
        self.context.grants.borrow_mut().push((grant, self.span(at)));
    }
}

/// Reads every item, and gives all the results or none.
pub(crate) fn all<T>(read: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut sound = true;
    let values = read.inspect(|value| sound &= value.is_some()).flatten().collect();
    sound.then_some(values)
}

/// Reads an entry that may be absent: `Some(None)` if it is, and `None` if it is faulty.
pub(crate) fn optional<'a, T>(
    entry: Option<Entry<'a>>,
    read: impl FnOnce(Entry<'a>) -> Option<T>,
) -> Option<Option<T>> {
    entry.map_or(Some(None), |entry| read(entry).map(Some))
}
