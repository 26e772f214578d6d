//! Finds keys in what a server sends back, however it has encoded them, and hides them.

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use gx_core::json::{Number, Scrub};
use http::{HeaderMap, HeaderValue};

/// A shorter key would match ordinary data by chance.
const SHORTEST: usize = 8;

/// Replaces keys with `[NAME]`. It has no `Debug`, on purpose.
#[derive(Default)]
pub(crate) struct Redactor {
    needles: Vec<Needle>,
    /// A bit for the first two bytes of each needle, which rules out nearly every position.
    openings: [u64; 32],
    has_numeric_key: bool,
}

struct Needle {
    name: &'static str,
    bytes: Vec<u8>,
}

impl Redactor {
    pub(super) fn new<'a>(keys: impl IntoIterator<Item = &'a (&'static str, String)>) -> Self {
        let mut redactor = Self::default();
        for (name, value) in keys {
            redactor.add(name, value.as_bytes());
            // A server decodes Basic credentials, and may echo either half.
            if let Some(pair) = STANDARD.decode(value).ok().and_then(|pair| String::from_utf8(pair).ok())
                && let Some((user, password)) = pair.split_once(':')
            {
                redactor.add(name, if password.len() < SHORTEST { user } else { password }.as_bytes());
            }
        }
        redactor
    }

    fn add(&mut self, name: &'static str, key: &[u8]) {
        if key.len() < SHORTEST {
            return;
        }
        self.has_numeric_key |= key.iter().all(u8::is_ascii_digit);
        let hex =
            key.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|nibble| b"0123456789abcdef"[usize::from(nibble)]);
        let mut forms = vec![key.to_vec(), hex.collect(), STANDARD.encode(key).into_bytes()];
        // Inside longer base64, a key starts at one of three offsets, and its neighbours change the ends.
        for offset in 0..3 {
            let encoded = STANDARD_NO_PAD.encode([&[0; 2][..offset], key].concat()).into_bytes();
            forms.push(encoded[(offset * 8).div_ceil(6)..(offset + key.len()) * 8 / 6].to_vec());
        }
        for bytes in forms {
            let (word, bit) = opening(&bytes);
            self.openings[word] |= bit;
            self.needles.push(Needle { name, bytes });
        }
    }

    pub fn as_scrub(&self) -> Option<&dyn Scrub> {
        (!self.needles.is_empty()).then_some(self)
    }

    /// The keys in `haystack` that start before `limit`, in order.
    pub(super) fn find(&self, haystack: &[u8], limit: usize) -> Vec<(Range<usize>, &'static str)> {
        let mut found = Vec::new();
        if self.needles.is_empty() {
            return found;
        }
        let (mut start, end) = (0, limit.min(haystack.len().saturating_sub(SHORTEST - 1)));
        while start < end {
            let rest = &haystack[start..];
            let (word, bit) = opening(rest);
            if self.openings[word] & bit == 0 && !starts_escape(rest[0]) && !starts_escape(rest[1]) {
                start += 1;
                continue;
            }
            match self.needles.iter().filter_map(|needle| Some((spelled(rest, &needle.bytes)?, needle.name))).max() {
                Some((length, name)) => {
                    found.push((start..start + length, name));
                    start += length;
                }
                None => start += 1,
            }
        }
        found
    }

    /// The first `limit` bytes of `haystack`, redacted. A key that the limit would cut is still recognised.
    fn bytes_up_to<'a>(&self, haystack: &'a [u8], limit: usize) -> Cow<'a, [u8]> {
        let (found, limit) = (self.find(haystack, limit), limit.min(haystack.len()));
        if found.is_empty() {
            return haystack[..limit].into();
        }
        let (mut out, mut copied) = (Vec::with_capacity(limit), 0);
        for (range, name) in found {
            out.extend([&haystack[copied..range.start], b"[", name.as_bytes(), b"]"].into_iter().flatten());
            copied = range.end;
        }
        out.extend(haystack.get(copied..limit).unwrap_or_default());
        out.into()
    }

    pub(super) fn bytes<'a>(&self, haystack: &'a [u8]) -> Cow<'a, [u8]> {
        self.bytes_up_to(haystack, usize::MAX)
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.bytes(text.as_bytes()) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// About the first `limit` bytes of `text`, redacted.
    pub fn start_of(&self, text: &str, limit: usize) -> String {
        String::from_utf8_lossy(&self.bytes_up_to(text.as_bytes(), text.floor_char_boundary(limit))).into_owned()
    }

    /// Redacts values, and drops a header whose very name holds a key.
    pub(super) fn headers(&self, headers: &HeaderMap) -> HeaderMap {
        let named_safely =
            headers.iter().filter(|(name, _)| self.find(name.as_str().as_bytes(), usize::MAX).is_empty());
        let redact = |value: &HeaderValue| HeaderValue::from_bytes(&self.bytes(value.as_bytes())).ok();
        named_safely.filter_map(|(name, value)| Some((name.clone(), redact(value)?))).collect()
    }
}

