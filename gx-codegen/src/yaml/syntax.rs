//! Turns the parser's complaints into a cause and a fix.

/// Why a file is not YAML that gx reads.
pub(crate) struct SyntaxError {
    pub offset: usize,
    pub message: String,
    pub help: &'static str,
    /// False where the place and the cause are a guess from the parser's words.
    pub(super) is_certain: bool,
}

impl SyntaxError {
    pub(crate) fn new(offset: usize, message: impl Into<String>, help: &'static str) -> Self {
        Self { offset, message: message.into(), help, is_certain: true }
    }

    fn guess(offset: usize, message: impl Into<String>, help: &'static str) -> Self {
        Self { is_certain: false, ..Self::new(offset, message, help) }
    }

    pub(crate) fn from_parser(source: &str, offset: usize, said: &str) -> Self {
        let cause =
            said.split(" at line ").next().and_then(|cause| cause.split(" at position ").next()).unwrap_or(said);
        if cause.contains("control characters") {
            let is_refused = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\u{85}');
            let help = "remove it; if the file is UTF-16, save it as UTF-8";
            return Self::new(source.find(is_refused).unwrap_or(offset), "the file holds a control character", help);
        }
        if cause.contains("repetition limit") {
            return Self::new(
                offset,
                "the file's aliases expand too far",
                "make it smaller; each alias counts in full",
            );
        }
        if let Some(conflict) = line_starting(source, "<<<<<<<") {
            return Self::new(conflict, "the file holds both sides of a merge", "resolve the merge conflict");
        }
        if let Some(fence) = line_starting(source, "```").or_else(|| line_starting(source, "~~~")) {
            return Self::new(fence, "this line is Markdown, not YAML", "remove the Markdown fence around the file");
        }
        // The parser stops at the end of the file, far from the mistake.
        if let Some(opening) = place_of("quoted scalar", source, said).filter(|_| cause.contains("end of stream")) {
            return Self::guess(opening, "this quote is never closed", "close the quote");
        }
        // The parser takes such a space for text, and stumbles a line or more later.
        let before = &source[..source[offset..].find('\n').map_or(source.len(), |length| offset + length)];
        let is_misplaced = |(at, space): &(usize, &str)| {
            *space == "\u{2028}" || before[..*at].trim_end_matches(' ').ends_with([':', '-', '\n'])
        };
        if let Some((at, _)) = before.match_indices(is_special_space).find(is_misplaced) {
            return Self::new(at, "this is a non-breaking or other special space", "replace it with an ordinary one");
        }
        let start = source[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        let line = source[start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        if let Some(tab) = indent.find('\t') {
            return Self::new(start + tab, "a tab indents this line, which YAML does not allow", "indent with spaces");
        }
        if let Some(key) = place_of("simple key", source, said).filter(|_| cause.contains("expected ':'")) {
            return Self::guess(
                key,
                "this line has no `:` after its key",
                "write `key: value`, with a space after the colon",
            );
        }
        let bracket = place_of("flow mapping", source, said).or_else(|| place_of("flow sequence", source, said));
        if let Some(bracket) = bracket.filter(|bracket| source[*bracket..offset.max(*bracket)].contains('\n')) {
            return Self::guess(
                bracket,
                "this bracket is not closed, or a comma is missing inside it",
                "close it; put a value that holds `#`, `[` or `{` in quotes",
            );
        }
        let value = line.split_once(": ").map_or("", |(_, value)| value.trim_start());
        let help = match cause {
            _ if line.contains(['“', '”', '‘', '’']) => {
                "YAML quotes with straight quotes only; replace the curly ones"
            }
            _ if cause.contains("escape") => {
                "in double quotes a backslash starts an escape; use single quotes, or write `\\\\`"
            }
            _ if cause.contains("anchor") || said.contains("alias") => {
                "YAML reads a value that starts with `*` as an alias; put it in quotes, or define the anchor above"
            }
            _ if cause.contains("mapping values") => {
                "put a value that holds `: ` in quotes, or check this line's indentation"
            }
            _ if value.starts_with(['{', '[', '@', '`', '%', '&']) || line.contains('{') => {
                "YAML gives `{`, `[`, `@` and `` ` `` a meaning of their own; put a value that holds them in quotes"
            }
            _ => "check the indentation, brackets and quotes of this line and the one before",
        };
        Self::guess(offset, format!("invalid YAML: {cause}"), help)
    }
}

/// Whether `c` looks like a space, though YAML does not read it as one.
pub(crate) fn is_special_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}

fn line_starting(source: &str, start: &str) -> Option<usize> {
    source.starts_with(start).then_some(0).or_else(|| Some(source.find(&format!("\n{start}"))? + 1))
}

/// The place that "while scanning a quoted scalar at line 8 column 3" names.
fn place_of(what: &str, source: &str, said: &str) -> Option<usize> {
    let (line, column) = said.split_once(&format!("{what} at line "))?.1.split_once(" column ")?;
    let start: usize =
        source.split_inclusive('\n').take(line.parse::<usize>().ok()?.checked_sub(1)?).map(str::len).sum();
    source[start..].char_indices().nth(column.parse::<usize>().ok()?.checked_sub(1)?).map(|(offset, _)| start + offset)
}
