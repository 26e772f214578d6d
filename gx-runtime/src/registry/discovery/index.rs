//! Ranks tools for a request in everyday words: BM25 over weighted parts of each tool, with synonyms.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use gx_core::json::Value;
use gx_core::text::{head, nearest};

use super::synonyms::{full_terms, synonyms};
use super::vocabulary::Vocabulary;
use super::words::split;
use crate::registry::prose::{DEPRECATED, plain};
use crate::registry::schema::read::{alternatives, list, parse, properties};
use crate::registry::spec::Spec;

/// How much a term counts in a tool's name, its summary, the rest of its description, and its inputs.
const WEIGHTS: [f32; 4] = [2.0, 2.0, 0.4, 0.4];
/// BM25's usual `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// How much a term counts that was not asked for in that very form.
const SYNONYM: f32 = 0.6;
const SIMILAR: f32 = 0.6;

const MOST_TERMS: usize = 32;
const LONGEST_TEXT: usize = 1000;

/// The first words of a request that only wants to know something.
const ASKING: &[&str] = &[
    "who", "what", "which", "when", "where", "is", "are", "has", "did", "does", "list", "show", "get", "read", "find",
    "search", "my", "recent", "latest", "all", "view", "see", "fetch", "retrieve", "look", "check", "download",
    "compare",
];

/// Before one of these, any other first word is a verb, as in "star a repository" or "comment on it".
const AFTER_VERB: &[&str] = &["a", "an", "the", "my", "this", "someone", "me", "on", "out", "with"];

pub struct Index {
    /// The number of each term.
    terms: BTreeMap<String, usize>,
    /// For each term, the tools that have it, and how strongly.
    postings: Vec<Vec<(usize, f32)>>,
    tools: Vec<Indexed>,
}

struct Indexed {
    /// The terms of its name.
    name: Vec<usize>,
    read_only: bool,
    is_deprecated: bool,
}

