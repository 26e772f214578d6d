//! Writes `tools.rs` into `OUT_DIR`.

fn main() {
    gx_codegen::build("tools");
}
