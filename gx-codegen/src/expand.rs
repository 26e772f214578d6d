//! The work of `include_tools!`.

use std::path::{Path, PathBuf};

use bumpalo::Bump;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::discover::settings_beside;
use crate::emit::item::Item;
use crate::folder::Folder;
use crate::{emit, watch};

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

/// Expands `include_tools!(input)`. `markers` is the folder that the build script of gx-macros watches.
pub fn include_tools(input: TokenStream, markers: &Path) -> TokenStream {
    let Ok(path) = syn::parse2::<syn::LitStr>(input) else {
        return quote!(::core::compile_error!("expected the tools folder in quotes, as in `include_tools!(\"tools\")`"););
    };
    let folder = Folder::within(&crate_root(), Path::new(&path.value()));
    let arena = Bump::new();
    let loaded = folder.load(&arena, true);
    watch::folders(&folder.place.real, markers).iter().for_each(|folder| watch::mark(markers, folder));
    if !loaded.has_settings {
        watch::link(markers, &settings_beside(&folder.place).real);
    }

    let mut errors = TokenStream::new();
    for diagnostic in &loaded.diagnostics {
        let text = diagnostic.to_string();
        match text.strip_prefix("error: ") {
            Some(text) => errors.extend(quote_spanned!(path.span()=> ::core::compile_error!(#text);)),
            // Stable Rust gives a macro no way to warn, but Cargo shows what it prints.
            None => eprintln!("{text}\n"),
        }
    }
    // The sound tools are still emitted, so that one mistake gives one message.
    let code = emit::folder(&loaded.apis, &loaded.faulty, &runtime_name(), &arena).into_iter().map(Item::into_tokens);
    let files = loaded.files.iter().filter(|_| !loaded.has_errors()).filter_map(|file| file.to_str());
    quote!(#errors #(#code)* const _: &[&[u8]] = &[#(::core::include_bytes!(#files)),*];)
}
