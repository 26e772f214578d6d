use gx_runtime::{Ctx, ToolError};

pub async fn run(_: &Ctx, input: super::Input) -> Result<String, ToolError> {
    Ok(input.text)
}
