//! Rust expressions for the data that gx-core defines.

use std::net::IpAddr;

use gx_core::Format;
use gx_core::host::{Endpoint, Fingerprint, HostRule};
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};

/// A value that can be written as a constant expression.
pub(super) trait Constant {
    fn tokens(&self) -> TokenStream;
}

impl<T: Constant> Constant for [T] {
    fn tokens(&self) -> TokenStream {
        let items = self.iter().map(T::tokens);
        quote!(&[#(#items),*])
    }
}

impl<A: Constant, B: Constant> Constant for (A, B) {
    fn tokens(&self) -> TokenStream {
        let (first, second) = (self.0.tokens(), self.1.tokens());
        quote!((#first, #second))
    }
}

impl<T: Constant> Constant for Option<T> {
    fn tokens(&self) -> TokenStream {
        self.as_ref().map(T::tokens).map_or_else(|| quote!(None), |value| quote!(Some(#value)))
    }
}

impl<T: Constant> Constant for Vec<T> {
    fn tokens(&self) -> TokenStream {
        self[..].tokens()
    }
}

macro_rules! literals {
    ($($type:ty),*) => {$(
        impl Constant for $type {
            fn tokens(&self) -> TokenStream {
                self.to_token_stream()
            }
        }
    )*};
}

literals!(&str, String, bool);

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Constant for $type {
            fn tokens(&self) -> TokenStream {
                Token::i128_unsuffixed(*self as i128).into_token_stream()
            }
        }
    )*};
}

integers!(u8, u16, u64, usize);

/// `rt::Type::Variant(arguments…)`
macro_rules! variant {
    ($type:ident :: $variant:ident) => {
        quote!(rt::$type::$variant)
    };
    ($type:ident :: $variant:ident ($($argument:expr),*)) => {{
        let arguments = [$(($argument).tokens()),*];
        quote!(rt::$type::$variant(#(#arguments),*))
    }};
}
pub(super) use variant;

/// `&value`
pub(super) struct Borrowed<'v, T>(pub &'v T);

impl<T: Constant> Constant for Borrowed<'_, T> {
    fn tokens(&self) -> TokenStream {
        let value = self.0.tokens();
        quote!(&#value)
    }
}

impl Constant for TokenStream {
    fn tokens(&self) -> TokenStream {
        self.clone()
    }
}

/// `target.name = value;` for each field whose value is `Some`, and so differs from its default.
macro_rules! assignments {
    ($target:ident; $($name:ident: $value:expr),* $(,)?) => {{
        let mut statements = TokenStream::new();
        $(if let Some(value) = $value.map(|value| value.tokens()) {
            statements.extend(quote!($target.$name = #value;));
        })*
        statements
    }};
}
pub(super) use assignments;

pub(super) fn filled<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

impl Constant for Format {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Toon => variant!(Format::Toon),
            Self::Json => variant!(Format::Json),
            Self::Text => variant!(Format::Text),
        }
    }
}

impl Constant for IpAddr {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::V4(address) => {
                let octets = address.octets().map(Token::u8_unsuffixed);
                quote!(rt::IpAddr::V4(rt::Ipv4Addr::new(#(#octets),*)))
            }
            Self::V6(address) => {
                let segments = address.segments().map(Token::u16_unsuffixed);
                quote!(rt::IpAddr::V6(rt::Ipv6Addr::new(#(#segments),*)))
            }
        }
    }
}

impl Constant for HostRule<'_> {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Name(name) => variant!(HostRule::Name(name)),
            Self::Pattern(pattern) => variant!(HostRule::Pattern(pattern)),
            Self::Address(address) => variant!(HostRule::Address(address)),
            Self::Range(address, prefix) => variant!(HostRule::Range(address, prefix)),
            Self::Vault(name) => variant!(HostRule::Vault(name)),
        }
    }
}

impl Constant for Endpoint<'_> {
    fn tokens(&self) -> TokenStream {
        let (host, port) = (self.host.tokens(), self.port.tokens());
        quote!(rt::Endpoint { host: #host, port: #port })
    }
}

impl Constant for Fingerprint {
    fn tokens(&self) -> TokenStream {
        let bytes = self.0.map(Token::u8_unsuffixed);
        quote!(rt::Fingerprint([#(#bytes),*]))
    }
}
