//! Decides where a call may go. Nothing here does I/O.

use std::net::IpAddr;

use gx_core::address::{Scope, scope};
use gx_core::host::{Fingerprint, Host, HostRule, Subdomains};
use gx_core::policy::Key;

use super::keys::Keys;
use crate::error::Error;
use crate::policy::Policy;

/// The addresses that a permitted host may turn out to have.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reach {
    /// The tool spells the host out, so it may be private.
    spelled_out: bool,
    /// The addresses and ranges that the tool lists.
    listed: Vec<HostRule<'static>>,
}

impl Reach {
    /// Whether `address` may be connected to, or why not.
    pub fn admit(&self, address: IpAddr) -> Result<(), &'static str> {
        let itself = HostRule::Address(address.to_canonical());
        match scope(address) {
            Scope::Public => Ok(()),
            Scope::Private if self.spelled_out => Ok(()),
            Scope::Private if self.listed.iter().any(|rule| rule.matches(itself, Subdomains::Excluded)) => Ok(()),
            Scope::Private => Err("has a private address, and matches only as a subdomain or a pattern"),
            Scope::LinkLocal if self.listed.contains(&itself) => Ok(()),
            Scope::LinkLocal => Err("has a link-local address, which the tool would have to list as an address"),
        }
    }
}

/// A tool's policy, with the values of its vault hosts.
#[derive(Clone, Copy)]
pub(super) struct Guard<'a> {
    pub policy: &'a Policy,
    pub keys: &'a Keys,
}

impl Guard<'_> {
    /// Admits an HTTPS request to `host`. `home` is the host that an http tool's `url` spells out.
    pub fn allow(self, host: &Host, home: Option<&Host>) -> Result<Reach, Error> {
        let rules = self.policy.allow.iter().copied();
        let reach = self.reach(host, rules, Subdomains::Included, home == Some(host));
        reach.ok_or_else(|| Error::Refused(format!("{host} is not in network.allow")))?
    }

    /// Admits a TCP connection.
    pub fn connect(self, host: &Host, port: u16) -> Result<Reach, Error> {
        let rules = self.policy.connect.iter().filter(|endpoint| endpoint.port == port).map(|endpoint| endpoint.host);
        let reach = self.reach(host, rules, Subdomains::Excluded, false);
        reach.ok_or_else(|| Error::Refused(format!("{host}:{port} is not in network.connect")))?
    }

    fn reach(
        self,
        host: &Host,
        rules: impl Iterator<Item = HostRule<'static>> + Clone,
        subdomains: Subdomains,
        is_home: bool,
    ) -> Option<Result<Reach, Error>> {
        let mut resolved = rules.clone().map(|rule| self.keys.resolve(rule));
        resolved.clone().find(|rule| rule.matches(host.as_rule(), subdomains))?;
        let reach = Reach {
            spelled_out: is_home || resolved.any(|rule| rule == host.as_rule()),
            listed: rules.filter(|rule| matches!(rule, HostRule::Address(_) | HostRule::Range(..))).collect(),
        };
        // An address is never resolved, so this is its only check.
        Some(match host {
            Host::Address(address) if let Err(why) = reach.admit(*address) => {
                Err(Error::Refused(format!("{host} {why}")))
            }
            _ => Ok(reach),
        })
    }

    /// Whether `key` may be sent to `host`.
    pub fn binds(self, key: &Key<'_>, host: &Host) -> bool {
        key.hosts.iter().any(|rule| self.keys.resolve(*rule).matches(host.as_rule(), Subdomains::Included))
    }

    /// The one certificate that `host` must present, if it is pinned.
    pub fn pin(self, host: &Host) -> Option<Fingerprint> {
        self.policy.trust.iter().find(|(rule, _)| self.keys.resolve(*rule) == host.as_rule()).map(|(_, pin)| *pin)
    }
}

#[cfg(test)]
mod tests {
    use gx_core::host::Endpoint;

    use super::*;

