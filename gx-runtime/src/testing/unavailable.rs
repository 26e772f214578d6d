//! What stands for a tool's `tests` where nothing can judge them.

use crate::tool::Tool;

/// The body of a generated `#[test]`.
#[track_caller]
pub fn cargo_test(tool: &'static Tool, _: usize) {
    panic!("the tests of {} need the feature `registry` of gx-runtime; set it under [dev-dependencies]", tool.name);
}
