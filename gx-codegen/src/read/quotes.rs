//! Finds the placeholders that stand inside a quoted literal of another language, as in `name eq '{name}'`.

use percent_encoding::percent_decode_str;

use crate::model::request::Part;

/// One character of a template, or what stands for none.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Char(char),
    /// The placeholder with this index among the parts.
    Value(usize),
    /// XML's own markup, which no literal reaches across.
    Markup,
}

/// Sets the `quote` of each placeholder in a literal. In XML, gx's escaping already keeps a value inside an
/// attribute's quotes, so only literals inside an attribute or an element's text count.
pub(crate) fn mark_quoted(parts: &mut [Part<'_>], is_xml: bool) {
    let may_quote =
        |part: &Part<'_>| matches!(part, Part::Text(text) | Part::Url(text) if text.contains(['\'', '"', '%']));
    if parts.len() < 3 || !parts.iter().any(may_quote) {
        return;
    }
    let mut units = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            Part::Text(text) => units.extend(text.chars().map(Unit::Char)),
            Part::Url(text) => units.extend(percent_decode_str(text).decode_utf8_lossy().chars().map(Unit::Char)),
            Part::Input(_) | Part::Key(..) => units.push(Unit::Value(index)),
        }
    }
    if is_xml {
        mask_markup(&mut units);
    }
    for run in units.split(|unit| *unit == Unit::Markup) {
        for (quote, inside) in literals(run) {
            for unit in inside {
                if let Unit::Value(index) = unit
                    && let Part::Input(placeholder) = &mut parts[*index]
                {
                    placeholder.quote = Some(quote);
                }
            }
        }
    }
}

fn mask_markup(units: &mut [Unit]) {
    let (mut in_tag, mut attribute) = (false, None);
    for at in 0..units.len() {
        let Unit::Char(c) = units[at] else { continue };
        match (c, attribute) {
            (_, Some(quote)) if c == quote => attribute = None,
            ('<', None) => in_tag = units.get(at + 1) != Some(&Unit::Char('!')),
            ('>', None) if in_tag => in_tag = false,
            ('\'' | '"', None) if in_tag => attribute = Some(c),
            _ => continue,
        }
        units[at] = Unit::Markup;
    }
}

/// Each literal's quote, and what stands inside it. A quote that is never closed opens none.
fn literals(units: &[Unit]) -> Vec<(char, &[Unit])> {
    let (mut found, mut unclosed, mut at) = (Vec::new(), Vec::new(), 0);
    while at < units.len() {
        if let Unit::Char(quote @ ('\'' | '"')) = units[at]
            && !unclosed.contains(&quote)
            && (quote == '"' || opens(units, at))
        {
            match closing(units, at, quote) {
                Some(end) => {
                    found.push((quote, &units[at + 1..end]));
                    at = end;
                }
                None => unclosed.push(quote),
            }
        }
        at += 1;
    }
    found
}

fn is_letter(unit: Option<&Unit>) -> bool {
    matches!(unit, Some(Unit::Char(c)) if c.is_alphanumeric())
}

/// An apostrophe in a word opens no literal, but a prefix may stand before one, as in `datetime'{day}'`.
fn opens(units: &[Unit], at: usize) -> bool {
    match (units[..at].last(), &units[at + 1..]) {
        (Some(Unit::Value(_)), _) => false,
        (_, [Unit::Value(_), Unit::Char('\''), rest @ ..]) if !is_letter(rest.first()) => true,
        (before, _) => !is_letter(before),
    }
}

fn closing(units: &[Unit], opening: usize, quote: char) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        let is_in_word = quote == '\'' && is_letter(units.get(at - 1)) && is_letter(units.get(at + 1));
        match *units.get(at)? {
            Unit::Char('\\') => at += 1,
            Unit::Char(c) if c == quote && !is_in_word => return Some(at),
            _ => {}
        }
        at += 1;
    }
}
