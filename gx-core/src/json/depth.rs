//! Bounds the depth of values that are skipped, which serde_json does not count.

/// Whether the valid JSON value at the start of `json` nests past `levels`. More text may follow the value.
#[inline]
pub(super) fn nests_deeper(json: &[u8], levels: usize) -> bool {
    json.len() > 2 * levels && has_more_openers(json, levels) && scan(json, levels)
}

/// This count vectorises, and settles nearly every value.
fn has_more_openers(json: &[u8], levels: usize) -> bool {
    // `[` and `{` differ in one bit.
    let is_opener = |byte: &u8| byte | 0x20 == b'{';
    let openers = |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(is_opener(byte))).sum::<u8>());
    json.trim_ascii_start().first().is_some_and(is_opener) && json.chunks(224).map(openers).sum::<usize>() > levels
}

fn scan(json: &[u8], levels: usize) -> bool {
    let (mut depth, mut in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' if depth == levels => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth <= 1 => break,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    false
}
