//! Try `cargo run -p apis -- test`, `list`, or `call NAME KEY=VALUE --dry-run`.

mod tools {
    gx_macros::include_tools!("tools");
}

fn main() -> std::process::ExitCode {
    gx_host::main(tools::registry)
}
