//! The modules of a folder's APIs and tools, and its registry.

use std::collections::BTreeMap;

use bumpalo::Bump;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::declare::declare;
use crate::emit::docs::docs;
use crate::emit::item::Item;
use crate::emit::layout::Layout;
use crate::emit::names::module;
use crate::emit::naming::name_types;
use crate::emit::policy::{is_same, policy};
use crate::emit::schema::JsonSchemas;
use crate::emit::scope::{Scope, names};
use crate::emit::tool::{self, Surroundings};
use crate::model::api::{Action, Api, Operation};
use crate::names::check_tool_name;

/// The name of gx-runtime in a crate that has not renamed it.
pub(crate) const RUNTIME: &str = "gx_runtime";

struct Emitter<'e, 'a> {
    arena: &'a Bump,
    import: TokenStream,
    /// The path to each tool's module, by its name in the registry.
    paths: BTreeMap<&'a str, TokenStream>,
    faulty: &'e Faulty<'e>,
}

/// What is left out of a folder's code.
#[derive(Default)]
pub(crate) struct Faulty<'f> {
    /// The folders that have errors: `tool`, `api` or `api/tool`.
    pub folders: &'f [String],
    /// One of the errors that the macro reports anyway. rustc shows an error only once, however often it stands.
    pub error: TokenStream,
}

impl Faulty<'_> {
    /// rustc reports no missing names in a module where a macro has failed, so uses of a faulty tool add no errors.
    fn stub(&self, folder: &str) -> Option<Item> {
        let (module, error) = (check_tool_name(folder).ok().map(|()| module(folder))?, &self.error);
        Some(Item::Code(quote!(pub mod #module { #error })))
    }
}

/// All the code of a folder. It stands in one module, so that one list of lint allowances covers it.
pub(crate) fn folder<'a>(apis: &[Api<'a>], faulty: &Faulty<'_>, runtime: &str, arena: &'a Bump) -> Vec<Item> {
    let (emitter, runtime) = (Emitter::new(apis, faulty, runtime, arena), format_ident!("{runtime}"));
    let mut items: Vec<Item> = apis.iter().flat_map(|api| emitter.api(api, &|_| true)).collect();
    items.extend(faulty.folders.iter().filter_map(|folder| faulty.stub(folder)));
    let tools = emitter.paths.values();
    items.push(Item::Code(quote! {
        /// Every tool of the folder, sorted by name.
        pub static TOOLS: &[&::#runtime::Tool] = &[#(&#tools::TOOL),*];

        /// A registry of every tool of the folder, which calls them through `client`.
        #[must_use]
        pub fn registry(client: ::#runtime::Client) -> ::#runtime::Registry {
            ::#runtime::__private::registry(client, TOOLS)
        }
    }));
    // Each of these can fire on a name or a value that a file is free to choose.
    let head = quote! {
        #[allow(dead_code, unused_imports, unreachable_pub, missing_debug_implementations, non_camel_case_types, non_snake_case)]
        #[allow(rustdoc::bare_urls, clippy::pedantic, clippy::nursery)]
        #[allow(
            clippy::approx_constant, clippy::enum_variant_names, clippy::excessive_precision, clippy::large_enum_variant,
            clippy::module_inception, clippy::new_ret_no_self, clippy::should_implement_trait, clippy::type_complexity,
            clippy::upper_case_acronyms, clippy::wrong_self_convention, clippy::doc_lazy_continuation
        )]
        mod _gx
    };
    let export = quote!(
        #[allow(unused_imports, unreachable_pub)]
        pub use _gx::*;
    );
    let homes = apis.iter().flat_map(|api| api.operations.iter().filter_map(|operation| emitter.home(api, operation)));
    [Item::Code(export), Item::Module(head, items)].into_iter().chain(homes).collect()
}

/// The code of the API or the tool called `name`, for reading.
#[cfg(feature = "pretty")]
pub(crate) fn only<'a>(apis: &[Api<'a>], name: &str, arena: &'a Bump) -> Vec<Item> {
    let faulty = Faulty::default();
    let emitter = Emitter::new(apis, &faulty, RUNTIME, arena);
    let is_chosen = |api: &Api<'a>, tool: &Operation<'a>| api.name == Some(name) || tool.name == name.replace('/', "-");
    let chosen = apis.iter().filter(|api| api.operations.iter().any(|tool| is_chosen(api, tool)));
    chosen.flat_map(|api| emitter.api(api, &|tool| is_chosen(api, tool))).collect()
}

