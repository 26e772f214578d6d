//! Placeholders in another tool's spelling or with a slip in them, which would be sent as text.

use std::ops::Range;

use gx_core::template::Style;
use gx_core::text::{abridged, listed, nearest};
use heck::ToSnakeCase;

use crate::read::scan::{Token, modifier};

pub(crate) struct Slip<'a> {
    pub range: Range<usize>,
    /// The input that seems to be meant.
    pub input: &'a str,
    pub message: String,
    /// The fix, and the spelling that says that the text is meant as it stands.
    pub help: String,
}

/// The slips in `text`, which was split into `tokens`, that concern one of `inputs`.
pub(crate) fn slips<'a>(text: &'a str, tokens: &[(Token<'a>, Range<usize>)], inputs: &[&'a str]) -> Vec<Slip<'a>> {
    if !text.contains(['{', '}']) {
        return Vec::new();
    }
    let (finder, mut found) = (SlipFinder { text, inputs, unmatched: unmatched(text, tokens) }, Vec::new());
    for (token, range) in tokens {
        let offsets = |brace| text[range.clone()].match_indices(brace).map(|(offset, _)| range.start + offset);
        match *token {
            Token::Input(name, style) => found.extend(finder.beside(name, style, range.clone())),
            Token::Escape(written) if written.len() > 1 => found.extend(finder.doubled(written, range.clone())),
            Token::Text(_) | Token::Other(_) => {
                found.extend(offsets('{').filter_map(|at| finder.enclosed(at).or_else(|| finder.unclosed(at))));
                found.extend(offsets('}').filter_map(|at| finder.unopened(at)));
            }
            _ => {}
        }
    }
    found
}

