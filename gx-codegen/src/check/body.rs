//! `request.body`

use gx_core::json::Value;

use super::template::{Place, Templates};
use super::{Entry, all, value};
use crate::model::{Body, Part, Style};
use crate::yaml::Kind;

/// Whatever holds no placeholder becomes one fixed value.
pub(super) fn body<'a>(templates: &Templates<'_, '_, 'a>, entry: Entry<'a>) -> Option<Body<'a>> {
    let cx = templates.cx;
    let fixed = |body: &Body<'a>| if let Body::Fixed(value) = body { Some(value.clone()) } else { None };
    Some(match entry.value.kind {
        Kind::Text(text) => {
            let mut parts = templates.template(entry.value, 0, text, Place::Body, str::to_owned)?;
            match &mut parts[..] {
                [] => Body::Fixed(Value::string("")),
                [Part::Text(text)] => Body::Fixed(Value::string(text)),
                [Part::Input(name, Style::Plain)] => Body::Input(name),
                mixed => {
                    mixed.iter_mut().for_each(escape);
                    Body::Text(parts)
                }
            }
        }
        Kind::List(items) => {
            let items = all(items.iter().map(|item| body(templates, entry.item(*item))))?;
            items.iter().map(fixed).collect::<Option<Value>>().map_or(Body::List(items), Body::Fixed)
        }
        Kind::Map(_) => {
            let member = |own: Entry<'a>| templates.fixed_name(own.key, 0, own.name).and(body(templates, own));
            let members = all(cx.map(entry)?.into_iter().map(|own| Some((own.name, member(own)?))))?;
            let values: Option<Vec<_>> =
                members.iter().map(|(name, body)| Some(((*name).to_owned(), fixed(body)?))).collect();
            values.map_or(Body::Object(members), |values| Body::Fixed(Value::object(values)))
        }
        _ => Body::Fixed(value::json(cx, entry)?),
    })
}

fn escape(part: &mut Part<'_>) {
    if let Part::Text(text) = part {
        let quoted = Value::string(text).to_json();
        *text = quoted[1..quoted.len() - 1].to_owned();
    }
}
