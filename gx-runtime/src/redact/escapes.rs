//! Removes one layer of URL, JSON and HTML escapes from a text, in any mix, or the line breaks in base64.

use std::ops::Range;

/// How many times over a text may have been escaped.
pub(super) const LAYERS: usize = 3;

type Escaped = (Range<usize>, Meaning);

/// What an escape stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Nothing,
    Byte(u8),
    Character(char),
}

impl Meaning {
    fn len(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Byte(_) => 1,
            Self::Character(character) => character.len_utf8(),
        }
    }
}

/// `text` with one layer of escapes removed, if it has any.
pub(super) fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    replaced(text, escapes(text))
}

/// `text` with each of its `escapes` replaced by what it stands for, if it has any.
pub(super) fn replaced(text: &[u8], escapes: impl Iterator<Item = Escaped>) -> Option<Vec<u8>> {
    let mut escapes = escapes.peekable();
    escapes.peek()?;
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (escape, meaning) in escapes {
        out.extend_from_slice(&text[copied..escape.start]);
        match meaning {
            Meaning::Nothing => {}
            Meaning::Byte(byte) => out.push(byte),
            Meaning::Character(character) => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        copied = escape.end;
    }
    out.extend_from_slice(&text[copied..]);
    Some(out)
}

/// Leads from an offset in `replaced(text, escapes)` back to the offset in `text`.
pub(super) struct Offsets {
    /// Where each escape ends, once unescaped and in the text.
    ends: Vec<(usize, usize)>,
}

impl Offsets {
    pub fn new(escapes: impl Iterator<Item = Escaped>) -> Self {
        let mut removed = 0;
        let end = |(escape, meaning): Escaped| {
            removed += escape.len() - meaning.len();
            (escape.end - removed, escape.end)
        };
        Self { ends: escapes.map(end).collect() }
    }

    pub fn in_text(&self, offset: usize) -> usize {
        let passed = &self.ends[..self.ends.partition_point(|(end, _)| *end <= offset)];
        passed.last().map_or(offset, |(unescaped, escaped)| offset - unescaped + escaped)
    }
}

/// The breaks that PEM, MIME and some APIs put in base64 every 60 characters or more.
pub(super) fn line_breaks(text: &[u8]) -> impl Iterator<Item = Escaped> {
    const SURE: usize = 32;
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    memchr::memchr_iter(b'\n', text).filter_map(move |at| {
        let start = at - usize::from(text[..at].ends_with(b"\r"));
        let is_wrapped = text[..start].last_chunk::<SURE>()?.iter().rev().all(is_base64);
        // YAML indents each line.
        let indent = text[at + 1..].iter().take(SURE).take_while(|byte| **byte == b' ').count();
        is_wrapped.then_some((start..at + 1 + indent, Meaning::Nothing))
    })
}

pub(super) fn escapes(text: &[u8]) -> impl Iterator<Item = Escaped> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            // Escapes come in runs, where the next byte is cheaper to look at than a search is to start.
            let start = match text.get(next)? {
                b'%' | b'\\' | b'&' => next,
                _ => next + memchr::memchr3(b'%', b'\\', b'&', &text[next..])?,
            };
            let rest = &text[start..];
            next = start + 1;
            if let Some((length, meaning)) = percent(rest).or_else(|| entity(rest)).or_else(|| backslash(rest)) {
                next = start + length;
                return Some((start..next, meaning));
            }
        }
    })
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let add = |number: u32, digit: &u8| number.checked_mul(radix)?.checked_add(char::from(*digit).to_digit(radix)?);
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

fn percent(text: &[u8]) -> Option<(usize, Meaning)> {
    let byte = number(text.strip_prefix(b"%")?.get(..2)?, 16)?;
    Some((3, Meaning::Byte(byte as u8)))
}

fn entity(text: &[u8]) -> Option<(usize, Meaning)> {
    let after = text.strip_prefix(b"&")?;
    let name = &after[..after.iter().take(9).position(|byte| matches!(byte, b';' | b'&'))?];
    let character = match name {
        _ if after[name.len()] != b';' => return None,
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        _ => return None,
    };
    Some((name.len() + 2, Meaning::Character(character)))
}

fn backslash(text: &[u8]) -> Option<(usize, Meaning)> {
    let after = text.strip_prefix(b"\\")?;
    let byte = match *after.first()? {
        b'u' => return utf16(text),
        b'x' => return Some((4, Meaning::Byte(number(after.get(1..3)?, 16)? as u8))),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        // Whatever escaped the next character left this backslash alone.
        _ if percent(after).or_else(|| entity(after)).is_some() => return None,
        punctuation => Some(punctuation).filter(u8::is_ascii_punctuation)?,
    };
    Some((2, Meaning::Byte(byte)))
}

/// `\u00e9`, or a surrogate pair of such escapes.
fn utf16(text: &[u8]) -> Option<(usize, Meaning)> {
    let unit = |escape: &[u8]| Some(number(escape.strip_prefix(b"\\u")?, 16)? as u16);
    let character = char::decode_utf16(text.chunks_exact(6).map_while(unit)).next()?.ok()?;
    Some((6 * character.len_utf16(), Meaning::Character(character)))
}
