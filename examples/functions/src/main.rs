//! Try `cargo run -p functions -- call latency-percentiles samples=12 samples=15.5 samples=240`.

mod tools {
    gx_macros::include_tools!("tools");
}

fn main() -> std::process::ExitCode {
    gx_host::main(tools::registry)
}
