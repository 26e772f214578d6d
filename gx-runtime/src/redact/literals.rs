//! Finds every occurrence of many texts at once, in linear time.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input};

/// The bytes that one sample reads.
const SAMPLE: usize = 8;
/// Samples further apart gain little, and fill the table.
const LONGEST_STRIDE: usize = 32;

/// Texts to look for. Few replies hold one, so samples rule out most places before the automaton runs, or is built.
pub(super) struct Literals {
    texts: Vec<Vec<u8>>,
    shortest: usize,
    longest: usize,
    /// Absent where a text is too short to be sampled.
    samples: Option<Samples>,
    automaton: OnceLock<Option<AhoCorasick>>,
}

impl Literals {
    pub fn new(texts: Vec<Vec<u8>>) -> Self {
        let shortest = texts.iter().map(Vec::len).min().unwrap_or(usize::MAX);
        let longest = texts.iter().map(Vec::len).max().unwrap_or(0);
        let samples = (shortest >= SAMPLE).then(|| Samples::new(&texts, LONGEST_STRIDE.min(shortest - SAMPLE + 1)));
        Self { texts, shortest, longest, samples, automaton: OnceLock::new() }
    }

    #[inline]
    pub fn shortest(&self) -> usize {
        self.shortest
    }

    pub fn longest(&self) -> usize {
        self.longest
    }

    /// False only if none of the texts is in `haystack`.
    #[inline]
    pub fn may_be_in(&self, haystack: &[u8]) -> bool {
        self.samples.as_ref().is_none_or(|samples| samples.hits(haystack).next().is_some())
    }

    /// Calls `found` with the index and place of each occurrence, in the order of their ends.
    pub fn find(&self, haystack: &[u8], mut found: impl FnMut(usize, Range<usize>)) {
        let Some(samples) = &self.samples else { return self.find_within(haystack, 0..haystack.len(), &mut found) };
        // Stretches that overlap are joined, so that no byte is searched twice.
        let mut stretch = 0..0;
        for hit in samples.hits(haystack) {
            let start = hit + 1 - samples.stride;
            if start >= stretch.end {
                self.find_within(haystack, stretch.clone(), &mut found);
                stretch.start = start;
            }
            stretch.end = haystack.len().min(hit + self.longest);
        }
        self.find_within(haystack, stretch, &mut found);
    }

    fn find_within(&self, haystack: &[u8], stretch: Range<usize>, found: &mut impl FnMut(usize, Range<usize>)) {
        if stretch.len() < self.shortest {
            return;
        }
        // A DFA would take megabytes for one long token.
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(&self.texts).ok();
        match self.automaton.get_or_init(build) {
            Some(automaton) => automaton
                .find_overlapping_iter(Input::new(haystack).range(stretch))
                .for_each(|occurrence| found(occurrence.pattern().as_usize(), occurrence.range())),
            // Only gigabytes of keys overflow the automaton. Hiding too much is the safe side.
            None => found(0, stretch),
        }
    }
}

/// A text of `stride + SAMPLE - 1` bytes or more covers one of the samples that are taken `stride` bytes apart.
struct Samples {
    stride: usize,
    /// A bit for the hash of each sample that could fall on the start of a text.
    table: Box<[u64]>,
}

impl Samples {
    fn new(texts: &[Vec<u8>], stride: usize) -> Self {
        // One bit in 256 is set, or fewer.
        let mut samples = Self { stride, table: vec![0; (4 * stride * texts.len()).next_power_of_two()].into() };
        for sample in texts.iter().flat_map(|text| (0..stride).filter_map(|start| text[start..].first_chunk())) {
            let (word, bit) = samples.slot(sample);
            samples.table[word] |= bit;
        }
        samples
    }

    #[inline]
    fn slot(&self, sample: &[u8; SAMPLE]) -> (usize, u64) {
        let product = u128::from(u64::from_le_bytes(*sample)) * 0x9e37_79b9_7f4a_7c15;
        let hash = (product >> 64) as u64 ^ product as u64;
        (hash as usize & (self.table.len() - 1), 1 << (hash >> 58))
    }

    /// The offsets of the samples that may lie in the first `stride` bytes of a text.
    #[inline]
    fn hits(&self, haystack: &[u8]) -> impl Iterator<Item = usize> {
        let mut next = self.stride - 1;
        std::iter::from_fn(move || {
            loop {
                let offset = next;
                let (word, bit) = self.slot(haystack.get(offset..)?.first_chunk()?);
                next += self.stride;
                if self.table[word] & bit != 0 {
                    return Some(offset);
                }
            }
        })
    }
}
