//! serde_yaml can give an alias the wrong value when its anchor's name is used twice, so such a file is refused.

use std::collections::BTreeMap;

use serde::de::{Deserialize, IgnoredAny};

use super::syntax::SyntaxError;

/// Each takes a pass over the file.
const MOST_PROBES: usize = 16;

pub(super) fn refuse_repeats(source: &str) -> Result<(), SyntaxError> {
    if !source.contains('&') || !source.contains('*') {
        return Ok(());
    }
    let (anchors, aliases) = (names_after(source, '&'), names_after(source, '*'));
    let suspects = anchors.iter().filter(|(name, offsets)| offsets.len() > 1 && aliases.contains_key(*name));
    let mut defined = Vec::new();
    for (name, offset) in
        suspects.flat_map(|(name, offsets)| offsets.iter().map(move |offset| (name, *offset))).take(MOST_PROBES)
    {
        if is_anchor(source, offset) {
            if defined.contains(name) {
                return Err(SyntaxError::new(offset, format!("the anchor `&{name}` is defined twice"), "rename one"));
            }
            defined.push(*name);
        }
    }
    Ok(())
}

/// Where each name follows `sign` at the start of a word.
fn names_after(source: &str, sign: char) -> BTreeMap<&str, Vec<usize>> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for (offset, _) in
        source.match_indices(sign).filter(|(offset, _)| source[..*offset].ends_with([' ', '\n', '[', '{', ',']))
    {
        let name = source[offset + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').next();
        names.entry(name.unwrap_or_default()).or_default().push(offset);
    }
    names
}

/// `@` is harmless in a scalar or a comment, and an error wherever an anchor can stand.
fn is_anchor(source: &str, offset: usize) -> bool {
    let probe = format!("{}@{}", &source[..offset], &source[offset + 1..]);
    serde_yaml::Deserializer::from_str(&probe).any(|document| IgnoredAny::deserialize(document).is_err())
}
