//! Every check of one operation.

use crate::check::{paging, payload, placeholders, policy, schema, tests, types};
use crate::load::context::Context;
use crate::model::api::{Action, Api, Operation};
use crate::model::request::Request;

/// Checks and completes `operation`, which is not yet among those of `api`. The first `checked` types of the API have
/// been checked before. The caller learns of errors from the sink's count.
///
/// A description is the authority on its own requests, so of an imported operation only what `api.yml` adds is checked.
pub(crate) fn check<'a>(cx: &Context<'a>, api: &mut Api<'a>, checked: usize, operation: &mut Operation<'a>) {
    let sink = &cx.sink;
    types::check(cx, &mut api.types, checked, &mut operation.inputs);
    let before = sink.errors();
    if !operation.unread.network && !operation.is_imported {
        policy::check_hosts(sink, api.base_url, &operation.network, &operation.keys, &operation.spans);
    }
    let are_hosts_sound = sink.errors() == before;
    policy::check_clashes(sink, api.base_url, operation);
    let is_request_sound = match &operation.action {
        Action::Request(request) if !operation.is_imported => {
            check_request(cx, api, operation, request, are_hosts_sound)
        }
        _ => true,
    };
    if let Some((schema, pick)) = operation.output.schema.zip(operation.response.pick) {
        schema::check(sink, &api.types, schema, &pick);
    }
    paging::check(cx, &api.types, operation, is_request_sound);
    let are_inputs_sound =
        !operation.unread.inputs && operation.inputs.iter().all(|field| !api.types.is_faulty(field.ty));
    // A faulty request may be what fails to name a shared input.
    if are_inputs_sound && (is_request_sound || operation.spans.shared_inputs.is_empty()) {
        tests::check(sink, &api.types, operation, api.base_url.is_some());
    }
}

/// Tells whether the request is sound.
fn check_request<'a>(
    cx: &Context<'a>,
    api: &Api<'a>,
    operation: &Operation<'a>,
    request: &Request<'a>,
    are_hosts_sound: bool,
) -> bool {
    let (sink, before) = (&cx.sink, cx.sink.errors());
    if !operation.unread.network {
        policy::check_origin(sink, api.base_url, operation, request.origin);
    }
    policy::check_key_places(sink, operation, request);
    let is_body_suspect = !operation.unread.request && payload::check(sink, &api.types, operation, request);
    placeholders::check(cx, &api.types, operation, request, is_body_suspect);
    // A placeholder in a faulty part may be the use that seems to be missing.
    if operation.unread.request || sink.errors() > before {
        return false;
    }
    if are_hosts_sound && !operation.unread.network {
        policy::check_carried(sink, api.base_url, operation, request);
    }
    let used = [request.inputs(), operation.spans.mistyped.clone()].concat();
    let paged = operation.paging_input().and_then(|path| path.first().copied());
    for field in operation.inputs.iter().filter(|field| !used.contains(&field.name) && Some(field.name) != paged) {
        if !api.types.is_faulty(field.ty) {
            let help = format!("write \"{{{}}}\" in the request, or remove the input", field.name);
            sink.warn(field.span, format!("the input `{}` is never used", field.name), help);
        }
    }
    true
}
