//! The declaration of a struct.

use gx_core::table::FIELDS_IN_GROUP;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::builder::BuilderCode;
use crate::emit::field::{RustField, rust_fields};
use crate::emit::layout::{Others, Wrapper};
use crate::emit::names::ident;
use crate::emit::scope::Scope;
use crate::emit::{own, table};
use crate::model::types::{Field, TypeId};

/// The fields of a struct, by the value that each starts from.
#[derive(Default)]
struct Starts {
    own: Vec<TokenStream>,
    blank: Vec<Ident>,
    none: Vec<Ident>,
}

/// A struct with its impls, and the struct of its builder, if it has one. One with no id is a tool's `Input`.
pub(super) fn record<'a>(
    scope: &Scope<'_, 'a>,
    name: &Ident,
    id: Option<TypeId>,
    fields: &[Field<'a>],
) -> (TokenStream, Option<TokenStream>) {
    let layout = scope.layout;
    let rust = rust_fields(scope, id, fields);
    let docs: Vec<TokenStream> = fields.iter().map(|field| scope.plans.docs.of_field(layout.types, field)).collect();
    let mut declarations = TokenStream::new();
    let mut starts = Starts::default();
    let mut parts = Vec::new();
    for (field, docs) in rust.iter().zip(&docs) {
        let (name, ty) = (ident(&field.name), field.spelled(scope));
        let deprecated = field.is_deprecated.then(|| quote!(#[deprecated]));
        declarations.extend(quote!(#docs #deprecated pub #name: #ty,));
        if let Some((wrapper, start)) = own::wrapper(scope, field.ty, field.wrapper) {
            starts.own.push(quote!(#name = #start));
            parts.push(quote!(rt::#wrapper<#ty>));
            continue;
        }
        let alike = if field.wrapper == Wrapper::Option { &mut starts.none } else { &mut starts.blank };
        alike.push(name);
        parts.push(ty);
    }
    if let Some((name, ty)) = rest(scope, id, &rust) {
        let name = ident(&name);
        declarations.extend(quote!(#[doc = " All other keys."] pub #name: #ty,));
        starts.blank.push(name);
        parts.push(ty);
    }
    let table = table::of_record(layout, &name.to_string(), id, fields, &rust);
    let reading = table::reading(id.is_some_and(|id| layout.is_open(id)));
    let held: Vec<TypeId> = id.map_or_else(|| fields.iter().map(|field| field.ty).collect(), |id| vec![id]);
    let attributes = scope.attributes(scope.plans.traits.of(&held));
    let defaults = (!rust.iter().any(RustField::is_required)).then(|| quote!(rt::defaults!(#name);));
    let builder = id.is_none_or(|id| layout.is_made(id)).then(|| BuilderCode::new(scope, name, id.is_none(), &rust));
    let (builder, methods) = builder.map(|builder| (builder.declaration(), builder.methods(&docs))).unzip();
    // The runtime finds each field by the types in `parts`, so those must be the fields' own, in their order.
    let groups = parts.chunks(FIELDS_IN_GROUP).map(|group| quote!((#(#group,)*)));
    let Starts { own, blank, none } = starts;
    let record = quote! {
        #attributes
        #[repr(C)]
        pub struct #name { #declarations }
        rt::record!(#name, #reading, #table, [#(#own),*] [#(#blank)*] [#(#none)*] #(#groups),*);
        #defaults
        #methods
    };
    (record, builder)
}

/// The name and the type of the field that holds all other keys, if the struct keeps those.
pub(super) fn rest(
    scope: &Scope<'_, '_>,
    id: Option<TypeId>,
    fields: &[RustField<'_>],
) -> Option<(String, TokenStream)> {
    let ty = match scope.layout.others(id) {
        Others::Dropped => return None,
        Others::Any | Others::Unlisted | Others::OnlyConditional => quote!(rt::Rest),
        Others::Typed(values) => {
            let map = scope.map_of(values);
            if let Some(pointer) = scope.layout.pointer(id?, fields.len()) { quote!(#pointer<#map>) } else { map }
        }
    };
    let mut name = String::from("rest");
    while fields.iter().any(|field| field.name == name) {
        name.push('_');
    }
    Some((name, ty))
}
