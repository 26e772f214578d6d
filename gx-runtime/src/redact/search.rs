//! Finds the forms of keys in a text, under any escapes.

use std::ops::Range;

use super::escapes::{LAYERS, Offsets, escapes, line_breaks, replaced, unescape};
use super::forms::Likeness;
use super::literals::Literals;

/// Unescaping copies the text, so a long one is searched a window at a time.
const WINDOW: usize = 64 << 10;
/// Room for a key's neighbours on either side of a window.
const MARGIN: usize = 1 << 10;
/// Room for one byte of a key under all its escapes. `%26%23x2F%3B` takes 12.
const LONGEST_ESCAPE: usize = 16;

/// What is known of a form, beside its text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    pub messages_only: bool,
    pub likeness: Likeness,
    pub name: &'static str,
}

/// Whether an occurrence of a form is the key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Key,
    KeyIfEscaped,
    Data,
}

impl Verdict {
    pub fn key_if(is_key: bool) -> Self {
        if is_key { Self::Key } else { Self::Data }
    }
}

/// Judges an occurrence of a form, given the text before it and the text after it.
pub(super) type Judge<'a> = &'a dyn Fn(Form, &[u8], &[u8]) -> Verdict;

/// A key in a text.
pub(super) struct Found {
    pub name: &'static str,
    pub range: Range<usize>,
    verdict: Verdict,
}

pub(super) struct Searcher {
    literals: Literals,
    forms: Vec<Form>,
}

impl Searcher {
    pub fn new(mut forms: Vec<(Vec<u8>, Form)>) -> Self {
        forms.sort_unstable();
        forms.dedup();
        let (texts, forms) = forms.into_iter().unzip();
        Self { literals: Literals::new(texts), forms }
    }

    /// The length of the shortest text that can hold a key.
    #[inline]
    pub fn shortest(&self) -> usize {
        self.literals.shortest()
    }

    /// False only if `text` holds no key. It is all that most strings of a reply pay.
    #[inline]
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        text.len() >= self.shortest()
            && (self.literals.may_be_in(text)
                || memchr::memchr3(b'%', b'\\', b'&', text).is_some()
                || line_breaks(text).next().is_some())
    }

    /// The keys that start before `limit`, by their starts. One may overlap the next, or lie inside an earlier one.
    pub fn find<'a>(&'a self, text: &'a [u8], limit: usize, judge: Judge<'a>) -> impl Iterator<Item = Found> {
        let reach = LONGEST_ESCAPE * self.literals.longest() + MARGIN;
        let (window, limit) = (WINDOW.max(8 * reach), limit.min(text.len()));
        (0..limit).step_by(window).flat_map(move |start| {
            let (from, end) = (start.saturating_sub(MARGIN), limit.min(start + window));
            let mut keys = self.find_under(LAYERS, &text[from..text.len().min(end + reach)], judge);
            keys.retain_mut(|key| {
                key.range = from + key.range.start..from + key.range.end;
                // A run of overlapping occurrences may start in the window before, and still reach further.
                key.verdict == Verdict::Key && key.range.start < end && key.range.end > start
            });
            keys.sort_by_key(|key| (key.range.start, std::cmp::Reverse(key.range.end)));
            keys
        })
    }

    fn find_plain(&self, text: &[u8], judge: Judge<'_>) -> Vec<Found> {
        let mut keys: Vec<Found> = Vec::new();
        self.literals.find(text, |index, range| {
            let form = self.forms[index];
            let verdict = judge(form, &text[..range.start], &text[range.end..]);
            match keys.last_mut().filter(|last| last.verdict == Verdict::Key) {
                _ if verdict == Verdict::Data => {}
                Some(last) if last.range.start <= range.start && range.end <= last.range.end => {}
                Some(last) if verdict == Verdict::Key && last.name == form.name && range.start < last.range.end => {
                    last.range = last.range.start.min(range.start)..range.end;
                }
                _ => keys.push(Found { name: form.name, range, verdict }),
            }
        });
        keys
    }

    fn find_under(&self, layers: usize, text: &[u8], judge: Judge<'_>) -> Vec<Found> {
        let mut keys = self.find_plain(text, judge);
        let (deeper, is_escaped) = match (layers > 0).then(|| unescape(text)).flatten() {
            Some(unescaped) => (self.find_under(layers - 1, &unescaped, judge), true),
            None => (
                replaced(text, line_breaks(text)).map_or_else(Vec::new, |joined| self.find_plain(&joined, judge)),
                false,
            ),
        };
        if !deeper.is_empty() {
            let offsets = if is_escaped { Offsets::new(escapes(text)) } else { Offsets::new(line_breaks(text)) };
            keys.extend(deeper.into_iter().map(|key| {
                let range = offsets.in_text(key.range.start)..offsets.in_text(key.range.end);
                Found { verdict: if range.len() > key.range.len() { Verdict::Key } else { key.verdict }, range, ..key }
            }));
        }
        keys
    }
}
