//! Counts through pages or offsets, so that no row is lost or given twice.
//!
//! Nothing that a server merely states is enough to skip a row. An offset grows by the rows that came, which is never
//! too far. Where the server has left rows out that is too short, and the rows that then come again are dropped.

use std::collections::{HashSet, VecDeque};

use gx_core::json::Value;
use gx_core::paging::{InputPath, Scheme};

use crate::response::page::envelope::{Counts, asked_limit, integer};
use crate::response::page::row_mark::RowMark;

/// After this many empty pages in a row, each is taken to hide as many rows as the limit, and not one.
const MOST_SINGLE_STEPS: i64 = 16;
/// After this many, a total that promises more is not believed.
const MOST_EMPTY_PAGES: i64 = 48;

const IGNORES_INPUT: &str = "is the same as the one before it, so the server ignores the input that counts pages";

/// Why the next request may give nothing new.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Doubt {
    /// Pages may count from 1, and then it asks for the first again.
    MayBeFirstPage,
    /// The total says that the list has ended, but may be wrong.
    MayBePastEnd,
}

/// What the pages so far have shown.
#[derive(Clone)]
pub(crate) struct Counter {
    pub input: InputPath<'static>,
    /// The input's value in the latest request.
    asked: Option<i64>,
    /// Why the next request, or the one that is being made, is in doubt.
    pub doubt: Option<Doubt>,
    /// Whether neither the description nor the reply has said which page is the first.
    pub is_guessing: bool,
    is_by_offset: bool,
    /// The first page or offset, where that is stated.
    first: Option<i64>,
    asked_limit: Option<i64>,
    /// Whether the next pages are fetched, and not only named.
    is_followed: bool,
    is_from_start: bool,
    /// At least this many pages lie behind.
    pages: i64,
    rows: i64,
    largest_page: i64,
    empty_pages: i64,
    last_page: Vec<RowMark>,
    last_page_number: Option<i64>,
    was_last_page_short: bool,
    /// How far the offset has grown while the page has stayed the same.
    stalled: i64,
    /// The latest rows that have been given, as far back as one page can reach.
    recent: VecDeque<RowMark>,
}

/// What a page turns out to be.
pub(crate) struct Tally {
    /// The positions of its rows that earlier pages have given, in order.
    pub repeats: Vec<usize>,
    /// The input's value for the next page.
    pub next: Option<i64>,
}

impl Counter {
    /// `None` unless `scheme` counts.
    pub fn new(scheme: Scheme<'static>, arguments: &Value, is_followed: bool) -> Option<Self> {
        let (input, first, is_by_offset) = match scheme {
            Scheme::Page(input, first) => (input, first, false),
            Scheme::Offset(input, first) => (input, Some(first), true),
            Scheme::Link | Scheme::Url(_) | Scheme::Cursor(..) => return None,
        };
        let asked = integer(arguments.at(input));
        let pages_before = asked.map_or(0, |asked| asked.saturating_sub(first.unwrap_or(1)).max(0));
        Some(Self {
            input,
            asked,
            doubt: None,
            is_guessing: false,
            is_by_offset,
            first,
            asked_limit: asked_limit(arguments, input),
            is_followed,
            is_from_start: asked.is_none_or(|asked| asked <= first.unwrap_or(0)),
            pages: pages_before,
            rows: 0,
            largest_page: 0,
            empty_pages: 0,
            last_page: Vec::new(),
            last_page_number: None,
            was_last_page_short: false,
            stalled: 0,
            recent: VecDeque::new(),
        })
    }

    /// Takes the rows of the page that was asked for. `more` is what the reply says of a next one, if it does. An
    /// error says what is wrong with the page.
    pub fn count(&mut self, rows: &[Value], mut counts: Counts, more: Option<bool>) -> Result<Tally, &'static str> {
        counts.limit = counts.limit.or(self.asked_limit);
        let marks: Vec<RowMark> = rows.iter().map(RowMark::of).collect();
        let doubt = self.doubt.take();
        let repeats =
            if self.is_by_offset { self.overlap(&marks, counts, doubt)? } else { self.repeated_page(&marks, doubt)? };
        let size = marks.len() as i64;
        let is_nothing_new = repeats.len() == marks.len();
        self.rows += size - repeats.len() as i64;
        self.largest_page = self.largest_page.max(size);
        self.empty_pages = if size == 0 { self.empty_pages + 1 } else { 0 };

