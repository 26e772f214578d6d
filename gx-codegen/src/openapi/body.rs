//! The request's body, which is the input `body`.

use gx_core::media::Media;
use gx_core::template::Style;

use crate::model::request::{Body, Encoding, Part, Payload, Placeholder};
use crate::model::types::{Field, Kind, Presence, Type};
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::files::Fault;
use crate::openapi::parameters::{Declared, form_style, is_scalar};
use crate::openapi::schema::build::Schemas;
use crate::openapi::tree::JsonNode;
use crate::report::source::Span;

pub(super) const INPUT: &str = "body";
pub(super) const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

pub(super) struct RequestBody<'a> {
    pub input: Field<'a>,
    pub content_type: Option<&'a str>,
    pub payload: Payload<'a>,
}

/// One media type of a body or a reply.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub media_type: &'a str,
    /// What holds its `schema`.
    pub node: &'a JsonNode<'a>,
}

/// The media types of a body or a reply. In Swagger they are the operation's, under `swagger_key`.
pub(super) fn offers<'a>(
    description: &Description<'_, 'a>,
    endpoint: &Endpoint<'a>,
    owner: &'a JsonNode<'a>,
    swagger_key: &str,
) -> Vec<Offer<'a>> {
    if owner.has("schema") {
        let media_types = Some(description.media_types(endpoint, swagger_key)).filter(|all| !all.is_empty());
        return media_types
            .unwrap_or(vec![JSON])
            .into_iter()
            .map(|media_type| Offer { media_type, node: owner })
            .collect();
    }
    let offer =
        |node: &'a JsonNode<'a>| Offer { media_type: node.key, node: description.files.follow(node).unwrap_or(node) };
    owner.entries_of("content").iter().map(offer).collect()
}

/// Lower for the media type that gx would rather use.
pub(super) fn rank(media_type: &str) -> u8 {
    match Media::of(media_type) {
        Media::Json if is_same(media_type, JSON) => 0,
        Media::Json if !media_type.contains('*') => 1,
        Media::Json => 2,
        Media::Form => 3,
        Media::Multipart => 4,
        _ => 5,
    }
}

pub(super) fn is_same(left: &str, right: &str) -> bool {
    essence(left).eq_ignore_ascii_case(essence(right))
}

fn essence(media_type: &str) -> &str {
    media_type.split(';').next().unwrap_or_default().trim()
}

/// Reads the body of `endpoint`. `wanted` is the operation's `media_type`, and `is_filled` says which fields of a form
/// a key stands in for.
pub(super) fn read<'a>(
    description: &Description<'_, 'a>,
    endpoint: &Endpoint<'a>,
    parameters: &[Declared<'a>],
    (wanted, is_filled): (Option<&str>, impl Fn(&str) -> bool),
    schemas: &mut Schemas<'_, 'a>,
) -> Result<Option<RequestBody<'a>>, Fault> {
    let choose = |offered: &[&str]| {
        let chosen = wanted.and_then(|wanted| offered.iter().position(|own| is_same(own, wanted)));
        chosen.or_else(|| (0..offered.len()).min_by_key(|index| rank(offered[*index])))
    };
    let fields: Vec<_> = parameters.iter().filter(|own| own.location == "formData" && !is_filled(own.name)).collect();
    let owner = parameters.iter().find(|own| own.location == "body").and_then(|own| own.node);
    let owner = match owner.or(endpoint.node.get("requestBody")) {
        _ if matches!(endpoint.method, "GET" | "HEAD") => return Ok(None),
        Some(owner) => description.files.follow(owner)?,
        None if fields.is_empty() => return Ok(None),
        None => {
            let consumed = description.media_types(endpoint, "consumes");
            let consumes = |media| consumed.iter().any(|own| Media::of(own) == media);
            let has_file = fields.iter().any(|own| own.node.is_some_and(|node| node.text("type") == Some("file")));
            let offered = match consumes(Media::Multipart) {
                true if !has_file && consumes(Media::Form) => &[FORM, MULTIPART][..],
                false if !has_file => &[FORM],
                _ => &[MULTIPART],
            };
            return Ok(choose(offered).map(|index| form_data(&fields, offered[index], endpoint, schemas)));
        }
    };
    let offers = offers(description, endpoint, owner, "consumes");
    let Some(index) = choose(&offers.iter().map(|offer| offer.media_type).collect::<Vec<_>>()) else { return Ok(None) };
    let (ty, content_type, payload) = content(offers[index], owner.span, schemas)?;
    let mut ty = Type { nullable: false, description: owner.words("description").or(ty.description), ..ty };
    if let (Kind::Record { fields, .. }, Payload::Fields { .. }) = (&mut ty.kind, &payload) {
        fields.retain(|field| !is_filled(field.name));
    }
    Ok(Some(RequestBody { input: input(ty, owner.is_set("required"), schemas), content_type, payload }))
}

