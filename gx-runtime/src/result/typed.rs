//! Reads a result into its Rust type, within what is left of the call's memory.

use gx_core::json::{Budget, Value};
use gx_core::media::Media;
use gx_core::template::{Parameter, Part};

use crate::codec::blob::Blob;
use crate::codec::convert::{Misfit, put_bytes, read_result};
use crate::codec::typed::{Place, Typed};
use crate::decode::body::Expect;
use crate::output::{Content, Outcome};
use crate::result::failure::Failure;
use crate::tool::Tool;

/// Reads `outcome` into `target`, which is a blank.
pub(super) fn fit(target: &mut dyn Typed, outcome: &mut Outcome, budget: &Budget) -> Result<(), Failure> {
    match (&outcome.content, target.place()) {
        (_, Place::Nothing) => return Ok(()),
        // An empty file is a file, and an empty page has no rows.
        (Content::Empty, Place::Text(_) | Place::Bytes(_)) => outcome.set_value(Value::string("")),
        (Content::Empty, Place::List(_)) if outcome.tool.plan().paging.is_some() => {
            outcome.set_value(Value::from_iter([]))
        }
        // Servers label a stream as plain JSON, and then one value looks like no list.
        (Content::Value, Place::List(_)) if outcome.value().as_object().is_some() && gives_a_stream(outcome.tool) => {
            outcome.set_value(Value::from_iter([outcome.value().clone()]))
        }
        _ => {}
    }
    match &outcome.content {
        Content::Text(body) if put_bytes(target, &Blob::from(body.clone())) => return Ok(()),
        Content::Binary(body, content_type) => {
            let is_taken = put_bytes(target, &Blob::from(body.clone()).with_content_type(content_type));
            return if is_taken { Ok(()) } else { Err(Failure::binary(content_type)) };
        }
        _ => {}
    }
    read_result(target, outcome.value(), budget).map_err(|misfit| match misfit {
        Misfit::Differs(places) => Failure::misfit(&places, outcome.value()),
        Misfit::TooLarge => Failure::TooLarge,
    })
}

/// Whether the tool asks first for JSON Lines, and its result is what comes.
fn gives_a_stream(tool: &Tool) -> bool {
    let asks_for_lines = |header: &Parameter<'_>| {
        matches!(*header, Parameter::Parts(name, &[Part::Verbatim(types)])
            if name.eq_ignore_ascii_case("accept") && types.split(',').next().map(Media::of) == Some(Media::Lines))
    };
    tool.plan().pick.is_none() && tool.plan().request.is_some_and(|request| request.headers.iter().any(asks_for_lines))
}

/// How a body is decoded for a type that is not read from JSON alone.
pub(super) fn expectation(blank: &mut dyn Typed) -> Expect {
    match blank.place() {
        Place::Optional(optional) => expectation(optional.fill()),
        Place::Bytes(_) => Expect::Bytes,
        Place::Text(_) | Place::Choice(_) => Expect::Text,
        _ => Expect::Any,
    }
}
