//! An operation's parameters: which are inputs, and how each is written into the path, query or headers.

use std::collections::{HashMap, HashSet};

use gx_core::media::Media;
use gx_core::template::Style;
use gx_core::text::abridged;
use gx_core::wire::{is_managed_header, push_encoded};

use crate::model::request::{Name, Parameter, Part, Placeholder, Request, Template};
use crate::model::types::{Field, Kind, Presence, Type};
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::files::Fault;
use crate::openapi::naming;
use crate::openapi::schema::build::Schemas;
use crate::openapi::tree::JsonNode;
use crate::read::quotes::mark_quoted;

const LOCATIONS: [&str; 7] = ["path", "query", "querystring", "header", "cookie", "formData", "body"];
/// Headers that follow from the body and the replies, or that hold a key.
const NO_INPUTS: [&str; 3] = ["accept", "authorization", "content-type"];

/// A parameter as the description has it.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub location: &'static str,
    pub name: &'a str,
    /// `None` for a placeholder of the path that nothing declares.
    pub node: Option<&'a JsonNode<'a>>,
}

/// The location and name of a parameter that the API or a key fills. With no location, it is filled anywhere.
pub(super) type Filled<'a> = (Option<&'a str>, &'a str);

pub(super) fn is_filled(filled: &[Filled<'_>], location: &str, name: &str) -> bool {
    let is_named = |own: &str| if location == "header" { own.eq_ignore_ascii_case(name) } else { own == name };
    location != "path" && filled.iter().any(|(at, own)| at.is_none_or(|at| at == location) && is_named(own))
}

/// The parameters of `endpoint`: those of its path, where its own do not replace them, and then its own.
pub(super) fn declared<'a>(
    description: &Description<'_, 'a>,
    endpoint: &Endpoint<'a>,
) -> Result<Vec<Declared<'a>>, Fault> {
    let (mut all, mut positions) = (Vec::new(), HashMap::new());
    let lists = [endpoint.item, endpoint.node].into_iter().filter_map(|owner| owner.get("parameters"));
    let lists = lists.map(|list| description.files.follow(list)).collect::<Result<Vec<_>, _>>()?;
    for listed in lists.into_iter().flat_map(JsonNode::items) {
        let node = description.files.follow(listed)?;
        let name = node.get("name").and_then(|name| name.spelling(description.files.arena));
        let (location, name) = match (LOCATIONS.into_iter().find(|own| node.text("in") == Some(own)), name) {
            (Some("body"), _) => ("body", "body"),
            (Some(location), Some(name)) => (location, name),
            _ => {
                return Err(Fault::new(
                    node.span,
                    "this parameter lacks its `name` or a valid `in`",
                    "add it with an overlay",
                ));
            }
        };
        let key = (location, if location == "header" { name.to_ascii_lowercase() } else { name.into() });
        let declared = Declared { location, name, node: Some(node) };
        match *positions.entry(key).or_insert(all.len()) {
            new if new == all.len() => all.push(declared),
            known => all[known] = declared,
        }
    }
    let used: Vec<&str> = naming::placeholders(sent_path(endpoint)).filter_map(|(_, name)| name).collect();
    let names: HashSet<&str> = used.iter().flat_map(|name| [*name, bare(name)]).collect();
    all.retain(|own| own.location != "path" || names.contains(own.name));
    for (_, name) in naming::placeholders(split_query(endpoint).0) {
        let is_known = |name: &str| positions.contains_key(&("path", name.into()));
        if let Some(name) = name.filter(|name| !is_known(name)).map(bare).filter(|name| !is_known(name)) {
            positions.insert(("path", name.into()), 0);
            all.push(Declared { location: "path", name, node: None });
        }
    }
    Ok(all)
}

fn sent_path<'a>(endpoint: &Endpoint<'a>) -> &'a str {
    endpoint.path.split('#').next().unwrap_or_default()
}

fn split_query<'a>(endpoint: &Endpoint<'a>) -> (&'a str, &'a str) {
    let path = sent_path(endpoint);
    // `{?page,size}` lists query parameters, which are declared as well.
    let path = path.split_once("{?").map_or(path, |(path, _)| path);
    path.split_once('?').unwrap_or((path, ""))
}

/// The name in `{+path}`, `{proxy+}` or `{*rest}`, each of which keeps its slashes.
fn bare(placeholder: &str) -> &str {
    placeholder.trim_matches(['+', '*'])
}

