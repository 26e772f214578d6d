//! Hides keys in the names and values of headers.

use http::{HeaderMap, HeaderName, HeaderValue};

use super::forms::Likeness;
use super::marks::into_text;
use super::redactor::{Redactor, judge_in_message};
use super::search::{Form, Judge, Verdict};

impl Redactor {
    /// The headers of a successful reply, without keys.
    pub(crate) fn headers(&self, headers: &HeaderMap) -> HeaderMap {
        let only_distinct = |form: Form, _: &[u8], _: &[u8]| {
            Verdict::key_if(!form.messages_only && form.likeness == Likeness::Distinct)
        };
        self.map_headers(headers, &only_distinct, |name, value| {
            self.whole_field(name.as_str(), value).map(String::into_bytes).or_else(|| self.hide_in_result(value))
        })
    }

    /// The headers of a reply that is an error, without any secret.
    pub(crate) fn error_headers(&self, headers: &HeaderMap) -> HeaderMap {
        let not_short = |form: Form, _: &[u8], _: &[u8]| Verdict::key_if(form.likeness != Likeness::Short);
        self.map_headers(headers, &not_short, |_, value| self.hide_in_message(value, value.len(), &judge_in_message))
    }

    fn map_headers(
        &self,
        headers: &HeaderMap,
        in_names: Judge<'_>,
        hide: impl Fn(&HeaderName, &[u8]) -> Option<Vec<u8>>,
    ) -> HeaderMap {
        let header = |(name, value): (&HeaderName, &HeaderValue)| {
            let value = hide(name, value.as_bytes()).map_or(Ok(value.clone()), HeaderValue::try_from).ok()?;
            let name = match self.hide_in_message(name.as_ref(), name.as_str().len(), in_names) {
                // A header's name cannot hold brackets.
                Some(hidden) => into_text(hidden).replace(['[', ']'], "").parse().ok()?,
                None => name.clone(),
            };
            Some((name, value))
        };
        headers.iter().filter_map(header).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::redact::forms::Secret;

    #[test]
    fn no_header_is_dropped_and_data_stays() {
        let redactor = Redactor::new([Secret::key("K", "Key-0123456789"), Secret::key("WORD", "postgres")]);
        redactor.sent_between("WORD", "X-Api-Key: ", "");
        let map = |pairs: [(&str, &str); 3]| -> HeaderMap {
            pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
        };
        let sent = map([("x-Key-0123456789", "Key-0123456789"), ("x-postgres", "postgres"), ("x-api-key", "postgres")]);
        assert_eq!(redactor.headers(&sent), map([("x-k", "[K]"), ("x-postgres", "postgres"), ("x-api-key", "[WORD]")]));
        assert_eq!(redactor.error_headers(&sent), map([("x-k", "[K]"), ("x-word", "[WORD]"), ("x-api-key", "[WORD]")]));
    }
}
