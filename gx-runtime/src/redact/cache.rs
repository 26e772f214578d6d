//! Keeps sets of keys prepared from one call to the next.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use super::forms::Secret;
use super::key_set::KeySet;

/// A set of one usual key takes a few kilobytes.
const MOST_SETS: usize = 256;

/// It has no `Debug`, on purpose.
#[derive(Default)]
pub(crate) struct KeySetCache {
    hasher: RandomState,
    sets: Mutex<HashMap<u64, Arc<KeySet>>>,
}

impl KeySetCache {
    pub(super) fn prepared<'a>(&self, secrets: impl Iterator<Item = Secret<'a>> + Clone) -> Arc<KeySet> {
        let mut hasher = self.hasher.build_hasher();
        secrets.clone().for_each(|secret| secret.hash(&mut hasher));
        let hash = hasher.finish();
        let sets = || self.sets.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sets().get(&hash).cloned();
        if let Some(set) = known.filter(|set| set.holds_exactly(secrets.clone())) {
            return set;
        }
        let set = Arc::new(KeySet::new(secrets));
        let mut sets = sets();
        // Starting over also forgets the keys that have been replaced since.
        if sets.len() >= MOST_SETS {
            sets.clear();
        }
        sets.insert(hash, Arc::clone(&set));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_prepared_once_and_few_are_kept() {
        let cache = KeySetCache::default();
        let set = |value: &str| cache.prepared([Secret::key("K", value)].into_iter());
        assert!(Arc::ptr_eq(&set("first-key"), &set("first-key")));
        assert!(!Arc::ptr_eq(&set("first-key"), &set("other-key")));
        (0..2 * MOST_SETS).for_each(|tenant| drop(set(&format!("tenant-{tenant}"))));
        assert!(cache.sets.lock().unwrap().len() <= MOST_SETS);
    }
}