    fn keep(text: &str) -> &'static str {
        text.to_owned().leak()
    }

    fn admits(allow: &str, vault: &str, host: &str, address: &str) -> bool {
        let allow = allow.split(' ').map(|text| HostRule::parse(text, keep).unwrap()).collect::<Vec<_>>().leak();
        let guard = Guard { policy: &Policy { allow, ..Policy::CLOSED }, keys: &Keys::with_vault_host("V", vault) };
        guard.allow(&Host::parse(host).unwrap(), None).is_ok_and(|reach| reach.admit(address.parse().unwrap()).is_ok())
    }

    #[test]
    fn only_a_host_that_is_spelled_out_may_be_private() {
        for (allow, host, address, expected) in [
            ("api.corp.example", "api.corp.example", "10.0.0.1", true),
            ("corp.example", "api.corp.example", "10.0.0.1", false),
            ("corp.example", "api.corp.example", "8.8.8.8", true),
            ("corp.example", "api.corp.example", "::ffff:127.0.0.1", false),
            ("*.corp.example", "api.corp.example", "127.0.0.1", false),
            ("*.corp.example 10.0.0.0/8", "api.corp.example", "10.0.0.1", true),
            ("*.corp.example 10.0.0.0/8", "api.corp.example", "192.168.0.1", false),
            ("10.0.0.0/8", "api.corp.example", "10.0.0.1", false),
            ("10.0.0.0/8", "10.9.9.9", "10.9.9.9", true),
            ("{V}", "vault.example", "10.0.0.1", true),
            ("{V}", "sub.vault.example", "10.0.0.1", false),
            ("{V}", "sub.vault.example", "8.8.8.8", true),
        ] {
            assert_eq!(admits(allow, "vault.example", host, address), expected, "{allow} {host} {address}");
        }
    }

    #[test]
    fn a_link_local_address_must_be_listed_as_an_address() {
        let address = "169.254.10.10";
        for (allow, host, expected) in [
            ("meta.example", "meta.example", false),
            ("meta.example 169.254.10.10", "meta.example", true),
            ("169.254.10.10", address, true),
            ("0.0.0.0/0", address, false),
            ("{V}", address, false),
        ] {
            assert_eq!(admits(allow, address, host, address), expected, "{allow} {host}");
        }
    }

    #[test]
    fn the_host_of_the_url_is_spelled_out() {
        let policy = Policy { allow: &[HostRule::Pattern("*.corp.example")], ..Policy::CLOSED };
        let guard = Guard { policy: &policy, keys: &Keys::default() };
        let [home, other] = ["a.corp.example", "b.corp.example"].map(|name| Host::parse(name).unwrap());
        let private = "10.0.0.1".parse().unwrap();
        assert!(guard.allow(&home, Some(&home)).unwrap().admit(private).is_ok());
        assert!(guard.allow(&other, Some(&home)).unwrap().admit(private).is_err());
    }

    #[test]
    fn connect_goes_by_host_and_port() {
        let entries = ["db.example:5432", "*.rds.example:5432", "10.0.0.0/24:6379", "[2001:db8::7]:6379", "{V}:1"];
        let connect = entries.map(|text| Endpoint::parse(text, keep).unwrap()).to_vec().leak();
        let guard =
            Guard { policy: &Policy { connect, ..Policy::CLOSED }, keys: &Keys::with_vault_host("V", "v.example") };
        for (host, port, address, expected) in [
            ("db.example", 5432, "10.9.0.1", true),
            ("db.example", 6379, "10.0.0.1", false),
            ("sub.db.example", 5432, "8.8.8.8", false),
            ("a.rds.example", 5432, "8.8.8.8", true),
            ("a.rds.example", 5432, "10.0.0.1", false),
            ("10.0.0.7", 6379, "10.0.0.7", true),
            ("10.0.1.7", 6379, "10.0.1.7", false),
            ("2001:db8::7", 6379, "2001:db8::7", true),
            ("v.example", 1, "127.0.0.1", true),
        ] {
            let reach = guard.connect(&Host::parse(host).unwrap(), port);
            assert_eq!(
                reach.is_ok_and(|reach| reach.admit(address.parse().unwrap()).is_ok()),
                expected,
                "{host}:{port}"
            );
        }
    }
}
