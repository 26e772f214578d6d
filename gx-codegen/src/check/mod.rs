//! Checks files against the format, and builds the model of each tool that passes.
//!
//! A check that finds a fault reports it and gives `None`. Later checks skip what depends on a `None`,
//! so that all problems show in one run and one mistake gives one message.

mod body;
mod checker;
mod code;
mod inputs;
mod limits;
mod network;
mod output;
mod read;
mod request;
mod secrets;
mod section;
mod settings;
mod shape;
mod template;
mod tests;
mod tool;
mod url;
mod value;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bumpalo::Bump;
use gx_core::pattern::Pattern;

pub(crate) use checker::{Checker, Entry, Spot};
pub(crate) use inputs::is_input_name;
pub(crate) use section::Section;
pub(crate) use settings::{Defaults, settings};
pub(crate) use tool::tool;

/// What the checks of all files share.
pub(crate) struct Context<'a> {
    pub arena: &'a Bump,
    /// Whether gx's additions to the format are errors.
    pub portable: bool,
    patterns: RefCell<HashMap<&'a str, Rc<Pattern<'a>>>>,
}

impl<'a> Context<'a> {
    pub fn new(arena: &'a Bump, portable: bool) -> Self {
        Self { arena, portable, patterns: RefCell::default() }
    }

    pub fn keep(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// Tools repeat their patterns, and compiling one is the dearest check.
    fn pattern(&self, source: &'a str) -> Rc<Pattern<'a>> {
        Rc::clone(self.patterns.borrow_mut().entry(source).or_insert_with(|| Rc::new(Pattern::new(source))))
    }
}

/// Checks every item, and gives all the results or none.
fn all<T>(checked: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut sound = true;
    let values = checked.inspect(|value| sound &= value.is_some()).flatten().collect();
    sound.then_some(values)
}

/// Checks an entry that may be absent: `Some(None)` if it is, and `None` if it is faulty.
fn optional<'a, T>(entry: Option<Entry<'a>>, check: impl FnOnce(Entry<'a>) -> Option<T>) -> Option<Option<T>> {
    entry.map_or(Some(None), |entry| check(entry).map(Some))
}

/// Each fixed set of keys, by the JSON pointer of its object in the schema for editors.
#[cfg(test)]
pub(crate) const KEYS: [(&str, &[&str]); 11] = [
    ("", tool::KEYS),
    ("/definitions/field", shape::KEYS),
    ("/properties/output", output::KEYS),
    ("/properties/response", output::RESPONSE_KEYS),
    ("/properties/network", network::KEYS),
    ("/definitions/secret", secrets::KEYS),
    ("/properties/limits", limits::KEYS),
    ("/properties/request", request::KEYS),
    ("/definitions/test", tests::KEYS),
    ("/definitions/test/properties/expect", tests::EXPECT_KEYS),
    ("/definitions/test/properties/reply", tests::REPLY_KEYS),
];
