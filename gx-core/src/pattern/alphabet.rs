//! Shrinks Unicode to the groups of characters that one pattern can tell apart.
//!
//! `\p{L}` is hundreds of ranges, and an automaton repeats them all for each step of `{1,255}`. Over the groups, it is
//! one or two characters.

use std::collections::{BTreeSet, HashMap};

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

type Ranges = Vec<(char, char)>;

/// Gives each character the one that stands for its group. ASCII stands for itself, as `\b` and `(?m)` need.
#[derive(Debug)]
pub(super) struct Alphabet {
    /// Where each run of characters of one group starts, and the group's stand-in.
    runs: Vec<(u32, char)>,
}

impl Alphabet {
    const FIRST: char = '\u{80}';

    pub fn of(hir: &Hir) -> Self {
        let mut sets = BTreeSet::new();
        collect_sets(hir, &mut sets);
        let edges = sets.iter().flatten().flat_map(|&(first, last)| [u32::from(first), u32::from(last) + 1]);
        let starts = Vec::from_iter(BTreeSet::from_iter(edges.chain([Self::FIRST.into()])));
        // Each set splits the groups that it overlaps.
        let (mut groups, mut count) = (vec![0; starts.len()], 1);
        for set in &sets {
            let mut splits = HashMap::new();
            for &(first, last) in set {
                let runs = starts.partition_point(|start| *start < first.into())
                    ..starts.partition_point(|start| *start <= last.into());
                for group in &mut groups[runs] {
                    let next = count + splits.len();
                    *group = *splits.entry(*group).or_insert(next);
                }
            }
            count += splits.len();
        }
        let (mut stand_ins, mut unused) = (HashMap::new(), Self::FIRST..=char::MAX);
        let mut stand_in = |group| *stand_ins.entry(group).or_insert_with(|| unused.next().unwrap_or(char::MAX));
        Self { runs: starts.into_iter().zip(groups).map(|(start, group)| (start, stand_in(group))).collect() }
    }

    #[inline]
    pub fn stand_in(&self, c: char) -> char {
        self.run_of(c).map_or(c, |run| self.runs[run].1)
    }

    #[inline]
    fn run_of(&self, c: char) -> Option<usize> {
        if c.is_ascii() { None } else { self.runs.partition_point(|run| run.0 <= c.into()).checked_sub(1) }
    }

    /// The same pattern, for text in which each character has given way to its stand-in.
    pub fn rewrite(&self, hir: &Hir) -> Hir {
        let each = |parts: &[Hir]| parts.iter().map(|part| self.rewrite(part)).collect();
        match hir.kind() {
            HirKind::Literal(literal) => {
                let text: String = String::from_utf8_lossy(&literal.0).chars().map(|c| self.stand_in(c)).collect();
                Hir::literal(text.into_bytes())
            }
            HirKind::Class(Class::Unicode(class)) => Hir::class(Class::Unicode(self.rewrite_class(class))),
            HirKind::Repetition(repetition) => Hir::repetition(repetition.with(self.rewrite(&repetition.sub))),
            HirKind::Capture(capture) => self.rewrite(&capture.sub),
            HirKind::Concat(parts) => Hir::concat(each(parts)),
            HirKind::Alternation(parts) => Hir::alternation(each(parts)),
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => hir.clone(),
        }
    }

    fn rewrite_class(&self, class: &ClassUnicode) -> ClassUnicode {
        let ascii = class.iter().filter(|range| range.start().is_ascii());
        let ascii = ascii.map(|range| ClassUnicodeRange::new(range.start(), range.end().min('\x7f')));
        let runs =
            beyond_ascii(class).into_iter().filter_map(|(first, last)| Some(self.run_of(first)?..=self.run_of(last)?));
        let stand_ins = BTreeSet::from_iter(runs.flatten().map(|run| self.runs[run].1));
        ClassUnicode::new(ascii.chain(stand_ins.into_iter().map(|c| ClassUnicodeRange::new(c, c))))
    }
}

fn beyond_ascii(class: &ClassUnicode) -> Ranges {
    let ranges = class.iter().filter(|range| !range.end().is_ascii());
    ranges.map(|range| (range.start().max(Alphabet::FIRST), range.end())).collect()
}

fn collect_sets(hir: &Hir, sets: &mut BTreeSet<Ranges>) {
    match hir.kind() {
        HirKind::Literal(literal) => {
            sets.extend(String::from_utf8_lossy(&literal.0).chars().filter(|c| !c.is_ascii()).map(|c| vec![(c, c)]));
        }
        HirKind::Class(Class::Unicode(class)) => sets.extend([beyond_ascii(class)]),
        other => other.subs().iter().for_each(|part| collect_sets(part, sets)),
    }
}
