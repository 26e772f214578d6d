//! Writes `[NAME]` in place of the keys that a search has found.

use super::search::Found;

/// The first `limit` bytes of `text` with marks in place of `keys`, if there are any.
pub(super) fn replace(
    text: &[u8],
    limit: usize,
    keys: impl Iterator<Item = Found>,
    mut on_mark: impl FnMut(&'static str),
) -> Option<Vec<u8>> {
    let (mut out, mut copied, mut last) = (Vec::new(), 0, None);
    for Found { name, range, .. } in keys {
        let continues_last = range.start < copied && last == Some(name);
        if range.end > copied && !continues_last {
            out.extend_from_slice(text.get(copied..range.start).unwrap_or_default());
            [b"[", name.as_bytes(), b"]"].iter().for_each(|piece| out.extend_from_slice(piece));
            if last.replace(name) != Some(name) {
                on_mark(name);
            }
        }
        copied = copied.max(range.end);
    }
    last?;
    out.extend_from_slice(text.get(copied..limit).unwrap_or_default());
    Some(out)
}

/// Marks replace whole characters, unless a key's own percent escapes stand for a part of one.
pub(super) fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|broken| String::from_utf8_lossy(broken.as_bytes()).into_owned())
}
