//! The modules of a folder's APIs and tools, and its registry.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;
use gx_core::packed::pack;
use gx_core::policy::UrlSetting;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::client::client;
use crate::emit::declare::declarations;
use crate::emit::docs::Docs;
use crate::emit::item::Item;
use crate::emit::layout::Layout;
use crate::emit::names::{ident, module};
use crate::emit::naming::{Module, name_types};
use crate::emit::own;
use crate::emit::policy::Policies;
use crate::emit::schema::JsonSchemas;
use crate::emit::scope::{Plans, Scope};
use crate::emit::tool::{self, Surroundings};
use crate::emit::traits::Traits;
use crate::model::api::{Action, Api, Operation};
use crate::model::names::check_tool_name;
use crate::model::rust::OwnType;

/// The name of gx-runtime in a crate that has not renamed it.
pub(crate) const RUNTIME: &str = "gx_runtime";

struct Emitter<'e, 'a> {
    arena: &'a Bump,
    runtime: Ident,
    import: TokenStream,
    /// The path to each tool's module, by its name in the registry.
    paths: BTreeMap<&'a str, TokenStream>,
    faulty: &'e Faulty<'e>,
}

type Choose<'c, 'a> = &'c dyn Fn(&Api<'a>, &Operation<'a>) -> bool;

/// What the tools of an API share, or those that stand on their own in a folder.
struct Common<'p, 'a> {
    policies: Policies<'p, 'a>,
    markers: RefCell<BTreeSet<String>>,
    schemas: TokenStream,
}

