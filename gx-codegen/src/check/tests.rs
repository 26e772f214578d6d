//! Each test's input against the tool's inputs.

use crate::check::value::Values;
use crate::model::api::{Action, Operation};
use crate::model::types::Types;
use crate::report::source::Sink;

/// Also works out which tests need the network.
pub(super) fn check<'a>(sink: &Sink<'a>, types: &Types<'a>, operation: &mut Operation<'a>, has_base_url: bool) {
    let is_isolated = !has_base_url
        && matches!(&operation.action, Action::Function { calls, .. } if calls.is_empty())
        && operation.network.allow.is_empty()
        && operation.network.connect.is_empty()
        && operation.keys.is_empty();
    for test in &mut operation.tests {
        let Some(written) = test.written_input.take() else { continue };
        let mut values = Values::new(sink, types);
        test.input = values.record(&written, &operation.inputs, None, "");
        let needs_no_reply = test.request.is_some() && test.rows.is_none() && test.contains.is_none() && !test.error;
        test.live = !(is_isolated || needs_no_reply || values.has_faults() || test.reply.is_some());
        if test.error {
            values.excuse();
        }
        values.report("the test's input", "correct it, or add `expect: {error: true}` to test the refusal");
    }
}
