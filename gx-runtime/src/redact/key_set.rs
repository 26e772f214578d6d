//! A set of secrets, prepared for searching. It never changes, so calls share it.

use std::sync::OnceLock;

use super::forms::{self, Forms, Likeness, Role, Secret};
use super::neighbours::Neighbours;
use super::search::{Form, Searcher};

/// It has no `Debug`, on purpose.
pub(super) struct KeySet {
    secrets: Vec<(&'static str, Box<str>, Role)>,
    /// The keys that could be ordinary data, each with what is known to stand beside it.
    pub ordinary: Vec<(&'static str, String, Option<Neighbours>)>,
    in_results: Searcher,
    in_messages: OnceLock<Searcher>,
}

impl KeySet {
    pub fn new<'a>(secrets: impl Iterator<Item = Secret<'a>> + Clone) -> Self {
        let keys = secrets.clone().filter(|secret| secret.role != Role::MessagesOnly);
        let values = |key: Secret<'a>| key.values().into_iter().map(move |(value, beside)| (key.name, value, beside));
        let is_ordinary = |value: &str| Likeness::of(value) == Likeness::Ordinary;
        Self {
            secrets: secrets.map(|secret| (secret.name, secret.value.into(), secret.role)).collect(),
            ordinary: keys.clone().flat_map(values).filter(|(_, value, _)| is_ordinary(value)).collect(),
            in_results: searcher(keys, forms::in_results),
            in_messages: OnceLock::new(),
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = Secret<'_>> + Clone {
        self.secrets.iter().map(|(name, value, role)| Secret { name, value, role: *role })
    }

    pub fn holds_exactly<'a>(&self, mut secrets: impl Iterator<Item = Secret<'a>>) -> bool {
        self.secrets().all(|own| secrets.next().is_some_and(|secret| secret == own)) && secrets.next().is_none()
    }

    #[inline]
    pub fn in_results(&self) -> &Searcher {
        &self.in_results
    }

    pub fn in_messages(&self) -> &Searcher {
        self.in_messages.get_or_init(|| searcher(self.secrets(), forms::in_messages))
    }
}

fn searcher<'a>(secrets: impl Iterator<Item = Secret<'a>>, forms: fn(&str) -> Forms) -> Searcher {
    let mut all = Vec::new();
    for secret in secrets {
        let (name, messages_only) = (secret.name, secret.role == Role::MessagesOnly);
        for (text, likeness) in secret.values().iter().flat_map(|(value, _)| forms(value)) {
            all.push((text, Form { messages_only, likeness, name }));
        }
    }
    Searcher::new(all)
}
