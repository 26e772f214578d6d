//! Matches a pattern as Lua does, and can be stopped on the way.

use std::ops::Range;

use super::pattern::{ByteSet, CaptureKind, Item, Pattern, TOO_COMPLEX};

const DEEPEST: usize = 200;
const STEPS_BETWEEN_CHECKS: usize = 1 << 14;

pub(super) enum MatchError {
    /// Of the script, which may catch it.
    Mistake(String),
    Lua(mlua::Error),
}

impl From<mlua::Error> for MatchError {
    fn from(error: mlua::Error) -> Self {
        Self::Lua(error)
    }
}

pub(super) enum Capture<'a> {
    Text(&'a [u8]),
    /// Counted from 1.
    Position(usize),
}

pub(super) struct Matcher<'a> {
    pattern: &'a Pattern,
    subject: &'a [u8],
    captures: Vec<Range<usize>>,
    /// For each repeating item, a run of its bytes from all of which the rest of the pattern has failed. Not trying
    /// those again makes patterns such as `^%s*(.-)%s*$` linear. It is empty if failure can depend on a capture.
    dead_ends: Vec<Range<usize>>,
    steps: usize,
    check: &'a dyn Fn() -> mlua::Result<()>,
}

impl<'a> Matcher<'a> {
    /// An error of `check` ends a search.
    pub fn new(pattern: &'a Pattern, subject: &'a [u8], check: &'a dyn Fn() -> mlua::Result<()>) -> Self {
        let reads_captures = pattern.items.iter().any(|item| matches!(item, Item::Repeated(_)));
        let dead_ends = vec![0..0; if reads_captures { 0 } else { pattern.items.len() }];
        Self { pattern, subject, captures: vec![0..0; pattern.captures.len()], dead_ends, steps: 0, check }
    }

    /// The first match that starts at `from`, or later unless anchored, and does not end at `last_end`.
    pub fn search(
        &mut self,
        from: usize,
        is_anchored: bool,
        last_end: Option<usize>,
    ) -> Result<Option<Range<usize>>, MatchError> {
        for start in (from..=self.subject.len()).take(if is_anchored { 1 } else { usize::MAX }) {
            if let Some(end) = self.end_of_match(0, start, 0)?.filter(|end| Some(*end) != last_end) {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    /// A capture of the last match. In a pattern without any, the first is the `whole` match.
    pub fn capture(&self, index: usize, whole: &Range<usize>) -> Result<Capture<'a>, MatchError> {
        match self.pattern.captures.get(index) {
            Some(CaptureKind::Text) => Ok(Capture::Text(&self.subject[self.captures[index].clone()])),
            Some(CaptureKind::Position) => Ok(Capture::Position(self.captures[index].start + 1)),
            Some(CaptureKind::Unfinished) => Err(MatchError::Mistake("unfinished capture".into())),
            None if index == 0 => Ok(Capture::Text(&self.subject[whole.clone()])),
            None => Err(MatchError::Mistake(format!("invalid capture index %{}", index + 1))),
        }
    }

    pub fn count_steps(&mut self, steps: usize) -> mlua::Result<()> {
        self.steps += steps;
        if self.steps < STEPS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.steps = 0;
        (self.check)()
    }

    fn has(&self, set: &ByteSet, at: usize) -> bool {
        self.subject.get(at).is_some_and(|byte| set.contains(*byte))
    }

    /// Where the items from `first` on end, if they match at `at`.
    fn end_of_match(&mut self, first: usize, mut at: usize, depth: usize) -> Result<Option<usize>, MatchError> {
        if depth == DEEPEST {
            return Err(MatchError::Mistake(TOO_COMPLEX.into()));
        }
        for (index, item) in (first..).zip(&self.pattern.items[first..]) {
            self.count_steps(1)?;
            match item {
                Item::One(set) if self.has(set, at) => at += 1,
                Item::End if at == self.subject.len() => {}
                Item::One(_) | Item::End => return Ok(None),
                Item::Optional(set) | Item::Longest(set) | Item::Shortest(set) if !self.has(set, at) => {}
                Item::Optional(_) => {
                    if let Some(end) = self.end_of_match(index + 1, at + 1, depth + 1)? {
                        return Ok(Some(end));
                    }
                }
                Item::Longest(set) => return self.end_of_run(index, set, at, depth, true),
                Item::Shortest(set) => return self.end_of_run(index, set, at, depth, false),
                Item::Open(capture) => self.captures[*capture].start = at,
                Item::Close(capture) => self.captures[*capture].end = at,
                Item::Repeated(capture) => {
                    let Capture::Text(text) = self.capture(*capture, &(0..0))? else { return Ok(None) };
                    self.count_steps(text.len() / 16)?;
                    if !self.subject[at..].starts_with(text) {
                        return Ok(None);
                    }
                    at += text.len();
                }
                Item::Balanced(open, close) => match self.end_of_balanced(*open, *close, at)? {
                    Some(end) => at = end,
                    None => return Ok(None),
                },
                Item::Frontier(set) => {
                    let has =
                        |at: Option<usize>| set.contains(at.and_then(|at| self.subject.get(at)).map_or(0, |b| *b));
                    if has(at.checked_sub(1)) || !has(Some(at)) {
                        return Ok(None);
                    }
                }
                Item::Mistake(mistake) => return Err(MatchError::Mistake(mistake.clone())),
            }
        }
        Ok(Some(at))
    }

    /// Tries the rest of the pattern after each length of the run of `set` that begins at `start`.
    fn end_of_run(
        &mut self,
        index: usize,
        set: &ByteSet,
        start: usize,
        depth: usize,
        longest_first: bool,
    ) -> Result<Option<usize>, MatchError> {
        let known = self.dead_ends.get(index).cloned().unwrap_or_default();
        let mut end = start;
        while !known.contains(&end) {
            if !longest_first && let Some(found) = self.end_of_match(index + 1, end, depth + 1)? {
                return Ok(Some(found));
            }
            self.count_steps(1)?;
            end += 1;
            if !self.has(set, end - 1) {
                break;
            }
        }
        for at in (start..if longest_first { end } else { start }).rev() {
            if let Some(found) = self.end_of_match(index + 1, at, depth + 1)? {
                return Ok(Some(found));
            }
        }
        if let Some(dead_end) = self.dead_ends.get_mut(index) {
            *dead_end = if known.contains(&end) { start.min(known.start)..known.end } else { start..end };
        }
        Ok(None)
    }

    fn end_of_balanced(&mut self, open: u8, close: u8, start: usize) -> mlua::Result<Option<usize>> {
        if self.subject.get(start) != Some(&open) {
            return Ok(None);
        }
        let mut depth = 1_usize;
        for (at, byte) in (start + 1..).zip(&self.subject[start + 1..]) {
            self.count_steps(1)?;
            depth = if *byte == close { depth - 1 } else { depth + usize::from(*byte == open) };
            if depth == 0 {
                return Ok(Some(at + 1));
            }
        }
        Ok(None)
    }
}
