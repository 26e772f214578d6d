//! The input is a `tool.yml`, or an `api.yml`, a NUL and a `tool.yml` of that API. Each must be named `fuzzed`.

#![no_main]

use gx_fuzz::compile::compile;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match data.iter().position(|byte| *byte == 0) {
        Some(end) => compile(&[("fuzzed/api.yml", &data[..end]), ("fuzzed/fuzzed/tool.yml", &data[end + 1..])]),
        None => compile(&[("fuzzed/tool.yml", data)]),
    }
});
