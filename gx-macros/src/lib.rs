//! The `include_tools!` macro of gx.

use gx_codegen::Expansion;
use proc_macro::TokenStream;

/// Compiles a folder of tools and APIs into one module for each, `TOOLS` and `registry`.
///
/// The path is relative to the crate's `Cargo.toml`, and the crate must depend on `gx-runtime`.
/// Write `gx_macros::include_tools!("tools");` inside a module of its own, such as `mod tools { … }`.
///
/// The crate is rebuilt when a tool is edited, added, renamed or removed. It needs no build script.
#[proc_macro]
pub fn include_tools(input: TokenStream) -> TokenStream {
    match gx_codegen::include_tools(input.into(), env!("OUT_DIR").as_ref(), env!("GX_BUILD")) {
        Expansion::Tokens(tokens) => tokens.into(),
        Expansion::Text(text) => text.parse().expect("the text of tokens is tokens"),
    }
}
