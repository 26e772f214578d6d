//! The `include_tools!` macro of gx.

use proc_macro::TokenStream;

/// Compiles a folder of `tool.yml` files into one module for each tool, `TOOLS` and `registry`.
///
/// The path is relative to the crate's `Cargo.toml`, and the crate must depend on `gx-runtime`.
/// Write `gx_macros::include_tools!("tools");` inside a module of its own, such as `mod tools { … }`.
///
/// The crate is rebuilt when a tool is edited, added, renamed or removed. It needs no build script.
#[proc_macro]
pub fn include_tools(input: TokenStream) -> TokenStream {
    gx_codegen::include_tools(input.into(), concat!(env!("OUT_DIR"), "/markers").as_ref()).into()
}