impl<'a> Declared<'a> {
    /// Whether it is an input of its own, unless a key or the API fills it.
    pub fn is_input(&self) -> bool {
        match self.location {
            "body" | "formData" => false,
            "header" => {
                !is_managed_header(self.name) && !NO_INPUTS.iter().any(|own| own.eq_ignore_ascii_case(self.name))
            }
            _ => true,
        }
    }

    /// It, as the input or field called `name`.
    pub fn field(&self, name: &'a str, endpoint: &Endpoint<'a>, schemas: &mut Schemas<'_, 'a>) -> Field<'a> {
        let span = self.node.unwrap_or(endpoint.node).span;
        // In Swagger, a parameter is its own schema.
        let schema = self.node.and_then(|node| {
            let in_content = node.entries_of("content").first().and_then(|content| content.get("schema"));
            node.get("schema").or(in_content).or(node.has("type").then_some(node))
        });
        let ty = schema.map_or(Type::new(Kind::String, span), |schema| schemas.build(schema));
        let description = self.node.and_then(|node| node.words("description")).or(ty.description);
        let is_required = self.location == "path" || self.node.is_some_and(|node| node.is_set("required"));
        Field {
            name,
            // No parameter can carry `null`.
            ty: schemas.types.add(Type { nullable: false, description, ..ty }),
            presence: if is_required { Presence::Required } else { Presence::Optional },
            server_default: schema.and_then(|schema| schemas.default_of(schema)),
            written_default: None,
            span,
        }
    }
}

/// The style that `style`, `explode` or `collectionFormat` give a query parameter or a form's field.
pub(super) fn form_style(node: &JsonNode<'_>, is_swagger: bool) -> Style<'static> {
    let explode = node.get("explode").and_then(JsonNode::as_bool);
    match (node.text("collectionFormat").or(node.text("style")), explode) {
        (Some("multi"), _) => Style::Repeated,
        (Some("deepObject"), _) => Style::Brackets,
        (_, Some(true)) => Style::Spread,
        (Some("ssv" | "spaceDelimited"), _) => Style::Joined(" ", " "),
        (Some("pipes" | "pipeDelimited"), _) => Style::Joined("|", "|"),
        (Some("tsv"), _) => Style::Joined("\t", "\t"),
        (Some("csv"), _) | (_, Some(false)) => Style::Joined(",", ","),
        _ if is_swagger => Style::Joined(",", ","),
        _ => Style::Spread,
    }
}

/// Whether a value of this type is one word, whatever its style.
pub(super) fn is_scalar(field: &Field<'_>, schemas: &Schemas<'_, '_>) -> bool {
    let kind = &schemas.types[schemas.types.resolve(field.ty)].kind;
    matches!(
        kind,
        Kind::String | Kind::Bytes | Kind::Boolean | Kind::Integer | Kind::Unsigned | Kind::Number | Kind::Decimal
    )
}

/// Fills the path, query and headers of `request` from `inputs`.
pub(super) fn write<'a>(
    description: &Description<'_, 'a>,
    endpoint: &Endpoint<'a>,
    inputs: &[(Declared<'a>, Field<'a>)],
    schemas: &Schemas<'_, 'a>,
    request: &mut Request<'a>,
) -> Result<(), Fault> {
    let (arena, span) = (description.files.arena, endpoint.node.span);
    let value = |(own, field): &(Declared<'a>, Field<'a>), keeps_slashes: bool| {
        let is_scalar = is_scalar(field, schemas);
        let (prefix, style) = match own.node {
            Some(node) => style(own, node, is_scalar, description),
            None => ("", Style::Plain),
        };
        let says_so = |node: &JsonNode<'_>| node.is_set("allowReserved") || node.is_set("x-multi-segment");
        let keeps_slashes = own.location == "path" && is_scalar && (keeps_slashes || own.node.is_some_and(says_so));
        let style = if keeps_slashes { Style::Slashed } else { style };
        let text = if own.location == "path" { Part::Url(prefix) } else { Part::Text(prefix) };
        let input = Part::Input(Placeholder { input: field.name, style, quote: None, span: field.span });
        (!prefix.is_empty()).then_some(text).into_iter().chain([input]).collect::<Template<'a>>()
    };
    let in_path: HashMap<&str, _> =
        inputs.iter().filter(|(own, _)| own.location == "path").map(|own| (own.0.name, own)).collect();
    let template = |text: &'a str| {
        let mut parts = Template::new();
        for (text, name) in naming::placeholders(text) {
            parts.extend((!text.is_empty()).then_some(Part::Url(text)));
            if let Some(name) = name {
                parts.extend(
                    in_path
                        .get(name)
                        .map(|own| value(own, false))
                        .or_else(|| Some(value(in_path.get(bare(name))?, true)))?,
                );
            }
        }
        // OData writes keys as `Accounts('{id}')`, and doubles a quote inside one.
        mark_quoted(&mut parts, false);
        for part in &mut parts {
            match part {
                Part::Input(own) if own.quote.is_some() && own.style == Style::Plain => own.style = Style::Double,
                _ => {}
            }
        }
        Some(parts)
    };

    let (path, query) = split_query(endpoint);
    let is_dots = |segment: &str| matches!(&*segment.to_ascii_lowercase().replace("%2e", "."), "." | "..");
    if endpoint.path.contains(|c: char| c.is_control() || c == '\\') || path.split('/').any(is_dots) {
        return Err(Fault::new(
            span,
            "its path has a `.` or `..` segment, a backslash or a control character",
            "correct it with an overlay",
        ));
    }
    let path = if path.starts_with('/') || path.is_empty() { path } else { arena.alloc_str(&format!("/{path}")) };
    request.path = template(path).unwrap_or_default();
    for entry in query.split('&').filter(|entry| !entry.is_empty()) {
        let (name, rest) = entry.split_at(entry.find('=').map_or(entry.len(), |sign| sign + 1));
        // A placeholder that is no path parameter stands for a query parameter.
        if let Some(value) = template(rest).filter(|_| !name.contains('{')) {
            request.query.push(Parameter { name: Name::Url(name), value, span });
        }
    }
    for input @ (own, field) in inputs {
        let parameter = |name| Parameter { name: Name::Text(name), value: value(input, false), span: field.span };
        match own.location {
            "query" | "querystring" => request.query.push(parameter(own.name)),
            "header" | "cookie" if http::HeaderName::from_bytes(own.name.as_bytes()).is_err() => {
                let message = format!("`{}` cannot be the name of a {}", abridged(own.name, 60), own.location);
                return Err(Fault::new(field.span, message, "correct it with an overlay"));
            }
            "header" => request.headers.push(parameter(own.name)),
            "cookie" => request.headers.push(parameter("Cookie")),
            _ => {}
        }
    }
    Ok(())
}

