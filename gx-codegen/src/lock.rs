//! `gx.lock`: what a person has approved the tools of a folder to reach and to use.

use std::collections::BTreeSet;
use std::fmt;

use gx_core::address::{Scope, scope};
use gx_core::host::{Endpoint, Fingerprint, HostRule, Subdomains, is_key_name};

use crate::check::{Checker, Entry};

const VERSION: usize = 1;
const SECTIONS: [&str; 5] = ["allow", "connect", "trust", "pass-in", "keys"];
const KEYS: [&str; 6] = ["version", "allow", "connect", "trust", "pass-in", "keys"];

/// One thing that needs approval. The order is the file's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grant<'a> {
    Allow(HostRule<'a>),
    Connect(Endpoint<'a>),
    Trust(HostRule<'a>, Fingerprint),
    /// A key, and the tool whose code reads it. Every other grant holds for all tools of the folder.
    PassIn(&'a str, &'a str),
    Key(&'a str, HostRule<'a>),
}

impl<'a> Grant<'a> {
    fn section(self) -> &'static str {
        SECTIONS[match self {
            Self::Allow(_) => 0,
            Self::Connect(_) => 1,
            Self::Trust(..) => 2,
            Self::PassIn(..) => 3,
            Self::Key(..) => 4,
        }]
    }

    /// The grant as its section of the file holds it.
    fn entry(self) -> String {
        match self {
            Self::Allow(host) => host.to_string(),
            Self::Connect(endpoint) => endpoint.to_string(),
            Self::Trust(host, fingerprint) => format!("{host} = {fingerprint}"),
            Self::PassIn(name, tool) => format!("{name} -> {tool}"),
            Self::Key(name, host) => format!("{name} -> {host}"),
        }
    }

    fn parse(section: &str, text: &'a str, keep: impl Fn(&str) -> &'a str) -> Option<Self> {
        let host = |text: &str| HostRule::parse(text, &keep).ok();
        match section {
            "allow" => host(text).map(Self::Allow),
            "connect" => Endpoint::parse(text, &keep).ok().map(Self::Connect),
            "trust" => {
                text.split_once(" = ").and_then(|(name, pin)| Some(Self::Trust(host(name)?, Fingerprint::parse(pin)?)))
            }
            "pass-in" => text
                .split_once(" -> ")
                .filter(|(name, _)| is_key_name(name))
                .map(|(name, tool)| Self::PassIn(name, tool)),
            _ => text
                .split_once(" -> ")
                .filter(|(name, _)| is_key_name(name))
                .and_then(|(name, to)| Some(Self::Key(name, host(to)?))),
        }
    }

    fn covers(self, other: Self) -> bool {
        // A range never reaches a link-local address, so listing one is more than the range was approved for.
        let is_link_local = |host| matches!(host, HostRule::Address(address) if scope(address) == Scope::LinkLocal);
        match (self, other) {
            (Self::Allow(outer), Self::Allow(inner)) if !is_link_local(inner) => {
                outer.covers(inner, Subdomains::Included)
            }
            (Self::Connect(outer), Self::Connect(inner)) if !is_link_local(inner.host) => outer.covers(inner),
            (Self::Key(name, outer), Self::Key(same, inner)) => {
                name == same && outer.covers(inner, Subdomains::Included)
            }
            _ => self == other,
        }
    }
}

/// What the grant lets a tool do: "reach `example.com` and its subdomains".
impl fmt::Display for Grant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts = |host: &HostRule<'_>| match host {
            HostRule::Name(name) => format!("`{name}` and its subdomains"),
            other => format!("`{other}`"),
        };
        match self {
            Self::Allow(host) => write!(f, "reach {}", hosts(host)),
            Self::Connect(endpoint) => write!(f, "connect to `{endpoint}`"),
            Self::Trust(host, fingerprint) => write!(f, "trust the certificate {fingerprint} for `{host}`"),
            Self::PassIn(name, tool) => write!(f, "read the value of `{name}` in the code of `{tool}`"),
            Self::Key(name, host) => write!(f, "send `{name}` to {}", hosts(host)),
        }
    }
}

#[derive(Default)]
pub(crate) struct Lock<'a>(pub BTreeSet<Grant<'a>>);

impl<'a> Lock<'a> {
    pub fn read(cx: &Checker<'_, 'a>, root: Entry<'a>) -> Option<Self> {
        const MEND: &str = "restore it from version control, or delete it and run `gx approve`";
        let Some(version) = cx.map(root)?.into_iter().find(|entry| entry.name == "version") else {
            return cx.error(root.key, "gx.lock is damaged: it has no `version`", MEND);
        };
        match cx.count(version)? {
            VERSION => {}
            0 => return cx.error(version, "gx.lock is damaged: there is no version 0", MEND),
            newer => {
                return cx.error(
                    version,
                    format!("gx.lock has version {newer}, and this gx reads version {VERSION}"),
                    "upgrade gx",
                );
            }
        }
        let file = cx.section(root, &KEYS)?;
        let lists = SECTIONS.into_iter().filter_map(|name| cx.list(file.get(name)?, usize::MAX));
        let grants = lists.flatten().filter_map(|item| {
            Grant::parse(item.name, cx.text(item)?, |text| cx.context.keep(text))
                .or_else(|| cx.error(item, format!("gx.lock is damaged: this cannot stand in `{}`", item.name), MEND))
        });
        Some(Self(grants.collect()))
    }

    pub fn covers(&self, grant: Grant<'a>) -> bool {
        self.0.contains(&grant) || self.0.iter().any(|approved| approved.covers(grant))
    }
}

/// The file. Each entry is quoted, so that one that was cut short cannot be read as a wider one.
impl fmt::Display for Lock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# What these tools may reach and use. `gx approve` writes this file; review each change to it.")?;
        writeln!(f, "version: {VERSION}")?;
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
