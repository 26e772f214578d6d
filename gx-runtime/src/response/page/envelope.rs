//! What a page says beside its rows, in the fields and headers that APIs usually say it in.

use gx_core::json::Value;
use gx_core::paging::{MORE_FLAGS, SUCCESS_FLAGS};
use gx_core::text::bare_name;
use http::HeaderMap;

use crate::response::pick::values::is_truthy;

// Names are compared in lower case and without punctuation, and the first that is there counts.
const TOTALS: [&str; 9] = [
    "totalcount",
    "totalresults",
    "totalitems",
    "totalelements",
    "totalrecords",
    "totalentries",
    "totalrows",
    "totalsize",
    "odatacount",
];
const PAGE_TOTALS: [&str; 4] = ["totalpages", "numpages", "nbpages", "pages"];
const PAGE_NUMBERS: [&str; 5] = ["page", "currentpage", "pagenumber", "pagenum", "pageindex"];
const LIMITS: [&str; 6] = ["limit", "perpage", "pagesize", "maxresults", "itemsperpage", "size"];
const OFFSETS: [&str; 5] = ["offset", "skip", "startat", "startindex", "start"];

/// The numbers that a counted page gives.
#[derive(Default, Clone, Copy)]
pub(crate) struct Counts {
    /// The rows on all pages.
    pub total: Option<i64>,
    /// Whether that is only called `total`, which some APIs use for the rows on this page.
    pub is_total_vague: bool,
    pub total_pages: Option<i64>,
    pub page: Option<i64>,
    pub offset: Option<i64>,
    /// The most rows on a page.
    pub limit: Option<i64>,
}

impl Counts {
    /// `items` is the way to the list within `reply`.
    pub fn of(reply: &Value, items: &[&str], headers: &HeaderMap) -> Self {
        let mut numbers = Numbers::default();
        for depth in (0..items.len()).rev() {
            numbers.add_object(reply.at(&items[..depth]), &["meta", "pag"]);
        }
        for (name, value) in headers {
            let number = value.to_str().ok().and_then(|text| text.trim().parse().ok());
            if let (Some(name), Some(number)) = (name.as_str().strip_prefix("x-"), number) {
                numbers.0.push((bare_name(name.trim_start_matches("pagination-")), number));
            }
        }
        let (total, total_pages) = (numbers.first_of(&TOTALS), numbers.first_of(&PAGE_TOTALS));
        Self {
            total: total.or_else(|| numbers.first_of(&["total"])),
            is_total_vague: total.is_none(),
            total_pages,
            // Spring's name for it could mean anything elsewhere.
            page: numbers.first_of(&PAGE_NUMBERS).or_else(|| total_pages.and(numbers.first_of(&["number"]))),
            offset: numbers.first_of(&OFFSETS),
            limit: numbers.first_of(&LIMITS).filter(|limit| *limit > 0),
        }
    }
}

/// The page size that `arguments` ask for, beside the input at `counted`.
pub(crate) fn asked_limit(arguments: &Value, counted: &[&str]) -> Option<i64> {
    let mut numbers = Numbers::default();
    numbers.add_object(arguments.at(&counted[..counted.len().saturating_sub(1)]), &[]);
    numbers.first_of(&LIMITS).filter(|limit| *limit > 0)
}

/// A whole number, even in quotes.
pub(crate) fn integer(value: &Value) -> Option<i64> {
    value.as_number().map_or_else(|| value.as_str()?.trim().parse().ok(), gx_core::json::Number::as_i64)
}

pub(in crate::response) fn says_more(reply: &Value) -> bool {
    MORE_FLAGS.iter().any(|flag| reply[*flag] == Value::Bool(true))
}

pub(in crate::response) fn says_failure(reply: &Value) -> bool {
    // `error: 0` is how some say that there is none.
    let is_report = |value: &Value| is_truthy(value) && integer(value) != Some(0);
    is_report(&reply["error"])
        || is_report(&reply["errors"])
        || SUCCESS_FLAGS.iter().any(|flag| reply[*flag] == Value::Bool(false))
}

/// Each number that is not negative, by its bare name.
#[derive(Default)]
struct Numbers(Vec<(String, i64)>);

impl Numbers {
    /// Also adds the objects in it whose names hold one of `envelopes`.
    fn add_object(&mut self, object: &Value, envelopes: &[&str]) {
        let Some(entries) = object.as_object() else { return };
        let numbers = entries.iter().filter_map(|(name, value)| Some((name, integer(value)?)));
        self.0.extend(numbers.filter(|(_, number)| *number >= 0).map(|(name, number)| (bare_name(name), number)));
        for (name, inner) in entries.iter().filter(|(_, value)| !value.is_scalar()) {
            if envelopes.iter().any(|envelope| bare_name(name).contains(envelope)) {
                self.add_object(inner, envelopes);
            }
        }
    }

    fn first_of(&self, names: &[&str]) -> Option<i64> {
        names.iter().find_map(|name| self.0.iter().find(|(own, _)| own == name)).map(|(_, number)| *number)
    }
}
