//! Where keys come from, and the ones that one call holds.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use gx_core::host::{Host, HostRule};
use gx_core::policy::KeyUse;
use gx_core::wire::fits_header;

use crate::error::Error;
use crate::sync::BoxFuture;
use crate::tool::Tool;

/// What a key provider is asked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct KeyRequest {
    /// The key or vault host, such as `GITHUB_TOKEN`.
    pub name: &'static str,
    /// The tool that needs it.
    pub tool: &'static str,
    /// Whom the call is for, as given to [`Client::for_caller`](crate::Client::for_caller).
    pub caller: Option<Arc<str>>,
}

type Provided = Result<Option<String>, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Default)]
pub(crate) enum KeySource {
    #[default]
    Environment,
    Map(HashMap<String, String>),
    Provider(Box<dyn Fn(KeyRequest) -> BoxFuture<'static, Provided> + Send + Sync>),
    /// For a test with a canned reply.
    MadeUp,
}

impl KeySource {
    pub fn extend(&mut self, keys: impl IntoIterator<Item = (String, String)>) {
        match self {
            Self::Map(map) => map.extend(keys),
            _ => *self = Self::Map(keys.into_iter().collect()),
        }
    }

    pub async fn missing(&self, tool: &'static Tool, caller: Option<&Arc<str>>) -> Vec<&'static str> {
        let mut missing = Vec::new();
        for name in tool.policy.key_names() {
            if Keys::default().fetch_one(self, tool, name, caller).await.is_err() {
                missing.push(name);
            }
        }
        missing
    }

    async fn get(&self, name: &'static str, tool: &'static str, caller: Option<&Arc<str>>) -> Result<String, Error> {
        let value = match self {
            Self::Environment => match std::env::var(name) {
                Ok(value) => Ok(value),
                Err(std::env::VarError::NotPresent) => Err("is not set in the environment"),
                Err(std::env::VarError::NotUnicode(_)) => Err("is not valid UTF-8"),
            },
            Self::MadeUp => Ok(format!("made-up-{}.invalid", name.to_ascii_lowercase().replace('_', "-"))),
            Self::Map(map) => map.get(name).cloned().ok_or("is not set"),
            Self::Provider(provider) => match provider(KeyRequest { name, tool, caller: caller.cloned() }).await {
                Ok(value) => value.ok_or("is not set"),
                Err(error) => {
                    tracing::warn!(key = name, "the key provider failed: {error}");
                    Err("could not be fetched from the key provider")
                }
            },
        };
        value.map_err(|problem| unusable(name, problem))
    }
}

impl fmt::Debug for KeySource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Environment => f.write_str("Environment"),
            Self::Map(map) => f.debug_set().entries(map.keys()).finish(),
            Self::Provider(_) => f.write_str("Provider"),
            Self::MadeUp => f.write_str("MadeUp"),
        }
    }
}

fn unusable(name: &str, problem: &str) -> Error {
    Error::MissingKey { name: name.to_owned(), problem: problem.to_owned() }
}

/// The values that one call uses. It has no `Debug`, on purpose.
#[derive(Default)]
pub(super) struct Keys {
    /// Keys that only this module may see.
    pub sent: Vec<(&'static str, String)>,
    /// Pass-in keys and vault hosts, which a function may read.
    pub readable: Vec<(&'static str, String)>,
    vault: Vec<(&'static str, Host)>,
}

impl Keys {
    pub async fn fetch(source: &KeySource, tool: &'static Tool, caller: Option<&Arc<str>>) -> Result<Self, Error> {
        let mut keys = Self::default();
        for name in tool.policy.key_names() {
            keys.fetch_one(source, tool, name, caller).await?;
        }
        Ok(keys)
    }

    async fn fetch_one(
        &mut self,
        source: &KeySource,
        tool: &'static Tool,
        name: &'static str,
        caller: Option<&Arc<str>>,
    ) -> Result<(), Error> {
        self.add(tool, name, &source.get(name, tool.name, caller).await?)
    }

    fn add(&mut self, tool: &Tool, name: &'static str, value: &str) -> Result<(), Error> {
        // A key read from a file often ends in a line break. Only a password can mean its spaces.
        let trimmed = value.trim();
        let key = tool.policy.keys.iter().find(|key| key.name == name && !tool.policy.vault_hosts.contains(&name));
        match key.map(|key| key.usage) {
            _ if trimmed.is_empty() => return Err(unusable(name, "is empty")),
            Some(KeyUse::PassIn) => self.readable.push((name, value.to_owned())),
            Some(KeyUse::Header(..)) if !fits_header(trimmed) => {
                return Err(unusable(name, "holds a control character, so it cannot go in a header"));
            }
            Some(_) => self.sent.push((name, trimmed.to_owned())),
            None => {
                let host = Host::parse(trimmed).ok_or_else(|| {
                    unusable(name, "must be a bare host name or address, with no scheme, port or path")
                })?;
                self.readable.push((name, host.as_rule().to_string()));
                self.vault.push((name, host));
            }
        }
        Ok(())
    }

    pub fn value(&self, name: &str) -> &str {
        self.sent.iter().find(|(own, _)| *own == name).map_or("", |(_, value)| value)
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

    #[cfg(test)]
    pub fn with_vault_host(name: &'static str, host: &str) -> Self {
        Self { vault: vec![(name, Host::parse(host).unwrap())], ..Self::default() }
    }
}
