//! `request.body`, `request.form` and `request.multipart`

use gx_core::json::Value;
use gx_core::media::Media;

use crate::model::request::{Body, Location, Name, Part, Payload};
use crate::read::parameters::parameters;
use crate::read::reader::Entry;
use crate::read::template::{Syntax, Templates};
use crate::read::url::pairs;
use crate::read::value::json;
use crate::yaml::Content;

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
            Some(Payload::Form(parameters(templates, entry, Location::Form)))
        }
        ("multipart", ..) => {
            cx.addition(entry.key, "request.multipart");
            Some(Payload::Multipart(parameters(templates, entry, Location::Multipart)))
        }
        (_, Content::Null, _) => cx.error(entry, "`body` is empty", "remove it, or write `{}` to send an empty object"),
        (_, Content::Map(_), Some(Media::Form)) => Some(Payload::Form(parameters(templates, entry, Location::Form))),
        // Filled as plain text, a value with `&` in it would add a field of its own.
        (_, Content::Text(text), Some(Media::Form)) if text.contains('=') && templates.first_input(text).is_some() => {
            let mut fields = pairs(templates, cx.span(entry.value), text.trim_end(), Location::Form);
            for field in &mut fields {
                let Name::Url(name) = field.name else { continue };
                let decoded = url::form_urlencoded::parse(name.as_bytes()).next().unwrap_or_default().0;
                field.name = Name::Text(cx.context.keep(&decoded));
            }
            Some(Payload::Form(fields))
        }
        (_, Content::Text(_), Some(Media::Xml)) => body(templates, entry, Syntax::Xml).map(Payload::Body),
        _ => body(templates, entry, Syntax::Plain).map(Payload::Body),
    }
}

/// Whatever holds no placeholder becomes one fixed value. A faulty item or entry is left out.
fn body<'a>(templates: &Templates<'_, '_, 'a>, entry: Entry<'a>, syntax: Syntax) -> Option<Body<'a>> {
    let cx = templates.cx;
    let fixed = |body: &Body<'a>| if let Body::Fixed(value) = body { Some(value.clone()) } else { None };
    Some(match entry.value.kind {
        Content::Text(text) => {
            let parts = templates.template(cx.span(entry.value), text, Location::Body, syntax);
            match parts[..] {
                [] => Body::Fixed(Value::string("")),
                [Part::Text(text)] => Body::Fixed(Value::string(text)),
                _ => Body::Text(parts),
            }
        }
        Content::List(items) => {
            let items: Vec<_> = items.iter().filter_map(|item| body(templates, entry.item(*item), syntax)).collect();
            items.iter().map(fixed).collect::<Option<Value>>().map_or(Body::List(items), Body::Fixed)
        }
        Content::Map(_) => {
            let member = |own: Entry<'a>| {
                templates.check_fixed(cx.span(own.key), own.name);
                Some((own.name, body(templates, own, syntax)?))
            };
            let members: Vec<_> = cx.map(entry)?.into_iter().filter_map(member).collect();
            let values: Option<Vec<_>> =
                members.iter().map(|(name, body)| Some(((*name).to_owned(), fixed(body)?))).collect();
            values.map_or(Body::Object(members), |values| Body::Fixed(Value::object(values)))
        }
        _ => Body::Fixed(json(cx, entry)?),
    })
}
