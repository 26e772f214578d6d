//! Turns JSON Schema's regular expressions into those of regex-syntax.

use std::iter::Peekable;
use std::str::Chars;

const DIGIT: &str = "0-9";
const WORD: &str = "0-9A-Za-z_";
const SPACE: &str = r"\t-\r \u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";

/// Rewrites what means one thing in ECMA-262 and another to regex-syntax.
pub(super) fn translate(source: &str) -> String {
    let mut out = String::new();
    let mut chars = source.chars().peekable();
    // Whether the flag `s` is set here, and in each group around this one.
    let (mut dot_takes_all, mut outer) = (false, Vec::new());
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(&mut chars, &mut out, false),
            '[' => class(&mut chars, &mut out),
            '(' => {
                out.push('(');
                let (flag, is_group) = flags(chars.clone());
                outer.push(if is_group { dot_takes_all } else { flag.unwrap_or(dot_takes_all) });
                dot_takes_all = flag.unwrap_or(dot_takes_all);
            }
            ')' => {
                out.push(')');
                dot_takes_all = outer.pop().unwrap_or(dot_takes_all);
            }
            '.' if !dot_takes_all => out.push_str(r"[^\n\r\u{2028}\u{2029}]"),
            '{' if !chars.peek().is_some_and(char::is_ascii_digit) => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
    out
}

/// What follows a `(`: how it sets the flag `s`, and whether it opens a group. `(?s)` lasts beyond its own `)`.
fn flags(mut chars: Peekable<Chars<'_>>) -> (Option<bool>, bool) {
    let (mut flag, mut sets) = (None, true);
    if chars.next() == Some('?') {
        for c in chars {
            match c {
                's' => flag = Some(sets),
                '-' => sets = false,
                ':' | ')' => return (flag, c == ':'),
                _ if c.is_ascii_alphabetic() => {}
                _ => break,
            }
        }
    }
    (None, true)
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
            // To regex-syntax these nest classes or combine them.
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
