//! The built-in `echo`.

use std::sync::{Arc, LazyLock};

use super::entry::{Entry, Handler};
use super::spec::{Spec, ToolResult};

pub(super) const NAME: &str = "echo";

const SCHEMA: &str =
    r#"{"type":"object","properties":{"text":{"type":"string","description":"Text to echo."}},"required":["text"]}"#;

pub(super) static ECHO: LazyLock<Entry> = LazyLock::new(|| {
    let description =
        "Returns the provided text unchanged. Useful for checking tool wiring without external dependencies.";
    let echo = |arguments: serde_json::Value| match arguments["text"].as_str() {
        Some(text) => ToolResult::ok(text),
        None => {
            ToolResult::error("invalid input: `text` is required, and must be a string").with("error", "invalid_input")
        }
    };
    let handler = Handler::Custom(Arc::new(move |arguments| Box::pin(std::future::ready(echo(arguments)))));
    Entry { spec: Spec::new(NAME, description, SCHEMA).with_read_only(true), handler, hooks: Vec::new() }
});
