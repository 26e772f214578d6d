//! `request.body`, `request.form` and `request.multipart`

use gx_core::json::Value;
use gx_core::media::Media;

use crate::model::request::{Body, Location, Part, Payload};
use crate::read::parameters::parameters;
use crate::read::reader::{Entry, all};
use crate::read::template::{Syntax, Templates};
use crate::read::url::pairs;
use crate::read::value::json;
use crate::yaml::Kind;

/// `media` is the kind of the `Content-Type` that the tool sets.
pub(crate) fn payload<'a>(
    templates: &Templates<'_, '_, 'a>,
    entry: Entry<'a>,
    media: Option<Media>,
) -> Option<Payload<'a>> {
    let cx = templates.cx;
    match (entry.name, entry.value.kind, media) {
        ("form", ..) => {
            cx.addition(entry.key, "request.form");
            parameters(templates, entry, Location::Form).map(Payload::Form)
        }
        ("multipart", ..) => {
            cx.addition(entry.key, "request.multipart");
            parameters(templates, entry, Location::Multipart).map(Payload::Multipart)
        }
        (_, Kind::Null, _) => cx.error(entry, "`body` is empty", "remove it, or write `{}` to send an empty object"),
        (_, Kind::Map(_), Some(Media::Form)) => parameters(templates, entry, Location::Form).map(Payload::Form),
        // Filled as plain text, a value with `&` in it would add a field of its own.
        (_, Kind::Text(text), Some(Media::Form)) if text.contains('=') && templates.first_input(text).is_some() => {
            pairs(templates, cx.span(entry.value), text.trim_end(), Location::Form).map(Payload::Form)
        }
        (_, Kind::Text(_), Some(Media::Xml)) => body(templates, entry, Syntax::Xml).map(Payload::Body),
        _ => body(templates, entry, Syntax::Plain).map(Payload::Body),
    }
}

/// Whatever holds no placeholder becomes one fixed value.
fn body<'a>(templates: &Templates<'_, '_, 'a>, entry: Entry<'a>, syntax: Syntax) -> Option<Body<'a>> {
    let cx = templates.cx;
    let fixed = |body: &Body<'a>| if let Body::Fixed(value) = body { Some(value.clone()) } else { None };
    Some(match entry.value.kind {
        Kind::Text(text) => {
            let parts = templates.template(cx.span(entry.value), text, Location::Body, syntax)?;
            match parts[..] {
                [] => Body::Fixed(Value::string("")),
                [Part::Text(text)] => Body::Fixed(Value::string(text)),
                _ => Body::Text(parts),
            }
        }
        Kind::List(items) => {
            let items = all(items.iter().map(|item| body(templates, entry.item(*item), syntax)))?;
            items.iter().map(fixed).collect::<Option<Value>>().map_or(Body::List(items), Body::Fixed)
        }
        Kind::Map(_) => {
            let member =
                |own: Entry<'a>| templates.fixed_name(cx.span(own.key), own.name).and(body(templates, own, syntax));
            let members = all(cx.map(entry)?.into_iter().map(|own| Some((own.name, member(own)?))))?;
            let values: Option<Vec<_>> =
                members.iter().map(|(name, body)| Some(((*name).to_owned(), fixed(body)?))).collect();
            values.map_or(Body::Object(members), |values| Body::Fixed(Value::object(values)))
        }
        _ => Body::Fixed(json(cx, entry)?),
    })
}
