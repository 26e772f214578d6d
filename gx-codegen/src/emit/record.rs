//! A struct, how it is read and visited, and its builder.

use gx_core::json::Value;
use gx_core::rule::Type;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::constant::Constant;
use super::docs::docs;
use super::names;
use super::types::{Side, Types};
use crate::model::{Field, Presence};

pub(super) struct Record<'r, 'a> {
    name: Ident,
    builder: Ident,
    members: Vec<Member<'r, 'a>>,
    types: &'r Types<'r, 'a>,
}

struct Member<'r, 'a> {
    field: &'r Field<'a>,
    name: String,
    ident: Ident,
    docs: TokenStream,
}

impl<'r, 'a> Record<'r, 'a> {
    pub fn new(name: &str, fields: &'r [Field<'a>], types: &'r Types<'r, 'a>) -> Self {
        let wire: Vec<&str> = fields.iter().map(|field| field.name).collect();
        let member = |(field, name): (&'r Field<'a>, String)| {
            let mut text = field.shape.description.unwrap_or(field.name).to_owned();
            if let Presence::Default(default) = &field.presence {
                text += &format!(" (default: {})", gx_core::text::abridged(&default.to_json(), 80));
            }
            Member { field, ident: names::ident(&name), name, docs: docs(&text) }
        };
        let builder = if name == "Input" { names::ident("Builder") } else { format_ident!("{name}Builder") };
        Self {
            name: names::ident(name),
            builder,
            members: fields.iter().zip(names::snake_names(&wire)).map(member).collect(),
            types,
        }
    }

    /// `self.field`, for the input with this name.
    pub fn access(&self, wire: &str) -> TokenStream {
        let ident = self.members.iter().find(|member| member.field.name == wire).map(|member| &member.ident);
        quote!(&self.#ident)
    }

    pub fn definition(&self, docs: &TokenStream, side: Side) -> TokenStream {
        self.definition_with(docs, side, &TokenStream::new())
    }

    /// The struct and its impls, with `methods` among its own.
    pub fn definition_with(&self, docs: &TokenStream, side: Side, methods: &TokenStream) -> TokenStream {
        let Self { name, builder, members, types } = self;
        let fields = members.iter().map(|Member { field, ident, docs, .. }| {
            let ty = types.of_field(field);
            quote!(#docs pub #ident: #ty)
        });
        let reads = members.iter().map(|member| self.read(member));
        let visits = members.iter().map(|Member { field, ident, .. }| {
            let (wire, rules) = (field.name, types.rules(&field.shape));
            if rules.is_empty() {
                quote!(visitor.field(#wire, &self.#ident);)
            } else {
                quote!(visitor.ruled(#wire, &self.#ident, &[#(#rules),*]);)
            }
        });
        let (reader, visitor) =
            if members.is_empty() { (quote!(_), quote!(_)) } else { (quote!(fields), quote!(visitor)) };
        let own = (side == Side::Input).then(|| {
            quote! {
                impl #name {
                    /// Starts from the defaults. `build` compiles once every required field is set.
                    #[inline]
                    pub fn builder() -> #builder {
                        #builder(rt::blank(), rt::PhantomData)
                    }

                    #methods
                }
            }
        });
        let builder = (side == Side::Input).then(|| self.builder());
        quote! {
            #docs
            #[derive(Clone, PartialEq)]
            pub struct #name { #(#fields),* }

            #own

            impl rt::Record for #name {
                fn read_fields(#reader: &mut rt::Fields<'_, '_>) -> Self {
                    Self { #(#reads),* }
                }

                fn visit(&self, #visitor: &mut rt::Visitor<'_>) {
                    #(#visits)*
                }
            }

            rt::record!(#name);
            #builder
        }
    }

    fn read(&self, Member { field, ident, .. }: &Member<'r, 'a>) -> TokenStream {
        let (wire, shape) = (field.name, &field.shape);
        let default = match &field.presence {
            Presence::Required => return quote!(#ident: fields.required(#wire)),
            Presence::Optional => return quote!(#ident: fields.optional(#wire)),
            Presence::Default(default) => default,
        };
        let (method, value) = match (default, shape.choices().zip(self.types.name(shape))) {
            (Value::String(text), Some((values, choice))) => {
                let variant = names::variants(&values).into_iter().zip(values).find(|(_, value)| *value == &**text);
                let variant = variant.map(|(variant, _)| names::ident(&variant));
                (quote!(or), quote!(#choice::#variant))
            }
            (Value::String(text), None) => (quote!(or_text), (&**text).tokens()),
            (Value::Bool(value), _) => (quote!(or), value.tokens()),
            (Value::Number(number), _) => match number.as_i64().filter(|_| shape.ty == Type::Integer) {
                Some(integer) => (quote!(or), integer.tokens()),
                None => (quote!(or), number.as_f64().tokens()),
            },
            _ => (quote!(or_json), default.to_json().as_str().tokens()),
        };
        quote!(#ident: fields.#method(#wire, #value))
    }

    /// A type parameter for each required field starts as a type named after it, and becomes `()` when it is set.
    fn builder(&self) -> TokenStream {
        let Self { name, builder, members, .. } = self;
        let required: Vec<&Member<'r, 'a>> =
            members.iter().filter(|member| matches!(member.field.presence, Presence::Required)).collect();
        let markers: Vec<&Ident> = required.iter().map(|member| &member.ident).collect();
        let parameters: Vec<Ident> = required.iter().map(|member| format_ident!("_{}", member.name)).collect();
        let unset = if name == "Input" { names::ident("unset") } else { format_ident!("unset_{name}") };
        let setters = members.iter().map(|member| {
            let position = required.iter().position(|own| own.name == member.name);
            let after = position.map(|position| {
                let after =
                    parameters.iter().enumerate().map(|(i, own)| if i == position { quote!(()) } else { quote!(#own) });
                quote!(#builder<#(#after),*>)
            });
            self.setter(member, after)
        });
        let unset_module = (!required.is_empty()).then(|| {
            quote! {
                #[doc(hidden)]
                pub mod #unset { #(pub enum #markers {})* }
            }
        });
        quote! {
            /// Sets fields by name.
            #[must_use]
            pub struct #builder<#(#parameters = #unset::#markers),*>(#name, rt::PhantomData<(#(#parameters,)*)>);

            impl<#(#parameters),*> #builder<#(#parameters),*> {
                #(#setters)*

                /// The finished value. Its rules are checked when it is used.
                #[inline]
                pub fn build(self) -> #name where #(#parameters: rt::Given),* {
                    self.0
                }
            }

            #unset_module
        }
    }

    /// `after` is the builder's type once a required field is set.
    fn setter(&self, Member { field, name, ident, docs }: &Member<'r, 'a>, after: Option<TokenStream>) -> TokenStream {
        let mut method = name.clone();
        while method == "build" || method != *name && self.members.iter().any(|member| member.name == method) {
            method.push('_');
        }
        let (method, builder, shape) = (names::ident(&method), &self.builder, &field.shape);
        let is_text = |shape: &crate::model::Shape<'a>| shape.ty == Type::String && self.types.name(shape).is_none();
        let (parameter, value) = match shape.items.as_deref() {
            _ if is_text(shape) => (quote!(impl Into<String>), quote!(value.into())),
            Some(items) if is_text(items) => {
                (quote!(impl IntoIterator<Item = impl Into<String>>), quote!(rt::collect(value)))
            }
            _ if shape.ty == Type::Array => {
                let item = self.types.of_items(shape);
                (quote!(impl IntoIterator<Item = #item>), quote!(rt::collect(value)))
            }
            _ => (self.types.of_shape(shape), quote!(value)),
        };
        let value = if matches!(field.presence, Presence::Optional) { quote!(Some(#value)) } else { value };
        let (after, result) = after
            .map_or_else(|| (quote!(Self), quote!(self)), |after| (after, quote!(#builder(self.0, rt::PhantomData))));
        quote! {
            #docs
            pub fn #method(mut self, value: #parameter) -> #after {
                self.0.#ident = #value;
                #result
            }
        }
    }
}
