//! Splits names and sentences into the terms that a search compares.

/// Words that say nothing of what a tool does.
const STOP_WORDS: &[&str] = &[
    "a", "about", "an", "and", "any", "are", "as", "at", "be", "been", "by", "can", "did", "do", "does", "for", "from",
    "has", "have", "how", "if", "in", "into", "is", "it", "its", "of", "on", "one", "or", "our", "please", "s", "that",
    "the", "their", "there", "these", "this", "to", "up", "was", "we", "what", "when", "where", "which", "will",
    "with", "you", "your", "am",
];

/// The words of `text` in lower case, also those of `camelCase` and `snake_case`.
pub fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.chars().flat_map(char::to_lowercase).collect()));
    words
}

/// As [`split`], with each word as it stands.
pub fn each_word<'t>(text: &'t str, mut visit: impl FnMut(&'t str)) {
    // From here on come the scripts that put no space between words.
    let stands_alone = |c: char| c >= '\u{2e80}';
    let (mut start, mut last) = (None, ' ');
    for (at, c) in text.char_indices() {
        let (is_letter, is_hump) = (c.is_alphanumeric(), c.is_uppercase() && last.is_lowercase());
        if !is_letter || is_hump || stands_alone(last) || stands_alone(c) {
            start.take().into_iter().for_each(|start| visit(&text[start..at]));
        }
        (start, last) = (start.or(is_letter.then_some(at)), c);
    }
    start.into_iter().for_each(|start| visit(&text[start..]));
}

/// The stems of the words of `text` that carry meaning.
pub fn terms(text: &str) -> Vec<String> {
    split(text).iter().filter(|word| !STOP_WORDS.contains(&word.as_str())).map(|word| stem(word)).collect()
}

/// What the forms of an English word share: `close`, `closes`, `closed` and `closing` give `clos`.
pub fn stem(word: &str) -> String {
    fn strip<'a>(word: &'a str, ending: &str, shortest: usize) -> Option<&'a str> {
        word.strip_suffix(ending).filter(|stem| stem.len() >= shortest)
    }
    if let Some(stem) = strip(word, "ies", 2).or(strip(word, "ied", 2)) {
        return format!("{stem}y");
    }
    let word = strip(word, "s", 2).filter(|stem| !stem.ends_with(['s', 'u'])).unwrap_or(word);
    let Some(stem) = strip(word, "ing", 3).or(strip(word, "ed", 3)) else {
        return strip(word, "ation", 4).or(strip(word, "ion", 5)).or(strip(word, "e", 3)).unwrap_or(word).to_owned();
    };
    match stem.as_bytes() {
        [_, _, .., before, last @ (b'g' | b'm' | b'n' | b'p' | b'r' | b't')] if before == last => {
            &stem[..stem.len() - 1]
        }
        _ => stem,
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_meet() {
        for forms in [
            "close closes closed closing",
            "star stars starred",
            "reply replies",
            "status statuses",
            "add added",
            "invite invitation",
            "protected protection",
        ] {
            assert!(terms(forms).windows(2).all(|pair| pair[0] == pair[1]), "{:?}", terms(forms));
        }
        assert_eq!(split("chat_postMessage 天気"), ["chat", "post", "message", "天", "気"]);
    }
}
