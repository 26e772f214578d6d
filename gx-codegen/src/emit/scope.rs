//! How one module spells types and their rules.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use gx_core::rule::Rule;
use gx_core::string_format::StringFormat;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::constant::{Constant, variant};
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
    patterns: RefCell<BTreeMap<&'a str, usize>>,
    markers: RefCell<BTreeSet<String>>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(layout: &'s Layout<'s, 'a>, own: &'s RustNames<'s>, shared: Option<&'s RustNames<'s>>) -> Self {
        Self { layout, own, shared, patterns: RefCell::default(), markers: RefCell::default() }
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
                Some(StringFormat::DateTime) => quote!(rt::DateTime),
                Some(StringFormat::Date) => quote!(rt::Date),
                Some(StringFormat::Uuid) => quote!(rt::Uuid),
                None => quote!(String),
            },
            Kind::Integer => quote!(i64),
            Kind::Unsigned => quote!(u64),
            Kind::Number => quote!(f64),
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

    /// The rules that the type itself does not keep. A result needs only those that tell a union's members apart.
    pub fn rules(&self, id: TypeId) -> Vec<TokenStream> {
        let id = self.layout.types.resolve(id);
        let ty = &self.layout.types[id];
        if ty.choices().is_some() {
            return Vec::new();
        }
        let is_checked = self.layout.is_in_input(id);
        let bounds = ty.bounds.iter().filter(|rule| is_checked || matches!(rule, Rule::OneOf(_)));
        let pattern = ty.pattern.iter().filter(|_| is_checked).map(|pattern| {
            let mut patterns = self.patterns.borrow_mut();
            let count = patterns.len();
            let name = pattern_name(*patterns.entry(pattern.source()).or_insert(count));
            quote!(rt::Rule::Matches(&#name))
        });
        let mut rules: Vec<TokenStream> = bounds.filter_map(bound).chain(pattern).collect();
        if let Kind::List(Some(inner)) | Kind::Map(Some(inner)) = ty.kind {
            let inner = self.layout.types.resolve(inner);
            if self.layout.is_newtype(inner) {
                let (module, name) = (self.shared.map(|_| quote!(super::types::)), rules_name(inner));
                rules.push(quote!(rt::Rule::Each(&#module #name)));
            } else {
                let each = self.rules(inner);
                rules.extend((!each.is_empty()).then(|| variant!(Rule::Each(each))));
            }
        }
        rules
    }

    /// The type that stands for a required field that a builder has not been given.
    pub fn marker(&self, field: &str) -> TokenStream {
        self.markers.borrow_mut().insert(field.to_owned());
        let field = ident(field);
        quote!(unset::#field)
    }

    /// The patterns and markers that the module's code has named.
    pub fn finish(self) -> TokenStream {
        let patterns = self.patterns.into_inner().into_iter().map(|(source, index)| {
            let name = pattern_name(index);
            quote!(static #name: rt::Pattern<'_> = rt::Pattern::new(#source);)
        });
        let markers: Vec<Ident> = self.markers.into_inner().iter().map(|name| ident(name)).collect();
        let unset = (!markers.is_empty()).then(|| quote!(#[doc(hidden)] pub mod unset { #(pub enum #markers {})* }));
        quote!(#(#patterns)* #unset)
    }
}

fn pattern_name(index: usize) -> Ident {
    format_ident!("PATTERN_{index}")
}

/// The static with the rules of a list or a map that holds itself, which must refer to themselves too.
pub(super) fn rules_name(id: TypeId) -> Ident {
    format_ident!("RULES_{}", id.index())
}

fn bound(rule: &Rule<'_>) -> Option<TokenStream> {
    Some(match *rule {
        Rule::Min(min) => variant!(Rule::Min(min)),
        Rule::Max(max) => variant!(Rule::Max(max)),
        Rule::MinLength(min) => variant!(Rule::MinLength(min)),
        Rule::MaxLength(max) => variant!(Rule::MaxLength(max)),
        Rule::MinItems(min) => variant!(Rule::MinItems(min)),
        Rule::MaxItems(max) => variant!(Rule::MaxItems(max)),
        Rule::OneOf(values) => variant!(Rule::OneOf(values)),
        Rule::Format(format) => variant!(Rule::Format(format)),
        Rule::Matches(_) | Rule::Each(_) => return None,
    })
}
