//! Notices when pages go round in a circle.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// Up to here every link is remembered, and a circle is seen on its first repeat.
const ALL_REMEMBERED: u64 = 1 << 14;

/// Past [`ALL_REMEMBERED`] it keeps only the links whose number is a power of two. That still finds every circle, in at
/// most three times the pages (Brent's method), and keeps memory flat.
#[derive(Default)]
pub(super) struct Visited {
    hasher: RandomState,
    hashes: HashSet<u64>,
    count: u64,
}

impl Visited {
    /// Notes a link or cursor, and says whether it is new.
    pub fn is_new(&mut self, link: &str) -> bool {
        let hash = self.hasher.hash_one(link);
        self.count += 1;
        if self.count <= ALL_REMEMBERED || self.count.is_power_of_two() {
            self.hashes.insert(hash)
        } else {
            !self.hashes.contains(&hash)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_circle_is_found_in_bounded_memory() {
        let (mut visited, start, length) = (Visited::default(), 40_000, 30_000);
        let link = |page: u64| if page < start { page } else { start + (page - start) % length };
        let found = (0..3 * (start + length)).find(|page| !visited.is_new(&link(*page).to_string()));
        assert!(found.is_some_and(|page| page >= start + length), "{found:?}");
        assert!(visited.hashes.len() < ALL_REMEMBERED as usize + 8);
    }
}