/// The offsets of the braces in plain text that have no partner, sorted.
fn unmatched(text: &str, tokens: &[(Token<'_>, Range<usize>)]) -> Vec<usize> {
    let (mut open, mut stray) = (Vec::new(), Vec::new());
    for (token, range) in tokens {
        let (braces, is_meant) = match token {
            Token::Text(_) => (&text[range.clone()], false),
            Token::Escape(written) => (*written, true),
            _ => continue,
        };
        for (offset, brace) in braces.match_indices(['{', '}']) {
            let at = (!is_meant).then_some(range.start + offset);
            match brace {
                "{" => open.push(at),
                _ if open.pop().is_none() => stray.push(at),
                _ => {}
            }
        }
    }
    stray.into_iter().chain(open).flatten().collect()
}

struct SlipFinder<'f, 'a> {
    text: &'a str,
    inputs: &'f [&'a str],
    unmatched: Vec<usize>,
}

pub(crate) fn is_curly_quote(c: char) -> bool {
    matches!(c, '“' | '”' | '‘' | '’' | '„')
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leading_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

impl<'a> SlipFinder<'_, 'a> {
    fn input(&self, name: &str) -> Option<&'a str> {
        self.inputs.iter().copied().find(|input| *input == name)
    }

    fn is_unmatched(&self, at: usize) -> bool {
        self.unmatched.binary_search(&at).is_ok()
    }

    fn sent_as_text(&self, range: Range<usize>, input: &'a str, fix: &str, meant: &str) -> Slip<'a> {
        let message =
            format!("`{}` is no placeholder, so it is sent as it stands", abridged(&self.text[range.clone()], 60));
        Slip { range, input, message, help: format!("{fix} If the text is meant, write {meant}") }
    }

    /// A placeholder that works, with something beside it that is hardly meant to be sent.
    fn beside(&self, name: &'a str, style: Style<'_>, range: Range<usize>) -> Option<Slip<'a>> {
        let (input, own) = (self.input(name)?, &self.text[range.clone()]);
        let (before, after) = (self.text[..range.start].chars().next_back(), self.text[range.end..].chars().next());
        let if_meant = format!("write `{{{name}:raw}}`, or in a quoted literal `{{{name}:escape}}`");
        let (range, message, help) = match (before, after) {
            (Some('$'), _) if style == Style::Plain => (
                range.start - 1..range.end,
                format!("the `$` of `${own}` is sent, before the value"),
                format!("did you mean `{own}`? If the `$` is meant, {if_meant}"),
            ),
            (Some(left), Some(right)) if style == Style::Plain && is_curly_quote(left) && is_curly_quote(right) => (
                range.start - left.len_utf8()..range.end + right.len_utf8(),
                format!("the curly quotes around `{own}` are sent"),
                format!("did you mean \"{own}\", in straight quotes? If they are meant, {if_meant}"),
            ),
            (Some('{'), _) if self.is_unmatched(range.start - 1) => (
                range.start - 1..range.end,
                format!("the brace before `{own}` is never closed, and is sent"),
                format!("did you mean `{own}`? If the brace is meant, write it as `{{LBRACE}}`"),
            ),
            (_, Some('}')) if self.is_unmatched(range.end) => (
                range.start..range.end + 1,
                format!("the brace after `{own}` closes nothing, and is sent"),
                format!("did you mean `{own}`? If the brace is meant, write it as `{{RBRACE}}`"),
            ),
            _ => return None,
        };
        Some(Slip { range, input, message, help })
    }

    /// `{{x}}`, which writes `written`.
    fn doubled(&self, written: &str, range: Range<usize>) -> Option<Slip<'a>> {
        let input = self.input(leading_name(written.trim_start_matches(['{', '+'])).0)?;
        let message = format!("`{{{written}}}` is sent as the text `{written}`, without the value");
        let help = format!("did you mean `{written}`? If the text is meant, write `{{LBRACE}}{}`", &written[1..]);
        Some(Slip { range, input, message, help })
    }

    /// A pair of braces from `at`, such as `{ x }`, `{x.y}`, `{x:unknown}` or `{{ inputs.x }}`.
    fn enclosed(&self, at: usize) -> Option<Slip<'a>> {
        let length = self.text[at + 1..].find(['{', '}', '\n']).filter(|length| *length <= 100)?;
        let (inner, end) = (self.text[at + 1..at + 1 + length].trim(), at + length + 2);
        self.text[end - 1..].strip_prefix('}')?;
        let prefixes = ["inputs.", "input.", "args.", "params.", "$", ".", "+"];
        let (name, rest) = leading_name(prefixes.iter().find_map(|prefix| inner.strip_prefix(prefix)).unwrap_or(inner));
        let (name, rest) = if rest.starts_with('-') && !inner.contains(' ') { (inner, "") } else { (name, rest) };
        let input = self
            .input(name)
            .or_else(|| self.input(&name.to_snake_case()).filter(|_| name == inner && inner.len() == length))?;
        let word = rest.trim_start().strip_prefix([':', '|', ';']).map(str::trim_start);
        let modifiers = || Style::MODIFIERS.iter().map(|(name, _)| *name);
        let fix = match word {
            _ if rest.is_empty() => format!("did you mean `{{{input}}}`?"),
            Some(word) if modifier(word).is_some() => format!("did you mean `{{{input}:{word}}}`?"),
            Some(word) if rest.len() == word.len() + 1 && word.chars().all(is_in_name) => {
                match nearest(word, modifiers()) {
                    Some(meant) => format!("did you mean `{{{input}:{meant}}}`?"),
                    None => format!("write `{{{input}}}`, or one of the modifiers {}.", listed(modifiers())),
                }
            }
            None if rest.starts_with(['.', '[']) && !rest.contains([' ', '=']) => {
                format!("a placeholder takes a whole input, as in `{{{input}}}`; make the part an input of its own.")
            }
            _ => return None,
        };
        let is_doubled = self.text[..at].ends_with('{') && self.text[end..].starts_with('}');
        let range = if is_doubled { at - 1..end + 1 } else { at..end };
        let meant = format!("`{}{{LBRACE}}{}`", &self.text[range.start..at], &self.text[at + 1..range.end]);
        Some(self.sent_as_text(range, input, &fix, &meant.replacen("`{{", "`{LBRACE}{", 1)))
    }

    /// `{x`
    fn unclosed(&self, at: usize) -> Option<Slip<'a>> {
        let input = self.input(leading_name(&self.text[at + 1..]).0).filter(|_| self.is_unmatched(at))?;
        let (fix, meant) = (format!("did you mean `{{{input}}}`?"), format!("`{{LBRACE}}{input}`"));
        Some(self.sent_as_text(at..at + 1 + input.len(), input, &fix, &meant))
    }

    /// `x}`
    fn unopened(&self, at: usize) -> Option<Slip<'a>> {
        let input = self.input(self.text[..at].rsplit(|c| !is_in_name(c)).next()?).filter(|_| self.is_unmatched(at))?;
        let (fix, meant) = (format!("did you mean `{{{input}}}`?"), format!("`{input}{{RBRACE}}`"));
        Some(self.sent_as_text(at - input.len()..at + 1, input, &fix, &meant))
    }
}
