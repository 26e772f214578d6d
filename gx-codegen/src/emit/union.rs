//! The declaration of a union.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::constant::Constant;
use crate::emit::layout::Wrapper;
use crate::emit::names::ident;
use crate::emit::naming::is_declared;
use crate::emit::scope::Scope;
use crate::emit::variants::variants;
use crate::emit::{own, table};
use crate::model::types::{Kind, Member, TypeId};

pub(super) fn union(scope: &Scope<'_, '_>, name: &Ident, id: TypeId, members: &[Member<'_>]) -> TokenStream {
    let (layout, variants) = (scope.layout, variants(scope.layout.types, members));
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
        let docs = scope.plans.docs.of(layout.types[*ty].description, &variants[*position]);
        declarations.extend(quote!(#docs #variant(#inner),));
        let (index, adapter) = (index.tokens(), own::wrapper(scope, *ty, Wrapper::None));
        let adapter = adapter.map(|(wrapper, start)| quote!([#wrapper #start]));
        rows.push(quote!(#index #variant #adapter));
        // gx cannot know whether the user's type is another member's under another name.
        let is_distinct = counts[&own] == 1 && !layout.ends_in_own(*ty);
        if is_distinct && (layout.is_made(id) || !layout.is_imported) {
            let from = |from: TokenStream, value: TokenStream| quote!(impl From<#from> for #name { #[inline] fn from(value: #from) -> Self { Self::#variant(#value) } });
            conversions.extend(from(bare, value));
            conversions.extend((own == TEXT).then(|| from(quote!(&str), quote!(value.into()))));
        }
    }
    let blank = match kept.first().filter(|_| !layout.has_unlisted(id)) {
        Some((position, first)) => {
            let start = own::start(scope, members[*position].ty, Wrapper::None);
            quote!(Self::#first(#start))
        }
        None => {
            declarations.extend(quote!(
                #[doc = " A value that fits none of the others."]
                Unlisted(rt::Ordered)
            ));
            let position = kept.len().tokens();
            rows.push(quote!(#position Unlisted));
            quote!(Self::Unlisted(rt::Ordered::Null))
        }
    };
    let listed = kept.iter().map(|(position, _)| (&*variants[*position], &members[*position]));
    let (reading, table) = (table::reading(layout.is_open(id)), table::of_union(layout, id, listed));
    let attributes = scope.attributes(scope.plans.traits.of(&[id]));
    quote! {
        #attributes
        pub enum #name { #declarations }
        rt::union!(#name, #reading, #table #(, #rows)*; #blank);
        #conversions
    }
}

const TEXT: &str = "text";

/// Equal for two types exactly if they are one Rust type, whatever aliases stand between.
fn identity(scope: &Scope<'_, '_>, id: TypeId) -> String {
    let layout = scope.layout;
    if let Some(position) = layout.types.own(id) {
        return format!("own {position}");
    }
    let id = layout.types.resolve(id);
    let inner = |inner: Option<TypeId>| {
        inner.map_or("any".into(), |id| identity(scope, id) + if layout.is_nullable(id) { "?" } else { "" })
    };
    match layout.types[id].kind {
        _ if is_declared(layout.types, id) || layout.is_newtype(id) => {
            scope.plans.names.defined_as(id).index().to_string()
        }
        Kind::String => layout.types[id].string_format().map_or(TEXT, |format| format.name()).into(),
        Kind::List(items) => format!("[{}]", inner(items)),
        Kind::Map(Some(values)) => format!("{{{}}}", inner(Some(values))),
        Kind::Any => inner(None),
        _ => scope.spelled_out(id).to_string(),
    }
}
