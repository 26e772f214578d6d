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
    /// The mend.
    pub help: String,
    /// The line itself, and the part of it to underline.
    excerpt: Box<(String, Range<usize>)>,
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
            excerpt: Box::default(),
        }
    }

    /// Places the problem at `span` of `source`. What lies past the first line is not underlined.
    pub(crate) fn at(self, source: &str, span: Range<usize>) -> Self {
        let offset = source.floor_char_boundary(span.start);
        let start = source[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        let line = source[start..].split('\n').next().unwrap_or_default();
        let position = (source[..start].matches('\n').count() + 1, source[start..offset].chars().count() + 1);
        let underlined = offset - start..line.floor_char_boundary(span.end.max(offset) - start);
        Self { position: Some(position), excerpt: Box::new((line.to_owned(), underlined)), ..self }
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
        let group = match self.position {
            Some((line, _)) => {
                let (text, underlined) = &*self.excerpt;
                let snippet = Snippet::source(text).path(&self.path).line_start(line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(underlined.clone())))
            }
            None => title.element(Origin::path(&self.path)),
        };
        renderer.render(&[group.element(Level::HELP.message(&self.help))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}
