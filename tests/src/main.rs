//! The test tools as a program, with the custom tools that MCP's conformance suite calls.

use gx_runtime::{Client, Registry, Spec, ToolResult, json};
use gx_tests::tools;

fn main() -> std::process::ExitCode {
    gx_host::main_with(|client| client.state(String::from("hello")), registry)
}

fn registry(client: Client) -> Registry {
    let mut registry = tools::registry(client);
    let custom = [
        ("test_simple_text", ToolResult::ok("This is a simple text response for testing.")),
        ("test_error_handling", ToolResult::error("This tool intentionally returns an error for testing")),
    ];
    for (name, result) in custom {
        let spec = Spec::new(name, "Gives a fixed result.", json!({"type": "object"}));
        registry.register(spec, move |_| std::future::ready(result.clone())).expect("the name is free");
    }
    registry
}
