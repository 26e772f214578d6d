//! Generates the tools that the targets call.

fn main() {
    gx_codegen::build("tools");
}
