//! Which member of a union a value is. A default in a file, a model's arguments and a reply are all ranked here.

use std::cmp::Reverse;

use crate::rule::Subject;

/// Who wrote the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    /// A server, which may have members that the description lacks.
    Server,
    /// A caller, whose value is taken as it is.
    Caller,
    /// A caller whose value may need repairs, such as a number that stands in quotes.
    LooseCaller,
}

/// How well a member has taken a value.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// The scalars that it has typed.
    pub kept: usize,
    /// The fields and values that it does not list.
    pub flaws: usize,
    /// Whether it cannot hold the value.
    pub has_failed: bool,
}

impl Fit {
    /// The fit of a member that cannot hold the value.
    pub const FAILED: Self = Self { kept: 0, flaws: 0, has_failed: true };

    /// Adds the fit of a part of the value.
    #[inline]
    pub fn add(&mut self, part: Self) {
        self.kept += part.kept;
        self.flaws += part.flaws;
        self.has_failed |= part.has_failed;
    }

    fn rank(self) -> (usize, Reverse<usize>) {
        (self.kept, Reverse(self.flaws))
    }
}

/// How likely it is that a value which fits no member was meant as this one. An earlier field counts for more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    /// Whether both are objects, both strings, and so on.
    pub is_same_kind: bool,
    /// The keys whose value is in the `enum` of the member's field.
    pub listed_values: usize,
    /// The keys that are the member's fields.
    pub listed_keys: usize,
}

/// The members of one union, and one value to try in them.
pub trait Trials {
    /// The number of members.
    fn count(&self) -> usize;
    /// The values of the tag that name the member at `position`.
    fn tags(&self, position: usize) -> &[&str];
    /// Reads the value as that member.
    fn fit(&mut self, position: usize, may_repair: bool) -> Fit;
    /// Compares the value with that member, which it does not fit.
    fn likeness(&mut self, position: usize) -> Likeness;
}

/// What a value is in a union.
#[derive(Debug, Clone, Copy)]
pub enum Verdict {
    /// Its tag names this member alone, which has not been tried.
    Named(usize),
    /// It fits this member best.
    Fits(usize, Fit),
    /// It fits no member, and is most like this one.
    Nearest(usize),
    /// A server sent it, and it is no member for certain.
    Unlisted,
    /// Its tag names no member.
    UnknownTag,
    /// It has no tag, and members with different tags fit it equally well.
    MissingTag,
}

/// Ranks the members for a value whose tag is `tag`.
///
/// The tag decides if it can. Otherwise the first member that takes the value whole wins, then the first that does so
/// with repairs, and then the one that types most of it.
pub fn choose(trials: &mut dyn Trials, tag: Option<&str>, writer: Writer) -> Verdict {
    let positions = 0..trials.count();
    let is_named = |trials: &dyn Trials, position| tag.is_some_and(|tag| trials.tags(position).contains(&tag));
    let mut named = positions.clone().filter(|position| is_named(trials, *position));
    let (first_named, second_named) = (named.next(), named.next());
    if let (Some(only), None) = (first_named, second_named) {
        return Verdict::Named(only);
    }
    let is_candidate = |trials: &dyn Trials, position| match (tag, first_named) {
        (None, _) => true,
        (Some(_), Some(_)) => is_named(trials, position),
        (Some(_), None) => trials.tags(position).is_empty(),
    };

    let mut best = Best::default();
    let passes = if writer == Writer::LooseCaller { &[false, true][..] } else { &[false] };
    for &may_repair in passes {
        for position in positions.clone() {
            if !is_candidate(trials, position) {
                continue;
            }
            let fit = trials.fit(position, may_repair);
            // Without the tag, a later member may fit as well as this one.
            let needs_tag = tag.is_none() && !trials.tags(position).is_empty();
            best.consider(trials, position, fit, needs_tag);
            if best.is_whole() && !best.needs_tag {
                break;
            }
        }
        if best.is_whole() {
            break;
        }
    }

    match best.member {
        Some((position, fit)) if !best.has_rival => Verdict::Fits(position, fit),
        _ if writer == Writer::Server => Verdict::Unlisted,
        Some(_) => Verdict::MissingTag,
        None if tag.is_some() && first_named.is_none() => Verdict::UnknownTag,
        None => {
            let candidates: Vec<usize> = positions.filter(|position| is_candidate(trials, *position)).collect();
            let nearest = candidates.into_iter().min_by_key(|position| Reverse(trials.likeness(*position)));
            nearest.map_or(Verdict::Unlisted, Verdict::Nearest)
        }
    }
}

/// The member that fits best so far.
#[derive(Default)]
struct Best {
    member: Option<(usize, Fit)>,
    /// Whether it has tags, and the value has none.
    needs_tag: bool,
    /// Whether a member with other tags fits as well.
    has_rival: bool,
}

