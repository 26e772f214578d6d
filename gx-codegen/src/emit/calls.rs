//! The ways in which a tool's builder makes its call. An input keeps its name, so a way that has the same gets `_`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// `parameters` as nested pairs, for which one impl of a trait serves any number.
pub(super) fn pairs(parameters: &[Ident]) -> TokenStream {
    match parameters {
        [] => quote!(()),
        [only] => quote!(#only),
        _ => {
            let (left, right) = parameters.split_at(parameters.len() / 2);
            let (left, right) = (pairs(left), pairs(right));
            quote!((#left, #right))
        }
    }
}

pub(super) fn with(free: &mut dyn FnMut(String) -> Ident) -> TokenStream {
    let name = free("with".into());
    quote!(rt::with!(#name, _Via);)
}

pub(super) fn impls(parameters: &[Ident], free: &mut dyn FnMut(String) -> Ident) -> TokenStream {
    let mut renamed = TokenStream::new();
    for usual in ["send", "pages", "rows", "stream", "download"] {
        let name = free(usual.into());
        if name != usual {
            renamed.extend(under_another_name(usual, &name));
        }
    }
    let renamed = (!renamed.is_empty())
        .then(|| quote!(impl<#(#parameters: rt::Given),*> Builder<rt::SharedClient, #(#parameters),*> { #renamed }));
    let required = pairs(parameters);
    quote! {
        rt::calls!([#(#parameters)*] #required);
        #renamed
    }
}

fn under_another_name(usual: &str, name: &Ident) -> TokenStream {
    let output = quote!(rt::Output<<Input as rt::ToolInput>::Data>);
    let rest = match usual {
        "send" => quote!((&self) -> rt::CallFuture<#output> { self.0.send() }),
        "pages" => quote!((&self) -> rt::Results<#output> { self.0.pages() }),
        "rows" => quote!((&self) -> rt::Results<<Input as rt::ToolInput>::Row> { self.0.rows() }),
        "stream" => quote!((&self) -> rt::Results<<Input as rt::ToolInput>::Row> { self.0.stream() }),
        _ => quote! {
            <'w>(&self, writer: impl rt::AsyncWrite + rt::Send + rt::Unpin + 'w) -> rt::DownloadFuture<'w> {
                self.0.download(writer)
            }
        },
    };
    let docs = format!(" As `{usual}` on other tools. Here that sets an input.");
    quote!(#[doc = #docs] #[inline] pub fn #name #rest)
}
