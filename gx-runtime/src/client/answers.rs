//! Where a mock takes the place of the road.

use crate::response::read::answer::MockAnswer;
use crate::tool::Tool;
use crate::tool::input::Call;

/// Answers calls whose inputs have been checked.
pub(crate) trait MockHandlers: Send + Sync {
    /// The result of one call.
    fn answer(&self, tool: &'static Tool, input: &dyn Call) -> MockAnswer;

    /// All the pages, if the tool's handler gives those at once.
    fn pages(&self, tool: &'static Tool, input: &dyn Call) -> Option<Vec<MockAnswer>>;
}