/// The names that the path's own `?…` gives a value.
pub(super) fn fixed_query<'a>(endpoint: &Endpoint<'a>) -> impl Iterator<Item = &'a str> {
    split_query(endpoint).1.split('&').filter(|entry| !entry.contains('{')).filter_map(|entry| entry.split('=').next())
}

/// The text before a parameter's value, and how the value is written.
fn style<'a>(
    own: &Declared<'a>,
    node: &JsonNode<'a>,
    is_scalar: bool,
    description: &Description<'_, 'a>,
) -> (&'a str, Style<'a>) {
    let matrix = || {
        let mut text = String::from(";");
        push_encoded(&mut text, own.name);
        &*description.files.arena.alloc_str(&(text + "="))
    };
    let content = node.entries_of("content").first().map(|content| Media::of(content.key));
    let (prefix, style) = match (own.location, node.text("style"), node.is_set("explode")) {
        ("cookie", ..) => (&*description.files.arena.alloc_str(&format!("{}=", own.name)), Style::Joined(",", ",")),
        ("querystring", ..) => ("", Style::Spread),
        ("query", ..) => ("", form_style(node, description.is_swagger)),
        (_, Some("label"), true) => (".", Style::Joined(".", "=")),
        (_, Some("label"), false) => (".", Style::Joined(",", ",")),
        (_, Some("matrix"), false) => (matrix(), Style::Joined(",", ",")),
        (_, Some("matrix"), true) if is_object(node, description) => (";", Style::Joined(";", "=")),
        (_, Some("matrix"), true) => (matrix(), Style::Joined(matrix(), "=")),
        (_, _, true) => ("", Style::Joined(",", "=")),
        _ if let style @ Style::Joined(..) = form_style(node, true) => ("", style),
        _ => ("", Style::Joined(",", ",")),
    };
    match content {
        Some(Media::Json) => (prefix, Style::Json),
        _ => (prefix, if is_scalar { Style::Plain } else { style }),
    }
}

fn is_object<'a>(parameter: &JsonNode<'a>, description: &Description<'_, 'a>) -> bool {
    let schema = parameter.get("schema").and_then(|schema| description.files.follow(schema).ok());
    schema.is_some_and(|schema| schema.text("type") == Some("object") || schema.has("properties"))
}
