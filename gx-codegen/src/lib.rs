//! Compiles a folder of `tool.yml` files into typed Rust clients.
//!
//! In `build.rs`:
//!
//! ```no_run
//! gx_codegen::build("tools");
//! ```
//!
//! and in the crate, `mod tools { include!(concat!(env!("OUT_DIR"), "/tools.rs")); }`.
//! The `include_tools!` macro of `gx-macros` does the same with no build script.

#[cfg(feature = "pretty")]
mod build;
mod check;
mod diagnostic;
mod discover;
mod emit;
mod expand;
mod folder;
mod lock;
mod model;
#[doc(hidden)]
pub mod pick;
mod watch;
mod yaml;

#[cfg(feature = "pretty")]
pub use build::{build, build_to};
pub use diagnostic::{Diagnostic, Severity};
#[doc(hidden)]
pub use expand::include_tools;
pub use folder::{Approval, Folder, Report};

/// The JSON Schema of `tool.yml`, for editors. It cannot say everything that the checks do.
pub const TOOL_SCHEMA: &str = include_str!("tool.schema.json");

/// Checks a tool's name.
///
/// # Errors
/// The rule, in words.
pub fn check_tool_name(name: &str) -> Result<(), &'static str> {
    let is_valid = (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        && !name.starts_with('-')
        && !name.ends_with('-');
    if is_valid { Ok(()) } else { Err("use 1 to 64 of a-z, 0-9 and `-`, with no `-` at either end") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_for_editors_has_exactly_the_checkers_keys() {
        let schema: serde_json::Value = serde_json::from_str(super::TOOL_SCHEMA).unwrap();
        for (pointer, keys) in crate::check::KEYS {
            let object = schema.pointer(pointer).unwrap();
            let described: std::collections::BTreeSet<&str> =
                object["properties"].as_object().unwrap().keys().map(String::as_str).collect();
            assert_eq!(described, keys.iter().copied().collect(), "{pointer}");
            assert_eq!(object["additionalProperties"], false, "{pointer}");
        }
    }
}
