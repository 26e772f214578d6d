//! A tool's `tests`: as constant data, and as functions for `cargo test`.

use gx_core::json::Value;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::constant::{Borrowed, Constant, assignments, filled};
use crate::emit::names;
use crate::model::test::{CannedReply, ExpectedRequest, ReplyBody, Test};

pub(super) fn test_functions(tests: &[Test<'_>]) -> Option<TokenStream> {
    let titles: Vec<&str> = filled(tests)?.iter().map(|test| &*test.name).collect();
    let functions = tests.iter().zip(names::snake_names(&titles)).enumerate().map(|(index, (test, name))| {
        let (name, index) = (names::ident(&name), index.tokens());
        let ignore = test.live.then(|| quote!(#[ignore = "needs the network or keys"]));
        quote! {
            #[test]
            #ignore
            fn #name() {
                super::rt::cargo_test(&super::TOOL, #index);
            }
        }
    });
    Some(quote!(#[cfg(test)] mod tests { #(#functions)* }))
}

impl Constant for Test<'_> {
    fn tokens(&self) -> TokenStream {
        let (name, input) = (&self.name, self.input.to_json());
        let fields = assignments! {
            test;
            live: self.live.then_some(true),
            rows: self.rows.map(Some),
            contains: self.contains.map(Some),
            error: self.error.then_some(true),
            request: self.request.as_ref().map(|request| Some(Borrowed(request))),
            reply: self.reply.as_ref().map(CannedReply::tokens).map(|reply| quote!(Some(const { &#reply }))),
        };
        let test = quote!(rt::ToolTest::new(#name, #input));
        if fields.is_empty() { quote!(const { #test }) } else { quote!(const { let mut test = #test; #fields test }) }
    }
}

impl Constant for ExpectedRequest<'_> {
    fn tokens(&self) -> TokenStream {
        let (method, url, headers) = (self.method.tokens(), self.url.tokens(), self.headers.tokens());
        let body = self.body.as_ref().map(Value::to_json).tokens();
        quote!(rt::ExpectedRequest { method: #method, url: #url, headers: #headers, body: #body })
    }
}

impl Constant for CannedReply<'_> {
    fn tokens(&self) -> TokenStream {
        let (status, headers) = (self.status.tokens(), self.headers.tokens());
        let body = match &self.body {
            ReplyBody::Bytes(bytes) => {
                let bytes = Literal::byte_string(bytes);
                quote!(#bytes)
            }
            ReplyBody::File(path) => {
                let path = path.to_string_lossy();
                quote!(::core::include_bytes!(#path))
            }
        };
        quote!(rt::CannedReply { status: #status, headers: #headers, body: #body })
    }
}
