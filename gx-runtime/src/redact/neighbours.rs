//! What stood beside a key in a request. It tells an echo of a key such as `postgres` from the same word as data.

const LONGEST_WORD: usize = 40;
const LONGEST_GAP: usize = 8;

/// The words on either side of a key, and the punctuation between them and it.
#[derive(Clone, PartialEq)]
pub(super) struct Neighbours {
    before: Option<Neighbour>,
    after: Option<Neighbour>,
}

impl Neighbours {
    /// From all the text before the key, and all the text after it.
    pub fn new(before: &[u8], after: &[u8]) -> Self {
        // The next field or parameter says nothing about this one.
        let is_attached = |after: &Neighbour| after.gap.iter().all(|byte| b"/:@.-".contains(byte));
        Self {
            before: Neighbour::read(before.iter().rev().copied()),
            after: Neighbour::read(after.iter().copied()).filter(is_attached),
        }
    }

    /// Whether a key between these texts has one of these neighbours, and is no part of a longer word.
    pub fn surround(&self, before: &[u8], after: &[u8]) -> bool {
        let left = self.before.as_ref().is_some_and(|own| own.starts(before.iter().rev().copied()));
        let right = self.after.as_ref().is_some_and(|own| own.starts(after.iter().copied()));
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| !is_in_word(*byte));
        left && (right || is_edge(after.first())) || right && is_edge(before.last())
    }
}

/// Both parts are read outwards from the key.
#[derive(Clone, PartialEq)]
struct Neighbour {
    gap: Vec<u8>,
    word: Vec<u8>,
}

impl Neighbour {
    fn read(outwards: impl Iterator<Item = u8> + Clone) -> Option<Self> {
        let (gap, rest) = split_gap(outwards);
        let is_in_name = |byte: &u8| is_in_word(*byte) || *byte == b'-';
        let word: Vec<u8> = rest.take_while(is_in_name).take(LONGEST_WORD).collect();
        (!word.is_empty()).then(|| Self { gap: gap.collect(), word })
    }

    fn starts(&self, outwards: impl Iterator<Item = u8> + Clone) -> bool {
        let (gap, mut rest) = split_gap(outwards);
        gap.eq(self.gap.iter().copied())
            && self.word.iter().all(|own| rest.next().is_some_and(|byte| byte.eq_ignore_ascii_case(own)))
            && (self.word.len() == LONGEST_WORD || rest.next().is_none_or(|byte| !is_in_word(byte)))
    }
}

/// The punctuation up to the next word, and the rest. `key=…`, `key: …` and `"key": "…"` have the same punctuation.
fn split_gap(outwards: impl Iterator<Item = u8> + Clone) -> (impl Iterator<Item = u8>, impl Iterator<Item = u8>) {
    let length = outwards.clone().take(LONGEST_GAP).take_while(|byte| !is_in_word(*byte)).count();
    let gap = outwards.clone().take(length).filter(|byte| !b" +\"'\\".contains(byte));
    (gap.map(|byte| if byte == b'=' { b':' } else { byte }), outwards.skip(length))
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
