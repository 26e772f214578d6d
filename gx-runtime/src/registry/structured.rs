//! Cuts a typed result along with its text. Every value keeps its type, so that it still fits the tool's schema.

use serde_json::Value as Json;

/// Texts and objects up to this size stay whole: they may be an enum's value, or have required fields.
const SMALL: usize = 256;

/// Keeps the first `count` rows of the list that the text was cut at: the longest one that is not inside another.
pub(super) fn keep_rows(value: &mut Json, count: usize) {
    fn main_list(value: &mut Json) -> Option<&mut Vec<Json>> {
        match value {
            Json::Object(fields) => fields.values_mut().filter_map(main_list).max_by_key(|rows| rows.len()),
            _ => value.as_array_mut(),
        }
    }
    main_list(value).into_iter().for_each(|rows| rows.truncate(count));
}

/// Shortens the longest texts, lists and maps, until `value` takes about `limit` bytes or all of them are small.
pub(super) fn shorten(value: &mut Json, limit: usize) {
    let mut most = limit - limit / 10;
    while cut_to(value, most) > limit && most > 0 {
        most /= 2;
    }
}

/// Gives about the size of what is left, as JSON.
fn cut_to(value: &mut Json, most: usize) -> usize {
    match value {
        Json::String(text) => {
            text.truncate(text.floor_char_boundary(most.max(SMALL)));
            text.len() + 3
        }
        Json::Array(items) => {
            items.truncate(most);
            2 + items.iter_mut().map(|item| cut_to(item, most)).sum::<usize>()
        }
        Json::Object(fields) => {
            let mut places = 0..most.max(SMALL);
            fields.retain(|_, _| places.next().is_some());
            2 + fields.iter_mut().map(|(key, field)| key.len() + 3 + cut_to(field, most)).sum::<usize>()
        }
        _ => value.to_string().len() + 1,
    }
}
