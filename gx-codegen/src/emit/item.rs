//! Generated code, in pieces that can be formatted one at a time.

use proc_macro2::TokenStream;
use quote::quote;

pub(crate) enum Item {
    Code(TokenStream),
    /// All that stands before a module's braces, and what stands in them.
    Module(TokenStream, Vec<Item>),
}

impl Item {
    pub fn into_tokens(self) -> TokenStream {
        match self {
            Self::Code(code) => code,
            Self::Module(head, items) => {
                let items: TokenStream = items.into_iter().map(Self::into_tokens).collect();
                quote!(#head { #items })
            }
        }
    }
}
