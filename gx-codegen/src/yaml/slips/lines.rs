//! A rough reading of each line, which works on a file that does not parse. It only proposes; the parser decides.

/// A line that is neither blank nor a comment.
pub(super) struct Line<'s> {
    /// From 1.
    pub number: usize,
    /// Where `text` starts in the file.
    pub offset: usize,
    /// Tabs count as one space.
    pub indent: usize,
    /// What follows the indentation.
    pub text: &'s str,
    pub scan: LineScan,
    /// The brackets that earlier lines have left open.
    pub inside: Vec<u8>,
    /// Whether it lies under a `|` or a `>`.
    pub is_prose: bool,
}

/// What follows a line's key or dash.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Value {
    /// Nothing, so the lines below hold it.
    #[default]
    Below,
    /// `|` or `>`.
    Block,
    /// A bracket or quote that this line leaves open.
    Open,
    Whole,
}

/// Offsets are in the line's text.
#[derive(Default)]
pub(super) struct LineScan {
    /// The width of the dashes of list items at the start.
    pub dashes: usize,
    pub has_key: bool,
    pub value: Value,
    /// The length without a comment.
    pub end: usize,
    /// Where a key could start.
    pub key_starts: Vec<usize>,
    /// Where a value starts.
    pub value_starts: Vec<usize>,
    /// The spaces between two things inside brackets.
    pub gaps: Vec<usize>,
    /// The brackets that are open at the end.
    pub brackets: Vec<u8>,
    pub in_quotes: bool,
    /// Whether a bracket closes one of another kind, or none.
    pub is_mismatched: bool,
}

pub(super) fn lines(source: &str) -> Vec<Line<'_>> {
    let (mut lines, mut offset) = (Vec::<Line<'_>>::new(), 0);
    // The column of the last key or dash, and whether prose follows it.
    let (mut column, mut has_prose) = (0, false);
    for (index, whole) in source.split('\n').enumerate() {
        let text = whole.trim_start_matches([' ', '\t']);
        let indent = whole.len() - text.len();
        let start = offset + indent;
        offset += whole.len() + 1;
        let is_prose = has_prose && indent > column;
        if text.is_empty() || text.starts_with('#') && !is_prose || whole.trim_end() == "---" {
            continue;
        }
        let continues = indent > column || text.starts_with([']', '}']);
        let above = lines.last().filter(|above| continues && !above.is_prose);
        let inside = above.map(|above| above.scan.brackets.clone()).unwrap_or_default();
        let scan = scan(text, &inside);
        if !is_prose && inside.is_empty() {
            (column, has_prose) = (indent + scan.key_column(), scan.value == Value::Block);
        }
        lines.push(Line { number: index + 1, offset: start, indent, text, scan, inside, is_prose });
    }
    lines
}

impl LineScan {
    /// The column, from the line's indentation, past which the next line belongs to this one.
    pub fn key_column(&self) -> usize {
        if self.has_key { self.dashes } else { 0 }
    }

    pub fn is_entry(&self) -> bool {
        self.has_key || self.dashes > 0
    }
}

pub(super) fn scan(text: &str, inside: &[u8]) -> LineScan {
    let bytes = text.as_bytes();
    let mut scan = LineScan { end: text.len(), brackets: inside.to_vec(), ..LineScan::default() };
    while inside.is_empty() && matches!(bytes[scan.dashes..], [b'-'] | [b'-', b' ', ..]) {
        scan.dashes = text.len() - text[scan.dashes + 1..].trim_start_matches(' ').len();
    }
    // Quotes and brackets mean something only at the start of a key or a value.
    let (mut at, mut is_start, mut may_be_key) = (scan.dashes, true, inside.last() != Some(&b'['));
    while let Some(&byte) = bytes.get(at) {
        let in_brackets = !scan.brackets.is_empty();
        if byte == b'#' && (at == 0 || bytes[at - 1] == b' ') {
            scan.end = at;
            break;
        }
        if is_start && byte != b' ' {
            scan.key_starts.extend(may_be_key.then_some(at));
            scan.value_starts.push(at);
            if !in_brackets {
                scan.value = if matches!(byte, b'|' | b'>') { Value::Block } else { Value::Whole };
            }
        }
        match byte {
            b' ' if !is_start && in_brackets => scan.gaps.push(at),
            b' ' => {}
            b'&' if is_start => {
                at += text[at..].find([' ', ',', ']', '}']).unwrap_or(text.len() - at) - 1;
                scan.value = Value::Below;
            }
            b'"' | b'\'' if is_start => {
                let length = quoted_length(&bytes[at..]);
                (scan.in_quotes, is_start) = (length.is_none(), false);
                at += length.unwrap_or(text.len() - at) - 1;
            }
            b'[' | b'{' if is_start || in_brackets => {
                scan.brackets.push(byte);
                (is_start, may_be_key) = (true, byte == b'{');
            }
            b']' | b'}' if in_brackets => {
                scan.is_mismatched |= scan.brackets.pop() != Some(if byte == b']' { b'[' } else { b'{' });
                is_start = false;
            }
            b',' if in_brackets => (is_start, may_be_key) = (true, scan.brackets.last() == Some(&b'{')),
            b':' if matches!(bytes.get(at + 1), None | Some(b' ' | b'\t')) && (in_brackets || !scan.has_key) => {
                if !in_brackets {
                    (scan.has_key, scan.value) = (true, Value::Below);
                }
                (is_start, may_be_key) = (true, false);
            }
            _ => is_start = false,
        }
        at += 1;
    }
    scan.end = text[..scan.end].trim_end().len();
    if scan.in_quotes || !scan.brackets.is_empty() {
        scan.value = Value::Open;
    }
    scan
}

/// The length of the quoted text at the start of `bytes`, with its quotes, if it closes.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match (bytes[0], bytes.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
