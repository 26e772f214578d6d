//! How one module spells types.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use gx_core::string_format::StringFormat;
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::docs::Docs;
use crate::emit::layout::Layout;
use crate::emit::names::{self, ident};
use crate::emit::naming::{Module, ModuleNames, Named};
use crate::emit::traits::Traits;
use crate::model::api::Api;
use crate::model::types::{Kind, TypeId};

/// What all modules of an API share.
pub(super) struct Plans<'s, 'a> {
    pub api: &'s Api<'a>,
    pub layout: &'s Layout<'s, 'a>,
    pub names: &'s ModuleNames,
    pub traits: Traits,
    pub docs: Docs,
    /// The fields that some builder requires. One marker for all is less for the compiler to check.
    pub markers: &'s RefCell<BTreeSet<String>>,
}

pub(super) struct Scope<'s, 'a> {
    pub plans: &'s Plans<'s, 'a>,
    pub layout: &'s Layout<'s, 'a>,
    pub module: Module,
    /// The types that have a name in this module.
    pub named: &'s [Named],
    own: HashMap<TypeId, &'s str>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(plans: &'s Plans<'s, 'a>, module: Module) -> Self {
        let named = match module {
            Module::Types => &plans.names.shared,
            Module::Shape(position) => &plans.names.shapes[position].1,
            Module::Tool(position) => &plans.names.of_tools[position],
        };
        // A type that has a public name of its own goes by that.
        let types = plans.layout.types;
        let is_public = |id: TypeId| types[id].name.is_some() && types[id].shape.is_none();
        let aliases = named.iter().rev().filter(|named| !named.is_definition && !is_public(types.resolve(named.id)));
        let own = aliases.chain(named.iter().filter(|named| named.is_definition)).map(|named| (named.id, &*named.name));
        Self { plans, layout: plans.layout, module, named, own: own.collect() }
    }

    /// The path to the module that holds the API's others.
    pub fn up(&self) -> TokenStream {
        if matches!(self.module, Module::Shape(_)) { quote!(super::super::super) } else { quote!(super) }
    }

    /// The path to the definition of the type, if it has one.
    pub fn home(&self, id: TypeId) -> Option<TokenStream> {
        let (module, name) = self.plans.names.homes.get(&self.plans.names.defined_as(id))?;
        let (up, name) = (self.up(), ident(name));
        Some(match *module {
            _ if *module == self.module => quote!(#name),
            Module::Types => quote!(#up::types::#name),
            Module::Shape(position) => {
                let shape = ident(&self.plans.names.shapes[position].0);
                quote!(#up::types::shapes::#shape::#name)
            }
            Module::Tool(position) => {
                let tool = names::module(self.plans.api.operations[position].whole_name);
                quote!(#up::#tool::#name)
            }
        })
    }

    /// The type of a value that may not be `null`.
    pub fn bare(&self, id: TypeId) -> TokenStream {
        match self.own.get(&id) {
            Some(name) => {
                let name = ident(name);
                quote!(#name)
            }
            None => self.home(id).unwrap_or_else(|| self.spelled_out(id)),
        }
    }

    /// The type, in an `Option` if it may be `null`.
    pub fn of(&self, id: TypeId) -> TokenStream {
        let bare = self.bare(id);
        if self.layout.is_nullable(id) { quote!(Option<#bare>) } else { bare }
    }

    pub fn of_items(&self, items: Option<TypeId>) -> TokenStream {
        items.map_or_else(|| quote!(rt::Value), |items| self.of(items))
    }

    /// What the type stands for, if it is no struct or enum of its own.
    pub fn spelled_out(&self, id: TypeId) -> TokenStream {
        let ty = &self.layout.types[id];
        match ty.kind {
            _ if let Some(position) = ty.own => self.plans.api.rust.types[position].path.parse().unwrap_or_default(),
            Kind::Named(target) => self.bare(target),
            Kind::String => match ty.string_format() {
                Some(StringFormat::DateTime | StringFormat::LooseDateTime) => quote!(rt::DateTime),
                Some(StringFormat::Decimal) => quote!(rt::DecimalString),
                Some(StringFormat::Date) => quote!(rt::Date),
                Some(StringFormat::Uuid) => quote!(rt::Uuid),
                None => quote!(String),
            },
            Kind::Integer => quote!(i64),
            Kind::Unsigned => quote!(u64),
            Kind::Number => quote!(f64),
            Kind::Decimal => quote!(rt::Decimal),
            Kind::Boolean => quote!(bool),
            Kind::Bytes => quote!(rt::Blob),
            Kind::List(items) => {
                let item = self.of_items(items);
                quote!(Vec<#item>)
            }
            Kind::Map(None) => quote!(rt::Object),
            Kind::Map(Some(values)) => self.map_of(values),
            Kind::Any | Kind::Record { .. } | Kind::Union { .. } => quote!(rt::Value),
        }
    }

    pub fn map_of(&self, values: TypeId) -> TokenStream {
        let value = self.of(values);
        quote!(rt::BTreeMap<String, #value>)
    }

    /// The path from `up` to the type that stands for a required field that a builder has not been given.
    pub fn marker(&self, field: &str) -> TokenStream {
        self.plans.markers.borrow_mut().insert(field.to_owned());
        let field = ident(field);
        quote!(_common::unset::#field)
    }

    /// `#[non_exhaustive]` where the API asks for it, and a `derive` of `traits`.
    pub fn attributes(&self, traits: Vec<&str>) -> TokenStream {
        let derive = derive(&traits);
        let growth = self.plans.api.rust.non_exhaustive.then(|| quote!(#[non_exhaustive]));
        quote!(#derive #growth)
    }
}

/// Each name has a path. In a macro's output rustc looks for a bare one behind every macro call before it, which takes
/// time by the square of an API's size.
pub(super) fn derive(traits: &[&str]) -> Option<TokenStream> {
    let names = traits.iter().map(|name| ident(name));
    (!traits.is_empty()).then(|| quote!(#[rt::derive(#(rt::#names),*)]))
}
