//! The builder of a struct.

use std::collections::HashSet;

use gx_core::json::Value;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::layout::Wrapper;
use crate::emit::names::ident;
use crate::emit::scope::Scope;
use crate::model::types::{Kind, Presence, TypeId};

/// A field of a struct, as Rust has it.
pub(super) struct RustField<'f> {
    pub name: String,
    pub docs: TokenStream,
    pub ty: TypeId,
    pub presence: &'f Presence,
    pub wrapper: Wrapper,
    pub pointer: Option<TokenStream>,
    /// The value that the builder starts with, for a tag that has only one.
    pub tag: Option<Value>,
}

impl RustField<'_> {
    fn is_required(&self) -> bool {
        matches!(self.presence, Presence::Required | Presence::RequiredInRequests) && self.tag.is_none()
    }
}

/// A type parameter for each required field starts as a type named after it, and becomes `()` when it is set.
pub(super) fn builder(scope: &Scope<'_, '_>, name: &Ident, builder: &Ident, fields: &[RustField<'_>]) -> TokenStream {
    let required: Vec<&RustField<'_>> = fields.iter().filter(|field| field.is_required()).collect();
    let markers = required.iter().map(|field| scope.marker(&field.name));
    let parameters: Vec<Ident> = required.iter().map(|field| format_ident!("_{}", field.name)).collect();
    // A field keeps its own name, and any other method makes way.
    let mut taken: HashSet<String> = fields.iter().map(|field| field.name.clone()).chain(["build".into()]).collect();
    let mut free = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        ident(&name)
    };
    // What is generic is compiled only where it is used, as what is inline is.
    let inline = required.is_empty().then(|| quote!(#[inline]));
    let mut setters = TokenStream::new();
    for field in fields {
        let ending = match required.iter().position(|own| own.name == field.name) {
            Some(position) => {
                let after =
                    parameters.iter().enumerate().map(|(i, own)| if i == position { quote!(()) } else { quote!(#own) });
                (quote!(#builder<#(#after),*>), quote!(#builder(self.0, rt::PhantomData)))
            }
            None => (quote!(Self), quote!(self)),
        };
        setters.extend(field_setters(scope, field, ending, inline.as_ref(), &mut free));
    }
    quote! {
        impl #name {
            /// Starts from the defaults. `build` compiles once every required field is set.
            #[inline]
            pub fn builder() -> #builder {
                #builder(rt::with_defaults(), rt::PhantomData)
            }
        }

        /// Sets fields by name.
        #[must_use]
        pub struct #builder<#(#parameters = #markers),*>(#name, rt::PhantomData<(#(#parameters,)*)>);

        impl<#(#parameters),*> #builder<#(#parameters),*> {
            #setters

            /// The finished value. Its rules are checked when it is used.
            #inline
            pub fn build(self) -> #name where #(#parameters: rt::Given),* {
                self.0
            }
        }
    }
}

/// `after` is the builder's type once the field is set, and `result` is its value.
fn field_setters(
    scope: &Scope<'_, '_>,
    field: &RustField<'_>,
    (after, result): (TokenStream, TokenStream),
    inline: Option<&TokenStream>,
    free: &mut dyn FnMut(String) -> Ident,
) -> TokenStream {
    let (own, docs, bare) = (ident(&field.name), &field.docs, scope.bare(field.ty));
    let method = if field.name == "build" { free(field.name.clone()) } else { own.clone() };
    let (parameter, value) = parameter(scope, field.ty, &bare);
    let wrap = |value: TokenStream| {
        let value = if let Some(pointer) = &field.pointer { quote!(#pointer::new(#value)) } else { value };
        match field.wrapper {
            Wrapper::None => value,
            Wrapper::Option => quote!(Some(#value)),
            Wrapper::Nullable => quote!(rt::Nullable::Value(#value)),
        }
    };
    let (wrapped, given) = (
        wrap(value),
        if let Some(pointer) = &field.pointer { quote!(value.map(#pointer::new)) } else { quote!(value) },
    );
    let mut setters = quote! {
        #docs
        #inline
        pub fn #method(mut self, value: #parameter) -> #after {
            self.0.#own = #wrapped;
            #result
        }
    };
    let stem = field.name.trim_start_matches('_');
    let has_default = matches!(field.presence, Presence::Default(_));
    let maybe = match field.wrapper {
        _ if has_default => {
            let wrapped = wrap(quote!(value));
            Some((" `None` leaves the default.", quote!(if let Some(value) = value { self.0.#own = #wrapped; })))
        }
        Wrapper::Option if matches!(field.presence, Presence::Required) => {
            Some((" `None` is sent as `null`.", quote!(self.0.#own = #given;)))
        }
        _ if matches!(field.presence, Presence::Required | Presence::RequiredInRequests) => None,
        Wrapper::Nullable => Some((" `None` leaves it out.", quote!(self.0.#own = rt::Nullable::or_absent(#given);))),
        _ => Some((" `None` leaves it out.", quote!(self.0.#own = #given;))),
    };
    if let Some((docs, statement)) = maybe {
        let method = free(format!("maybe_{stem}"));
        setters.extend(quote!(#[doc = #docs] #inline pub fn #method(mut self, value: Option<#bare>) -> #after { #statement #result }));
    }
    let null = match field.wrapper {
        Wrapper::Nullable => Some(quote!(rt::Nullable::Null)),
        Wrapper::Option if has_default => Some(quote!(None)),
        _ => None,
    };
    if let Some(null) = null {
        let method = free(format!("null_{stem}"));
        setters.extend(quote! {
            /// Sends `null`.
            #inline
            pub fn #method(mut self) -> #after {
                self.0.#own = #null;
                #result
            }
        });
    }
    setters
}

/// What a setter takes for a value of this type, and how that becomes the value.
fn parameter(scope: &Scope<'_, '_>, id: TypeId, bare: &TokenStream) -> (TokenStream, TokenStream) {
    let (layout, types) = (scope.layout, scope.layout.types);
    let converts = |id: TypeId| {
        let ty = &types[types.resolve(id)];
        matches!(ty.kind, Kind::Bytes | Kind::Decimal | Kind::Union { .. })
            || matches!(ty.kind, Kind::String) && ty.choices().is_none()
    };
    let item = |items: Option<TypeId>| {
        let item = scope.of_items(items);
        if items.is_some_and(|items| converts(items) && !layout.is_nullable(items)) {
            quote!(impl Into<#item>)
        } else {
            item
        }
    };
    match types[types.resolve(id)].kind {
        _ if converts(id) => (quote!(impl Into<#bare>), quote!(value.into())),
        _ if layout.is_newtype(types.resolve(id)) => (bare.clone(), quote!(value)),
        Kind::List(items) => {
            let item = item(items);
            (quote!(impl IntoIterator<Item = #item>), quote!(rt::collect(value)))
        }
        Kind::Map(values @ Some(_)) => {
            let value = item(values);
            (quote!(impl IntoIterator<Item = (impl Into<String>, #value)>), quote!(rt::collect_map(value)))
        }
        _ => (bare.clone(), quote!(value)),
    }
}