impl<'a> Common<'_, 'a> {
    fn new(base_url: Option<UrlSetting<'a>>) -> Self {
        Self { policies: Policies::new(base_url), markers: RefCell::default(), schemas: TokenStream::new() }
    }

    fn declare(self, import: &TokenStream, own_types: &[OwnType<'_>]) -> Item {
        let (policies, placeholders) = (self.policies.declare(), own_types.iter().map(own::placeholder));
        let markers = self.markers.into_inner().into_iter().map(|name| ident(&name));
        let schemas = self.schemas;
        // No tool's module has this name.
        Item::Code(
            quote!(mod _common { #import #policies #schemas #(#placeholders)* pub mod unset { #(pub enum #markers {})* } }),
        )
    }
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
    let mut items = emitter.apis(apis.iter(), &|_, _| true);
    items.extend(faulty.folders.iter().filter_map(|folder| faulty.stub(folder)));
    let tools = emitter.paths.values();
    items.push(Item::Code(quote! {
        /// Every tool of the folder, sorted by name.
        pub static TOOLS: &[&::#runtime::Tool] = &[#(&#tools::TOOL),*];

        ::#runtime::__private::if_registry! {
            /// A registry of every tool of the folder, which calls them through `client`.
            #[must_use]
            pub fn registry(client: ::#runtime::Client) -> ::#runtime::Registry {
                ::#runtime::__private::registry(client, TOOLS)
            }
        }
    }));
    // Each of these can fire on a name or a value that a file is free to choose.
    let head = quote! {
        #[allow(dead_code, unused_imports, unreachable_pub, missing_debug_implementations, non_camel_case_types, non_snake_case)]
        #[allow(deprecated, missing_docs, rustdoc::bare_urls, clippy::pedantic, clippy::nursery)]
        #[allow(
            clippy::approx_constant, clippy::enum_variant_names, clippy::excessive_precision, clippy::large_enum_variant,
            clippy::module_inception, clippy::new_ret_no_self, clippy::should_implement_trait, clippy::type_complexity,
            clippy::upper_case_acronyms, clippy::wrong_self_convention, clippy::doc_lazy_continuation,
            clippy::derived_hash_with_manual_eq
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
    emitter.apis(chosen, &is_chosen)
}

fn home_name(tool: &Operation<'_>) -> Ident {
    format_ident!("_tool_{}", tool.name.replace('-', "_"))
}

impl<'e, 'a> Emitter<'e, 'a> {
    fn new(apis: &[Api<'a>], faulty: &'e Faulty<'e>, runtime: &str, arena: &'a Bump) -> Self {
        let path = |api: &Api<'a>, tool: &Operation<'a>| {
            let modules = api.name.into_iter().chain([tool.whole_name]).map(module);
            (tool.name, quote!(#(#modules)::*))
        };
        let paths = apis.iter().flat_map(|api| api.operations.iter().map(move |tool| path(api, tool))).collect();
        let runtime = format_ident!("{runtime}");
        Self { arena, import: quote!(use ::#runtime::__private as rt;), runtime, paths, faulty }
    }

    fn apis<'p>(&self, apis: impl Iterator<Item = &'p Api<'a>>, is_chosen: Choose<'_, 'a>) -> Vec<Item>
    where
        'a: 'p,
    {
        let (mut items, mut loose) = (Vec::new(), Common::new(None));
        for api in apis {
            match api.name {
                Some(name) => items.push(self.api(api, name, is_chosen)),
                None => items.extend(self.modules(api, is_chosen, &mut loose)),
            }
        }
        let has_loose = items.iter().any(|item| matches!(item, Item::Code(_)));
        items.extend(has_loose.then(|| loose.declare(&self.import, &[])));
        items
    }

    fn api(&self, api: &Api<'a>, name: &str, is_chosen: Choose<'_, 'a>) -> Item {
        let mut common = Common::new(api.base_url);
        let mut items = self.modules(api, is_chosen, &mut common);
        let stub = |folder: &String| self.faulty.stub(folder.strip_prefix(name)?.strip_prefix('/')?);
        items.extend(self.faulty.folders.iter().filter_map(stub));
        let (description, is_imported, module, runtime) =
            (api.description, api.is_imported, module(name), &self.runtime);
        let plan = pack(&api.plan);
        if api.operations.iter().any(Operation::needs_xml) {
            items.push(Item::Code(quote!(::#runtime::__private::needs_xml!(#name);)));
        }
        items.push(Item::Code(quote! {
            /// The API's name and description.
            pub static API: ::#runtime::Api = ::#runtime::Api::new(#name, #description, #is_imported, #plan);
        }));
        items.push(common.declare(&self.import, &api.rust.types));
        let docs = Docs::default().of(Some(description), name);
        Item::Module(quote!(#docs pub mod #module), items)
    }

    /// The modules of the chosen tools, and that of an API's types.
    fn modules<'p>(&self, api: &'p Api<'a>, is_chosen: Choose<'_, 'a>, common: &mut Common<'p, 'a>) -> Vec<Item> {
        let layout = Layout::new(api);
        let names = name_types(&layout, api);
        let traits = Traits::new(&layout, &api.rust.derive);
        let plans =
            Plans { api, layout: &layout, names: &names, traits, docs: Docs::default(), markers: &common.markers };
        let (schemas, import) = (JsonSchemas::new(&layout, &names, api.name.is_some()), &self.import);
        let root = if api.name.is_some() { quote!(super::super) } else { quote!(super) };
        let mut items = Vec::new();
        let chosen = || api.operations.iter().enumerate().filter(|(_, tool)| is_chosen(api, tool));
        if api.name.is_some() {
            items.push(Item::Code(client(chosen().map(|(_, tool)| tool), &plans.docs, import)));
        }
        for (position, tool) in chosen() {
            let calls = if let Action::Function { calls, .. } = &tool.action { &calls[..] } else { &[] };
            let (calls, home) = (calls.iter().filter_map(|name| self.paths.get(name)), home_name(tool));
            let around = Surroundings {
                arena: self.arena,
                schemas: &schemas,
                import,
                policy: common.policies.name(tool),
                api: api.name.map(|_| quote!(&super::API)),
                calls: calls.map(|path| quote!(&#root::#path::TOOL)).collect(),
                code: quote!(#root::super::#home::code),
            };
            items.push(tool::module(tool, &Scope::new(&plans, Module::Tool(position)), &around));
        }
        if api.name.is_some() {
            items.push(self.types(&plans));
        }
        common.schemas.extend(schemas.shared_lists());
        items
    }

    fn types(&self, plans: &Plans<'_, 'a>) -> Item {
        let items = |module: Module| {
            let items = [self.import.clone()].into_iter().chain(declarations(&Scope::new(plans, module), &self.import));
            items.map(Item::Code).collect::<Vec<_>>()
        };
        let mut types = items(Module::Types);
        let shapes = plans.names.shapes.iter().enumerate().map(|(position, (name, _))| {
            let name = ident(name);
            Item::Module(quote!(pub mod #name), items(Module::Shape(position)))
        });
        if !plans.names.shapes.is_empty() {
            let docs =
                " Where the types are defined that the description writes out in place. Use the names of those places.";
            types.push(Item::Module(quote!(#[doc = #docs] pub mod shapes), shapes.collect()));
        }
        Item::Module(quote!(#[doc = " The types that the tools share."] pub mod types), types)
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
