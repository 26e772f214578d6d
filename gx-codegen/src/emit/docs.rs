//! Descriptions as rustdoc that stays text: no links, no HTML, and no code block that would run as a doctest.

use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn docs(text: &str) -> TokenStream {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(escape(line));
    }
    quote!(#(#[doc = #lines])*)
}

fn escape(line: &str) -> String {
    let mut out = String::with_capacity(line.len() + 8);
    out.push(' ');
    // A list item starts with a sign, or with digits and a sign.
    let marker = line.find(|c: char| !c.is_ascii_digit());
    for (position, c) in line.char_indices() {
        match c {
            'a'..='z' | ' ' => out.push(c),
            '_' if out.ends_with(char::is_alphanumeric) => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '~' | '|' | '&' => out.extend(['\\', c]),
            '-' | '+' | '=' | '.' | ')' if Some(position) == marker => out.extend(['\\', c]),
            // rustc refuses these in comments, since they can disguise code.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{ad}' | '\u{2060}' => {}
            _ if c.is_control() => out.push(' '),
            _ => out.push(c),
        }
    }
    out
}
