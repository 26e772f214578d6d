//! The input that `paging` changes from page to page.

use gx_core::json::{Number, Value};
use gx_core::paging::{InputPath, Scheme};
use gx_core::rule::Rule;
use gx_core::text::{listed, nearest};

use crate::model::api::{Action, Operation};
use crate::model::types::{Field, Kind, Presence, Types};
use crate::source::Sink;

/// Also fills in the number of the first page. `is_request_sound` says that every use of an input is known.
pub(super) fn check<'a>(sink: &Sink<'_>, types: &Types<'a>, operation: &mut Operation<'a>, is_request_sound: bool) {
    let Some((paging, path)) = operation.paging.zip(operation.paging_input()) else { return };
    let (span, name) = (operation.spans.paging_input, path.join("."));
    let Some(field) = find(sink, types, operation, path) else { return };
    let is_integer = |kind: &Kind<'_>| matches!(kind, Kind::Integer | Kind::Unsigned | Kind::Number | Kind::Decimal);
    if !matches!(paging.scheme, Scheme::Cursor(..)) && !is_integer(types.kind(field.ty)) {
        sink.error(
            span,
            format!("`{name}` is not an integer, so paging cannot count it up"),
            "give it `type: integer`",
        );
    } else if matches!(types.kind(field.ty), Kind::Boolean | Kind::Bytes) {
        sink.error(span, format!("`{name}` cannot hold a cursor"), "give it `type: string`");
    } else if matches!(&operation.action, Action::Request(request) if is_request_sound && !request.inputs().contains(&path[0]))
        && !operation.spans.mistyped.contains(&path[0])
    {
        let message = format!("the request never sends `{}`, so every page would be the first", path[0]);
        sink.error(span, message, format!("write \"{{{}}}\" in the request", path[0]));
    }
    let first = first_page(types, field);
    match operation.paging.as_mut().map(|paging| &mut paging.scheme) {
        Some(Scheme::Page(_, start)) => *start = first.unwrap_or(1),
        Some(Scheme::Offset(_, start)) => *start = first.unwrap_or(0).max(0),
        _ => {}
    }
}

/// The input, or the field inside one, that `path` names.
fn find<'r, 'a>(
    sink: &Sink<'_>,
    types: &'r Types<'a>,
    operation: &'r Operation<'a>,
    path: InputPath<'_>,
) -> Option<&'r Field<'a>> {
    let (mut fields, mut found) = (&operation.inputs[..], None);
    for (depth, step) in path.iter().enumerate() {
        let Some(field) = fields.iter().find(|field| field.name == *step) else {
            let shared = if depth == 0 { &operation.spans.shared_inputs[..] } else { &[] };
            let names = || fields.iter().map(|field| field.name);
            let help = match nearest(step, names().chain(shared.iter().copied())) {
                _ if operation.unread.inputs => return None,
                Some(meant) => format!("did you mean `{meant}`?"),
                None if fields.is_empty() => "declare it under `inputs`".into(),
                None => format!("name one of {}", listed(names())),
            };
            sink.error(operation.spans.paging_input, format!("`{}` is not an input", path[..=depth].join(".")), help);
            return None;
        };
        found = Some(field).filter(|field| !types.is_faulty(field.ty));
        fields = if let Kind::Record { fields, .. } = types.kind(found?.ty) { fields } else { &[] };
    }
    found
}

/// The page or the offset that a server takes when it is told none.
fn first_page(types: &Types<'_>, field: &Field<'_>) -> Option<i64> {
    let own = if let Presence::Default(value) = &field.presence { Some(value) } else { None };
    let default = own.or(field.server_default.as_ref()).and_then(Value::as_number);
    let min = types[types.resolve(field.ty)]
        .rules()
        .find_map(|rule| if let Rule::Min(min) = rule { Some(min) } else { None });
    default.or(min).and_then(Number::as_i64)
}
