//! What every stage shares while a folder is loaded.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bumpalo::Bump;
use gx_core::pattern::Pattern;

use crate::files::discover::Place;
use crate::lock::grant::Grant;
use crate::report::source::{Sink, Span};

pub(crate) struct Context<'a> {
    pub arena: &'a Bump,
    pub sink: Sink<'a>,
    /// The files that the generated code depends on.
    pub files: RefCell<Vec<PathBuf>>,
    /// What a person must approve, noted since this was last emptied.
    pub grants: RefCell<Vec<(Grant<'a>, Span)>>,
    /// The uses of what the reference format lacks, noted since this was last emptied.
    pub additions: RefCell<Vec<(Span, &'a str)>>,
    /// In a trial, the file whose repair is tried, and the text to read in its place.
    pub repaired: Option<(PathBuf, String)>,
    patterns: Rc<RefCell<HashMap<&'a str, Rc<Pattern<'a>>>>>,
}

impl<'a> Context<'a> {
    /// `folder` is the tools folder, as messages show it.
    pub fn new(arena: &'a Bump, folder: &Path) -> Self {
        let (files, grants, additions, patterns) = Default::default();
        Self { arena, sink: Sink::new(folder), files, grants, additions, repaired: None, patterns }
    }

    /// A context with no problems yet, in which `file` has this text.
    pub fn trial(&self, file: &Place, text: &str) -> Self {
        let (repaired, patterns) = (Some((file.real.clone(), text.to_owned())), Rc::clone(&self.patterns));
        Self { repaired, patterns, ..Self::new(self.arena, Path::new("")) }
    }

    pub fn keep(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// Tools repeat their patterns, and compiling one is the most costly check.
    pub fn pattern(&self, source: &'a str) -> Rc<Pattern<'a>> {
        Rc::clone(self.patterns.borrow_mut().entry(source).or_insert_with(|| Rc::new(Pattern::new(source))))
    }

    pub fn note_addition(&self, span: Span, what: &'a str) {
        self.additions.borrow_mut().push((span, what));
    }
}
