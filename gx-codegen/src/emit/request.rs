//! The statements that write an input into a request.

use std::net::IpAddr;

use gx_core::host::HostRule;
use gx_core::json::Value;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::record::Record;
use crate::model::{Body, Part, Payload, Request, Style, Template};

pub(super) fn statements(request: &Request<'_>, input: &Record<'_, '_>) -> TokenStream {
    let method = format_ident!("{}", request.method.to_ascii_uppercase());
    let port = request.port.map(|port| format!(":{port}")).unwrap_or_default();
    let start = match request.host {
        HostRule::Vault(name) => quote!(vault(rt::Method::#method, #name, #port)),
        host => {
            let is_ipv6 = matches!(host, HostRule::Address(IpAddr::V6(_)));
            let origin = if is_ipv6 { format!("https://[{host}]{port}") } else { format!("https://{host}{port}") };
            quote!(new(rt::Method::#method, #origin))
        }
    };
    let path = parts(&request.path, input);
    let pair = |name: &str, value: &Template<'_>| {
        let value = parts(value, input);
        quote!((#name, #value))
    };
    let query = request.query.iter().map(|(name, value)| match &value[..] {
        [Part::Input(only, Style::Plain)] => {
            let value = input.access(only);
            quote!(query_input(#name, #value))
        }
        _ => {
            let arguments = pair(name, value);
            quote!(query #arguments)
        }
    });
    let headers = request.headers.iter().map(|(name, value)| match &value[..] {
        [Part::Text(text)] => quote!(fixed_header(#name, #text)),
        _ => {
            let arguments = pair(name, value);
            quote!(header #arguments)
        }
    });
    let payload = request.body.as_ref().map(|payload| match payload {
        Payload::Json(json) => {
            let json = body(json, input);
            quote!(request.json(#json);)
        }
        Payload::Form(fields) => {
            let fields = fields.iter().map(|(name, value)| pair(name, value));
            quote!(request.form(&[#(#fields),*]);)
        }
    });
    quote! {
        let mut request = rt::Writer::#start;
        request.path(#path);
        #(request.#query;)*
        #(request.#headers;)*
        #payload
        request
    }
}

fn parts(template: &Template<'_>, input: &Record<'_, '_>) -> TokenStream {
    let parts = template.iter().map(|part| match part {
        Part::Text(text) => quote!(rt::Part::Text(#text)),
        Part::Key(name) => quote!(rt::Part::Key(#name)),
        Part::Input(name, style) => {
            let value = input.access(name);
            match style {
                Style::Plain => quote!(rt::Part::Input(#name, #value)),
                Style::Slashed => quote!(rt::Part::Slashed(#name, #value)),
                Style::Csv => quote!(rt::Part::Csv(#name, #value)),
            }
        }
    });
    quote!(&[#(#parts),*])
}

fn body(json: &Body<'_>, input: &Record<'_, '_>) -> TokenStream {
    match json {
        Body::Fixed(value) => {
            let text = value.to_json();
            quote!(rt::Body::Fixed(#text))
        }
        Body::Input(name) => {
            let value = input.access(name);
            quote!(rt::Body::Input(#value))
        }
        Body::Text(template) => {
            let parts = parts(template, input);
            quote!(rt::Body::Text(#parts))
        }
        Body::List(items) => {
            let items = items.iter().map(|item| body(item, input));
            quote!(rt::Body::List(&[#(#items),*]))
        }
        Body::Object(members) => {
            let keys = members.iter().map(|(key, _)| Value::string(key).to_json() + ":");
            let values = members.iter().map(|(_, value)| body(value, input));
            quote!(rt::Body::Object(&[#((#keys, #values)),*]))
        }
    }
}
