//! Lua's patterns, read into a list of items.

const MOST_CAPTURES: usize = 32;
/// The items take memory outside the Lua state, where its limit does not count them.
const MOST_ITEMS: usize = 100_000;

pub(super) const TOO_COMPLEX: &str = "pattern too complex";

#[derive(Clone, Copy)]
pub(super) struct ByteSet([u128; 2]);

impl ByteSet {
    const NONE: Self = Self([0; 2]);

    const fn with(mut self, first: u8, last: u8) -> Self {
        let mut byte = first as usize;
        while byte <= last as usize {
            self.0[byte / 128] |= 1 << (byte % 128);
            byte += 1;
        }
        self
    }

    const fn of(byte: u8) -> Self {
        Self::NONE.with(byte, byte)
    }

    const fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    const fn complement(self) -> Self {
        Self([!self.0[0], !self.0[1]])
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
    }

    /// What `%` and `letter` stand for.
    fn escaped(letter: u8) -> Self {
        const DIGITS: ByteSet = ByteSet::NONE.with(b'0', b'9');
        const LETTERS: ByteSet = ByteSet::NONE.with(b'a', b'z').with(b'A', b'Z');
        let class = match letter.to_ascii_lowercase() {
            b'a' => LETTERS,
            b'c' => const { Self::of(127).with(0, 31) },
            b'd' => DIGITS,
            b'g' => const { Self::NONE.with(b'!', b'~') },
            b'l' => const { Self::NONE.with(b'a', b'z') },
            b'p' => const { Self::NONE.with(b'!', b'/').with(b':', b'@').with(b'[', b'`').with(b'{', b'~') },
            b's' => const { Self::of(b' ').with(b'\t', b'\r') },
            b'u' => const { Self::NONE.with(b'A', b'Z') },
            b'w' => LETTERS.union(DIGITS),
            b'x' => const { DIGITS.with(b'a', b'f').with(b'A', b'F') },
            b'z' => Self::of(0),
            _ => return Self::of(letter),
        };
        if letter.is_ascii_uppercase() { class.complement() } else { class }
    }
}

pub(super) enum Item {
    One(ByteSet),
    /// `?`
    Optional(ByteSet),
    /// `*`
    Longest(ByteSet),
    /// `-`
    Shortest(ByteSet),
    Open(usize),
    Close(usize),
    /// `%1`
    Repeated(usize),
    /// `%b()`
    Balanced(u8, u8),
    /// `%f[…]`
    Frontier(ByteSet),
    /// `$`
    End,
    /// Lua reports a mistake in a pattern only when a match gets as far as it.
    Mistake(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CaptureKind {
    Text,
    /// `()`
    Position,
    Unfinished,
}

#[derive(Default)]
pub(super) struct Pattern {
    pub items: Vec<Item>,
    pub captures: Vec<CaptureKind>,
}

impl Pattern {
    /// Reads `source`, from which a leading `^` has been taken.
    pub fn read(mut source: &[u8]) -> Self {
        let mut pattern = Self::default();
        while !source.is_empty() {
            source = pattern.read_item(source).unwrap_or_else(|mistake| {
                pattern.items.push(Item::Mistake(mistake));
                &[]
            });
        }
        pattern
    }

    fn read_item<'a>(&mut self, source: &'a [u8]) -> Result<&'a [u8], String> {
        let (item, rest) = match source {
            _ if self.items.len() >= MOST_ITEMS => return Err(TOO_COMPLEX.into()),
            [b'(', ..] if self.captures.len() == MOST_CAPTURES => return Err("too many captures".into()),
            [b'(', b')', rest @ ..] => (self.open(CaptureKind::Position), rest),
            [b'(', rest @ ..] => (self.open(CaptureKind::Unfinished), rest),
            [b')', rest @ ..] => {
                let innermost = self.captures.iter().rposition(|kind| *kind == CaptureKind::Unfinished);
                let index = innermost.ok_or("invalid pattern capture")?;
                self.captures[index] = CaptureKind::Text;
                (Item::Close(index), rest)
            }
            [b'$'] => (Item::End, &[][..]),
            [b'%', b'b', open, close, rest @ ..] => (Item::Balanced(*open, *close), rest),
            [b'%', b'b', ..] => return Err("malformed pattern (missing arguments to '%b')".into()),
            [b'%', b'f', b'[', rest @ ..] => read_brackets(rest).map(|(set, rest)| (Item::Frontier(set), rest))?,
            [b'%', b'f', ..] => return Err("missing '[' after '%f' in pattern".into()),
            [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                let is_closed =
                    |index: &usize| self.captures.get(*index).is_some_and(|k| *k != CaptureKind::Unfinished);
                let index = usize::from(digit - b'0').checked_sub(1).filter(is_closed);
                (Item::Repeated(index.ok_or_else(|| format!("invalid capture index %{}", digit - b'0'))?), rest)
            }
            _ => match read_set(source)? {
                (set, [b'?', rest @ ..]) => (Item::Optional(set), rest),
                (set, [b'*', rest @ ..]) => (Item::Longest(set), rest),
                (set, [b'-', rest @ ..]) => (Item::Shortest(set), rest),
                (set, [b'+', rest @ ..]) => {
                    self.items.push(Item::One(set));
                    (Item::Longest(set), rest)
                }
                (set, rest) => (Item::One(set), rest),
            },
        };
        self.items.push(item);
        Ok(rest)
    }

    fn open(&mut self, kind: CaptureKind) -> Item {
        self.captures.push(kind);
        Item::Open(self.captures.len() - 1)
    }
}

fn read_set(source: &[u8]) -> Result<(ByteSet, &[u8]), &'static str> {
    match source {
        [] | [b'%'] => Err("malformed pattern (ends with '%')"),
        [b'%', letter, rest @ ..] => Ok((ByteSet::escaped(*letter), rest)),
        [b'[', rest @ ..] => read_brackets(rest),
        [b'.', rest @ ..] => Ok((ByteSet::NONE.complement(), rest)),
        [byte, rest @ ..] => Ok((ByteSet::of(*byte), rest)),
    }
}

/// Reads what follows a `[`. A `]` that comes first is a member.
fn read_brackets(source: &[u8]) -> Result<(ByteSet, &[u8]), &'static str> {
    let (is_negated, source) = source.strip_prefix(b"^").map_or((false, source), |rest| (true, rest));
    let mut end = 0;
    while end == 0 || source.get(end) != Some(&b']') {
        end += if *source.get(end).ok_or("malformed pattern (missing ']')")? == b'%' { 2 } else { 1 };
    }
    let (mut set, mut members) = (ByteSet::NONE, &source[..end]);
    loop {
        (set, members) = match members {
            [] => return Ok((if is_negated { set.complement() } else { set }, &source[end + 1..])),
            [b'%'] => (set.union(ByteSet::of(b']')), &[][..]),
            [b'%', letter, rest @ ..] => (set.union(ByteSet::escaped(*letter)), rest),
            [first, b'-', last, rest @ ..] => (set.with(*first, *last), rest),
            [byte, rest @ ..] => (set.with(*byte, *byte), rest),
        };
    }
}