impl Scrub for Redactor {
    fn text(&self, text: &str) -> Option<String> {
        if let Cow::Owned(redacted) = self.text(text) { Some(redacted) } else { None }
    }

    fn number(&self, number: Number) -> Option<String> {
        self.has_numeric_key.then(|| Scrub::text(self, &number.to_string()))?
    }
}

/// Hides a value too short for a [`Redactor`], where it stands as a word of its own. For errors only.
pub(super) fn hide_short(text: &mut String, name: &str, value: &str) {
    if !(3..SHORTEST).contains(&value.len()) {
        return;
    }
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

/// Makes alike what case folding, form encoding and URL-safe base64 swap.
#[inline]
fn fold(byte: u8) -> u8 {
    match byte {
        b' ' | b'-' => b'+',
        b'_' => b'/',
        _ => byte.to_ascii_lowercase(),
    }
}

#[inline]
fn opening(bytes: &[u8]) -> (usize, u64) {
    (usize::from(fold(bytes[0]) % 32), 1 << (fold(bytes[1]) % 64))
}

#[inline]
fn starts_escape(byte: u8) -> bool {
    matches!(byte, b'%' | b'\\' | b'&')
}

/// The length of `needle` as spelled at the start of `haystack`, where each character may be escaped or not.
fn spelled(haystack: &[u8], mut needle: &[u8]) -> Option<usize> {
    if haystack.starts_with(needle) {
        return Some(needle.len());
    }
    let mut rest = haystack;
    while let Some(wanted) = needle.first() {
        let (first, after) = rest.split_first()?;
        let escape = starts_escape(*first).then(|| unescape(*first, after, needle)).flatten();
        (rest, needle) = escape.or_else(|| (fold(*first) == fold(*wanted)).then(|| (after, &needle[1..])))?;
    }
    Some(haystack.len() - rest.len())
}

/// If the escape that starts with `mark` stands for the start of `needle`, what is left of both.
fn unescape<'h, 'n>(mark: u8, after: &'h [u8], needle: &'n [u8]) -> Option<(&'h [u8], &'n [u8])> {
    let number = |digits: &[u8], radix: u32| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let byte = |byte: u8, rest: &'h [u8]| (fold(byte) == fold(needle[0])).then(|| (rest, &needle[1..]));
    let character = |code: u32, rest: &'h [u8]| match char::from_u32(code)? {
        c if c.is_ascii() => byte(c as u8, rest),
        c => Some((rest, needle.strip_prefix(c.encode_utf8(&mut [0; 4]).as_bytes())?)),
    };
    match mark {
        // `%2F`, or `%252F` from encoding twice.
        b'%' => [after.strip_prefix(b"25"), Some(after)].into_iter().flatten().find_map(|after| {
            let (digits, rest) = after.split_at_checked(2)?;
            byte(number(digits, 16)? as u8, rest)
        }),
        // `\/` and `\u002f`, with more backslashes in JSON that is itself inside a JSON string.
        b'\\' if needle[0] == b'\\' => byte(b'\\', after.strip_prefix(b"\\")?),
        b'\\' => match &after[after.iter().take(2).take_while(|byte| **byte == b'\\').count()..] {
            [b'u', a, b, c, d, rest @ ..] => character(number(&[*a, *b, *c, *d], 16)?, rest),
            [punctuation, rest @ ..] if punctuation.is_ascii_punctuation() => byte(*punctuation, rest),
            _ => None,
        },
        _ => {
            let (entity, rest) = after.split_at(after.iter().take(9).position(|byte| *byte == b';')?);
            let code = match entity {
                [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
                [b'#', digits @ ..] => number(digits, 10)?,
                b"amp" => '&'.into(),
                b"lt" => '<'.into(),
                b"gt" => '>'.into(),
                b"quot" => '"'.into(),
                b"apos" => '\''.into(),
                _ => return None,
            };
            character(code, &rest[1..])
        }
    }
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::URL_SAFE;

    use super::*;

    const KEY: &str = "k3y é/abc+=&%\"\\?>~";

    fn redactor(key: &str) -> Redactor {
        Redactor::new(&[("K", key.to_owned())])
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
    fn hides_the_password_of_basic_credentials() {
        let redactor = redactor(&STANDARD.encode("bot@example.com:long-password"));
        assert_eq!(redactor.text("bot@example.com gave long-password"), "bot@example.com gave [K]");
    }

    #[test]
    fn a_cut_leaves_no_part_of_a_key() {
        assert_eq!(redactor("0123456789abcdef").start_of("ab 0123456789abcdef cd", 8), "ab [K]");
    }

    #[test]
    fn short_values_are_hidden_only_as_words() {
        assert_eq!(redactor("app").text("app"), "app");
        let mut text = "it happened to \"app\"".to_owned();
        hide_short(&mut text, "USER", "app");
        assert_eq!(text, "it happened to \"[USER]\"");
    }
}
