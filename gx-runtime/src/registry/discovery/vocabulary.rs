//! Numbers the terms of many texts. Thousands of tools use the same few words, so each is looked at once.

use std::collections::{BTreeMap, HashMap};

use super::synonyms::full_terms;
use super::words::each_word;

#[derive(Default)]
pub struct Vocabulary {
    /// The terms of each word, as it was written.
    words: HashMap<Box<str>, Vec<usize>>,
    /// The number of each term. They count up from 0.
    pub terms: BTreeMap<String, usize>,
}

impl Vocabulary {
    /// The numbers of the terms in `texts`, each once.
    pub fn numbers(&mut self, texts: &[&str]) -> Vec<usize> {
        let mut numbers = Vec::new();
        let mut add = |word: &str| match self.words.get(word) {
            Some(known) => numbers.extend(known),
            None => {
                let number = |term| {
                    let next = self.terms.len();
                    *self.terms.entry(term).or_insert(next)
                };
                let new: Vec<usize> = full_terms(word).into_iter().map(number).collect();
                numbers.extend(&new);
                self.words.insert(word.into(), new);
            }
        };
        texts.iter().for_each(|text| each_word(text, &mut add));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}