fn home_name(tool: &Operation<'_>) -> Ident {
    format_ident!("_tool_{}", tool.name.replace('-', "_"))
}

impl<'e, 'a> Emitter<'e, 'a> {
    fn new(apis: &[Api<'a>], faulty: &'e Faulty<'e>, runtime: &str, arena: &'a Bump) -> Self {
        let path = |api: &Api<'a>, tool: &Operation<'a>| {
            let modules = api.name.into_iter().chain([tool.short_name]).map(module);
            (tool.name, quote!(#(#modules)::*))
        };
        let paths = apis.iter().flat_map(|api| api.operations.iter().map(move |tool| path(api, tool))).collect();
        let runtime = format_ident!("{runtime}");
        Self { arena, import: quote!(use ::#runtime::__private as rt;), paths, faulty }
    }

    /// The module of an API with the chosen tools, or that of a tool on its own.
    fn api(&self, api: &Api<'a>, is_chosen: &dyn Fn(&Operation<'a>) -> bool) -> Vec<Item> {
        let layout = Layout::new(api);
        let (shared, own) = name_types(&layout, &api.operations);
        let shared_names = names(&shared);
        let (schemas, import) = (JsonSchemas::new(&layout, &shared_names), &self.import);
        let root = if api.name.is_some() { quote!(super::super) } else { quote!(super) };
        let (mut items, mut policies) = (Vec::new(), Vec::<&Operation<'a>>::new());
        for (tool, named) in api.operations.iter().zip(&own).filter(|(tool, _)| is_chosen(tool)) {
            let policy = if api.name.is_some() {
                let known = policies.iter().position(|other| is_same(other, tool));
                let name = format_ident!("POLICY_{}", known.unwrap_or(policies.len()));
                policies.extend(known.is_none().then_some(tool));
                quote!(super::#name)
            } else {
                policy(tool, api.base_url)
            };
            let calls = if let Action::Function { calls, .. } = &tool.action { &calls[..] } else { &[] };
            let (calls, home) = (calls.iter().filter_map(|name| self.paths.get(name)), home_name(tool));
            let around = Surroundings {
                arena: self.arena,
                schemas: &schemas,
                import,
                policy,
                api: api.name.map(|_| quote!(&super::API)),
                calls: calls.map(|path| quote!(&#root::#path::TOOL)).collect(),
                code: quote!(#root::super::#home::code),
            };
            items.push(tool::module(tool, Scope::new(&layout, &names(named), Some(&shared_names)), named, &around));
        }
        let Some(name) = api.name else { return items };

        let scope = Scope::new(&layout, &shared_names, None);
        let mut types = vec![Item::Code(import.clone())];
        types.extend(shared.iter().map(|named| Item::Code(declare(&scope, named))));
        types.push(Item::Code(scope.finish()));
        items.push(Item::Module(quote!(#[doc = " The types that the tools share."] pub mod types), types));
        items.extend(
            self.faulty
                .folders
                .iter()
                .filter_map(|folder| self.faulty.stub(folder.strip_prefix(name)?.strip_prefix('/')?)),
        );
        let policies = policies.into_iter().enumerate().map(|(index, tool)| {
            let (name, policy) = (format_ident!("POLICY_{index}"), policy(tool, api.base_url));
            quote!(const #name: rt::Policy = #policy;)
        });
        let (description, is_imported, docs, module) =
            (api.description, api.is_imported, docs(api.description), module(name));
        let constants = quote! {
            #import
            /// The API's name and description.
            pub static API: rt::Api = rt::Api::new(#name, #description, #is_imported);
            #(#policies)*
        };
        let docs = if docs.is_empty() { self::docs(name) } else { docs };
        vec![Item::Module(quote!(#docs pub mod #module), [Item::Code(constants)].into_iter().chain(items).collect())]
    }

    /// The module around a `tool.rs`. It is outside the generated one, so that the user's code keeps the user's lints.
    fn home(&self, api: &Api<'a>, tool: &Operation<'a>) -> Option<Item> {
        let Action::Function { code, .. } = &tool.action else { return None };
        let (code, home, path) = (code.to_string_lossy(), home_name(tool), self.paths.get(tool.name)?);
        let types = api.name.map(module).map(|api| quote!(#api::types,));
        Some(Item::Code(quote! {
            #[allow(non_snake_case)]
            pub(crate) mod #home {
                #[allow(unused_imports, clippy::wildcard_imports)]
                use super::{#types #path::*};

                #[path = #code]
                pub(crate) mod code;
            }
        }))
    }
}
