//! Repairs that add, remove or replace a line's punctuation.

use std::ops::Range;

use super::lines::{Line, Value, scan};
use super::repair::{Evidence, Repair, RepairKind};

const NO_COLON: RepairKind = RepairKind::Punctuation("this line has no `:` after its key", "add the colon");
const NO_INNER_COLON: RepairKind = RepairKind::Punctuation("this key has no `:` after it", "add the colon");
const NO_SPACE: RepairKind =
    RepairKind::Punctuation("YAML reads a key and its value as one word here", "put a space after the colon");
const DASH_SPACE: RepairKind =
    RepairKind::Punctuation("YAML reads this dash as a part of the word", "put a space after the dash");
const NO_DASH: RepairKind = RepairKind::Punctuation("this item of a list has no dash", "add the dash");
const OPEN_QUOTE: RepairKind = RepairKind::Punctuation("this quote is never closed", "close the quote");
const LONE_QUOTE: RepairKind = RepairKind::Punctuation("this value has no opening quote", "add the quote");
const CURLY: RepairKind =
    RepairKind::Punctuation("YAML does not read curly quotes as quotes", "replace the curly quotes with straight ones");
const OPEN_BRACKET: RepairKind = RepairKind::Punctuation("this bracket is not closed", "close the bracket");
const LONE_BRACKET: RepairKind = RepairKind::Punctuation("an opening bracket is missing here", "add the bracket");
const SPARE_BRACKET: RepairKind = RepairKind::Punctuation("this bracket closes nothing", "remove the bracket");
const NO_COMMA: RepairKind = RepairKind::Punctuation("a comma is missing here", "add the comma");
const SPARE_COMMA: RepairKind =
    RepairKind::Punctuation("YAML needs no comma at the end of this line", "remove the comma");

/// A longer line is data, and has too many places to try.
const LONGEST_LINE: usize = 1000;

