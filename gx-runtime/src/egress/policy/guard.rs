//! Decides where a call may go. Nothing here does I/O.

use gx_core::host::{Fingerprint, Host, HostRule, Subdomains};
use gx_core::policy::Key;

use crate::egress::auth::keys::Keys;
use crate::egress::policy::origin::Origin;
use crate::egress::policy::reach::Reach;
use crate::egress::policy::site::Site;
use crate::error::Error;
use crate::tool::policy::Policy;

/// A tool's policy, with the values of its vault hosts and base URL.
#[derive(Clone, Copy)]
pub(in crate::egress) struct Guard<'a> {
    pub policy: &'a Policy,
    pub keys: &'a Keys,
}

impl Guard<'_> {
    /// Admits a request to `origin`. `home` is the host that an http tool's `url` spells out.
    pub fn allow(self, origin: &Origin, home: Option<&Host>) -> Result<Reach, Error> {
        if is_at(&self.keys.base, origin) || is_at(&self.keys.server, origin) {
            return self.spelled_out(origin);
        }
        if origin.is_plain {
            return Err(Error::Refused("the URL does not start with https://".into()));
        }
        let (host, rules) = (&origin.host, self.policy.allow.iter().copied());
        self.reach(host, rules, Subdomains::Included, home == Some(host)).ok_or_else(|| match &self.keys.base {
            Some(base) => {
                Error::Refused(format!("{origin} is not in network.allow, and the base URL is on {}", base.origin))
            }
            None => Error::Refused(format!("{host} is not in network.allow")),
        })?
    }

    /// Admits a request to a base URL, a server or a token URL, which needs no entry in `allow`.
    pub fn spelled_out(self, origin: &Origin) -> Result<Reach, Error> {
        let listed = addresses(self.policy.allow.iter().copied());
        Reach { spelled_out: true, is_plain: origin.is_plain, listed }.of(&origin.host)
    }

    /// Whether the tool has a base URL, and `origin` is not its.
    pub fn is_beyond_base(self, origin: &Origin) -> bool {
        self.keys.base.as_ref().is_some_and(|base| base.origin != *origin)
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
        let spelled_out = is_home || resolved.any(|rule| rule == host.as_rule());
        Some(Reach { spelled_out, is_plain: false, listed: addresses(rules) }.of(host))
    }

    pub fn key(self, name: &str) -> Option<&'static Key<'static>> {
        self.policy.keys.iter().find(|key| key.name == name)
    }

    /// Whether `key` may be sent to `origin`.
    pub fn binds(self, key: &Key<'_>, origin: &Origin) -> bool {
        if key.hosts.is_empty() {
            return is_at(&self.keys.base, origin) || is_at(&self.keys.server, origin) && self.keys.server_takes_keys();
        }
        key.hosts.iter().any(|rule| self.keys.resolve(*rule).matches(origin.host.as_rule(), Subdomains::Included))
    }

    /// The one certificate that `host` must present, if it is pinned.
    pub fn pin(self, host: &Host) -> Option<Fingerprint> {
        self.policy.trust.iter().find(|(rule, _)| self.keys.resolve(*rule) == host.as_rule()).map(|(_, pin)| *pin)
    }
}

fn is_at(site: &Option<Site>, origin: &Origin) -> bool {
    site.as_ref().is_some_and(|site| site.origin == *origin)
}

fn addresses(rules: impl Iterator<Item = HostRule<'static>>) -> Vec<HostRule<'static>> {
    rules.filter(|rule| matches!(rule, HostRule::Address(_) | HostRule::Range(..))).collect()
}

#[cfg(test)]
mod tests {
    use gx_core::host::Endpoint;

    use super::*;

    fn keep(text: &str) -> &'static str {
        text.to_owned().leak()
    }

    fn with_vault_host(host: &str) -> Keys {
        let mut keys = Keys::default();
        assert!(keys.add_vault_host("V", host).is_ok());
        keys
    }

    fn https(host: &str) -> Origin {
        Origin { is_plain: false, host: Host::parse(host).unwrap(), port: 443 }
    }

    #[test]
    fn a_base_url_is_plain_only_at_an_internal_address() {
        let guard = Guard { policy: &Policy::CLOSED, keys: &Keys::default() };
        let plain = |host| guard.spelled_out(&Origin { is_plain: true, ..https(host) });
        assert!(plain("10.0.0.1").is_ok() && plain("8.8.8.8").is_err() && plain("169.254.10.10").is_err());
        let by_name = plain("forge.example").unwrap();
        assert_eq!(
            ["10.0.0.1", "8.8.8.8"].map(|address| by_name.admit(address.parse().unwrap()).is_ok()),
            [true, false]
        );
    }

    fn admits(allow: &str, vault: &str, host: &str, address: &str) -> bool {
        let allow = allow.split(' ').map(|text| HostRule::parse(text, keep).unwrap()).collect::<Vec<_>>().leak();
        let guard = Guard { policy: &Policy { allow, ..Policy::CLOSED }, keys: &with_vault_host(vault) };
        guard.allow(&https(host), None).is_ok_and(|reach| reach.admit(address.parse().unwrap()).is_ok())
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
        let [home, other] = ["a.corp.example", "b.corp.example"].map(https);
        let private = "10.0.0.1".parse().unwrap();
        assert!(guard.allow(&home, Some(&home.host)).unwrap().admit(private).is_ok());
        assert!(guard.allow(&other, Some(&home.host)).unwrap().admit(private).is_err());
    }

    #[test]
    fn connect_goes_by_host_and_port() {
        let entries = ["db.example:5432", "*.rds.example:5432", "10.0.0.0/24:6379", "[2001:db8::7]:6379", "{V}:1"];
        let connect = entries.map(|text| Endpoint::parse(text, keep).unwrap()).to_vec().leak();
        let guard = Guard { policy: &Policy { connect, ..Policy::CLOSED }, keys: &with_vault_host("v.example") };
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
