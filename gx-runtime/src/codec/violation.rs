//! What is wrong with an input, and where.

use std::fmt;

use gx_core::rule::Subject;
use gx_core::text::abridged;
use serde::{Deserialize, Serialize};

/// Every rule that an input breaks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvalidInput {
    violations: Vec<Violation>,
    incomplete: bool,
    /// The check had only a brief allowance, which ran out. No user sees such an error.
    #[serde(skip)]
    pub(crate) was_cut_short: bool,
}

impl InvalidInput {
    /// The broken rules. Of one long list, only the first few bad items are given.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    pub(crate) fn problems_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.violations.iter_mut().map(|violation| &mut violation.problem)
    }
}

impl fmt::Display for InvalidInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("invalid input:")?;
        if let [only] = &self.violations[..] {
            return write!(f, " {only}");
        }
        for violation in &self.violations {
            write!(f, "\n- {violation}")?;
        }
        if self.incomplete { f.write_str("\n- and more of the same") } else { Ok(()) }
    }
}

impl std::error::Error for InvalidInput {}

/// One broken rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Violation {
    /// The input, such as `limit`, `owner.id` or `labels[2]`. Empty for the arguments as a whole.
    pub path: String,
    /// The rule and what was given, such as "must be at most 100, got 500".
    pub problem: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "the arguments {}", self.problem),
            path => write!(f, "`{path}` {}", self.problem),
        }
    }
}

/// A place in a value. It lives on the stack, and becomes text only for a violation.
pub(crate) enum Path<'a> {
    Root,
    Result,
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Result => f.write_str("result"),
            Self::Field(Path::Root, name) => f.write_str(&abridged(name, 80)),
            Self::Field(parent, name) => write!(f, "{parent}.{}", abridged(name, 80)),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

impl Path<'_> {
    /// The place within a result, for any item of each list: `items[].owner`.
    pub fn without_indexes(&self) -> String {
        match self {
            Self::Root | Self::Result => String::new(),
            Self::Field(Path::Root | Path::Result, name) => abridged(name, 80),
            Self::Field(parent, name) => format!("{}.{}", parent.without_indexes(), abridged(name, 80)),
            Self::Item(parent, _) => parent.without_indexes() + "[]",
        }
    }
}

/// Collects violations, at most a few for each input, so that one bad list cannot crowd out the rest.
#[derive(Default)]
pub(crate) struct Violations {
    found: Vec<Recorded>,
    /// The places where the typed value holds a blank, so that anything more said of them would be false.
    blanks: Vec<String>,
    incomplete: bool,
    muted: bool,
    /// Whether the input was written as JSON. A typed one may have come from a reply, with a key in it.
    pub is_from_json: bool,
    /// Whether the field being checked is, or lies in, one that `Debug` hides.
    pub is_within_secret: bool,
    pub effort: gx_core::pattern::Effort,
}

struct Recorded {
    violation: Violation,
    input: String,
}

impl Violations {
    const EACH_INPUT: usize = 10;

    /// Typed text with more bytes than this could be a key.
    const LONGEST_HARMLESS: usize = 15;

    /// Whether a complaint, which may be logged, can show `subject`.
    #[cold]
    pub fn may_quote(&self, subject: Subject<'_>) -> bool {
        let could_be_key = matches!(subject, Subject::Text(text) if text.len() > Self::LONGEST_HARMLESS);
        !self.is_within_secret && (self.is_from_json || !could_be_key)
    }

    /// For a check that gives up on costly patterns.
    #[inline]
    pub fn brief() -> Self {
        Self { effort: gx_core::pattern::Effort::BRIEF, ..Self::default() }
    }

    /// Whether some violation has found no room.
    #[inline]
    pub fn is_incomplete(&self) -> bool {
        self.incomplete
    }

    pub fn muted() -> Self {
        Self { muted: true, ..Self::default() }
    }

    /// Records a value that could not be read.
    #[cold]
    pub fn unread(&mut self, path: &Path<'_>, problem: &dyn Fn() -> String) {
        self.record(path, problem, true);
    }

    /// Says no more of the value at `path`, whose fault has been recorded.
    #[cold]
    pub fn pass_over(&mut self, path: &Path<'_>) {
        if !self.incomplete {
            self.blanks.push(path.to_string());
        }
    }

    /// Records a value that breaks a rule.
    #[cold]
    pub fn broken(&mut self, path: &Path<'_>, problem: &dyn Fn() -> String) {
        self.record(path, problem, false);
    }

    /// Records a field that the tool does not have. All such fields share one allowance.
    #[cold]
    pub fn unknown(&mut self, path: &Path<'_>, problem: &dyn Fn() -> String) {
        if self.has_room("?") {
            let violation = Violation { path: path.to_string(), problem: problem() };
            self.found.push(Recorded { violation, input: "?".into() });
        }
    }

    fn has_room(&mut self, input: &str) -> bool {
        let has_room = self.found.iter().filter(|found| found.input == input).count() < Self::EACH_INPUT;
        self.incomplete |= !has_room;
        has_room && !self.muted
    }

    fn record(&mut self, path: &Path<'_>, problem: &dyn Fn() -> String, unread: bool) {
        let mut top = path;
        while let Path::Field(parent, _) | Path::Item(parent, _) = top
            && !matches!(parent, Path::Root)
        {
            top = parent;
        }
        let input = if let Path::Field(_, name) = top { name } else { "" };
        if !self.has_room(input) {
            return;
        }
        let path = path.to_string();
        let within = |outer: &str| {
            outer.is_empty()
                || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        if self.blanks.iter().any(|blank| within(blank)) {
            return;
        }
        if unread {
            self.blanks.push(path.clone());
        }
        let violation = Violation { path, problem: problem() };
        if self.found.iter().all(|found| found.violation != violation) {
            self.found.push(Recorded { violation, input: input.to_owned() });
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    #[inline]
    pub fn into_result(self) -> Result<(), InvalidInput> {
        let was_cut_short = self.effort.was_cut_short();
        if self.found.is_empty() && !was_cut_short {
            return Ok(());
        }
        let violations = self.found.into_iter().map(|found| found.violation).collect();
        Err(InvalidInput { violations, incomplete: self.incomplete, was_cut_short })
    }
}
