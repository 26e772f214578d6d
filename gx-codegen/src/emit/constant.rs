//! Rust expressions for the data that gx-core defines.

use std::net::IpAddr;

use gx_core::host::{Endpoint, Fingerprint, HostRule};
use gx_core::json::Number;
use gx_core::pick::{Expr, Literal, Need};
use gx_core::rule::Subject;
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::model::{Key, KeyUse};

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

impl Constant for &str {
    fn tokens(&self) -> TokenStream {
        self.to_token_stream()
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Constant for $type {
            fn tokens(&self) -> TokenStream {
                Token::i128_unsuffixed(*self as i128).into_token_stream()
            }
        }
    )*};
}

integers!(u8, u16, i32, i64, u64, usize);

impl Constant for f64 {
    fn tokens(&self) -> TokenStream {
        // Unlike `Display`, this keeps a very large or small number short.
        format!("{self:?}").parse().unwrap_or_default()
    }
}

impl Constant for Number {
    fn tokens(&self) -> TokenStream {
        let (variant, value) = match self {
            Self::Int(integer) => (quote!(Int), integer.tokens()),
            Self::Big(integer) => (quote!(Big), integer.tokens()),
            Self::Float(float) => (quote!(Float), float.tokens()),
        };
        quote!(rt::Number::#variant(#value))
    }
}

/// `rt::Type::Variant(arguments…)`
macro_rules! variant {
    ($type:ident :: $variant:ident) => {
        quote!(rt::$type::$variant)
    };
    ($type:ident :: $variant:ident ($($argument:expr),*)) => {{
        let arguments = [$($argument.tokens()),*];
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

impl Constant for bool {
    fn tokens(&self) -> TokenStream {
        self.to_token_stream()
    }
}

impl Constant for Subject<'_> {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Bool(value) => variant!(Subject::Bool(value)),
            Self::Number(number) => variant!(Subject::Number(number)),
            Self::Text(text) => variant!(Subject::Text(text)),
            Self::List(length) => variant!(Subject::List(length)),
        }
    }
}

impl Constant for Expr<'_> {
    fn tokens(&self) -> TokenStream {
        // These two enums have no fields, so `Debug` gives the variant's name.
        let named = |ty: TokenStream, variant: &dyn std::fmt::Debug| {
            let variant = format_ident!("{}", format!("{variant:?}"));
            quote!(rt::#ty::#variant)
        };
        match *self {
            Self::Current => variant!(Expr::Current),
            Self::Values => variant!(Expr::Values),
            Self::Flatten => variant!(Expr::Flatten),
            Self::Field(name) => variant!(Expr::Field(name)),
            Self::Index(index) => variant!(Expr::Index(index)),
            Self::Slice(start, stop, step) => variant!(Expr::Slice(start, stop, step)),
            Self::Chain(steps) => variant!(Expr::Chain(steps)),
            Self::Project(each) => variant!(Expr::Project(Borrowed(each))),
            Self::When(condition, then) => variant!(Expr::When(Borrowed(condition), Borrowed(then))),
            Self::Or(left, right) => variant!(Expr::Or(Borrowed(left), Borrowed(right))),
            Self::And(left, right) => variant!(Expr::And(Borrowed(left), Borrowed(right))),
            Self::Not(inner) => variant!(Expr::Not(Borrowed(inner))),
            Self::Compare(how, left, right) => {
                variant!(Expr::Compare(named(quote!(Comparison), &how), Borrowed(left), Borrowed(right)))
            }
            Self::List(items) => variant!(Expr::List(items)),
            Self::Hash(entries) => variant!(Expr::Hash(entries)),
            Self::Call(function, arguments) => variant!(Expr::Call(named(quote!(Function), &function), arguments)),
            Self::Literal(literal) => variant!(Expr::Literal(literal)),
        }
    }
}

impl Constant for Literal<'_> {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Null => variant!(Literal::Null),
            Self::Bool(value) => variant!(Literal::Bool(value)),
            Self::Number(number) => variant!(Literal::Number(number)),
            Self::String(text) => variant!(Literal::String(text)),
            Self::Array(items) => variant!(Literal::Array(items)),
            Self::Object(entries) => variant!(Literal::Object(entries)),
        }
    }
}

impl Constant for Need<'_> {
    fn tokens(&self) -> TokenStream {
        match *self {
            Self::All => variant!(Need::All),
            Self::Fields(fields) => variant!(Need::Fields(fields)),
            Self::Values(each) => variant!(Need::Values(Borrowed(each))),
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

impl Constant for Key<'_> {
    fn tokens(&self) -> TokenStream {
        let (name, hosts) = (self.name, self.hosts.tokens());
        let usage = match self.usage {
            KeyUse::Header { name, before, after } => variant!(KeyUse::Header(name, before, after)),
            KeyUse::Query(name) => variant!(KeyUse::Query(name)),
            KeyUse::Placeholder => variant!(KeyUse::Placeholder),
            KeyUse::PassIn => variant!(KeyUse::PassIn),
        };
        quote!(rt::Key::new(#name, #hosts, #usage, false))
    }
}
