//! Recognises a text in which any character may have been escaped, for a URL, JSON or HTML.

/// Makes alike what case folding, form encoding and URL-safe base64 swap.
#[inline]
pub(super) fn fold(byte: u8) -> u8 {
    match byte {
        b' ' | b'-' => b'+',
        b'_' => b'/',
        _ => byte.to_ascii_lowercase(),
    }
}

#[inline]
pub(super) fn starts_escape(byte: u8) -> bool {
    matches!(byte, b'%' | b'\\' | b'&')
}

/// What an escape stands for, and how long the escape is.
#[derive(Clone, Copy)]
pub(super) struct Unescaped {
    bytes: [u8; 4],
    count: usize,
    length: usize,
}

impl Unescaped {
    fn byte(byte: u8, length: usize) -> Self {
        Self { bytes: [byte, 0, 0, 0], count: 1, length }
    }

    fn character(code: u32, length: usize) -> Option<Self> {
        let mut bytes = [0; 4];
        let count = char::from_u32(code)?.encode_utf8(&mut bytes).len();
        Some(Self { bytes, count, length })
    }

    pub fn first(self) -> u8 {
        self.bytes[0]
    }

    fn starts(self, needle: &[u8]) -> bool {
        needle.get(..self.count).is_some_and(|start| start.iter().zip(self.bytes).all(|(a, b)| fold(*a) == fold(b)))
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.iter().try_fold(0, |number, digit| Some(number * radix + char::from(*digit).to_digit(radix)?))
}

/// The readings of an escape at the start of `text`: as escaped twice, and as escaped once.
pub(super) fn unescape(text: &[u8]) -> [Option<Unescaped>; 2] {
    let percent = |start: usize| Some(Unescaped::byte(number(text.get(start..start + 2)?, 16)? as u8, start + 2));
    match text {
        [b'%', b'2', b'5', ..] => [percent(3), percent(1)],
        [b'%', ..] => [None, percent(1)],
        // JSON inside a JSON string has `\\n` for a line break, and `\\\"` for a quote.
        [b'\\', b'\\', b'\\', ..] => [backslashed(text, 3), backslashed(text, 1)],
        [b'\\', b'\\', ..] => [backslashed(text, 2), backslashed(text, 1)],
        [b'\\', ..] => [None, backslashed(text, 1)],
        [b'&', rest @ ..] => [None, entity(rest)],
        _ => [None, None],
    }
}

fn backslashed(text: &[u8], backslashes: usize) -> Option<Unescaped> {
    let byte = match *text.get(backslashes)? {
        b'u' => return Unescaped::character(number(text.get(backslashes + 1..backslashes + 5)?, 16)?, backslashes + 5),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        punctuation => Some(punctuation).filter(u8::is_ascii_punctuation)?,
    };
    Some(Unescaped::byte(byte, backslashes + 1))
}

fn entity(after: &[u8]) -> Option<Unescaped> {
    let name = &after[..after.iter().take(9).position(|byte| *byte == b';')?];
    let code = match name {
        [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
        [b'#', digits @ ..] => number(digits, 10)?,
        b"amp" => '&'.into(),
        b"lt" => '<'.into(),
        b"gt" => '>'.into(),
        b"quot" => '"'.into(),
        b"apos" => '\''.into(),
        _ => return None,
    };
    Unescaped::character(code, name.len() + 2)
}

/// The length of `needle` as it is spelled at the start of `haystack`.
pub(super) fn spelled(haystack: &[u8], mut needle: &[u8]) -> Option<usize> {
    if haystack.starts_with(needle) {
        return Some(needle.len());
    }
    let mut length = 0;
    while !needle.is_empty() {
        let rest = &haystack[length..];
        let plain = Unescaped::byte(*rest.first()?, 1);
        let step = unescape(rest).into_iter().flatten().chain([plain]).find(|reading| reading.starts(needle))?;
        (length, needle) = (length + step.length, &needle[step.count..]);
    }
    Some(length)
}
