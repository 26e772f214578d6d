//! Writes Rust for checked tools. Nothing here can fail.
//!
//! Text from a tool file reaches the output only as a string literal, as an escaped doc comment,
//! or as an identifier that `names` has built from ASCII letters and digits.

mod constant;
mod docs;
mod names;
mod record;
mod request;
mod schema;
mod tool;
mod types;

use bumpalo::Bump;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

pub(crate) use tool::module;

use crate::model::Tool;

/// The name of gx-runtime in a crate that has not renamed it.
pub(crate) const RUNTIME: &str = "gx_runtime";

pub(crate) fn folder<'a>(tools: &[Tool<'a>], runtime: &str, arena: &'a Bump) -> TokenStream {
    tools.iter().map(|tool| module(tool, runtime, arena)).chain([registry(tools, runtime)]).collect()
}

pub(crate) fn registry(tools: &[Tool<'_>], runtime: &str) -> TokenStream {
    let runtime = format_ident!("{runtime}");
    let modules = tools.iter().map(|tool| names::module(tool.name));
    quote! {
        /// Every tool of the folder, sorted by name.
        #[allow(dead_code, unreachable_pub)]
        pub static TOOLS: &[&::#runtime::Tool] = &[#(&#modules::TOOL),*];

        /// A registry of every tool of the folder, which calls them through `client`.
        #[allow(dead_code, unreachable_pub)]
        #[must_use]
        pub fn registry(client: ::#runtime::Client) -> ::#runtime::Registry {
            ::#runtime::__private::registry(client, TOOLS)
        }
    }
}

/// Modules for the tools that have errors. rustc reports no missing names in a module where a macro has
/// failed, so uses of such a tool add no errors of their own.
pub(crate) fn stubs(folder_names: &[String]) -> TokenStream {
    let names = folder_names.iter().filter(|name| crate::check_tool_name(name).is_ok());
    let stub = |name: &String| {
        let module = names::module(name);
        quote!(pub mod #module { ::core::compile_error!("a tool has errors, as shown above"); })
    };
    names.map(stub).collect()
}
