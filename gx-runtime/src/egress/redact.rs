//! Finds keys in what a server sends back, however it has encoded them, and hides them.

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gx_core::json::{Number, Scrub};
use http::{HeaderMap, HeaderValue};
use tokio::time::Instant;

use super::spelling::{fold, spelled, starts_escape, unescape};

/// A shorter key would match ordinary data by chance.
const SHORTEST: usize = 8;

/// Replaces keys with `[NAME]`. It has no `Debug`, on purpose.
#[derive(Default)]
pub struct Redactor {
    /// Each form of each key, as a stretch of `forms`.
    needles: Vec<(Range<usize>, &'static str)>,
    forms: Vec<u8>,
    /// The length of the shortest needle. Escapes only make one longer.
    shortest: usize,
    /// A bit for the first two bytes of each needle, which rules out nearly every position.
    openings: [u64; 32],
    /// The keys that a server could echo as a JSON number.
    numbers: Vec<(Number, &'static str)>,
    /// The values that are too short for needles.
    short: Vec<(String, &'static str)>,
    /// A server can make the search slow. Past this time it stops, and drops what it has not searched.
    deadline: Option<Instant>,
}

impl Redactor {
    /// A redactor of these names and values.
    pub fn new<'a>(keys: impl IntoIterator<Item = (&'static str, &'a str)>) -> Self {
        let mut redactor = Self::default();
        for (name, value) in keys {
            redactor.add(name, value.trim());
            // A server decodes Basic credentials, and may echo either half. Some APIs take a token as the user.
            if let Some(pair) = STANDARD.decode(value).ok().and_then(|pair| String::from_utf8(pair).ok())
                && let Some((user, password)) = pair.split_once(':')
            {
                redactor.add(name, password);
                redactor.add(name, if user.len() >= 2 * SHORTEST && !user.contains('@') { user } else { "" });
            }
        }
        redactor
    }

    pub(super) fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    fn add(&mut self, name: &'static str, text: &str) {
        let key = text.as_bytes();
        if key.len() < SHORTEST {
            return self.short.extend((key.len() >= 3).then(|| (text.to_owned(), name)));
        }
        self.numbers.extend(key.iter().all(u8::is_ascii_digit).then(|| Some((Number::parse(text)?, name))).flatten());
        self.needles.reserve(6);
        self.forms.reserve(9 * key.len() + 16);
        // The key after two zeros, which base64 can then be run on from each of three offsets.
        let padded = self.forms.len();
        self.forms.extend_from_slice(&[0, 0]);
        self.forms.extend_from_slice(key);
        let end = self.forms.len();
        self.mark(name, padded + 2..end);
        let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
        self.forms.extend(key.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        self.mark(name, end..self.forms.len());
        for offset in 0..3 {
            let start = self.forms.len();
            self.forms.resize(start + (offset + key.len()).div_ceil(3) * 4, 0);
            let (earlier, encoded) = self.forms.split_at_mut(start);
            _ = STANDARD.encode_slice(&earlier[padded + 2 - offset..end], encoded);
            // Inside longer base64, its neighbours change the characters at both ends.
            self.mark(name, start + (offset * 8).div_ceil(6)..start + (offset + key.len()) * 8 / 6);
            if offset == 0 {
                self.mark(name, start..self.forms.len());
            }
        }
    }

    fn mark(&mut self, name: &'static str, form: Range<usize>) {
        self.openings[row(self.forms[form.start])] |= column(self.forms[form.start + 1]);
        self.shortest = if self.needles.is_empty() { form.len() } else { self.shortest.min(form.len()) };
        self.needles.push((form, name));
    }

    pub(crate) fn as_scrub(&self) -> Option<&dyn Scrub> {
        (!self.needles.is_empty()).then_some(self)
    }

    /// Whether a needle could start at the start of `rest`, which has two bytes or more.
    #[inline]
    fn may_start(&self, rest: &[u8]) -> bool {
        let seconds = self.openings[row(rest[0])];
        seconds & column(rest[1]) != 0
            || seconds != 0 && starts_escape(rest[1])
            || starts_escape(rest[0]) && unescape(rest).iter().flatten().any(|own| self.openings[row(own.first())] != 0)
    }

    /// The first key that starts within `starts`.
    fn find(&self, haystack: &[u8], starts: Range<usize>) -> Option<(Range<usize>, &'static str)> {
        let end = starts.end.min((haystack.len() + 1).saturating_sub(self.shortest.max(SHORTEST)));
        (starts.start..end).filter(|start| self.may_start(&haystack[*start..])).find_map(|start| {
            let spelling = |(form, name): &(Range<usize>, _)| {
                Some((spelled(&haystack[start..], &self.forms[form.clone()])?, *name))
            };
            self.needles.iter().filter_map(spelling).max().map(|(length, name)| (start..start + length, name))
        })
    }

    /// The names of the keys in `haystack`.
    pub(super) fn names_in(&self, haystack: &[u8]) -> impl Iterator<Item = &'static str> {
        let next = |from: usize| self.find(haystack, from..usize::MAX);
        std::iter::successors(next(0), move |(last, _)| next(last.end)).map(|(_, name)| name)
    }

    /// The first `limit` bytes of `haystack`, redacted. A key that the limit would cut is still recognised.
    fn bytes_up_to<'a>(&self, haystack: &'a [u8], limit: usize) -> Cow<'a, [u8]> {
        const STRETCH: usize = 64 << 10;
        let limit = limit.min(haystack.len());
        let (mut out, mut copied, mut searched, mut stretch) = (Vec::new(), 0, 0, 0);
        while searched < limit && haystack.len() >= self.shortest && !self.needles.is_empty() {
            if searched >= stretch {
                if searched > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return out.into();
                }
                stretch = limit.min(searched + STRETCH);
            }
            searched = match self.find(haystack, searched..stretch) {
                Some((key, name)) => {
                    [&haystack[copied..key.start], b"[", name.as_bytes(), b"]"]
                        .iter()
                        .for_each(|piece| out.extend_from_slice(piece));
                    copied = key.end;
                    key.end
                }
                None => stretch,
            };
        }
        if copied == 0 {
            return haystack[..limit].into();
        }
        out.extend_from_slice(haystack.get(copied..limit).unwrap_or_default());
        out.into()
    }

    pub(crate) fn bytes<'a>(&self, haystack: &'a [u8]) -> Cow<'a, [u8]> {
        self.bytes_up_to(haystack, usize::MAX)
    }

    /// `text` without the keys of 8 or more characters.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.bytes(text.as_bytes()) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(bytes) => {
                String::from_utf8(bytes).unwrap_or_else(|odd| String::from_utf8_lossy(odd.as_bytes()).into()).into()
            }
        }
    }

    /// As [`text`](Self::text), and without shorter values too. That is right for an error, and wrong for data.
    pub fn message(&self, text: &str) -> String {
        let mut text = self.text(text).into_owned();
        self.short.iter().for_each(|(value, name)| hide_short(&mut text, name, value));
        text
    }

    /// About the first `limit` bytes of `text`, redacted.
    pub(crate) fn start_of(&self, text: &str, limit: usize) -> String {
        String::from_utf8_lossy(&self.bytes_up_to(text.as_bytes(), text.floor_char_boundary(limit))).into_owned()
    }

    /// Redacts values, and drops a header whose very name holds a key.
    pub(crate) fn headers(&self, headers: &HeaderMap) -> HeaderMap {
        let named_safely = headers.iter().filter(|(name, _)| self.names_in(name.as_str().as_bytes()).next().is_none());
        let redact = |value: &HeaderValue| HeaderValue::from_bytes(&self.bytes(value.as_bytes())).ok();
        named_safely.filter_map(|(name, value)| Some((name.clone(), redact(value)?))).collect()
    }
}