fn input<'a>(ty: Type<'a>, is_required: bool, schemas: &mut Schemas<'_, 'a>) -> Field<'a> {
    let (span, presence) = (ty.span, if is_required { Presence::Required } else { Presence::Optional });
    Field { name: INPUT, ty: schemas.types.add(ty), presence, server_default: None, written_default: None, span }
}

fn form_data<'a>(
    parameters: &[&Declared<'a>],
    content_type: &'a str,
    endpoint: &Endpoint<'a>,
    schemas: &mut Schemas<'_, 'a>,
) -> RequestBody<'a> {
    let fields: Vec<Field<'a>> = parameters.iter().map(|own| own.field(own.name, endpoint, schemas)).collect();
    let encoding = |(own, field): (&&Declared<'a>, &Field<'a>)| {
        let is_files = own
            .node?
            .get("items")
            .is_some_and(|items| items.text("type") == Some("file") || items.text("format") == Some("binary"));
        (!is_files && !is_scalar(field, schemas)).then_some(Encoding {
            field: own.name,
            style: form_style(own.node?, true),
            content_type: None,
        })
    };
    let payload =
        Payload::Fields { input: INPUT, encodings: parameters.iter().zip(&fields).filter_map(encoding).collect() };
    let is_required = fields.iter().any(|field| matches!(field.presence, Presence::Required));
    let ty = Type::new(Kind::Record { fields, rest: None }, endpoint.node.span);
    RequestBody { input: input(ty, is_required, schemas), content_type: Some(content_type), payload }
}

fn content<'a>(
    Offer { media_type, node }: Offer<'a>,
    span: Span,
    schemas: &mut Schemas<'_, 'a>,
) -> Result<(Type<'a>, Option<&'a str>, Payload<'a>), Fault> {
    if !gx_core::wire::fits_header(media_type) {
        return Err(Fault::new(node.span, "this media type cannot stand in a header", "correct it with an overlay"));
    }
    let (media, is_wildcard) = (Media::of(media_type), media_type.contains('*'));
    let stated = node.get("itemSchema").or(node.get("schema")).map(|schema| schemas.build(schema));
    let stated = stated.unwrap_or(Type::new(Kind::Any, span));
    let kind = schemas.kind_of(&stated).clone();
    let plain = |kind| Type { description: stated.description, ..Type::new(kind, span) };
    let placeholder = Placeholder { input: INPUT, style: Style::Plain, quote: None, span };
    let whole = Payload::Body(Body::Text(vec![Part::Input(placeholder)]));
    let content_type = (!is_wildcard).then_some(media_type);
    let ty = match (media, kind) {
        (_, Kind::Bytes) => return Ok((stated, content_type, whole)),
        (Media::Json, _) if essence(media_type).to_ascii_lowercase().ends_with("merge-patch+json") => {
            return Ok((schemas.merge_patch(stated), content_type, whole));
        }
        (Media::Json, _) => return Ok((stated, content_type.or(Some(JSON)), whole)),
        (
            Media::Form | Media::Multipart,
            kind @ (Kind::Any | Kind::Map(_) | Kind::Record { .. } | Kind::Union { .. }),
        ) => {
            let encodings = node.entries_of("encoding").iter().filter_map(encoding).collect();
            let ty = if matches!(kind, Kind::Any) { plain(Kind::Map(None)) } else { stated };
            return Ok((ty, content_type.or(Some(MULTIPART)), Payload::Fields { input: INPUT, encodings }));
        }
        (Media::Lines, Kind::List(_) | Kind::String) if !node.has("itemSchema") => stated,
        (Media::Lines, _) => {
            let description = stated.description;
            Type { description, ..Type::new(Kind::List(Some(schemas.types.add(stated))), span) }
        }
        (Media::Text | Media::Xml | Media::Form | Media::Events, Kind::String) => stated,
        (Media::Text, Kind::Boolean | Kind::Integer | Kind::Unsigned | Kind::Number | Kind::Decimal) => stated,
        // gx writes no XML or CSV from fields, so the caller gives the text.
        (Media::Text | Media::Xml | Media::Form | Media::Events, _) => plain(Kind::String),
        (_, Kind::String) if is_wildcard => return Ok((stated, Some("text/plain"), whole)),
        (_, Kind::String) => Type { description: stated.description, ..schemas.text_or_bytes(span) },
        (Media::Unlabelled, kind) if is_wildcard && !matches!(kind, Kind::Any) => {
            return Ok((stated, Some(JSON), whole));
        }
        _ => plain(Kind::Bytes),
    };
    Ok((ty, content_type, whole))
}

fn encoding<'a>(node: &JsonNode<'a>) -> Option<Encoding<'a>> {
    // Of several types, or a wildcard, only the value can say which it is.
    let content_type =
        node.words("contentType").filter(|own| !own.contains([',', '*']) && gx_core::wire::fits_header(own));
    let style = match content_type.map(Media::of) {
        _ if node.has("style") || node.has("explode") => form_style(node, false),
        Some(Media::Json) => Style::Json,
        Some(_) => Style::Repeated,
        None => return None,
    };
    Some(Encoding { field: node.key, style, content_type })
}
