//! What generated code wraps a `tool.rs` in.

use std::pin::Pin;

use gx_core::json::to_value;
use serde::Serialize;

use super::ctx::Ctx;
use super::error::ToolError;
use crate::error::Error;
use crate::response::read::function::Returned;
use crate::tool::input::Function;

/// The future stays on one thread, so it need not be `Send`.
type Start = Box<dyn FnOnce(Ctx) -> Pin<Box<dyn Future<Output = Result<Returned, ToolError>>>> + Send>;

/// Wraps a call of `run` in a `tool.rs`.
pub fn function<T: Serialize, F: Future<Output = Result<T, ToolError>> + 'static>(
    run: impl FnOnce(Ctx) -> F + Send + 'static,
) -> Function {
    let start: Start = Box::new(|ctx| {
        let (is_in_worker, running) = (ctx.is_in_worker(), run(ctx));
        Box::pin(async move {
            let result = running.await?;
            Ok(if is_in_worker {
                Returned::Json(serde_json::to_string(&result)?)
            } else {
                Returned::Value(to_value(&result)?)
            })
        })
    });
    Function(Box::new(start))
}

/// Runs what [`function`] wrapped, and gives its result.
pub(super) async fn run(function: Function, ctx: Ctx) -> Result<Returned, Error> {
    let start = function.0.downcast::<Start>().map_err(|_| Error::Crashed { detail: "it is no function".into() })?;
    start(ctx).await.map_err(|error| error.0)
}

/// Holds the result of a `run` to the type that `output.schema` describes.
pub fn returning<Expected>(result: Result<impl Returns<Expected>, ToolError>) -> Result<Expected, ToolError> {
    result.map(Returns::into_expected)
}

#[diagnostic::on_unimplemented(
    message = "`run` in tool.rs returns `{Self}`, but the tool's output.schema describes `{Expected}`",
    label = "in a function tool of this folder",
    note = "return `Result<super::Output, ToolError>`"
)]
pub trait Returns<Expected> {
    fn into_expected(self) -> Expected;
}

impl<T> Returns<T> for T {
    fn into_expected(self) -> T {
        self
    }
}