#[inline]
fn row(first: u8) -> usize {
    usize::from(fold(first) % 32)
}

#[inline]
fn column(second: u8) -> u64 {
    1 << (fold(second) % 64)
}

impl Scrub for Redactor {
    fn text(&self, text: &str) -> Option<String> {
        if let Cow::Owned(redacted) = self.text(text) { Some(redacted) } else { None }
    }

    fn number(&self, digits: &str) -> Option<String> {
        self.numbers.iter().find(|(key, _)| Some(*key) == Number::parse(digits)).map(|(_, name)| format!("[{name}]"))
    }
}

/// Hides `value` where it stands as a word of its own.
fn hide_short(text: &mut String, name: &str, value: &str) {
    let (mut out, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(value) {
        let end = start + value.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            out.extend([&text[copied..start], "[", name, "]"]);
            copied = end;
        }
    }
    *text = out + &text[copied..];
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::URL_SAFE;

    use super::*;

    const KEY: &str = "k3y é/abc+=&%\"\\?>~";

    fn redactor(key: &str) -> Redactor {
        Redactor::new([("K", key)])
    }

    #[test]
    fn hides_each_encoding() {
        let percent = gx_core::wire::encoded(KEY);
        let json = serde_json::to_string(KEY).unwrap();
        let json = &json[1..json.len() - 1];
        for echo in [
            KEY.to_owned(),
            percent.clone(),
            percent.to_lowercase().replace("%20", "+").replace("%2f", "/"),
            gx_core::wire::encoded(&percent),
            json.to_owned(),
            json.replace('/', "\\/").replace('é', "\\u00e9").replace('+', "\\u002B"),
            KEY.replace('&', "&amp;").replace('/', "&#x2F;").replace('"', "&#34;").replace('>', "&gt;"),
            KEY.bytes().map(|byte| format!("{byte:02X}")).collect(),
            STANDARD.encode(KEY),
            URL_SAFE.encode(KEY),
        ] {
            assert_eq!(redactor(KEY).text(&format!("(({echo})) (({echo}))")), "(([K])) (([K]))", "{echo}");
        }
    }

    #[test]
    fn hides_a_key_inside_longer_base64() {
        for prefix in ["user:", "user1:", "user12:"] {
            let redacted = redactor(KEY).text(&STANDARD.encode(format!("{prefix}{KEY}!"))).into_owned();
            assert!(redacted.contains("[K]") && redacted.len() < 20, "{redacted}");
        }
    }

    #[test]
    fn hides_the_secret_half_of_basic_credentials() {
        for (pair, expected) in [
            ("a-long-name@example.com:long-password", "a-long-name@example.com [K]"),
            ("token-0123456789abcdef:x", "[K] x"),
            ("prometheus:s3cret", "prometheus s3cret"),
        ] {
            assert_eq!(redactor(&STANDARD.encode(pair)).text(&pair.replace(':', " ")), expected);
        }
    }

    #[test]
    fn a_cut_leaves_no_part_of_a_key() {
        assert_eq!(redactor("0123456789abcdef").start_of("ab 0123456789abcdef cd", 8), "ab [K]");
    }

    #[test]
    fn short_values_are_hidden_only_as_words() {
        assert_eq!(redactor("app").text("app"), "app");
        assert_eq!(redactor("app").message("it happened to \"app\""), "it happened to \"[K]\"");
    }

    #[test]
    fn hides_a_key_with_line_breaks_or_only_digits() {
        let once = serde_json::to_string("line one\r\nline\t\"two\"").unwrap();
        assert_eq!(redactor("line one\r\nline\t\"two\"\n").text(&once), "\"[K]\"");
        assert_eq!(redactor("line one\r\nline\t\"two\"").text(&serde_json::to_string(&once).unwrap()), r#""\"[K]\"""#);
        let digits = "123456789012345678901234";
        assert_eq!(redactor(digits).number(digits), Some("[K]".into()));
    }

    #[test]
    fn past_its_deadline_it_drops_what_it_has_not_searched() {
        let text = "%".repeat(1 << 20) + KEY;
        assert_eq!(redactor(KEY).until(Instant::now()).text(&text), "");
        assert!(redactor(KEY).text(&text).ends_with("%[K]"));
    }
}
