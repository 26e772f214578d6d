//! A request as the constant template that the runtime fills, with its own text spelled for the wire.

use std::net::IpAddr;

use gx_core::host::HostRule;
use gx_core::json::Value;
use gx_core::media::Media;
use gx_core::template::Style;
use gx_core::wire::{encoded, push_encoded};
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::constant::{Constant, variant};
use crate::model::request::{Body, Name, Origin, Parameter, Part, Payload, Placeholder, Request, Template};
use crate::model::types::{Field, Kind, Types};

/// Some servers answer `*/*` with XML or HTML.
const ACCEPT_JSON: &str = "application/json, application/*;q=0.5";

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Url,
    Header,
    /// How its text is escaped shows only once its content type is known.
    Body,
}

pub(super) fn template<'a>(
    request: &Request<'a>,
    inputs: &[Field<'a>],
    types: &Types<'a>,
    reads_json: bool,
) -> TokenStream {
    let header = |name: &str| {
        request.headers.iter().find(|own| matches!(own.name, Name::Text(own) if own.eq_ignore_ascii_case(name)))
    };
    let is_json = header("content-type")
        .is_none_or(|own| matches!(own.value[..], [Part::Text(own)] if Media::of(own) == Media::Json));
    let writer = RequestWriter { inputs, types, is_json };
    let (method, origin, path) =
        (request.method, origin(request.origin), writer.parts(&request.path, Destination::Url));
    let query = request.query.iter().map(|own| writer.parameter(own, Destination::Url));
    let accept = (reads_json && header("accept").is_none())
        .then(|| quote!(rt::Parameter::Parts("accept", &[rt::Part::Verbatim(#ACCEPT_JSON)])));
    let headers = request.headers.iter().map(|own| writer.parameter(own, Destination::Header)).chain(accept);
    let payload =
        request.payload.as_ref().map(|payload| writer.payload(payload)).map(|payload| quote!(&#payload)).tokens();
    quote! {
        rt::Template { method: #method, origin: #origin, path: #path, query: &[#(#query),*], headers: &[#(#headers),*], payload: #payload }
    }
}

fn origin(origin: Origin<'_>) -> TokenStream {
    let Origin::Host(host, port) = origin else { return variant!(Origin::Base) };
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    match host {
        HostRule::Vault(name) => variant!(Origin::Vault(name, port)),
        HostRule::Address(IpAddr::V6(_)) => variant!(Origin::Fixed(format!("https://[{host}]{port}"))),
        _ => variant!(Origin::Fixed(format!("https://{host}{port}"))),
    }
}

struct RequestWriter<'w, 'a> {
    inputs: &'w [Field<'a>],
    types: &'w Types<'a>,
    /// Whether a `body` is certain to be written as JSON.
    is_json: bool,
}

impl<'a> RequestWriter<'_, 'a> {
    fn position(&self, input: &str) -> usize {
        self.inputs.iter().position(|field| field.name == input).unwrap_or(usize::from(u16::MAX))
    }

    /// The position of the input that is all of `template`, with no modifier.
    fn whole(&self, template: &Template<'a>) -> Option<usize> {
        match template[..] {
            [Part::Input(Placeholder { input, style: Style::Plain, .. })] => Some(self.position(input)),
            _ => None,
        }
    }

    fn parts(&self, template: &Template<'a>, place: Destination) -> TokenStream {
        let parts = template.iter().map(|part| match (part, place) {
            (Part::Url(text), _) => variant!(Part::Verbatim(legal_in_url(text))),
            (Part::Text(text), Destination::Url) => variant!(Part::Verbatim(encoded(text))),
            (Part::Text(text), Destination::Header) => variant!(Part::Verbatim(text)),
            (Part::Text(text), Destination::Body) => variant!(Part::Text(text)),
            (Part::Key(name, _), _) => variant!(Part::Key(name)),
            (Part::Input(Placeholder { input, style: Style::Plain, quote: None, .. }), _) => {
                variant!(Part::Input(self.position(input)))
            }
            (Part::Input(own), _) => variant!(Part::Styled(self.position(own.input), own.style, own.quote)),
        });
        quote!(&[#(#parts),*])
    }

    fn parameter(&self, parameter: &Parameter<'a>, place: Destination) -> TokenStream {
        let name = match parameter.name {
            Name::Url(name) if let Some(name) = name.strip_suffix('=') => legal_in_url(name),
            Name::Url(name) => return variant!(Parameter::Flag(legal_in_url(name))),
            Name::Text(name) if place == Destination::Url => encoded(name),
            Name::Text(name) => name.to_owned(),
        };
        match self.whole(&parameter.value) {
            Some(position) => variant!(Parameter::Input(name, position)),
            None => variant!(Parameter::Parts(name, self.parts(&parameter.value, place))),
        }
    }

    fn payload(&self, payload: &Payload<'a>) -> TokenStream {
        let fields = |fields: &[Parameter<'a>]| {
            fields.iter().map(|own| self.parameter(own, Destination::Body)).collect::<Vec<_>>()
        };
        match payload {
            Payload::Body(body) => variant!(Payload::Body(self.body(body))),
            Payload::Form(own) => variant!(Payload::Form(fields(own))),
            Payload::Multipart(own) => variant!(Payload::Multipart(fields(own))),
            Payload::Fields { input, encodings } => {
                let encodings = encodings.iter().map(|own| {
                    let (field, style, content_type) = (own.field, own.style.tokens(), own.content_type.tokens());
                    quote!(rt::Encoding(#field, #style, #content_type))
                });
                variant!(Payload::Fields(self.position(input), encodings.collect::<Vec<_>>()))
            }
        }
    }

    fn body(&self, body: &Body<'a>) -> TokenStream {
        match body {
            Body::Fixed(value) => self.fixed(value),
            Body::Text(template) => match self.whole(template) {
                Some(position) => variant!(Body::Input(position)),
                None => variant!(Body::Text(self.parts(template, Destination::Body))),
            },
            Body::List(items) => {
                let written: Vec<TokenStream> = items.iter().map(|item| self.body(item)).collect();
                if items.iter().any(|item| self.is_object(item)) {
                    variant!(Body::List(written))
                } else {
                    variant!(Body::Row(written))
                }
            }
            Body::Object(entries) => {
                variant!(Body::Object(entries.iter().map(|(key, value)| (*key, self.body(value))).collect::<Vec<_>>()))
            }
        }
    }

    fn is_object(&self, body: &Body<'a>) -> bool {
        let is_object = |id| matches!(self.types[self.types.resolve(id)].kind, Kind::Record { .. } | Kind::Map(_));
        match body {
            Body::Text(template) => {
                self.whole(template).and_then(|position| self.inputs.get(position)).is_some_and(|input| {
                    match &self.types[self.types.resolve(input.ty)].kind {
                        Kind::Union { members, .. } => members.iter().all(|member| is_object(member.ty)),
                        _ => is_object(input.ty),
                    }
                })
            }
            _ => matches!(body, Body::Object(_) | Body::Fixed(Value::Object(_))),
        }
    }

    /// A value stays one piece of JSON text, unless it may have to be written as a form, as lines or as text.
    fn fixed(&self, value: &Value) -> TokenStream {
        match value {
            Value::String(text) if !self.is_json => variant!(Body::Text([variant!(Part::Text(&**text))])),
            Value::Array(items) if !self.is_json && !items.is_empty() => {
                variant!(Body::Row(items.iter().map(|item| self.fixed(item)).collect::<Vec<_>>()))
            }
            Value::Object(object) if !self.is_json && !object.is_empty() => {
                variant!(Body::Object(
                    object.iter().map(|(key, value)| (&**key, self.fixed(value))).collect::<Vec<_>>()
                ))
            }
            _ => variant!(Body::Fixed(value.to_json())),
        }
    }
}

/// Encodes only what cannot stand in a URL, so that the author's own `%2F`, `:` and `,` stay.
fn legal_in_url(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let starts_escape =
            || text.as_bytes().get(offset + 1..offset + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
        if character.is_ascii_lowercase()
            || "/!$&()*+,;=:@?[]".contains(character)
            || character == '%' && starts_escape()
        {
            out.push(character);
        } else {
            push_encoded(&mut out, character.encode_utf8(&mut [0; 4]));
        }
    }
    out
}