/// The repairs of the line at `index`, the likeliest first.
pub(super) fn repairs(lines: &[Line<'_>], index: usize) -> Vec<Repair> {
    let line = &lines[index];
    let is_continued = lines.get(index + 1).is_some_and(|next| !next.inside.is_empty());
    let mut repairs = Repairs { line, text: &line.text[..line.scan.end], is_continued, found: Vec::new() };
    if line.text.len() <= LONGEST_LINE {
        repairs.curly_quotes();
        repairs.dashes(starts_list(lines, index));
        repairs.colons();
        repairs.quotes();
        repairs.brackets();
        repairs.commas();
        repairs.quoted_value();
    }
    repairs.found
}

/// Whether the line at `index` is the first under a key, under which an item of a list follows.
fn starts_list(lines: &[Line<'_>], index: usize) -> bool {
    let next_outer = || lines[index..].iter().find(|next| next.indent < lines[index].indent);
    lines[..index].last().is_some_and(|key| {
        key.scan.value == Value::Below
            && next_outer().is_some_and(|next| next.scan.dashes > 0 && next.indent >= key.indent + key.scan.dashes)
    })
}

struct Repairs<'l> {
    line: &'l Line<'l>,
    /// The line without its comment.
    text: &'l str,
    /// Whether the next line goes on inside this one's brackets.
    is_continued: bool,
    found: Vec<Repair>,
}

impl Repairs<'_> {
    /// Proposes to replace `range` of the line, with a message that points at `at`.
    fn add(&mut self, kind: RepairKind, evidence: Evidence, at: usize, range: Range<usize>, replacement: &str) {
        let evidence = if self.line.is_prose { Evidence::Weak } else { evidence };
        let start = self.line.offset;
        let range = start + range.start..start + range.end;
        self.found.push(Repair { range, replacement: replacement.to_owned(), offset: start + at, evidence, kind });
    }

    /// As `add`, if the line's quotes and brackets then match up.
    fn add_if_balanced(&mut self, kind: RepairKind, at: usize, range: Range<usize>, replacement: &str) {
        let repaired = [&self.text[..range.start], replacement, &self.text[range.end..]].concat();
        let scan = scan(&repaired, &self.line.inside);
        if !scan.in_quotes && !scan.is_mismatched && (scan.brackets.is_empty() || self.is_continued) {
            self.add(kind, Evidence::Strong, at, range, replacement);
        }
    }

    /// Where a value could end: at the end of the line, or before punctuation.
    fn value_ends(&self, after: usize) -> Vec<usize> {
        let inner = self.text.match_indices([',', ']', '}', ':']).map(|(at, _)| at);
        std::iter::once(self.text.len()).chain(inner).filter(|at| *at > after).collect()
    }

    fn value_starts(&self) -> Vec<usize> {
        let starts = &self.line.scan.value_starts;
        // The start of the line is a key's, and is tried last.
        starts.iter().skip(1).chain(starts.first()).copied().filter(|at| *at < self.text.len()).collect()
    }

    fn curly_quotes(&mut self) {
        let is_curly = |c: char| "“”„‘’".contains(c);
        let Some(first) = self.text.find(is_curly) else { return };
        let doubles = self.text[first..].replace(['“', '”', '„'], "\"");
        for straight in [doubles.replace(['‘', '’'], "'"), doubles] {
            self.add(CURLY, Evidence::Strong, first, first..self.text.len(), &straight);
        }
    }

    fn dashes(&mut self, starts_list: bool) {
        if self.text.starts_with('-') && self.line.scan.dashes == 0 {
            self.add(DASH_SPACE, Evidence::Strong, 0, 1..1, " ");
        } else if let Some(dash) = self.text.chars().next().filter(|dash| "–—•*".contains(*dash)) {
            self.add(NO_DASH, Evidence::Strong, 0, 0..dash.len_utf8(), "-");
        } else if self.line.scan.dashes == 0 && self.line.inside.is_empty() {
            // The dash's place is empty, or has closed up by one space or both.
            for spaces in (0..=self.line.indent.min(2)).rev() {
                self.add(NO_DASH, if starts_list { Evidence::Strong } else { Evidence::Weak }, 0, 0..0, "- ");
                self.found.last_mut().into_iter().for_each(|repair| repair.range.start -= spaces);
            }
        }
    }

    fn colons(&mut self) {
        for &start in self.line.scan.key_starts.iter().filter(|start| **start < self.text.len()) {
            let rest = &self.text[start..];
            let length = match rest.chars().next() {
                Some(quote @ ('"' | '\'')) => rest[1..].find(quote).map_or(0, |length| length + 2),
                Some('[' | '{') => 0,
                _ => rest.find([' ', ':', '=', ';', '：', ',', '{', '}', '"']).unwrap_or(rest.len()),
            };
            let (end, after) = (start + length, &rest[length..]);
            let is_first = start == self.line.scan.dashes && self.line.inside.is_empty();
            let no_colon = if is_first { NO_COLON } else { NO_INNER_COLON };
            let value = after.trim_start_matches([' ', '=', ';', '：']);
            match after.strip_prefix(':') {
                _ if length == 0 => {}
                Some(value) if value.is_empty() || value.starts_with(' ') => {}
                Some(_) => self.add(NO_SPACE, Evidence::Strong, start, end + 1..end + 1, " "),
                None if value.starts_with([',', '}', ':']) => {}
                None => {
                    // An item of a list needs no key.
                    let evidence = if is_first && start > 0 { Evidence::Weak } else { Evidence::Strong };
                    let colon = if value.is_empty() { ":" } else { ": " };
                    self.add(no_colon, evidence, start, end..self.text.len() - value.len(), colon);
                }
            }
        }
    }

    fn quotes(&mut self) {
        for quote in ["\"", "'"] {
            let is_word = |c: char| c.is_alphanumeric();
            let is_text = |at: usize| {
                let (before, after) = (&self.text[..at], &self.text[at + 1..]);
                before.ends_with('\\') || before.ends_with(is_word) && after.starts_with(is_word)
            };
            let all: Vec<usize> = self.text.match_indices(quote).map(|(at, _)| at).filter(|at| !is_text(*at)).collect();
            if all.len().is_multiple_of(2) {
                continue;
            }
            let starts = self.value_starts();
            // Where the quotes pair up wrongly, a later opening one passes for a closing one.
            let opens = |at: &&usize| starts.contains(at) || self.text[..**at].ends_with([' ', '[']);
            let openings: Vec<usize> = all.iter().filter(opens).copied().collect();
            if 2 * openings.len() > all.len() {
                for end in self.value_ends(openings[0]) {
                    let Some(&opening) = all.iter().rfind(|at| **at < end).filter(|at| openings.contains(at)) else {
                        continue;
                    };
                    let other_quote = usize::from(end > opening + 1 && self.text[..end].ends_with(['"', '\'']));
                    self.add_if_balanced(OPEN_QUOTE, opening, end..end, quote);
                    if other_quote > 0 {
                        self.add_if_balanced(OPEN_QUOTE, opening, end - 1..end, quote);
                    }
                }
            } else {
                starts.into_iter().for_each(|start| self.add_if_balanced(LONE_QUOTE, start, start..start, quote));
            }
        }
    }

    fn brackets(&mut self) {
        for (open, close) in [("[", "]"), ("{", "}")] {
            let inherited = self.line.inside.iter().filter(|bracket| **bracket == open.as_bytes()[0]).count();
            let (opened, closed) = (inherited + self.text.matches(open).count(), self.text.matches(close).count());
            if opened > closed && (self.line.scan.value == Value::Open || self.line.scan.is_mismatched) {
                let first = self.text.find(open);
                for end in self.value_ends(first.unwrap_or(0)) {
                    let opening = unclosed(&self.text[..end], open, close).unwrap_or(end);
                    self.add_if_balanced(OPEN_BRACKET, opening, end..end, close);
                }
                if self.text.ends_with([']', '}']) {
                    let end = self.text.len();
                    self.add_if_balanced(OPEN_BRACKET, first.unwrap_or(end - 1), end - 1..end, close);
                }
            } else if closed > opened {
                if self.text.ends_with(close) && opened > 0 {
                    let end = self.text.len();
                    self.add_if_balanced(SPARE_BRACKET, end - 1, end - 1..end, "");
                }
                for start in self.value_starts() {
                    self.add_if_balanced(LONE_BRACKET, start, start..start, open);
                }
            }
        }
    }

    fn commas(&mut self) {
        for &gap in self.line.scan.gaps.iter().filter(|gap| **gap < self.text.len()) {
            let (before, after) = (&self.text[..gap], self.text[gap..].trim_start());
            if !before.ends_with(' ') && !after.starts_with([',', ']', '}']) {
                let next_word = after.split(' ').next().unwrap_or_default();
                let is_clear = next_word.ends_with(':') || before.ends_with(['"', '\'', ']', '}']);
                self.add(NO_COMMA, if is_clear { Evidence::Strong } else { Evidence::Weak }, gap, gap..gap, ",");
            }
        }
        let end = self.text.len();
        if self.is_continued && !self.text.ends_with([',', '[', '{', ':']) {
            self.add(NO_COMMA, Evidence::Weak, end, end..end, ",");
        } else if self.line.scan.brackets.is_empty() && self.text.ends_with(',') {
            self.add(SPARE_COMMA, Evidence::Strong, end - 1, end - 1..end, "");
        }
    }

    /// A value that needs quotes. The parser explains that well, but another repair must not take the blame.
    fn quoted_value(&mut self) {
        if let Some(&start) = self.value_starts().first().filter(|_| self.line.scan.has_key) {
            let quoted = format!("'{}'", self.text[start..].replace('\'', "''"));
            self.add(RepairKind::Quote, Evidence::Weak, start, start..self.text.len(), &quoted);
        }
    }
}

/// The last `open` in `text` that no `close` follows.
fn unclosed(text: &str, open: &str, close: &str) -> Option<usize> {
    let mut stack = Vec::new();
    for (at, bracket) in text.match_indices(['[', ']', '{', '}']) {
        if bracket == open {
            stack.push(at);
        } else if bracket == close {
            stack.pop();
        }
    }
    stack.pop()
}
