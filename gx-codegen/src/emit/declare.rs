//! The declaration of each struct, enum and alias, with the table from which the runtime does the rest.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::names::{self, ident};
use crate::emit::naming::{Module, Named};
use crate::emit::record::record;
use crate::emit::scope::{Scope, derive};
use crate::emit::table::{self, reading};
use crate::emit::union::union;
use crate::model::types::{Kind, TypeId};

/// The items of the types that have a name in the module of `scope`. `import` names the runtime.
pub(super) fn declarations(scope: &Scope<'_, '_>, import: &TokenStream) -> Vec<TokenStream> {
    let mut builders = TokenStream::new();
    let mut items: Vec<TokenStream> = scope.named.iter().map(|named| declare(scope, named, &mut builders)).collect();
    match scope.module {
        _ if builders.is_empty() => {}
        Module::Shape(_) => items.push(builders),
        Module::Types | Module::Tool(_) => items.push(quote! {
            /// What each struct's `builder` gives.
            pub mod builders {
                #import

                #builders
            }
        }),
    }
    items
}

/// The struct of any builder goes to `builders`.
fn declare(scope: &Scope<'_, '_>, named: &Named, builders: &mut TokenStream) -> TokenStream {
    let (layout, id, name) = (scope.layout, named.id, ident(&named.name));
    let ty = &layout.types[id];
    if !named.is_definition {
        let home = scope.home(layout.types.resolve(id));
        return quote!(#[doc(no_inline)] pub use #home as #name;);
    }
    // A description speaks of one place, whose field shows it.
    let description = ty.description.filter(|_| !scope.plans.names.stand_ins.contains_key(&id));
    let docs = scope.plans.docs.of(description, &named.name);
    let deprecated = ty.is_deprecated.then(|| quote!(#[deprecated]));
    let error = layout.is_error(id).then(|| quote!(rt::error!(#name);));
    let send = layout.is_said_to_be_send(id).then(|| quote!(rt::send!(#name);));
    let declaration = match &ty.kind {
        _ if ty.own.is_some() => alias(scope, &name, id),
        Kind::Record { fields, .. } => {
            let (record, builder) = record(scope, &name, Some(id), fields);
            builders.extend(builder);
            quote!(#record #error #send)
        }
        Kind::Union { members, .. } => {
            let union = union(scope, &name, id, members);
            quote!(#union #error #send)
        }
        _ if let Some(values) = ty.choices() => choice(scope, &name, id, &values),
        _ if layout.is_newtype(id) => {
            let (inner, table) = (scope.spelled_out(id), table::of_newtype(layout, &named.name, id));
            let derive = derive(&scope.plans.traits.of(&[id]));
            quote! {
                #derive
                pub struct #name(pub #inner);
                rt::newtype!(#name, #table);
            }
        }
        _ => alias(scope, &name, id),
    };
    quote!(#docs #deprecated #declaration)
}

fn alias(scope: &Scope<'_, '_>, name: &Ident, id: TypeId) -> TokenStream {
    let inner = scope.spelled_out(id);
    quote!(pub type #name = #inner;)
}

fn choice(scope: &Scope<'_, '_>, name: &Ident, id: TypeId, values: &[&str]) -> TokenStream {
    let is_open = scope.layout.is_open(id);
    let names = names::variants(values, is_open);
    let docs = values.iter().zip(&names).map(|(value, name)| scope.plans.docs.of_value(value, name));
    let variants: Vec<Ident> = names.iter().map(|variant| ident(variant)).collect();
    let unlisted = is_open.then(|| {
        quote!(
            #[doc = " A value that the file does not list."]
            Unlisted(String)
        )
    });
    let traits = ["PartialEq", "Hash"].into_iter().chain(is_open.then_some("Clone"));
    let (attributes, reading) = (scope.attributes(traits.collect()), reading(is_open));
    let error = scope.layout.is_error(id).then(|| quote!(impl rt::StdError for #name {}));
    quote! {
        #attributes
        pub enum #name { #(#docs #variants,)* #unlisted }
        rt::choice!(#name, #reading, #(#variants = #values),*);
        #error
    }
}
