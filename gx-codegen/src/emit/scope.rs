//! How one module spells types.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use gx_core::rule::Rule;
use gx_core::string_format::StringFormat;
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::constant::Constant;
use crate::emit::layout::Layout;
use crate::emit::names::ident;
use crate::emit::naming::Named;
use crate::model::types::{Kind, TypeId};

pub(super) type RustNames<'n> = HashMap<TypeId, &'n str>;

pub(super) fn names(named: &[Named]) -> RustNames<'_> {
    named.iter().map(|named| (named.id, &*named.name)).collect()
}

pub(super) struct Scope<'s, 'a> {
    pub layout: &'s Layout<'s, 'a>,
    own: &'s RustNames<'s>,
    /// The names in `types`, as seen from a tool's module.
    shared: Option<&'s RustNames<'s>>,
    above: &'s Above,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(
        layout: &'s Layout<'s, 'a>,
        own: &'s RustNames<'s>,
        shared: Option<&'s RustNames<'s>>,
        above: &'s Above,
    ) -> Self {
        Self { layout, own, shared, above }
    }

    /// The path to the type in `types`, if it is defined there and this is a tool's module.
    pub fn shared_path(&self, id: TypeId) -> Option<TokenStream> {
        let name = ident(self.shared?.get(&id)?);
        Some(quote!(super::types::#name))
    }

    /// The type of a value that may not be `null`.
    pub fn bare(&self, id: TypeId) -> TokenStream {
        match self.own.get(&id) {
            Some(name) => {
                let name = ident(name);
                quote!(#name)
            }
            None => self.shared_path(id).unwrap_or_else(|| self.spelled_out(id)),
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
        match self.layout.types[id].kind {
            Kind::Named(target) => self.bare(target),
            Kind::String => match self.format(id) {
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

    pub fn format(&self, id: TypeId) -> Option<StringFormat> {
        self.layout.types[id]
            .bounds
            .iter()
            .find_map(|rule| if let Rule::Format(format) = rule { Some(*format) } else { None })
    }

    /// The type that stands for a required field that a builder has not been given.
    pub fn marker(&self, field: &str) -> TokenStream {
        self.above.markers.borrow_mut().insert(field.to_owned());
        let field = ident(field);
        quote!(super::_common::unset::#field)
    }

    /// A new place for a struct's table.
    pub fn record_index(&self) -> TokenStream {
        self.above.records.replace(self.above.records.get() + 1).tokens()
    }

    /// A new place for a union's table.
    pub fn union_index(&self) -> TokenStream {
        self.above.unions.replace(self.above.unions.get() + 1).tokens()
    }
}

/// What the modules inside one module have asked of it. One item for all is less for the compiler to check.
#[derive(Default)]
pub(super) struct Above {
    markers: RefCell<BTreeSet<String>>,
    records: Cell<usize>,
    unions: Cell<usize>,
}

impl Above {
    pub fn declare(self) -> TokenStream {
        let markers = self.markers.into_inner().into_iter().map(|name| ident(&name));
        let tables = [
            (quote!(FIELDS), quote!(Fields), self.records.get()),
            (quote!(MEMBERS), quote!(Members), self.unions.get()),
        ];
        let tables = tables.into_iter().filter(|(.., count)| *count > 0).map(|(name, table, count)| {
            let count = count.tokens();
            quote!(pub static #name: [rt::Unpacked<rt::#table>; #count] = [const { rt::Unpacked::empty() }; #count];)
        });
        quote! {
            #(#tables)*
            pub mod unset { #(pub enum #markers {})* }
        }
    }
}