        let next = if more == Some(false) || doubt == Some(Doubt::MayBePastEnd) && is_nothing_new {
            None
        } else if self.is_by_offset {
            self.next_offset(size, counts, more.is_some())
        } else {
            // Two empty pages may be one.
            let may_be_first_again = !repeats.is_empty() || size == 0 && self.last_page.is_empty();
            self.pages += i64::from(doubt != Some(Doubt::MayBeFirstPage) || !may_be_first_again);
            self.next_page(size, counts, more.is_some())?
        };
        if next.is_some() && self.empty_pages == MOST_EMPTY_PAGES {
            return Err("is empty, as are the many before it, though the reply says that there is more");
        }
        self.asked = next;
        self.was_last_page_short = counts.limit.is_none_or(|limit| size < limit);
        self.recent.extend(&marks[repeats.len()..]);
        let reach = counts.limit.unwrap_or(0).max(2 * self.largest_page) as usize;
        self.recent.drain(..self.recent.len().saturating_sub(reach));
        self.stalled = if marks == self.last_page { self.stalled + size } else { 0 };
        self.last_page = marks;
        Ok(Tally { repeats, next })
    }

    /// Whether `rows` are those of the last page, and that was not in doubt.
    pub fn has_just_given(&self, rows: &Value) -> bool {
        let marks: Vec<RowMark> = rows.as_array().unwrap_or_default().iter().map(RowMark::of).collect();
        !marks.is_empty() && marks == self.last_page && self.doubt.is_none()
    }

    /// The rows at the start of a page that the pages before it have given.
    fn overlap(&self, marks: &[RowMark], counts: Counts, doubt: Option<Doubt>) -> Result<Vec<usize>, &'static str> {
        if !marks.is_empty() && marks == self.last_page && !self.may_be_same_page(marks, counts, doubt) {
            return Err(IGNORES_INPUT);
        }
        let recent: HashSet<u64> = self.recent.iter().map(|mark| mark.whole).collect();
        let named = marks.iter().take_while(|mark| mark.is_named && recent.contains(&mark.whole)).count();
        if named > 0 || !self.was_last_page_short || counts.limit.is_none() {
            return Ok((0..named).collect());
        }
        // Rows such as numbers can be equal and still be two rows.
        let ends_with = |length: &usize| self.recent.iter().skip(self.recent.len() - length).eq(&marks[..*length]);
        let Some(length) = (1..=marks.len().min(self.recent.len())).rev().find(ends_with) else {
            return Ok(Vec::new());
        };
        let reaches_total = counts.total.is_none_or(|total| self.rows + marks.len() as i64 == total);
        let fits_smaller_pages = self.last_page.len() as i64 == self.largest_page
            && (marks.len() == self.last_page.len() || marks.len() < self.last_page.len() && reaches_total);
        if fits_smaller_pages && doubt.is_none() {
            return Err("starts with a row that the last page ended with, and no id tells whether it is the same row");
        }
        Ok((0..length).collect())
    }

    /// Whether a server that heeds the offset could give `marks` twice, by hiding all the rows that lie between.
    fn may_be_same_page(&self, marks: &[RowMark], counts: Counts, doubt: Option<Doubt>) -> bool {
        if doubt.is_some() {
            return self.stalled == 0;
        }
        let is_offset_echoed = counts.offset.is_some() && counts.offset == self.asked;
        let shows_hidden_rows = counts.total.is_some() && marks.iter().all(|mark| mark.is_named);
        let is_within_one_page = self.stalled + (marks.len() as i64) < counts.limit.unwrap_or(MOST_SINGLE_STEPS);
        self.was_last_page_short && (is_offset_echoed || shows_hidden_rows) && is_within_one_page
    }

    /// The rows that the page before has given, if this is that page again.
    fn repeated_page(&self, marks: &[RowMark], doubt: Option<Doubt>) -> Result<Vec<usize>, &'static str> {
        let is_same = !marks.is_empty() && marks == self.last_page;
        if doubt.is_none() {
            return if is_same { Err(IGNORES_INPUT) } else { Ok(Vec::new()) };
        }
        // The list may have changed meanwhile.
        let known: HashSet<u64> = self.last_page.iter().map(|mark| mark.identity()).collect();
        let is_known =
            |position: &usize| is_same || marks[*position].is_named && known.contains(&marks[*position].identity());
        let repeats: Vec<usize> = (0..marks.len()).filter(is_known).collect();
        Ok(if 2 * repeats.len() >= marks.len() { repeats } else { Vec::new() })
    }

    fn next_offset(&mut self, size: i64, counts: Counts, says_more: bool) -> Option<i64> {
        let first = self.first.unwrap_or(0);
        let offset = self.asked.unwrap_or(first);
        let reached = offset.saturating_sub(first).saturating_add(size);
        if size == 0 {
            if !says_more && counts.total.is_none_or(|total| reached.saturating_add(1) >= total) {
                return None;
            }
            return Some(offset.saturating_add(self.empty_step(counts)));
        }
        // Offsets may count from 1. A total that is passed by more than that counts something else.
        let is_at_total = counts.total.is_some_and(|total| (0..=1).contains(&reached.saturating_sub(total)));
        if is_at_total && !says_more && self.stops_at_total(counts) {
            return None;
        }
        Some(offset.saturating_add(size))
    }

    fn next_page(&mut self, size: i64, counts: Counts, says_more: bool) -> Result<Option<i64>, &'static str> {
        let last_number = std::mem::replace(&mut self.last_page_number, counts.page);
        if counts.page.zip(last_number).is_some_and(|(number, last)| number.saturating_sub(last) > 1) {
            return Err("is not the one after the last, by its own number");
        }
        let stated = [self.first, counts.page.filter(|page| *page <= 1)].into_iter().flatten().min();
        let page = self.asked.or(stated).unwrap_or(0);
        self.is_guessing = self.asked.is_none() && stated.is_none();

        let page_size = if self.largest_page > 0 { self.largest_page } else { self.empty_step(counts) };
        let has_next = match (counts.total_pages.filter(|total| *total >= self.pages), counts.total) {
            _ if says_more => true,
            (Some(total_pages), _) => self.pages < total_pages,
            // The server may have hidden all the rows of this page.
            (None, Some(total)) if size == 0 => self.rows < total && self.pages.saturating_mul(page_size) < total,
            (None, Some(total)) if self.is_from_start && self.rows == total => !self.stops_at_total(counts),
            _ => size > 0,
        };
        if page == 0 && self.doubt.is_none() {
            self.doubt = Some(Doubt::MayBeFirstPage);
        }
        Ok(has_next.then(|| page.saturating_add(1)))
    }

    /// How many rows an empty page is taken to hide. The server may give fewer than its limit.
    fn empty_step(&self, counts: Counts) -> i64 {
        let is_careful = self.is_followed && self.empty_pages <= MOST_SINGLE_STEPS;
        if is_careful { 1 } else { counts.limit.unwrap_or(self.largest_page).max(1) }
    }

    /// Whether the list ends here, where its total is reached. If that is not certain, one more request finds out.
    fn stops_at_total(&mut self, counts: Counts) -> bool {
        let is_short = counts.limit.is_some_and(|limit| self.rows < limit);
        let may_count_this_page = counts.is_total_vague && self.last_page.is_empty() && !is_short;
        let is_certain = self.is_from_start && counts.total == Some(self.rows) && !may_count_this_page;
        self.doubt = Some(Doubt::MayBePastEnd);
        is_certain || !self.is_followed
    }
}
