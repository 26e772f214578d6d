//! The keys, vault hosts and base URLs that one call holds.

use gx_core::host::{Host, HostRule};
use gx_core::policy::{Key, KeyUse};

use crate::egress::auth::credential::Credential;
use crate::egress::auth::source::{Lookup, Unusable};
use crate::egress::policy::marks::Marks;
use crate::egress::policy::site::{self, Site};
use crate::redact::Secret;
use crate::tool::policy::Policy;

/// It has no `Debug`, on purpose.
#[derive(Default)]
pub(in crate::egress) struct Keys {
    /// Keys that only the egress may see.
    pub sent: Vec<Credential>,
    /// Pass-in keys and vault hosts, which a function may read.
    pub readable: Vec<(&'static str, String)>,
    pub vault: Vec<(&'static str, Host)>,
    pub base: Option<Site>,
    pub server: Option<Site>,
    pub marks: Marks,
}

impl Keys {
    /// Looks up all that `policy` declares. The keys are of use only if nothing is unusable.
    pub async fn fetch(policy: &Policy, lookup: Lookup<'_>) -> (Self, Vec<Unusable>) {
        let mut keys = Self { marks: Marks::of(policy), ..Self::default() };
        let mut unusable = Vec::new();
        for (setting, site) in [(policy.base_url, &mut keys.base), (policy.server, &mut keys.server)] {
            if let Some(setting) = setting {
                *site = Site::find(setting, lookup).await.map_err(|why| unusable.push(why)).ok();
            }
        }
        for name in policy.vault_hosts {
            let added = lookup.required(name).await.and_then(|value| keys.add_vault_host(name, &value));
            unusable.extend(added.err());
        }
        let mut found = Vec::with_capacity(policy.keys.len());
        for key in policy.keys.iter().filter(|key| !policy.vault_hosts.contains(&key.name)) {
            found.extend(value_of(key, lookup).await.map(|value| (key, value)).map_err(|why| unusable.push(why)));
        }
        let chosen = choose(policy.alternatives, &found);
        for (key, value) in found {
            if !chosen.contains(&key.name) && policy.alternatives.iter().any(|set| set.contains(&key.name)) {
                continue;
            }
            let has_value = key.has_value() || lookup.is_made_up();
            match value {
                // Only a password can mean its spaces.
                Some(value) if is_set(&value) && key.usage == KeyUse::PassIn => keys.readable.push((key.name, value)),
                Some(value) if is_set(&value) => {
                    let value = if has_value { value.trim().to_owned() } else { String::new() };
                    keys.sent.extend(Credential::new(key, value, keys.base.as_ref(), lookup, &mut unusable).await);
                }
                _ if key.optional => {}
                value => {
                    unusable.extend(has_value.then(|| lookup.absent(key.name, value.is_some())));
                    // What goes with the key is reported at the same time.
                    Credential::new(key, String::new(), keys.base.as_ref(), lookup, &mut unusable).await;
                }
            }
        }
        // The request would fail there for want of the key, after its content had left the private installation.
        if let (Some(server), Some(name)) = (&keys.server, policy.server.and_then(|server| server.from))
            && !keys.server_takes_keys()
            && keys.sent.iter().any(|own| own.key.hosts.is_empty() && !own.key.optional)
        {
            unusable.push(site::must_follow(name, &server.origin));
        }
        (keys, unusable)
    }

    pub fn add_vault_host(&mut self, name: &'static str, value: &str) -> Result<(), Unusable> {
        let host = Host::parse(value).ok_or_else(|| site::not_a_host(name))?;
        self.readable.push((name, host.as_rule().to_string()));
        self.vault.push((name, host));
        Ok(())
    }

    /// While the base URL is overridden, a key does not go to another server's default.
    pub fn server_takes_keys(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.is_chosen)
            || !self.base.as_ref().is_some_and(|base| base.is_overridden)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.sent.iter().find(|own| own.key.name == name).map(|own| &*own.value)
    }

    pub fn secrets(&self) -> impl Iterator<Item = Secret<'_>> + Clone {
        let readable = self.readable.iter().map(|(name, value)| Secret::in_messages_only(name, value));
        self.sent.iter().flat_map(Credential::secrets).chain(readable)
    }

    pub fn vault_host(&self, name: &str) -> Option<&Host> {
        self.vault.iter().find(|(own, _)| *own == name).map(|(_, host)| host)
    }

    /// `rule` with a vault host's value in place of its name.
    pub fn resolve<'a>(&'a self, rule: HostRule<'a>) -> HostRule<'a> {
        match rule {
            HostRule::Vault(name) => self.vault_host(name).map_or(rule, Host::as_rule),
            _ => rule,
        }
    }
}

/// The key's value. A public client has none, and counts as set if the names that go with it are.
async fn value_of(key: &Key<'static>, lookup: Lookup<'_>) -> Result<Option<String>, Unusable> {
    if key.has_value() || lookup.is_made_up() {
        return lookup.get(key.name).await;
    }
    for name in key.companions() {
        if lookup.optional(name).await?.is_none() {
            return Ok(None);
        }
    }
    Ok(Some(key.name.to_owned()))
}

fn is_set(value: &str) -> bool {
    !value.trim().is_empty()
}

/// The set of keys to use: the first that is all there, else none if the call may be anonymous, else the one that
/// lacks least, so that the error names what to set.
fn choose(sets: &[&'static [&'static str]], found: &[(&Key<'_>, Option<String>)]) -> &'static [&'static str] {
    let entry = |name: &str| found.iter().find(|(key, _)| key.name == name);
    let is_there = |name: &str| entry(name).is_some_and(|(_, value)| value.as_deref().is_some_and(is_set));
    let is_optional = |name: &&str| entry(name).is_none_or(|(key, _)| key.optional);
    let lacking = |set: &[&str]| set.iter().filter(|name| !is_there(name)).count();
    match sets.iter().filter(|set| !set.is_empty()).min_by_key(|set| lacking(set)) {
        Some(set) if lacking(set) == 0 || !sets.iter().any(|set| set.iter().all(is_optional)) => set,
        _ => &[],
    }
}
