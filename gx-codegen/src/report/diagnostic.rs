//! Problems, placed in their files and drawn as rustc draws its own.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// Whether a problem stops the build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// One problem. `Display` gives the text that the macro, build.rs and `gx check` all show.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// The file or folder, relative to the crate if the tools folder was named so.
    pub path: String,
    /// The line and column, both from 1, for a problem inside a file.
    pub position: Option<(usize, usize)>,
    /// The cause.
    pub message: String,
    /// How to fix it.
    pub help: String,
    /// The line itself, and the part of it to underline. A very long line, as in minified JSON, is not shown.
    excerpt: Option<Box<(String, Range<usize>)>>,
}

impl Diagnostic {
    /// An error about a file or folder as a whole.
    pub(crate) fn new(path: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        let printable = |text: String| text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        Self {
            severity: Severity::Error,
            path: path.display().to_string(),
            position: None,
            message: printable(message.into()),
            help: printable(help.into()),
            excerpt: None,
        }
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Places the problem at these bytes of `source`.
    pub(crate) fn at(self, source: &str, range: Range<usize>) -> Self {
        Lines::new(source).place(self, range)
    }

    /// Whether this stops the build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The text with ANSI colours.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let title = if self.is_error() { Level::ERROR } else { Level::WARNING }.primary_title(&self.message);
        let group = match (self.position, self.excerpt.as_deref()) {
            (Some((line, _)), Some((text, underlined))) => {
                let snippet = Snippet::source(text).path(&self.path).line_start(line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(underlined.clone())))
            }
            (Some((line, column)), None) => title.element(Origin::path(&self.path).line(line).char_column(column)),
            (None, _) => title.element(Origin::path(&self.path)),
        };
        renderer.render(&[group.element(Level::HELP.message(&self.help))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Places problems in one text. Given them in order, it passes over the text once.
pub(crate) struct Lines<'t> {
    text: &'t str,
    offset: usize,
    line_start: usize,
    position: (usize, usize),
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, line_start: 0, position: (1, 1) }
    }

    /// What lies past the first line of `range` is not underlined.
    pub fn place(&mut self, diagnostic: Diagnostic, range: Range<usize>) -> Diagnostic {
        const LONGEST_SHOWN: usize = 16 << 10;
        self.move_to(self.text.floor_char_boundary(range.start));
        let (start, offset) = (self.line_start, self.offset);
        let window = &self.text[start..self.text.floor_char_boundary(start + LONGEST_SHOWN + 4)];
        let line = window.split('\n').next().filter(|line| line.len() <= LONGEST_SHOWN);
        let underlined = |line: &str| offset - start..line.floor_char_boundary(range.end.max(offset) - start);
        let excerpt = line.map(|line| Box::new((line.to_owned(), underlined(line))));
        Diagnostic { position: Some(self.position), excerpt, ..diagnostic }
    }

    fn move_to(&mut self, offset: usize) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let passed = &self.text[self.offset..offset];
        if let Some(line_break) = passed.rfind('\n') {
            self.position = (self.position.0 + passed.matches('\n').count(), 1);
            self.line_start = self.offset + line_break + 1;
        }
        self.position.1 += self.text[self.offset.max(self.line_start)..offset].chars().count();
        self.offset = offset;
    }
}
