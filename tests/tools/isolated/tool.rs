use gx_runtime::{Ctx, ToolError, serde_json};

use super::Input;

/// The same acts as `local` has.
pub async fn run(ctx: &Ctx, input: Input) -> Result<serde_json::Value, ToolError> {
    super::super::_tool_local::code::run(ctx, serde_json::from_value(serde_json::to_value(input)?)?).await
}
