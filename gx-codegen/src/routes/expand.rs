//! The work of `include_tools!`.

use std::path::{Path, PathBuf};

use bumpalo::Bump;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::commands::folder::Folder;
use crate::emit;
use crate::emit::item::Item;
use crate::files::discover::settings_beside;
use crate::files::disk::Disk;
use crate::routes::cache::{CacheEntry, Cached};
use crate::routes::watch;

/// The folder of the crate that is being built.
pub(crate) fn crate_root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| std::env::current_dir().unwrap_or_default(), PathBuf::from)
}

/// What the crate that is being built calls gx-runtime.
pub(crate) fn runtime_name() -> String {
    // The full lookup starts Cargo, which a dependency under its own name can do without.
    let manifest = std::fs::read_to_string(crate_root().join("Cargo.toml")).unwrap_or_default();
    if manifest.lines().any(|line| line.starts_with("gx-runtime =") || line.starts_with("gx-runtime.")) {
        return emit::RUNTIME.into();
    }
    match proc_macro_crate::crate_name("gx-runtime") {
        Ok(proc_macro_crate::FoundCrate::Name(name)) => name,
        _ => emit::RUNTIME.into(),
    }
}

/// What the macro gives.
pub enum Expansion {
    /// Made just now, with any errors among them.
    Tokens(TokenStream),
    /// From the cache. The compiler reads it many times faster than the unoptimised macro would.
    Text(String),
}

/// Expands `include_tools!(input)`.
///
/// `out_dir` is that of gx-macros, whose build script watches the markers in it. `build` changes when this crate does.
/// Stable Rust gives a macro no way to warn, so warnings are printed, which Cargo shows.
pub fn include_tools(input: TokenStream, out_dir: &Path, build: &str) -> Expansion {
    let Ok(path) = syn::parse2::<syn::LitStr>(input) else {
        let usage = "expected the tools folder in quotes, as in `include_tools!(\"tools\")`";
        return Expansion::Tokens(quote!(::core::compile_error!(#usage);));
    };
    let mut folder = Folder::within(&crate_root(), Path::new(&path.value()));
    folder.place.disk = Disk::recording();
    let (runtime, markers) = (runtime_name(), out_dir.join("markers"));
    let context = format!("{build} {runtime} {}", folder.place.shown.display());
    let watched = watch::folders(&folder.place.real, &markers);
    watched.iter().for_each(|folder| watch::mark(&markers, folder));
    let entry = CacheEntry::new(&out_dir.join("cache"), &context, &folder.place.real);
    if let Some(Cached { code, warnings }) = entry.as_ref().and_then(CacheEntry::get) {
        eprint!("{warnings}");
        return Expansion::Text(code);
    }

    let arena = Bump::new();
    let loaded = folder.load(&arena, true);
    if !loaded.has_settings {
        watch::link(&markers, &settings_beside(&folder.place).real);
    }
    let (errors, warnings): (Vec<_>, Vec<_>) = loaded.diagnostics.iter().partition(|diagnostic| diagnostic.is_error());
    let warnings: String = warnings.iter().map(|warning| format!("{warning}\n\n")).collect();
    let texts = errors.iter().map(|error| error.to_string().trim_start_matches("error: ").to_owned());
    let errors = Vec::from_iter(texts.map(|text| quote_spanned!(path.span()=> ::core::compile_error!(#text);)));
    // The sound tools are still emitted, so that one mistake gives one message.
    let faulty = emit::Faulty { folders: &loaded.faulty, error: errors.first().cloned().unwrap_or_default() };
    let code = emit::folder(&loaded.apis, &faulty, &runtime, &arena).into_iter().map(Item::into_tokens);
    eprint!("{warnings}");
    if !errors.is_empty() {
        return Expansion::Tokens(quote!(#(#errors)* #(#code)*));
    }
    let files = loaded.files.iter().filter_map(|file| file.to_str());
    let code = quote!(#(#code)* const _: () = { #(::core::include_bytes!(#files);)* };);
    entry.inspect(|entry| entry.put(&Cached { code: code.to_string(), warnings }, &folder.place.disk.take_record()));
    Expansion::Tokens(code)
}
