//! Runs a pattern as a DFA whose states are made on demand.
//!
//! A step between known states costs next to nothing. Some patterns need a new state for nearly every character, at
//! a cost that grows with the pattern, so new states are what [`Effort`] counts.

use std::panic::{RefUnwindSafe, UnwindSafe};

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Dot, Hir, Look, Repetition};

use crate::pattern::alphabet::Alphabet;

const MAX_NFA_BYTES: usize = 10 << 20;
const CACHE_BYTES: usize = 1 << 20;

/// The work that patterns have done on one set of arguments.
#[derive(Debug, Default, Clone, Copy)]
pub struct Effort {
    caches_filled: usize,
    is_brief: bool,
}

impl Effort {
    /// An allowance of a few milliseconds, for a thread that others need.
    pub const BRIEF: Self = Self { caches_filled: 0, is_brief: true };

    fn most_caches(&self) -> usize {
        if self.is_brief { 0 } else { 16 }
    }

    /// Whether a brief allowance has run out, so that the answers since then say nothing.
    #[inline]
    pub fn was_cut_short(&self) -> bool {
        self.is_brief && self.is_spent()
    }

    /// Whether no more text will be matched.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.caches_filled > self.most_caches()
    }
}

type NewCache = Box<dyn Fn() -> Cache + Send + Sync + UnwindSafe + RefUnwindSafe>;

#[derive(Debug)]
pub(super) struct Automaton {
    alphabet: Alphabet,
    dfa: DFA,
    caches: Pool<Cache, NewCache>,
}

impl Automaton {
    pub fn new(hir: &Hir) -> Result<Self, String> {
        let alphabet = Alphabet::of(hir);
        let mut hir = alphabet.rewrite(hir);
        if !hir.properties().look_set_prefix().contains(Look::Start) {
            // The DFA's own search would also start inside a character, where `\B` holds.
            let skip = Repetition { min: 0, max: None, greedy: false, sub: Box::new(Hir::dot(Dot::AnyChar)) };
            hir = Hir::concat(vec![Hir::repetition(skip), hir]);
        }
        let limits = thompson::Config::new().nfa_size_limit(Some(MAX_NFA_BYTES)).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(limits).build_from_hir(&hir);
        let nfa = nfa.map_err(|_| "it passes the size limit")?;
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(CACHE_BYTES).skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).map_err(|error| error.to_string())?;
        let source = dfa.clone();
        Ok(Self { alphabet, dfa, caches: Pool::new(Box::new(move || source.create_cache())) })
    }

    pub fn is_match(&self, text: &str, effort: &mut Effort) -> bool {
        if effort.is_spent() {
            return false;
        }
        let cache = &mut *self.caches.get();
        let before = cache.clear_count();
        let last_clear = before + effort.most_caches() - effort.caches_filled;
        let found = self.search(text, cache, last_clear);
        effort.caches_filled += cache.clear_count() - before;
        found == Some(true) && !effort.is_spent()
    }

    fn search(&self, text: &str, cache: &mut Cache, last_clear: usize) -> Option<bool> {
        let mut state = self.dfa.start_state(cache, &start::Config::new().anchored(Anchored::Yes)).ok()?;
        for c in text.chars() {
            for byte in self.alphabet.stand_in(c).encode_utf8(&mut [0; 4]).bytes() {
                state = self.dfa.next_state(cache, state, byte).ok()?;
                if state.is_match() || state.is_dead() || cache.clear_count() > last_clear {
                    return Some(state.is_match());
                }
            }
        }
        Some(self.dfa.next_eoi_state(cache, state).ok()?.is_match())
    }
}
