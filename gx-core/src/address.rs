//! Which IP addresses are public.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// How far from the machine an address leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Routed on the internet.
    Public,
    /// Loopback, a private network, or any other special-purpose block.
    Private,
    /// Link-local, and the other addresses at which clouds hand out credentials.
    LinkLocal,
}

/// Classifies `address`. An IPv6 address that carries an IPv4 one is judged by what it carries.
pub fn scope(address: IpAddr) -> Scope {
    match address {
        IpAddr::V4(v4) => scope_v4(v4),
        IpAddr::V6(v6) => embedded_v4(v6).map_or_else(|| scope_v6(v6), scope_v4),
    }
}

fn scope_v4(address: Ipv4Addr) -> Scope {
    match address.octets() {
        // The last two are the metadata services of Alibaba Cloud and Azure.
        [169, 254, ..] | [100, 100, 100, 200] | [168, 63, 129, 16] => Scope::LinkLocal,
        [0 | 10 | 127 | 224..=255, ..]
        | [100, 64..=127, ..]
        | [172, 16..=31, ..]
        | [192, 168, ..]
        | [192, 0, 0 | 2, _]
        | [192, 88, 99, _]
        | [198, 18 | 19, ..]
        | [198, 51, 100, _]
        | [203, 0, 113, _] => Scope::Private,
        _ => Scope::Public,
    }
}

fn scope_v6(address: Ipv6Addr) -> Scope {
    match address.segments() {
        // The last two are the metadata services of AWS and Google Cloud.
        [0xfe80..=0xfebf, ..] | [0xfd00, 0xec2, 0, 0, 0, 0, 0, _] | [0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254] => {
            Scope::LinkLocal
        }
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => Scope::Private,
        [0x2000..=0x3fff, ..] => Scope::Public,
        _ => Scope::Private,
    }
}

/// The IPv4 address inside a mapped, NAT64 or 6to4 address.
fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_addresses() {
        let cases = [
            (Scope::Public, "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808"),
            (Scope::Private, "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 224.0.0.1"),
            (Scope::Private, "255.255.255.255 :: ::1 fc00::1 ff02::1 2001:db8::1 2001::1 ::127.0.0.1"),
            (Scope::Private, "::ffff:127.0.0.1 64:ff9b::a00:1 2002:c0a8:101::1 64:ff9b:1::1"),
            (Scope::LinkLocal, "169.254.169.254 fe80::1 ::ffff:169.254.0.1 64:ff9b::a9fe:a9fe fd00:ec2::254"),
        ];
        for (expected, addresses) in cases {
            for address in addresses.split(' ') {
                assert_eq!(scope(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}
