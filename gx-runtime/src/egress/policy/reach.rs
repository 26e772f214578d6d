//! Which addresses a permitted host may have, and the lookup that keeps to them.

use std::io;
use std::net::{IpAddr, SocketAddr};

use gx_core::address::{Scope, scope};
use gx_core::host::{Host, HostRule, Subdomains};

use crate::egress::transport::failure::AddressRefused;
use crate::error::{BoxError, Error};
use crate::task::sync::BoxFuture;

/// Finds the addresses of a name, with a port.
pub(in crate::egress) type Resolver = fn(&str, u16) -> BoxFuture<'_, io::Result<Vec<SocketAddr>>>;

pub(in crate::egress) const SYSTEM: Resolver =
    |name, port| Box::pin(async move { Ok(tokio::net::lookup_host((name, port)).await?.collect()) });

/// The addresses that a permitted host may turn out to have.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::egress) struct Reach {
    /// The tool or its user spells the host out, so it may be private.
    pub spelled_out: bool,
    /// The request is not encrypted, so it must not cross the internet.
    pub is_plain: bool,
    /// The addresses and ranges that the tool lists.
    pub listed: Vec<HostRule<'static>>,
}

impl Reach {
    /// Whether `address` may be connected to, or why not.
    pub fn admit(&self, address: IpAddr) -> Result<(), &'static str> {
        let itself = HostRule::Address(address.to_canonical());
        match scope(address) {
            Scope::LinkLocal if self.listed.contains(&itself) => Ok(()),
            Scope::LinkLocal => Err("has a link-local address, which the tool would have to list as an address"),
            _ if self.is_plain && !is_internal(address) => {
                Err("has a public address, and plain HTTP goes only to loopback and private ones; use https://")
            }
            Scope::Public => Ok(()),
            Scope::Private if self.spelled_out => Ok(()),
            Scope::Private if self.listed.iter().any(|rule| rule.matches(itself, Subdomains::Excluded)) => Ok(()),
            Scope::Private => Err("has a private address, and matches only as a subdomain or a pattern"),
        }
    }

    /// This reach, if `host` is a name or an address within it. An address is never resolved, so this is its only check.
    pub fn of(self, host: &Host) -> Result<Self, Error> {
        match host {
            Host::Address(address) if let Err(why) = self.admit(*address) => {
                Err(Error::Refused(format!("{host} {why}")))
            }
            _ => Ok(self),
        }
    }

    /// The addresses of `name` that are within reach. The connection is made to these, with no second lookup.
    pub async fn resolve(&self, name: &str, port: u16, resolver: Resolver) -> Result<Vec<SocketAddr>, BoxError> {
        let (mut addresses, mut refusal) = (resolver(name, port).await?, None);
        addresses.retain(|address| self.admit(address.ip()).map_err(|why| refusal = Some(why)).is_ok());
        match refusal {
            Some(why) if addresses.is_empty() => Err(AddressRefused(why).into()),
            _ => Ok(addresses),
        }
    }
}

/// This machine or a private network. Other reserved blocks may lead through a gateway to anywhere.
fn is_internal(address: IpAddr) -> bool {
    match address.to_canonical() {
        // The last block is the shared one that VPNs and clusters use.
        IpAddr::V4(v4) => {
            v4.is_loopback() || v4.is_unspecified() || v4.is_private() || matches!(v4.octets(), [100, 64..=127, ..])
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unspecified() || v6.is_unique_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes the name as a list of its addresses. Nothing is connected to.
    const MOCK: Resolver = |name, port| {
        Box::pin(async move { Ok(name.split(' ').map(|own| SocketAddr::new(own.parse().unwrap(), port)).collect()) })
    };

    #[tokio::test]
    async fn plain_http_keeps_only_the_internal_addresses_of_a_name() {
        let reach = Reach { spelled_out: true, is_plain: true, listed: Vec::new() };
        let internal = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 ::1 fd12::1 ::ffff:10.0.0.1";
        let external = "8.8.8.8 203.0.113.7 198.18.0.1 2606:4700::1 ::ffff:8.8.8.8 2002:a00:1:: 64:ff9b::a00:1";
        let kept = reach.resolve(&format!("{external} {internal}"), 80, MOCK).await.unwrap();
        assert_eq!(kept, MOCK(internal, 80).await.unwrap());
        let refusal = reach.resolve(external, 80, MOCK).await.unwrap_err();
        assert!(refusal.to_string().contains("use https://"), "{refusal}");
    }
}
