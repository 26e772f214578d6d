//! The header parameter that takes an idempotency key.

use crate::model::api::{Action, Operation};
use crate::model::imported::SourceParameter;
use crate::model::types::Presence;

fn headers<'t, 'a>(tool: &'t Operation<'a>) -> impl Iterator<Item = &'t SourceParameter<'a>> {
    tool.source.iter().flat_map(|source| &source.parameters).filter(|parameter| parameter.location == "header")
}

/// The name of that parameter, if `tool` is a write that declares one.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `gx import` asks"))]
pub(super) fn declared_header<'a>(tool: &Operation<'a>) -> Option<&'a str> {
    let is_write = !tool.read_only && matches!(tool.action, Action::Request(_));
    let is_for_key = |name: &&str| {
        let name = name.to_ascii_lowercase();
        name.contains("idempoten") && ["key", "token", "id"].iter().any(|end| name.ends_with(end))
    };
    headers(tool).map(|parameter| parameter.name).find(is_for_key).filter(|_| is_write)
}

/// gx makes a key where the caller gives none, so its input is not required.
pub(super) fn make_input_optional(tool: &mut Operation<'_>) {
    let Some(header) = tool.idempotency_header else { return };
    let input =
        headers(tool).find(|parameter| parameter.name.eq_ignore_ascii_case(header)).map(|parameter| parameter.input);
    for field in tool.inputs.iter_mut().filter(|field| Some(field.name) == input) {
        field.presence = Presence::Optional;
    }
}