impl Best {
    fn is_whole(&self) -> bool {
        self.member.is_some_and(|(_, fit)| fit.flaws == 0)
    }

    fn consider(&mut self, trials: &dyn Trials, position: usize, fit: Fit, needs_tag: bool) {
        if fit.has_failed {
            return;
        }
        match self.member {
            Some((best_position, best)) if self.is_whole() || (fit.flaws > 0 && best.rank() >= fit.rank()) => {
                let is_as_good = if self.is_whole() { fit.flaws == 0 } else { best.rank() == fit.rank() };
                let has_other_tags = needs_tag && trials.tags(position) != trials.tags(best_position);
                self.has_rival |= self.needs_tag && is_as_good && has_other_tags;
            }
            _ => *self = Self { member: Some((position, fit)), needs_tag, has_rival: false },
        }
    }
}

/// A value of a tag as the table spells it.
pub fn spelling(value: Subject<'_>) -> std::borrow::Cow<'_, str> {
    match value {
        Subject::Text(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// The complaint about a tag that is missing, or is `given` and names no member.
pub fn tag_complaint(trials: &dyn Trials, given: Option<&str>) -> String {
    let mut tags: Vec<&str> = Vec::new();
    for tag in (0..trials.count()).flat_map(|position| trials.tags(position)) {
        if !tags.contains(tag) {
            tags.push(tag);
        }
    }
    match given {
        Some(given) => format!("must be {}, got {given}", one_of(&tags)),
        None => format!("is required, since the rest fits several types; give {}", one_of(&tags)),
    }
}

/// `"a"`, or `one of "a", "b"`, with the end of a long list left out.
pub fn one_of(tags: &[&str]) -> String {
    const MOST_SHOWN: usize = 100;
    if let [only] = tags {
        return Subject::Text(only).to_string();
    }
    let shown: Vec<String> = tags.iter().take(MOST_SHOWN).map(|tag| Subject::Text(tag).to_string()).collect();
    format!("one of {}{}", shown.join(", "), if tags.len() > MOST_SHOWN { ", …" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each member is its tags, and its fit without and with repairs.
    struct Table(Vec<(&'static [&'static str], [Fit; 2])>);

    impl Trials for Table {
        fn count(&self) -> usize {
            self.0.len()
        }

        fn tags(&self, position: usize) -> &[&str] {
            self.0[position].0
        }

        fn fit(&mut self, position: usize, may_repair: bool) -> Fit {
            self.0[position].1[usize::from(may_repair)]
        }

        fn likeness(&mut self, position: usize) -> Likeness {
            Likeness { listed_keys: position.min(1), ..Likeness::default() }
        }
    }

    const WHOLE: [Fit; 2] = [Fit { kept: 2, flaws: 0, has_failed: false }; 2];
    const MOST: [Fit; 2] = [Fit { kept: 2, flaws: 1, has_failed: false }; 2];
    const LITTLE: [Fit; 2] = [Fit { kept: 1, flaws: 2, has_failed: false }; 2];
    const REPAIRED: [Fit; 2] = [Fit::FAILED, WHOLE[0]];
    const NOT: [Fit; 2] = [Fit::FAILED; 2];

    #[test]
    fn ranks_members() {
        use Writer::{Caller, LooseCaller, Server};
        let untagged = |fits: &[[Fit; 2]]| fits.iter().map(|fit| (&[][..], *fit)).collect::<Vec<_>>();
        let tagged = |a, b| vec![(&["a"][..], a), (&["b"], b)];
        for (members, tag, writer, expected) in [
            (untagged(&[LITTLE, WHOLE, WHOLE]), None, Server, "Fits(1"),
            (untagged(&[LITTLE, MOST, MOST]), None, Server, "Fits(1"),
            (untagged(&[REPAIRED, WHOLE]), None, LooseCaller, "Fits(1"),
            (untagged(&[MOST, REPAIRED]), None, LooseCaller, "Fits(1"),
            (untagged(&[REPAIRED, NOT, NOT]), None, Caller, "Nearest(1"),
            (untagged(&[NOT, NOT]), None, Server, "Unlisted"),
            (tagged(WHOLE, NOT), Some("b"), Server, "Named(1"),
            (tagged(WHOLE, WHOLE), Some("c"), Server, "Unlisted"),
            (tagged(WHOLE, WHOLE), Some("c"), Caller, "UnknownTag"),
            (tagged(WHOLE, WHOLE), None, Caller, "MissingTag"),
            (tagged(MOST, MOST), None, Server, "Unlisted"),
            (tagged(MOST, WHOLE), None, Caller, "Fits(1"),
            (tagged(WHOLE, MOST), None, LooseCaller, "Fits(0"),
        ] {
            let verdict = format!("{:?}", choose(&mut Table(members.clone()), tag, writer));
            assert!(verdict.starts_with(expected), "{members:?} {tag:?} {writer:?}: {verdict}");
        }
    }
}
