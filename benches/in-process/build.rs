//! Imports GitHub's list of issues, and writes the same types again with serde's derives.

#[path = "../corpus.rs"]
mod corpus;

use std::path::PathBuf;
use std::{env, fs};

use gx_core::packed::Pack;
use gx_core::table::Fields;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Item, Visibility};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=GX_OPENAPI");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let settings = "include: [issues-list-for-repo]\nerrors: {schema: {type: any}}\n";
    corpus::write_api(&out.join("tools"), corpus::GITHUB, settings);
    let source = gx_codegen::Folder::new(out.join("tools")).source(None).0.expect("the API is sound");
    let items = syn::parse_file(&source).expect("it is Rust").items;
    let types = ["_gx", "api", "types"].iter().fold(items, |items, name| {
        let inner = |item| if let Item::Mod(own) = item { own.content.filter(|_| own.ident == name) } else { None };
        items.into_iter().find_map(inner).expect("the module is there").1
    });
    for (file, keeps_rest) in [("derived.rs", false), ("flattened.rs", true)] {
        let derived = all_derived(&types, keeps_rest);
        fs::write(out.join(file), quote!(pub mod types { #derived } pub use types::*;).to_string())?;
    }
    fs::write(out.join("imported.rs"), source)?;
    let description: serde_json::Value = corpus::description(corpus::GITHUB).parse()?;
    fs::write(
        out.join("issue.json"),
        description["components"]["examples"]["issue-simple-items"]["value"][0].to_string(),
    )
}

/// The content of a module with `items`.
fn all_derived(items: &[Item], keeps_rest: bool) -> TokenStream {
    let derived = (0..items.len()).filter_map(|start| derived(&items[start..], keeps_rest));
    quote!(#[allow(unused_imports)] use crate::issues::plain as rt; #(#derived)*)
}

/// The first of `items`, with derives in place of the table that follows it.
fn derived(items: &[Item], keeps_rest: bool) -> Option<TokenStream> {
    let derive = quote!(#[derive(serde::Serialize, serde::Deserialize)]);
    match items {
        [Item::Type(alias), ..] => Some(quote!(#alias)),
        [Item::Use(name), ..] if matches!(name.vis, Visibility::Public(_)) => Some(quote!(#name)),
        [Item::Mod(module), ..] if module.ident != "builders" => {
            let (name, content) = (&module.ident, all_derived(&module.content.as_ref()?.1, keeps_rest));
            Some(quote!(pub mod #name { #content }))
        }
        [Item::Struct(own), Item::Macro(table), ..] => {
            let text = texts(table).next()?;
            let names = Fields::read(&mut &*text)?.listed.iter().map(|field| field.name);
            let (name, fields) = (&own.ident, own.fields.iter());
            let rest = keeps_rest.then(|| quote!(#[serde(flatten)] pub rest: rt::Object));
            Some(quote!(#derive pub struct #name { #(#[serde(rename = #names)] #fields,)* #rest }))
        }
        [Item::Enum(own), Item::Macro(table), ..] if table.mac.path.segments.last()?.ident == "choice" => {
            let names = texts(table);
            let (name, variants) = (&own.ident, own.variants.iter());
            Some(quote!(#derive pub enum #name { #(#[serde(rename = #names)] #variants),* }))
        }
        [Item::Enum(own), Item::Macro(_), ..] => Some(quote!(#derive #[serde(untagged)] #own)),
        _ => None,
    }
}

/// The strings among the macro's arguments.
fn texts(table: &syn::ItemMacro) -> impl Iterator<Item = String> {
    let text = |token: TokenTree| Some(syn::parse2::<syn::LitStr>(token.into()).ok()?.value());
    table.mac.tokens.clone().into_iter().filter_map(text)
}
