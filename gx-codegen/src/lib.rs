//! Compiles a folder of `tool.yml` files and OpenAPI descriptions into typed Rust clients.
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
mod cache;
mod check;
mod context;
mod diagnostic;
mod discover;
mod disk;
mod emit;
mod expand;
mod folder;
mod grant;
mod list;
mod load;
mod lock;
mod model;
mod names;
mod openapi;
#[doc(hidden)]
pub mod pick;
#[cfg(feature = "pretty")]
mod pretty;
mod read;
mod schema;
mod slips;
mod source;
mod watch;
mod yaml;

#[cfg(feature = "pretty")]
pub use build::{build, build_to};
pub use diagnostic::{Diagnostic, Severity};
#[doc(hidden)]
pub use expand::{Expansion, include_tools};
pub use folder::{Approval, Folder, Report};
pub use list::{Listed, ListedParameter};
pub use names::{check_tool_name, registry_name};
#[cfg(feature = "cli")]
pub use openapi::commands::{
    changes::{Change, Outline},
    folder::Ejected,
    import::Import,
};
pub use schema::{TOOL_SCHEMA, api_schema};
