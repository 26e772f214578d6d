//! Descriptions as plain sentences. Those of real APIs are Markdown or HTML.

const HTML_TAGS: [&str; 14] =
    ["p", "a", "b", "i", "em", "strong", "code", "pre", "br", "ul", "ol", "li", "span", "div"];

/// The first word of the description of an operation that is on its way out.
pub(super) const DEPRECATED: &str = "Deprecated.";

/// `text` on one line, without tags and the targets of links.
pub(super) fn plain(text: &str) -> String {
    let (mut rest, mut kept) = (text, String::new());
    while let Some(start) = rest.find(['<', '[']) {
        kept += &rest[..start];
        let (shown, after) = markup(&rest[start..]).unwrap_or_else(|| rest[start..].split_at(1));
        kept += shown;
        rest = after;
    }
    kept += rest;
    kept.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// What the tag or link at the start of `text` shows, and the text after it.
fn markup(text: &str) -> Option<(&str, &str)> {
    // Each search ends at the next opening bracket, so that all of them together read the text once.
    let (inside, after) = text[1..].split_at(text[1..].find(['<', '[', '>', ']'])?);
    if text.starts_with('[') {
        let target = after.strip_prefix("](")?;
        return Some((inside, target[target.find([')', '['])?..].strip_prefix(')')?));
    }
    let tag = inside.trim_matches('/').split(' ').next()?;
    let gap = if matches!(tag, "p" | "br" | "li" | "div") { " " } else { "" };
    Some((gap, after.strip_prefix('>')?)).filter(|_| HTML_TAGS.contains(&tag))
}

/// The first sentence of the first paragraph, in plain text.
pub(super) fn first_sentence(text: &str) -> String {
    let paragraph =
        ["\n\n", "\r\n\r\n", "</p>"].iter().fold(text.trim(), |text, end| text.split(end).next().unwrap_or(text));
    let mut sentence = plain(paragraph);
    let is_end =
        |before: &str| before != DEPRECATED && !["e.g.", "i.e.", "vs."].iter().any(|own| before.ends_with(own));
    let end = sentence.match_indices(". ").map(|(at, _)| at + 1).find(|end| is_end(&sentence[..*end]));
    sentence.truncate(end.unwrap_or(sentence.len()));
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_sentence() {
        for (text, sentence) in [
            ("Update an issue\n\nOwners can edit one.", "Update an issue"),
            ("<p>Voids a <a href=\"/x\">credit\nnote</a></p><p>More.</p>", "Voids a credit note"),
            ("Reads [a ref](https://example.com/a.b), e.g. <owner>/x[0]. More.", "Reads a ref, e.g. <owner>/x[0]."),
            ("Deprecated. Get a team. More.", "Deprecated. Get a team."),
        ] {
            assert_eq!(first_sentence(text), sentence);
        }
    }
}
