//! The tools of a folder, as `gx list` shows them.

use gx_core::template::Style;

use crate::model::api::{Action, Operation};
use crate::model::imported::{Source, SourceParameter};
use crate::model::request::{Body, Location, Origin, Part, Payload, Request};

/// One tool.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Listed {
    /// The name in a registry.
    pub name: String,
    /// What the tool does.
    pub description: String,
    /// `None` for a function tool.
    pub method: Option<String>,
    /// What follows the base URL, or else the whole URL, without the query.
    pub path: Option<String>,
    /// Where the request sends each input.
    pub parameters: Vec<ListedParameter>,
}

/// One place where a request sends an input.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ListedParameter {
    /// `path`, `query`, `header`, `cookie`, `form`, `multipart` or `body`.
    pub location: &'static str,
    /// The name that the server knows.
    pub name: String,
    /// The input's name.
    pub input: String,
}

pub(crate) fn listed(operation: &Operation<'_>) -> Listed {
    let request = if let Action::Request(request) = &operation.action { Some(request) } else { None };
    Listed {
        name: operation.name.into(),
        description: operation.description.into(),
        method: request.map(|request| request.method.into()),
        path: operation.source.as_ref().map(|source| source.path.into()).or(request.map(path)),
        parameters: operation.source.as_ref().map(described).or_else(|| request.map(parameters)).unwrap_or_default(),
    }
}

fn described(source: &Source<'_>) -> Vec<ListedParameter> {
    let listed = |own: &SourceParameter<'_>| ListedParameter {
        location: own.location,
        name: own.name.into(),
        input: own.input.into(),
    };
    source.parameters.iter().map(listed).collect()
}

fn path(request: &Request<'_>) -> String {
    let origin = match request.origin {
        Origin::Host(host, None) => format!("https://{host}"),
        Origin::Host(host, Some(port)) => format!("https://{host}:{port}"),
        Origin::Base | Origin::Server(_) => String::new(),
    };
    let written = request.path.iter().map(|part| match part {
        Part::Text(text) | Part::Url(text) => (*text).to_owned(),
        Part::Input(own) if own.style == Style::Slashed => format!("{{+{}}}", own.input),
        Part::Input(own) => format!("{{{}}}", own.input),
        Part::Key(name, _) => format!("{{{{secret:{name}}}}}"),
    });
    std::iter::once(origin).chain(written).collect()
}

fn parameters(request: &Request<'_>) -> Vec<ListedParameter> {
    let mut found = Vec::new();
    add(&mut found, Location::Path, None, &request.path);
    let payload = match &request.payload {
        Some(Payload::Form(fields)) => (Location::Form, &fields[..]),
        Some(Payload::Multipart(parts)) => (Location::Multipart, &parts[..]),
        _ => (Location::Body, &[][..]),
    };
    for (location, all) in [(Location::Query, &request.query[..]), (Location::Header, &request.headers), payload] {
        all.iter().for_each(|own| add(&mut found, location, Some(&own.name.decoded()), &own.value));
    }
    match &request.payload {
        Some(Payload::Body(body)) => add_body(&mut found, None, body),
        Some(Payload::Fields { input, .. }) => {
            found.push(ListedParameter { location: "body", name: (*input).into(), input: (*input).into() });
        }
        _ => {}
    }
    found
}

/// A value in a body goes by the key that it stands under.
fn add_body(found: &mut Vec<ListedParameter>, key: Option<&str>, body: &Body<'_>) {
    match body {
        Body::Fixed(_) => {}
        Body::Text(parts) => add(found, Location::Body, key, parts),
        Body::List(items) => items.iter().for_each(|item| add_body(found, key, item)),
        Body::Object(entries) => entries.iter().for_each(|(key, value)| add_body(found, Some(key), value)),
    }
}

fn add(found: &mut Vec<ListedParameter>, location: Location, name: Option<&str>, parts: &[Part<'_>]) {
    let location = match location {
        Location::Path => "path",
        Location::Query => "query",
        Location::Header => "header",
        Location::Form => "form",
        Location::Multipart => "multipart",
        Location::Body => "body",
    };
    for part in parts {
        let Part::Input(own) = part else { continue };
        let parameter = ListedParameter { location, name: name.unwrap_or(own.input).into(), input: own.input.into() };
        if !found.contains(&parameter) {
            found.push(parameter);
        }
    }
}
