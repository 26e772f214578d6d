//! The Rust type of each shape, and the enums, structs and patterns that those types need.

use gx_core::rule::{Rule, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::constant::{Borrowed, Constant, variant};
use super::docs::docs;
use super::names;
use super::record::Record;
use crate::model::{Field, Presence, Shape, Tool};

/// Names that generated code uses for itself.
const RESERVED: [&str; 12] =
    ["IntoIterator", "Input", "Builder", "Output", "Row", "Self", "String", "Vec", "Option", "Result", "Into", "Box"];

/// Whether a type is written by the caller, and so has a builder, or read from a reply.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Input,
    Output,
}

/// The named types of one tool.
pub(super) struct Types<'t, 'a> {
    named: Vec<Named<'t, 'a>>,
    patterns: Vec<&'a str>,
}

struct Named<'t, 'a> {
    shape: &'t Shape<'a>,
    /// The way to it in the file, such as `owner.kind`.
    path: String,
    name: String,
    side: Side,
}

impl<'t, 'a> Types<'t, 'a> {
    pub fn of(tool: &'t Tool<'a>) -> Self {
        let mut types = Self { named: Vec::new(), patterns: Vec::new() };
        types.collect_fields(&tool.inputs, "", Side::Input);
        if let Some(schema) = &tool.output.schema {
            let is_whole = schema.shape.ty != Type::Array && matches!(schema.presence, Presence::Required);
            types.collect(&schema.shape, if is_whole { "Output" } else { "Row" }, Side::Output);
        }
        if types.named.len() > 1 {
            let paths: Vec<&str> = types.named.iter().map(|named| &*named.path).collect();
            let distinct =
                names::distinct(&paths, types.named.iter().map(|named| named.name.clone()).collect(), names::hashed);
            types.named.iter_mut().zip(distinct).for_each(|(named, name)| named.name = name);
        }
        types
    }

    fn collect_fields(&mut self, fields: &'t [Field<'a>], parent: &str, side: Side) {
        for field in fields {
            if parent.is_empty() {
                self.collect(&field.shape, field.name, side);
            } else {
                self.collect(&field.shape, &format!("{parent}.{}", field.name), side);
            }
        }
    }

    fn collect(&mut self, shape: &'t Shape<'a>, path: &str, side: Side) {
        let is_choice = shape.choices().is_some();
        if is_choice || shape.properties.is_some() {
            let name = match names::camel(path) {
                name if side == Side::Output && name == path => name,
                // Each struct's builder takes the struct's name and `Builder`.
                name if RESERVED.contains(&&*name) || name.ends_with("Builder") => format!("{name}Value"),
                name => name,
            };
            self.named.push(Named { shape, path: path.to_owned(), name, side });
        }
        let pattern = shape.pattern.as_ref().map(|pattern| pattern.source());
        self.patterns.extend(pattern.filter(|source| !is_choice && !self.patterns.contains(source)));
        shape.items.iter().for_each(|items| self.collect(items, path, side));
        shape.properties.iter().for_each(|fields| self.collect_fields(fields, path, side));
    }

    pub fn name(&self, shape: &Shape<'a>) -> Option<Ident> {
        self.named.iter().find(|named| std::ptr::eq(named.shape, shape)).map(|named| names::ident(&named.name))
    }

    pub fn of_shape(&self, shape: &Shape<'a>) -> TokenStream {
        match (self.name(shape), shape.ty) {
            (Some(name), _) => quote!(#name),
            (_, Type::String) => quote!(String),
            (_, Type::Integer) => quote!(i64),
            (_, Type::Number) => quote!(f64),
            (_, Type::Boolean) => quote!(bool),
            (_, Type::Object) => quote!(rt::Map),
            (_, Type::Array) => {
                let item = self.of_items(shape);
                quote!(Vec<#item>)
            }
        }
    }

    pub fn of_items(&self, array: &Shape<'a>) -> TokenStream {
        array.items.as_ref().map_or_else(|| quote!(rt::Value), |items| self.of_shape(items))
    }

    pub fn of_field(&self, field: &Field<'a>) -> TokenStream {
        let ty = self.of_shape(&field.shape);
        if matches!(field.presence, Presence::Optional) { quote!(Option<#ty>) } else { ty }
    }

    /// The rules that the type itself does not keep. Each value of an enum has passed them already.
    pub fn rules(&self, shape: &Shape<'a>) -> Vec<TokenStream> {
        if shape.ty == Type::String && self.name(shape).is_some() {
            return Vec::new();
        }
        let each = shape.items.as_ref().map(|items| self.rules(items)).filter(|rules| !rules.is_empty());
        let own = shape.rules().filter_map(|rule| {
            Some(match rule {
                Rule::Min(min) => variant!(Rule::Min(min)),
                Rule::Max(max) => variant!(Rule::Max(max)),
                Rule::MinLength(min) => variant!(Rule::MinLength(min)),
                Rule::MaxLength(max) => variant!(Rule::MaxLength(max)),
                Rule::MinItems(min) => variant!(Rule::MinItems(min)),
                Rule::MaxItems(max) => variant!(Rule::MaxItems(max)),
                Rule::OneOf(values) => variant!(Rule::OneOf(values)),
                Rule::Matches(pattern) => {
                    let name = pattern_name(self.patterns.iter().position(|source| *source == pattern.source())?);
                    variant!(Rule::Matches(Borrowed(&quote!(#name))))
                }
                Rule::Format(_) | Rule::Each(_) => return None,
            })
        });
        own.chain(each.map(|rules| variant!(Rule::Each(rules)))).collect()
    }

    pub fn definitions(&self) -> TokenStream {
        let types = self.named.iter().map(|Named { shape, path, name, side }| {
            let docs = docs(&shape.description.map_or_else(
                || {
                    if *side == Side::Output && !path.contains('.') {
                        "The result, or one row of it.".into()
                    } else {
                        format!("The type of {path}.")
                    }
                },
                str::to_owned,
            ));
            match &shape.properties {
                Some(fields) => Record::new(name, fields, self).definition(&docs, *side),
                None => choice(&names::ident(name), &shape.choices().unwrap_or_default(), &docs),
            }
        });
        let patterns = self.patterns.iter().enumerate().map(|(index, source)| {
            let name = pattern_name(index);
            quote!(static #name: rt::Pattern<'_> = rt::Pattern::new(#source);)
        });
        types.chain(patterns).collect()
    }
}

fn pattern_name(index: usize) -> Ident {
    format_ident!("PATTERN_{index}")
}

fn choice(name: &Ident, values: &[&str], own_docs: &TokenStream) -> TokenStream {
    let variants: Vec<Ident> = names::variants(values).iter().map(|variant| names::ident(variant)).collect();
    let variant_docs = values.iter().map(|value| docs(&format!("\"{value}\"")));
    quote! {
        #own_docs
        #[derive(Debug, Clone, Copy, PartialEq, Hash)]
        pub enum #name { #(#variant_docs #variants),* }

        rt::choice!(#name { #(#variants = #values),* });
    }
}
