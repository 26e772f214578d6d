//! Lists and maps inside each other, measured in the steps that the compiler takes through them.

use crate::model::types::{Kind, TypeId, Types};

/// The steps from a `Vec` or a `BTreeMap` to its items. A struct, an enum or an `Option` takes one.
pub(crate) const CONTAINER: usize = 3;

/// The most lists and maps that fit in the compiler's default `recursion_limit`.
pub(crate) const MOST_LEVELS: usize = 40;

pub(crate) struct Nest {
    /// The first type that is no list or map, or that holds itself and so becomes a struct.
    pub end: TypeId,
    pub steps: usize,
}

impl Nest {
    /// It looks no further than a little past [`MOST_LEVELS`].
    pub fn of(types: &Types<'_>, id: TypeId) -> Self {
        let (mut end, mut steps, mut seen) = (types.resolve(id), 0, Vec::new());
        while let Kind::List(inner) | Kind::Map(inner) = types[end].kind
            && seen.len() <= MOST_LEVELS
            && !seen.contains(&end)
        {
            seen.push(end);
            steps += CONTAINER + usize::from(inner.is_some_and(|inner| types.is_nullable(inner)));
            end = inner.map_or(end, |inner| types.resolve(inner));
        }
        Self { end, steps }
    }

    /// The steps that are left for a chain of fields and members at its end.
    pub fn room(&self) -> usize {
        (MOST_LEVELS * CONTAINER).saturating_sub(self.steps)
    }

    pub fn is_too_deep(&self, types: &Types<'_>) -> bool {
        let is_compound = matches!(types[self.end].kind, Kind::Record { .. } | Kind::Union { .. });
        self.steps + if is_compound { CONTAINER } else { 0 } > MOST_LEVELS * CONTAINER
    }
}
