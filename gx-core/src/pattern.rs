//! The dialect of `pattern`: JSON Schema's, run in linear time.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::OnceLock;

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t-\r \u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";

/// A regular expression, compiled when first used.
#[derive(Debug)]
pub struct Pattern<'a> {
    source: &'a str,
    compiled: OnceLock<Result<Regex, String>>,
}

impl<'a> Pattern<'a> {
    /// The pattern written as `source` in a tool file.
    pub const fn new(source: &'a str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    /// The pattern as written.
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// Why the pattern does not compile, if it does not.
    pub fn fault(&self) -> Option<&str> {
        self.compiled().as_ref().err().map(String::as_str)
    }

    /// Whether the pattern matches anywhere in `text`. One that does not compile matches nothing.
    pub fn is_match(&self, text: &str) -> bool {
        self.compiled().as_ref().is_ok_and(|regex| regex.is_match(text))
    }

    /// Whether it is certain that no text that matches holds the ASCII character `unwanted`.
    pub fn excludes(&self, unwanted: u8) -> bool {
        regex_syntax::parse(&translate(self.source)).is_ok_and(|hir| {
            let ends = hir.properties();
            ends.look_set_prefix().contains(Look::Start)
                && ends.look_set_suffix().contains(Look::End)
                && !can_consume(&hir, unwanted)
        })
    }

    fn compiled(&self) -> &Result<Regex, String> {
        self.compiled.get_or_init(|| {
            // The lines before the last quote the translation, which the author never wrote.
            let cause = |message: String| message.lines().last().unwrap_or("").trim_start_matches("error: ").to_owned();
            Regex::new(&translate(self.source)).map_err(|error| cause(error.to_string()))
        })
    }
}

fn can_consume(hir: &Hir, byte: u8) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&byte),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|own| (own.start()..=own.end()).contains(&char::from(byte)))
        }
        HirKind::Class(Class::Bytes(class)) => class.iter().any(|own| (own.start()..=own.end()).contains(&byte)),
        other => other.subs().iter().any(|inner| can_consume(inner, byte)),
    }
}

/// Rewrites what means one thing in ECMA-262 and another to the regex crate.
fn translate(source: &str) -> String {
    let mut out = String::new();
    let mut chars = source.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(&mut chars, &mut out, false),
            '[' => class(&mut chars, &mut out),
            '.' if !source.starts_with("(?s") => out.push_str(r"[^\n\r\u{2028}\u{2029}]"),
            '{' if !chars.peek().is_some_and(char::is_ascii_digit) => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
    out
}

fn class(chars: &mut Peekable<Chars<'_>>, out: &mut String) {
    let negated = chars.next_if_eq(&'^').is_some();
    if negated && chars.next_if_eq(&']').is_some() {
        return out.push_str("(?s:.)");
    }
    out.push_str(if negated { "[^" } else { "[" });
    let mut after_dash = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(chars, out, true),
            ']' => return out.push(']'),
            '[' if chars.peek() == Some(&':') && chars.clone().nth(1).is_some_and(|c| c.is_ascii_lowercase()) => {
                out.push('[');
                copy_through(']', chars, out);
            }
            // To the regex crate these nest classes or combine them.
            '[' | '&' | '~' => out.extend(['\\', c]),
            '-' if after_dash || is_class_escape(chars.clone()) => out.push_str(r"\-"),
            _ => out.push(c),
        }
        after_dash = c == '-';
    }
}

/// Whether a class such as `\w` comes next, which cannot end a range.
fn is_class_escape(mut chars: Peekable<Chars<'_>>) -> bool {
    chars.next() == Some('\\') && chars.next().is_some_and(|c| "dDwWsSpP".contains(c))
}

fn escape(chars: &mut Peekable<Chars<'_>>, out: &mut String, in_class: bool) {
    let Some(c) = chars.next() else { return out.push('\\') };
    let members = match c {
        'd' | 'D' => DIGIT,
        'w' | 'W' => WORD,
        's' | 'S' => SPACE,
        'b' if in_class => return out.push_str(r"\x08"),
        'b' | 'B' => return out.extend(["(?-u:\\", if c == 'b' { "b)" } else { "B)" }]),
        '0' => return out.push_str(r"\x00"),
        '<' | '>' => return out.push(c),
        'p' | 'P' | 'u' | 'x' if chars.peek() == Some(&'{') => {
            out.extend(['\\', c]);
            return copy_through('}', chars, out);
        }
        _ => return out.extend(['\\', c]),
    };
    out.extend([if c.is_ascii_uppercase() { "[^" } else { "[" }, members, "]"]);
}

fn copy_through(last: char, chars: &mut Peekable<Chars<'_>>, out: &mut String) {
    for c in chars {
        out.push(c);
        if c == last {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_json_schema() {
        for (source, yes, no) in [
            (r"\d{4}", "in 2026", "٢٠٢٦"),
            (r"^\w+$", "a_1", "é"),
            (r"^[\w-.]+$", "a-b.c", "a,b"),
            (r"^[_-\w]+$", "a-_", "."),
            (r"^[^\0]$", "0", "\0"),
            (r"^[^\W]$", "a", "é"),
            (r"\bx", "éx", "ax"),
            (r"^\p{L}+$", "é日", "1"),
            (r"^\s$", "\u{feff}", "\u{85}"),
            (r"^a.b$", "a b", "a\rb"),
            (r"^a$", "a", "a\n"),
            (r"^[[a]+$", "[a", "b"),
            (r"^[a&&b]$", "&", "c"),
            (r"^[+--]$", ",", "a"),
            (r"^{x}\/\<$", "{x}/<", "x"),
            (r"^[^]$", "\n", ""),
            (r"^[[:alpha:]_]+$", "a_", ":"),
            (r"(?i)^abc$", "ABC", "abd"),
        ] {
            let pattern = Pattern::new(source);
            assert_eq!(pattern.fault(), None, "{source}");
            assert!(pattern.is_match(yes) && !pattern.is_match(no), "{source}");
        }
    }

    #[test]
    fn names_what_it_cannot_run() {
        for (source, word) in [("(?=x)", "look-around"), (r"(a)\1", "backreferences"), ("[a", "unclosed")] {
            assert!(Pattern::new(source).fault().unwrap().contains(word), "{source}");
        }
    }
}
