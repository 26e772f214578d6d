//! The builder of a struct.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::calls;
use crate::emit::field::RustField;
use crate::emit::names::ident;
use crate::emit::naming::Module;
use crate::emit::scope::Scope;
use crate::emit::setters::{SetterFrame, field_setters};

/// It has a type parameter for each required field, which starts as a type named after that and becomes `()` when it is
/// set. A tool's builder has one more in front, for the client that it came from.
pub(super) struct BuilderCode<'b, 'a> {
    scope: &'b Scope<'b, 'a>,
    record: &'b Ident,
    name: Ident,
    is_for_tool: bool,
    fields: &'b [RustField<'b>],
    required: Vec<&'b str>,
}

impl<'b, 'a> BuilderCode<'b, 'a> {
    pub fn new(scope: &'b Scope<'b, 'a>, record: &'b Ident, is_for_tool: bool, fields: &'b [RustField<'b>]) -> Self {
        let name = if is_for_tool { ident("Builder") } else { format_ident!("{record}Builder") };
        let required = fields.iter().filter(|field| field.is_required()).map(|field| &*field.name).collect();
        Self { scope, record, name, is_for_tool, fields, required }
    }

    fn parameters(&self) -> Vec<Ident> {
        self.required.iter().map(|name| format_ident!("_{name}")).collect()
    }

    /// Whether it stands in the module `builders`, where it does not crowd the docs of the types.
    fn stands_apart(&self) -> bool {
        !self.is_for_tool && !matches!(self.scope.module, Module::Shape(_))
    }

    pub fn declaration(&self) -> TokenStream {
        let (name, record, parameters) = (&self.name, self.record, self.parameters());
        let (out, up) = (self.stands_apart().then(|| quote!(super::)), self.scope.up());
        let markers = self.required.iter().map(|name| self.scope.marker(name));
        if !self.is_for_tool {
            let declared = quote!(#(#parameters = #out #up::#markers),*);
            let unset = quote!(rt::PhantomData<(#(#parameters,)*)>);
            return quote!(#[must_use] pub struct #name<#declared>(pub(super) #out #record, pub(super) #unset););
        }
        let required = calls::pairs(&parameters);
        quote!(rt::builder!([#(#parameters = #up::#markers),*] #required);)
    }

    /// `docs` has those of each field.
    pub fn methods(&self, docs: &[TokenStream]) -> TokenStream {
        let (name, record, parameters) = (&self.name, self.record, self.parameters());
        let path = if self.stands_apart() { quote!(builders::#name) } else { quote!(#name) };
        let (via, value, advanced) = if self.is_for_tool {
            (quote!(_Via,), quote!(self.0.input), quote!(#path(rt::Draft::advanced(self.0))))
        } else {
            (quote!(), quote!(self.0), quote!(#path(self.0, rt::PhantomData)))
        };
        // A field keeps its own name, and any other method makes way.
        let mut taken: HashSet<String> = self.fields.iter().map(|field| field.name.clone()).collect();
        taken.insert("build".into());
        let mut free = |mut name: String| {
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            ident(&name)
        };
        // What is generic is compiled only where it is used, as what is inline is.
        let inline = (self.required.is_empty() && !self.is_for_tool).then(|| quote!(#[inline]));
        let mut setters = TokenStream::new();
        for (field, docs) in self.fields.iter().zip(docs) {
            let (after, result) = if field.is_required() {
                let after = self.required.iter().zip(&parameters);
                let after = after.map(|(name, own)| if *name == field.name { quote!(()) } else { quote!(#own) });
                (quote!(#path<#via #(#after),*>), advanced.clone())
            } else {
                (quote!(Self), quote!(self))
            };
            // Nobody can do without a field that is required.
            let deprecated = (field.is_deprecated && !field.is_required()).then(|| quote!(#[deprecated]));
            let frame = SetterFrame { docs, attributes: quote!(#inline #deprecated), record: &value, after, result };
            setters.extend(field_setters(self.scope, field, frame, &mut free));
        }
        let is_in_api = self.is_for_tool && self.scope.plans.api.name.is_some();
        let (with, calls) = is_in_api.then(|| (calls::with(&mut free), calls::impls(&parameters, &mut free))).unzip();
        let built = if self.is_for_tool { quote!(#record in input) } else { quote!(#record) };
        // A tool's `Input` gets this from the runtime's macro.
        let start = (!self.is_for_tool).then(|| {
            quote! {
                impl #record {
                    /// Starts from the defaults. `build` compiles once every required field is set.
                    #[inline]
                    pub fn builder() -> #path {
                        #path(rt::with_defaults(), rt::PhantomData)
                    }
                }
            }
        });
        quote! {
            #start

            impl<#via #(#parameters),*> #path<#via #(#parameters),*> {
                #setters
                #with
                rt::build!(#built #(, #parameters)*);
            }

            #calls
        }
    }
}
