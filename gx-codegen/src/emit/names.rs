//! Rust names for what a tool file names. None depends on the order of the file.

use gx_core::text::stable_hash;
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

/// Keywords of any edition that can be raw identifiers.
fn is_keyword(name: &str) -> bool {
    const KEYWORDS: [&str; 48] = [
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
        "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
        "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
        "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
    ];
    KEYWORDS.binary_search(&name).is_ok()
}

/// Keywords that cannot be raw.
const PATH_KEYWORDS: [&str; 3] = ["self", "super", "crate"];

pub(super) fn ident(name: &str) -> Ident {
    if is_keyword(name) { Ident::new_raw(name, Span::call_site()) } else { Ident::new(name, Span::call_site()) }
}

/// A tool's name cannot start or end with `-`, so the added `_` makes no twins.
pub(super) fn module(tool: &str) -> Ident {
    let name = tool.replace('-', "_");
    match name {
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => ident(&format!("_{name}")),
        _ if PATH_KEYWORDS.contains(&&*name) => ident(&format!("{name}_")),
        _ => ident(&name),
    }
}

/// The names of fields, or of test functions. A name that is a plain identifier already stays as it is.
pub(super) fn snake_names(wire: &[&str]) -> Vec<String> {
    let is_plain = |name: &str| crate::model::names::is_input_name(name) && !PATH_KEYWORDS.contains(&name);
    let preferred = wire.iter().map(|name| match name {
        _ if is_plain(name) => (*name).to_owned(),
        _ => match words(name).to_snake_case() {
            snake if PATH_KEYWORDS.contains(&&*snake) => format!("{snake}_"),
            snake if snake.starts_with(|c: char| c.is_ascii_digit()) => format!("_{snake}"),
            snake => snake,
        },
    });
    distinct(wire, preferred.collect(), |wire, name| {
        if is_plain(wire) { name.to_owned() } else { format!("{name}_x{:08x}", stable_hash(wire)) }
    })
}

/// The variants of an enum. Values that would share a name all get a longer one, so that adding a twin
/// breaks code that names the old variant, and never changes what it sends.
pub(super) fn variants(values: &[&str], is_open: bool) -> Vec<String> {
    let preferred = values.iter().map(|value| match camel(value) {
        name if name == UNLISTED && !is_open => name,
        _ => variant(value),
    });
    let by_case = distinct_once(values, preferred.collect(), |value, name| match value {
        _ if !value.chars().any(char::is_uppercase) => format!("Lower{name}"),
        _ if !value.chars().any(char::is_lowercase) => format!("Upper{name}"),
        _ => format!("Mixed{name}"),
    });
    distinct(values, by_case, |value, _| hashed(value, &camel(value)))
}

/// The variant that an open enum or a union has for other values.
const UNLISTED: &str = "Unlisted";

/// `text` as the name of one variant.
pub(super) fn variant(text: &str) -> String {
    match camel(text) {
        name if ["Self", "ALL", "LISTED", UNLISTED].contains(&&*name) => name + "Value",
        name => name,
    }
}

pub(super) fn hashed(wire: &str, name: &str) -> String {
    format!("{name}X{:08x}", stable_hash(wire))
}

/// `text` as a type's or variant's name.
pub(super) fn camel(text: &str) -> String {
    let mut name = String::with_capacity(text.len());
    for word in words(text).split(' ') {
        let word = word.to_upper_camel_case();
        // `1.10` and `11.0` must differ.
        if name.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            name.push('_');
        }
        name += &word;
    }
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("V{name}") } else { name }
}

/// `text` as ASCII words between spaces, and at least one. Signs that carry meaning are spelled out.
fn words(text: &str) -> String {
    let ascii = if text.is_ascii() { text.into() } else { std::borrow::Cow::from(deunicode::deunicode(text)) };
    let is_all_signs = !ascii.bytes().any(|byte| byte.is_ascii_alphanumeric());
    let mut words = String::with_capacity(ascii.len());
    for (position, c) in ascii.char_indices() {
        match c {
            _ if c.is_ascii_alphanumeric() => words.push(c),
            '-' if position == 0 || is_all_signs => words += " minus ",
            '+' => words += " plus ",
            '<' => words += " less ",
            '>' => words += " greater ",
            '=' => words += " equal ",
            '!' => words += " not ",
            '*' => words += " star ",
            '#' => words += " sharp ",
            '%' => words += " percent ",
            '~' => words += " tilde ",
            ',' if is_all_signs => words += " comma ",
            '.' if is_all_signs => words += " dot ",
            '/' if is_all_signs => words += " slash ",
            '|' if is_all_signs => words += " pipe ",
            _ => words.push(' '),
        }
    }
    match (words.trim().is_empty(), text.is_empty()) {
        (true, true) => "empty".into(),
        (true, false) => "sign".into(),
        _ => words,
    }
}

/// Applies `lengthen` to each name that another has too.
fn distinct_once(wire: &[&str], names: Vec<String>, lengthen: impl Fn(&str, &str) -> String) -> Vec<String> {
    let twins = twins(&names);
    if twins.is_empty() {
        return names;
    }
    names
        .iter()
        .zip(wire)
        .map(|(name, wire)| if twins.binary_search(&&**name).is_ok() { lengthen(wire, name) } else { name.clone() })
        .collect()
}

/// As [`distinct_once`], and then makes sure: twins that even a hash leaves are numbered in order of spelling.
pub(super) fn distinct(wire: &[&str], names: Vec<String>, lengthen: impl Fn(&str, &str) -> String) -> Vec<String> {
    let mut names = distinct_once(wire, names, lengthen);
    while let Some(twin) = twins(&names).first().map(|twin| (*twin).to_owned()) {
        let mut positions: Vec<usize> = (0..names.len()).filter(|position| names[*position] == twin).collect();
        positions.sort_by_key(|position| wire[*position]);
        for (rank, position) in positions.into_iter().enumerate() {
            names[position] = format!("{twin}{}", rank + 1);
        }
    }
    names
}

fn twins(names: &[String]) -> Vec<&str> {
    let mut sorted: Vec<&str> = names.iter().map(String::as_str).collect();
    sorted.sort_unstable();
    sorted.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_variants() {
        let values = [
            "open",
            "in_progress",
            "submittedDate",
            "+1",
            "-1",
            "",
            "<=",
            "1.10",
            "11.0",
            "c++",
            "c#",
            "self",
            "日本",
            "a",
            "A",
        ];
        let expected = "Open InProgress SubmittedDate Plus1 Minus1 Empty LessEqual V1_10 V11_0 CPlusPlus CSharp SelfValue RiBen LowerA UpperA";
        assert_eq!(variants(&values, false).join(" "), expected);
    }

    #[test]
    fn order_renames_nothing() {
        let mut values =
            ["a-b", "a_b", "a b", "AB", "LowerAB", "?", "??", "self", "self_", "Self", "fooBar", "foo_bar"];
        for namer in [|values: &[&str]| variants(values, true), snake_names] {
            let mut forwards = namer(&values);
            assert!(twins(&forwards).is_empty(), "{forwards:?}");
            values.reverse();
            forwards.reverse();
            assert_eq!(namer(&values), forwards);
        }
    }

    #[test]
    fn plain_fields_keep_their_names() {
        assert_eq!(
            snake_names(&["type", "self", "htmlUrl", "@timestamp", "2x"]),
            ["type", "self_", "html_url", "timestamp", "_2x"]
        );
        assert_eq!(snake_names(&["fooBar", "foo_bar"])[1], "foo_bar");
    }
}
