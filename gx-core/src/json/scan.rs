//! Reads the tokens of a JSON text.
//!
//! serde_json cannot do this job. It gives a number's digits only under a feature that would change the user's whole
//! program, does not count the depth of what it skips, and refuses the half of an emoji that a cut text ends in.

use std::fmt;

/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 128;

/// Why a text was not read.
#[derive(Debug)]
pub enum ParseError {
    /// It is not JSON.
    Syntax(SyntaxError),
    /// It nests past [`MAX_DEPTH`].
    TooDeep,
    /// Its value does not fit the budget.
    TooLarge,
}

/// Where a text stops being JSON.
#[derive(Debug)]
pub struct SyntaxError(Box<str>);

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SyntaxError {}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(f),
            Self::TooDeep => write!(f, "it nests deeper than {MAX_DEPTH} levels"),
            Self::TooLarge => f.write_str("it is too large"),
        }
    }
}

impl std::error::Error for ParseError {}

/// The number of bytes before the first quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let (words, tail) = bytes.as_chunks();
    let mut length = 0;
    for word in words {
        let word = u64::from_le_bytes(*word);
        let marks = (below(word ^ (ONES * 0x02), b'!') | below(word ^ (ONES * u64::from(b'\\')), 1)) & (ONES << 7);
        if marks != 0 {
            return length + marks.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + tail.iter().take_while(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')).count()
}

/// The inside of a string, as it stands in the text.
#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    /// The text between the quotes.
    pub raw: &'a str,
    /// Whether that holds a backslash.
    pub has_escapes: bool,
}

impl<'a> Quoted<'a> {
    /// The text. Half of a surrogate pair becomes U+FFFD.
    #[inline(always)]
    pub fn text<'b>(self, scratch: &'b mut String) -> &'b str
    where
        'a: 'b,
    {
        if self.has_escapes { unescape(self.raw, scratch) } else { self.raw }
    }
}

fn unescape<'b>(mut rest: &str, out: &'b mut String) -> &'b str {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    out.clear();
    out.reserve_exact(rest.len());
    loop {
        let (plain, escape) = rest.split_at(plain_length(rest.as_bytes()));
        out.push_str(plain);
        let (character, length) = match escape.as_bytes().get(1) {
            None => return out,
            Some(b'u') => match char::decode_utf16([escape, &escape[6..]].into_iter().map_while(unit)).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            },
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{c}', 2),
            Some(itself) => (char::from(*itself), 2),
        };
        out.push(character);
        rest = &escape[length..];
    }
}

/// The start of a value, or all of a scalar.
#[allow(missing_docs, reason = "JSON's own types")]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Quoted<'a>),
    Array,
    Object,
}

