//! The tools that the tests call, and the manual's examples as doctests.

/// Compiled by the macro.
pub mod tools {
    gx_macros::include_tools!("tools");
}

/// Compiled by the build.rs route, where clippy and rustdoc see all of the code.
pub mod golden {
    include!(concat!(env!("OUT_DIR"), "/golden.rs"));
}

/// Tools with random inputs.
pub mod random {
    include!(concat!(env!("OUT_DIR"), "/random.rs"));
}

/// The application's state, for the tools that ask for it.
pub struct Greeting(pub &'static str);
