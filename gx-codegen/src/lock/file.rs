//! `gx.lock`: what a person has approved the tools of a folder to reach and to use.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use gx_core::text::listed;

use crate::lock::grant::{Grant, SECTIONS};
use crate::report::source::{Sink, Span};

/// What the tools need approved, each with the tools and APIs that ask for it, and where the first of them does.
#[derive(Default)]
pub(crate) struct Needs<'a>(pub BTreeMap<Grant<'a>, (Span, Vec<&'a str>)>);

impl<'a> Needs<'a> {
    pub fn add(&mut self, asker: &'a str, grants: Vec<(Grant<'a>, Span)>) {
        for (grant, span) in grants {
            let (_, askers) = self.0.entry(grant).or_insert((span, Vec::new()));
            askers.extend((askers.last() != Some(&asker)).then_some(asker));
        }
    }
}

#[derive(Default)]
pub(crate) struct Lock<'a>(pub BTreeSet<Grant<'a>>);

impl<'a> Lock<'a> {
    pub fn covers(&self, grant: Grant<'a>) -> bool {
        self.0.contains(&grant) || self.0.iter().any(|approved| approved.covers(grant))
    }

    /// Reports each missing approval once, and gives the tools and APIs that lack one.
    pub fn enforce(&self, sink: &Sink<'_>, needs: &Needs<'a>) -> BTreeSet<&'a str> {
        const MOST_NAMED: usize = 8;
        let mut refused = BTreeSet::new();
        for (grant, (span, askers)) in needs.0.iter().filter(|(grant, _)| !self.covers(**grant)) {
            let more = askers.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1));
            let who = listed(askers.iter().take(MOST_NAMED)) + &more.unwrap_or_default();
            let help = "if it should, run `gx approve` and commit gx.lock";
            sink.error(*span, format!("gx.lock does not let {who} {grant}"), help);
            refused.extend(askers);
        }
        refused
    }
}

/// The file. Each entry is quoted, so that one that was cut short cannot be read as a wider one.
impl fmt::Display for Lock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# What these tools may reach and use. `gx approve` writes this file; review each change to it.")?;
        writeln!(f, "version: {}", self.0.iter().map(|grant| grant.version()).max().unwrap_or(1))?;
        for section in SECTIONS {
            let entries: BTreeSet<String> =
                self.0.iter().filter(|grant| grant.section() == section).map(|grant| grant.entry()).collect();
            if !entries.is_empty() {
                writeln!(f, "{section}:")?;
            }
            entries.iter().try_for_each(|entry| writeln!(f, "  - \"{entry}\""))?;
        }
        Ok(())
    }
}