/// A place in a JSON text.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    position: usize,
    values: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, position: 0, values: 0 }
    }

    /// The number of bytes that have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The number of values that have been read or skipped, at every depth.
    pub fn values(&self) -> usize {
        self.values
    }

    #[inline(always)]
    pub(crate) fn expected(&self, what: &str) -> ParseError {
        Self::syntax_error(self.text, self.position, what)
    }

    #[cold]
    fn syntax_error(text: &str, position: usize, what: &str) -> ParseError {
        let before = &text[..text.floor_char_boundary(position)];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let place = match before.len() == text.len() {
            true => ", but the text ends".into(),
            false => format!(" at line {} column {column}", before.matches('\n').count() + 1),
        };
        ParseError::Syntax(SyntaxError(format!("expected {what}{place}").into()))
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    /// The next byte that is not white space.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.position)? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                control => return Some(control),
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        if self.text.as_bytes().get(self.position) == Some(&byte) || self.peek() == Some(byte) {
            self.position += 1;
            return true;
        }
        false
    }

    /// Reads a scalar, or the bracket that opens an array or an object.
    #[inline(always)]
    pub fn token(&mut self) -> Result<Token<'a>, ParseError> {
        self.values += 1;
        let (token, length) = match self.peek() {
            Some(b'"') => {
                self.position += 1;
                return self.string().map(Token::String);
            }
            Some(b'-' | b'0'..=b'9') => return self.number().map(Token::Number),
            Some(b'{') => (Token::Object, 1),
            Some(b'[') => (Token::Array, 1),
            _ if self.rest().starts_with(b"null") => (Token::Null, 4),
            _ if self.rest().starts_with(b"true") => (Token::Bool(true), 4),
            _ if self.rest().starts_with(b"false") => (Token::Bool(false), 5),
            _ => return Err(self.expected("a value")),
        };
        self.position += length;
        Ok(token)
    }

    /// Moves to an array's next item, or past its end.
    #[inline(always)]
    pub fn next_item(&mut self, is_first: bool) -> Result<bool, ParseError> {
        match () {
            () if self.take(b']') => Ok(false),
            () if is_first || self.take(b',') => Ok(true),
            () => Err(self.expected("`,` or `]`")),
        }
    }

    /// Reads an object's next key and its colon, or moves past its end.
    #[inline(always)]
    pub fn next_key(&mut self, is_first: bool) -> Result<Option<Quoted<'a>>, ParseError> {
        if is_first || !self.take(b',') {
            if self.take(b'}') {
                return Ok(None);
            }
            if !is_first {
                return Err(self.expected("`,` or `}`"));
            }
        }
        if !self.take(b'"') {
            return Err(self.expected("a key in quotes"));
        }
        let key = self.string()?;
        if self.take(b':') { Ok(Some(key)) } else { Err(self.expected("`:`")) }
    }

    /// Checks one value of at most `levels` levels, and builds nothing.
    #[inline(never)]
    pub fn skip(&mut self, levels: usize) -> Result<(), ParseError> {
        // A copy stays in registers. Each bit of `objects` says whether an open value is an object or an array.
        let (mut own, mut objects, mut depth) = (*self, 0_u128, 0);
        loop {
            let token = own.token()?;
            let mut is_first = matches!(token, Token::Array | Token::Object);
            if is_first {
                (objects, depth) = (objects << 1 | u128::from(matches!(token, Token::Object)), depth + 1);
                if depth > levels.min(MAX_DEPTH) {
                    return Err(ParseError::TooDeep);
                }
            }
            loop {
                if depth == 0 {
                    *self = own;
                    return Ok(());
                }
                if if objects & 1 == 1 { own.next_key(is_first)?.is_some() } else { own.next_item(is_first)? } {
                    break;
                }
                (objects, depth, is_first) = (objects >> 1, depth - 1, false);
            }
        }
    }

    /// Reads from after the opening quote.
    #[inline(always)]
    fn string(&mut self) -> Result<Quoted<'a>, ParseError> {
        let (start, mut has_escapes) = (self.position, false);
        loop {
            self.position += plain_length(self.rest());
            self.position += match self.rest() {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', hex @ ..] if hex.get(..4).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit)) => 6,
                [b'\\', ..] => return Err(self.expected("a valid escape")),
                _ => return Err(self.expected("a closing quote")),
            };
            has_escapes = true;
        }
        self.position += 1;
        Ok(Quoted { raw: self.text.get(start..self.position - 1).unwrap_or_default(), has_escapes })
    }

    #[inline(always)]
    fn number(&mut self) -> Result<&'a str, ParseError> {
        let start = self.position;
        self.position += usize::from(self.rest().starts_with(b"-"));
        if let [b'0', b'0'..=b'9', ..] = self.rest() {
            return Err(self.expected("a number without a leading zero"));
        }
        self.digits(0)?;
        if let [b'.', ..] = self.rest() {
            self.digits(1)?;
        }
        match self.rest() {
            [b'e' | b'E', b'+' | b'-', ..] => self.digits(2)?,
            [b'e' | b'E', ..] => self.digits(1)?,
            _ => {}
        }
        // Where values may follow one another, `2026-10-11` must not read as three.
        if let [b'-', ..] = self.rest() {
            return Err(self.expected("the end of the number"));
        }
        Ok(self.text.get(start..self.position).unwrap_or_default())
    }

    /// Moves past `signs` bytes and then one digit or more.
    #[inline(always)]
    fn digits(&mut self, signs: usize) -> Result<(), ParseError> {
        self.position += signs;
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.position += count;
        if count == 0 { Err(self.expected("a digit")) } else { Ok(()) }
    }
}
