//! The declaration of each struct, enum and alias, with the table from which the runtime does the rest.

use std::collections::HashMap;

use gx_core::text::abridged;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::builder::{RustField, builder};
use crate::emit::constant::Constant;
use crate::emit::docs::docs;
use crate::emit::layout::{Others, Wrapper};
use crate::emit::names::{self, ident};
use crate::emit::naming::{self, Named};
use crate::emit::scope::Scope;
use crate::emit::table;
use crate::model::types::{Field, Kind, Member, Presence, TypeId};

pub(super) fn declare(scope: &Scope<'_, '_>, Named { id, path, name }: &Named) -> TokenStream {
    let (id, name, ty) = (*id, ident(name), &scope.layout.types[*id]);
    if let Some(shared) = scope.shared_path(id) {
        return quote!(pub use #shared as #name;);
    }
    let docs = match (ty.description, &**path) {
        (Some(description), _) => docs(description),
        (None, "Output" | "Row") => docs("The result, or one row of it."),
        (None, _) => docs(&format!("The type of {path}.")),
    };
    let declaration = match &ty.kind {
        Kind::Record { fields, .. } => record(scope, &name, Some(id), fields),
        Kind::Union { members, .. } => union(scope, &name, id, members),
        _ if let Some(values) = ty.choices() => choice(&name, &values, scope.layout.is_open(id)),
        _ if scope.layout.is_newtype(id) => {
            let (inner, table) = (scope.spelled_out(id), table::of_newtype(scope.layout, &name.to_string(), id));
            let index = scope.union_index();
            quote! {
                pub struct #name(pub #inner);
                rt::newtype!(#name, #index, #table);
            }
        }
        _ => {
            let inner = scope.spelled_out(id);
            quote!(pub type #name = #inner;)
        }
    };
    quote!(#docs #declaration)
}

fn reading(is_open: bool) -> TokenStream {
    if is_open { quote!(Open) } else { quote!(Closed) }
}

/// A struct. One with no id is a tool's `Input`.
pub(super) fn record<'a>(scope: &Scope<'_, 'a>, name: &Ident, id: Option<TypeId>, fields: &[Field<'a>]) -> TokenStream {
    let layout = scope.layout;
    let rust_names = names::snake_names(&fields.iter().map(|field| field.name).collect::<Vec<_>>());
    let rust_field = |(position, (field, name)): (usize, (_, String))| {
        let owner = id.map(|id| (id, position));
        let (presence, wrapper) = (layout.presence(owner, field), layout.wrapper(owner, field));
        let pointer = id.and_then(|id| layout.pointer(id, position));
        let tag = id.filter(|id| layout.is_made(*id)).and_then(|id| layout.tags.filled(layout.types, id, field));
        RustField { name, docs: field_docs(scope, field), ty: field.ty, presence, wrapper, pointer, tag }
    };
    let rust: Vec<RustField<'_>> = fields.iter().zip(rust_names).enumerate().map(rust_field).collect();
    let (mut declarations, mut rows) = (TokenStream::new(), Vec::with_capacity(fields.len()));
    for (position, own) in rust.iter().enumerate() {
        let (docs, name, bare) = (&own.docs, ident(&own.name), scope.bare(own.ty));
        let inner = if let Some(pointer) = &own.pointer { quote!(#pointer<#bare>) } else { bare };
        declarations.extend(match own.wrapper {
            Wrapper::None => quote!(#docs pub #name: #inner,),
            Wrapper::Option => quote!(#docs pub #name: Option<#inner>,),
            Wrapper::Nullable => quote!(#docs pub #name: rt::Nullable<#inner>,),
        });
        let position = position.tokens();
        rows.push(quote!(#position #name));
    }
    if let Some(ty) = rest_type(scope, id, fields.len()) {
        let mut name = String::from("rest");
        while rust.iter().any(|field| field.name == name) {
            name.push('_');
        }
        let (position, name) = (fields.len().tokens(), ident(&name));
        declarations.extend(quote!(#[doc = " All other keys."] pub #name: #ty,));
        rows.push(quote!(#position #name));
    }
    let (index, table) = (scope.record_index(), table::of_record(layout, &name.to_string(), id, fields, &rust));
    let reading = reading(id.is_some_and(|id| layout.is_open(id)));
    let builder = id.is_none_or(|id| layout.is_made(id)).then(|| {
        builder(scope, name, &if id.is_some() { format_ident!("{name}Builder") } else { ident("Builder") }, &rust)
    });
    quote! {
        pub struct #name { #declarations }
        rt::record!(#name, #reading, #index, #table #(, #rows)*);
        #builder
    }
}

/// The type of the field at `position` that holds all other keys, if the struct keeps those.
fn rest_type(scope: &Scope<'_, '_>, id: Option<TypeId>, position: usize) -> Option<TokenStream> {
    match scope.layout.others(id) {
        Others::Dropped => None,
        Others::Any | Others::Unlisted | Others::OnlyConditional => Some(quote!(rt::Rest)),
        Others::Typed(values) => {
            let map = scope.map_of(values);
            let pointer = scope.layout.pointer(id?, position);
            Some(if let Some(pointer) = pointer { quote!(#pointer<#map>) } else { map })
        }
    }
}

fn field_docs(scope: &Scope<'_, '_>, field: &Field<'_>) -> TokenStream {
    let text = scope.layout.types[field.ty].description.unwrap_or(field.name);
    match (&field.presence, &field.server_default) {
        (Presence::Default(default), _) => docs(&format!("{text} (default: {})", abridged(&default.to_json(), 80))),
        (_, Some(default)) => docs(&format!("{text} (the server's default: {})", abridged(&default.to_json(), 80))),
        _ => docs(text),
    }
}

fn choice(name: &Ident, values: &[&str], is_open: bool) -> TokenStream {
    let variants: Vec<Ident> = names::variants(values, is_open).iter().map(|variant| ident(variant)).collect();
    let (variant_docs, reading) = (values.iter().map(|value| docs(&format!("\"{value}\""))), reading(is_open));
    let (clone, unlisted) = is_open
        .then(|| {
            (
                quote!(Clone,),
                quote!(
                    #[doc = " A value that the file does not list."]
                    Unlisted(String)
                ),
            )
        })
        .unzip();
    quote! {
        #[derive(Debug, #clone PartialEq, Hash)]
        pub enum #name { #(#variant_docs #variants,)* #unlisted }
        rt::choice!(#name, #reading, #(#variants = #values),*);
    }
}

fn union(scope: &Scope<'_, '_>, name: &Ident, id: TypeId, members: &[Member<'_>]) -> TokenStream {
    let (layout, variants) = (scope.layout, naming::variants(scope.layout.types, members));
    let kept: Vec<(usize, Ident)> = (variants.iter().map(|variant| ident(variant)).enumerate())
        .filter(|(position, _)| !layout.is_circular_member(id, *position))
        .collect();
    let (mut declarations, mut rows, mut conversions) = (TokenStream::new(), Vec::new(), TokenStream::new());
    let mut counts = HashMap::<String, usize>::new();
    members.iter().for_each(|member| *counts.entry(identity(scope, member.ty)).or_default() += 1);
    for (index, (position, variant)) in kept.iter().enumerate() {
        let Member { ty, .. } = &members[*position];
        let (bare, own) = (scope.bare(*ty), identity(scope, *ty));
        let (inner, value) = match layout.pointer(id, *position) {
            Some(pointer) => (quote!(#pointer<#bare>), quote!(#pointer::new(value))),
            None => (bare.clone(), quote!(value)),
        };
        let docs = docs(layout.types[*ty].description.unwrap_or(&variants[*position]));
        declarations.extend(quote!(#docs #variant(#inner),));
        let index = index.tokens();
        rows.push(quote!(#index #variant));
        if counts[&own] == 1 && (layout.is_made(id) || !layout.is_imported) {
            let from = |from: TokenStream, value: TokenStream| quote!(impl From<#from> for #name { #[inline] fn from(value: #from) -> Self { Self::#variant(#value) } });
            conversions.extend(from(bare, value));
            conversions.extend((own == TEXT).then(|| from(quote!(&str), quote!(value.into()))));
        }
    }
    let blank = match kept.first() {
        Some((_, first)) if !layout.is_open(id) => quote!(#first),
        _ => {
            declarations.extend(quote!(
                #[doc = " A value that fits none of the others."]
                Unlisted(rt::Ordered)
            ));
            let position = kept.len().tokens();
            rows.push(quote!(#position Unlisted));
            quote!(Unlisted)
        }
    };
    let listed = kept.iter().map(|(position, _)| (&*variants[*position], &members[*position]));
    let (reading, table) = (reading(layout.is_open(id)), table::of_union(layout, id, listed));
    let index = scope.union_index();
    quote! {
        pub enum #name { #declarations }
        rt::union!(#name, #reading, #index, #table #(, #rows)*; #blank);
        #conversions
    }
}

const TEXT: &str = "text";

/// Equal for two types exactly if they are one Rust type, whatever aliases stand between.
fn identity(scope: &Scope<'_, '_>, id: TypeId) -> String {
    let (layout, id) = (scope.layout, scope.layout.types.resolve(id));
    let inner = |inner: Option<TypeId>| {
        inner.map_or("any".into(), |id| identity(scope, id) + if layout.is_nullable(id) { "?" } else { "" })
    };
    match layout.types[id].kind {
        _ if naming::is_declared(layout.types, id) || layout.is_newtype(id) => id.index().to_string(),
        Kind::String => scope.format(id).map_or(TEXT, |format| format.name()).into(),
        Kind::List(items) => format!("[{}]", inner(items)),
        Kind::Map(Some(values)) => format!("{{{}}}", inner(Some(values))),
        Kind::Any => inner(None),
        _ => scope.spelled_out(id).to_string(),
    }
}
