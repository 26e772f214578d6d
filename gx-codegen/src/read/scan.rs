//! Splits a string into text and placeholders.

use std::ops::Range;

use gx_core::host::is_key_name;
use gx_core::template::Style;

use crate::model::names::is_input_name;

#[derive(Clone, Copy)]
pub(crate) enum Token<'a> {
    Text(&'a str),
    /// `{{name}}`, `{LBRACE}` or `{RBRACE}`, and the text that it writes.
    Escape(&'a str),
    Input(&'a str, Style<'static>),
    Key(&'a str),
    /// A name in braces that no input could have, such as `{HOST}` or `{userId}`.
    Other(&'a str),
}

/// Splits `text` in one pass. Braces that hold no placeholder are text. `inputs` are the names that are declared.
pub(crate) fn scan<'a>(text: &'a str, inputs: &[&str]) -> Vec<(Token<'a>, Range<usize>)> {
    let (mut tokens, mut done, mut from) = (Vec::new(), 0, 0);
    while let Some(found) = text[from..].find('{') {
        let start = from + found;
        from = start + 1;
        if let Some((token, length)) = placeholder(&text[start..], inputs) {
            tokens.extend((done < start).then(|| (Token::Text(&text[done..start]), done..start)));
            (done, from) = (start + length, start + length);
            tokens.push((token, start..done));
        }
    }
    tokens.extend((done < text.len()).then(|| (Token::Text(&text[done..]), done..text.len())));
    tokens
}

/// The placeholder or escape at the start of `text`, and its length.
fn placeholder<'a>(text: &'a str, inputs: &[&str]) -> Option<(Token<'a>, usize)> {
    let braces = if text.starts_with("{{") { 2 } else { 1 };
    let rest = &text[braces..];
    let inner = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '+' | ':' | '-'))?];
    let length = inner.len() + 2 * braces;
    rest[inner.len()..].strip_prefix(&"}}"[..braces])?;
    let token = match (inner.strip_prefix('+'), inner.split_once(':')) {
        (_, Some(("secret", name))) if braces == 2 => return Some((Token::Key(name), length)),
        _ if is_input_name(inner) => Token::Input(inner, Style::Plain),
        (Some(name), _) if is_input_name(name) => Token::Input(name, Style::Slashed),
        // `{format:json}` is ordinary text in many query languages, unless `format` is an input.
        (_, Some((name, word)))
            if is_input_name(name)
                && (word == "csv" || inputs.contains(&name))
                && let Some(style) = modifier(word) =>
        {
            Token::Input(name, style)
        }
        _ if inner == "LBRACE" => Token::Escape("{"),
        _ if inner == "RBRACE" => Token::Escape("}"),
        _ if is_key_name(inner) || braces == 1 && inner.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            Token::Other(inner)
        }
        _ => return None,
    };
    Some((if braces == 2 { Token::Escape(&text[1..length - 1]) } else { token }, length))
}

pub(crate) fn modifier(word: &str) -> Option<Style<'static>> {
    Style::MODIFIERS.iter().find(|(name, _)| *name == word).map(|(_, style)| *style)
}
