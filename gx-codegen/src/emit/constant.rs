//! Rust expressions for the data that gx-core defines.

use std::net::IpAddr;

use gx_core::Format;
use gx_core::host::{Endpoint, Fingerprint, HostRule};
use gx_core::json::{Number, Value};
use gx_core::paging::{Paging, Scheme};
use gx_core::pick::{Comparison, Expr, Function, Literal, Need};
use gx_core::rule::Subject;
use gx_core::string_format::StringFormat;
use gx_core::template::Style;
use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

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

literals!(&str, String, char, bool);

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

/// Enums without fields, for which `Debug` gives the variant's name.
macro_rules! plain_enums {
    ($($type:ident),*) => {$(
        impl Constant for $type {
            fn tokens(&self) -> TokenStream {
                let variant = format_ident!("{}", format!("{self:?}"));
                quote!(rt::$type::#variant)
            }
        }
    )*};
}

plain_enums!(Comparison, Format, Function, StringFormat);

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
                variant!(Expr::Compare(how, Borrowed(left), Borrowed(right)))
            }
            Self::List(items) => variant!(Expr::List(items)),
            Self::Hash(entries) => variant!(Expr::Hash(entries)),
            Self::Call(function, arguments) => variant!(Expr::Call(function, arguments)),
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

/// As a `Literal`.
impl Constant for Value {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Bool(value) => variant!(Literal::Bool(value)),
            Self::String(text) => variant!(Literal::String(&**text)),
            Self::Array(items) => variant!(Literal::Array(items)),
            Self::Object(object) => {
                variant!(Literal::Object(object.iter().map(|(key, value)| (&**key, value.clone())).collect::<Vec<_>>()))
            }
            _ => self.as_number().map_or_else(|| variant!(Literal::Null), |number| variant!(Literal::Number(number))),
        }
    }
}

impl Constant for Style<'_> {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Joined(between, within) => variant!(Style::Joined(between, within)),
            plain => {
                let variant = format_ident!("{}", format!("{plain:?}"));
                quote!(rt::Style::#variant)
            }
        }
    }
}

impl Constant for Paging<'_> {
    fn tokens(&self) -> TokenStream {
        let scheme = match self.scheme {
            Scheme::Link => variant!(Scheme::Link),
            Scheme::Url(url) => variant!(Scheme::Url(url)),
            Scheme::Cursor(cursor, input) => variant!(Scheme::Cursor(cursor, input)),
            Scheme::Page(input, first) => variant!(Scheme::Page(input, first)),
            Scheme::Offset(input, start) => variant!(Scheme::Offset(input, start)),
        };
        let (items, more) = (self.items.tokens(), self.more.tokens());
        quote!(rt::Paging { scheme: #scheme, items: #items, more: #more })
    }
}
