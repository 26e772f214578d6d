//! Turns the parser's complaints into a cause and a mend.

/// Why a file is not YAML that gx reads.
pub(crate) struct SyntaxError {
    pub offset: usize,
    pub message: String,
    pub help: &'static str,
}

impl SyntaxError {
    pub(super) fn new(offset: usize, message: impl Into<String>, help: &'static str) -> Self {
        Self { offset, message: message.into(), help }
    }

    pub(super) fn from_parser(source: &str, offset: usize, said: &str) -> Self {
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
        // The parser stops at the end of the file, far from the mistake.
        if let Some(opening) = opening_quote(source, said).filter(|_| cause.contains("end of stream")) {
            return Self::new(opening, "this quote is never closed", "close it");
        }
        let is_special = |c: char| c.is_whitespace() && !c.is_ascii();
        let mut indents =
            source[..offset].split_inclusive('\n').map(|line| (line, line.len() - line.trim_start().len()));
        if let Some((line, _)) = indents.find(|(line, indent)| line[..*indent].contains(is_special)) {
            let message = "a non-breaking or other special space indents this line";
            return Self::new(line.as_ptr().addr() - source.as_ptr().addr(), message, "indent with ordinary spaces");
        }
        let start = source[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        let line = source[start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        if let Some(tab) = indent.find('\t') {
            return Self::new(start + tab, "a tab indents this line, which YAML does not allow", "indent with spaces");
        }
        let value = line.split_once(": ").map_or("", |(_, value)| value.trim_start());
        let help = match cause {
            _ if source[..start + line.len()].lines().any(|line| line.starts_with("<<<<<<<")) => {
                "resolve the merge conflict"
            }
            _ if line.contains(is_special) => {
                "this line holds a non-breaking or other special space; replace it with an ordinary one"
            }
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
        Self::new(offset, format!("invalid YAML: {cause}"), help)
    }
}

/// The place that "while scanning a quoted scalar at line 8 column 3" names.
fn opening_quote(source: &str, said: &str) -> Option<usize> {
    let (line, column) = said.split_once("quoted scalar at line ")?.1.split_once(" column ")?;
    let start: usize =
        source.split_inclusive('\n').take(line.parse::<usize>().ok()?.checked_sub(1)?).map(str::len).sum();
    source[start..].char_indices().nth(column.parse::<usize>().ok()?.checked_sub(1)?).map(|(offset, _)| start + offset)
}