impl Index {
    pub fn new<'a>(specs: impl Iterator<Item = &'a Spec>) -> Self {
        let mut vocabulary = Vocabulary::default();
        let (specs, parts): (Vec<_>, Vec<_>) = specs.map(|spec| (spec, parts(spec, &mut vocabulary))).unzip();
        let average = |part: usize| parts.iter().map(|own| own[part].len() as f32).sum::<f32>() / parts.len() as f32;
        let averages = [0, 1, 2, 3].map(average);
        let mut postings: Vec<Vec<(usize, f32)>> = vec![Vec::new(); vocabulary.terms.len()];
        for (tool, parts) in parts.iter().enumerate() {
            for ((terms, weight), average) in parts.iter().zip(WEIGHTS).zip(averages) {
                let count = weight / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * terms.len() as f32 / average);
                for term in terms {
                    match postings[*term].last_mut() {
                        Some((last, sum)) if *last == tool => *sum += count,
                        _ => postings[*term].push((tool, count)),
                    }
                }
            }
        }
        postings.iter_mut().flatten().for_each(|(_, count)| *count /= *count + SATURATION);
        let indexed = |(spec, [name, ..]): (&Spec, [Vec<usize>; 4])| Indexed {
            name,
            read_only: spec.read_only,
            is_deprecated: spec.description.starts_with(DEPRECATED),
        };
        Self { terms: vocabulary.terms, postings, tools: specs.into_iter().zip(parts).map(indexed).collect() }
    }

    /// The positions of the tools that match `query`, best first.
    pub fn rank(&self, query: &str) -> Vec<usize> {
        let query = head(query, LONGEST_TEXT);
        let terms: BTreeSet<String> = full_terms(query).into_iter().take(MOST_TERMS).collect();
        let (mut scores, mut meant) = (vec![0.0_f32; self.tools.len()], BTreeSet::new());
        for term in &terms {
            // A term counts once for a tool, by its best reading.
            let mut best = vec![0.0_f32; self.tools.len()];
            for (reading, weight) in self.readings(term) {
                meant.extend(self.terms.get(reading));
                let rarity = self.rarity(reading);
                for &(tool, strength) in self.tools_with(reading) {
                    best[tool] = best[tool].max(weight * rarity * strength);
                }
            }
            scores.iter_mut().zip(best).for_each(|(score, best)| *score += best);
        }
        let wants_read_only = wants_read_only(query);
        for (score, tool) in scores.iter_mut().zip(&self.tools).filter(|(score, _)| **score > 0.0) {
            *score *= self.fit(tool, &meant, wants_read_only);
        }
        let mut ranked: Vec<usize> = (0..scores.len()).filter(|tool| scores[*tool] > 0.0).collect();
        ranked.sort_by(|left, right| scores[*right].total_cmp(&scores[*left]));
        ranked
    }

    /// Favours a tool whose name says nothing more than was asked, so `update issue` leads `update issue comment`.
    fn fit(&self, tool: &Indexed, meant: &BTreeSet<usize>, wants_read_only: Option<bool>) -> f32 {
        let weigh = |terms: &mut dyn Iterator<Item = &usize>| {
            terms.map(|term| self.rarity_among(&self.postings[*term])).sum::<f32>()
        };
        let asked = weigh(&mut tool.name.iter().filter(|term| meant.contains(term)));
        let coverage = asked / weigh(&mut tool.name.iter()).max(f32::EPSILON);
        let doubts = [tool.is_deprecated, wants_read_only == Some(!tool.read_only)].into_iter().filter(|doubt| *doubt);
        doubts.fold(1.0 + coverage, |fit, _| fit * 0.75)
    }

    fn tools_with(&self, term: &str) -> &[(usize, f32)] {
        self.terms.get(term).map_or(&[], |number| &self.postings[*number])
    }

    fn rarity(&self, term: &str) -> f32 {
        self.rarity_among(self.tools_with(term))
    }

    /// BM25's inverse document frequency, of a term that these tools have.
    fn rarity_among(&self, tools: &[(usize, f32)]) -> f32 {
        let count = tools.len() as f32;
        (1.0 + (self.tools.len() as f32 - count + 0.5) / (count + 0.5)).ln()
    }

    /// The terms that `term` may stand for: itself, synonyms, longer words such as `protection`, and a misspelling.
    fn readings<'a>(&'a self, term: &'a str) -> Vec<(&'a str, f32)> {
        const SHORTEST_STEM: usize = 4;
        let mut readings = vec![(term, 1.0)];
        readings.extend(synonyms(term).iter().map(|other| (other.as_str(), SYNONYM)));
        if term.len() >= SHORTEST_STEM {
            let after = self.terms.range::<str, _>((Bound::Excluded(term), Bound::Unbounded));
            let longer = after.map(|(other, _)| other.as_str()).take_while(|other| other.starts_with(term));
            readings.extend(longer.map(|other| (other, SIMILAR)));
        }
        if term.len() > SHORTEST_STEM && readings.len() == 1 && !self.terms.contains_key(term) {
            let candidates = self.terms.keys().map(String::as_str).filter(|other| other.len() >= SHORTEST_STEM);
            readings.extend(nearest(term, candidates).map(|other| (other, SIMILAR)));
        }
        // A rare word that was not asked for must not outweigh the common one that was.
        let own = self.rarity(term);
        readings.into_iter().map(|(other, weight)| (other, weight * (own / self.rarity(other)).min(1.0))).collect()
    }
}

/// Whether `query` asks a question or gives an order, where its first words show it.
fn wants_read_only(query: &str) -> Option<bool> {
    match &split(query)[..] {
        [first, ..] if ASKING.contains(&first.as_str()) => Some(true),
        [_, second, ..] if AFTER_VERB.contains(&second.as_str()) => Some(false),
        _ => None,
    }
}

/// The terms of each part that [`WEIGHTS`] names.
fn parts(spec: &Spec, vocabulary: &mut Vocabulary) -> [Vec<usize>; 4] {
    let (summary, description, schema) = (spec.summary(), plain(&spec.description), parse(&spec.schema));
    let titles = [spec.title.as_deref().unwrap_or_default(), &summary];
    [&[&*spec.name][..], &titles, &[head(&description, LONGEST_TEXT)], &input_words(&schema)]
        .map(|texts| vocabulary.numbers(texts))
}

/// The names and choices of the inputs, and of their fields, since an imported tool has most of them in `body`.
fn input_words(root: &Value) -> Vec<&str> {
    const MOST_CHOICES: usize = 12;
    let (mut words, mut level) = (Vec::new(), vec![root]);
    for _ in 0..2 {
        let inputs: Vec<_> = alternatives(root, level).into_iter().flat_map(properties).collect();
        words.extend(inputs.iter().map(|(name, _)| &**name));
        level = inputs.iter().map(|(_, schema)| schema).collect();
        let choices = alternatives(root, level.clone()).into_iter().map(|schema| list(schema, "enum"));
        words.extend(choices.filter(|choices| choices.len() <= MOST_CHOICES).flatten().filter_map(Value::as_str));
    }
    words
}
