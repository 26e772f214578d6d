//! The input is an OpenAPI description, in JSON or YAML.

#![no_main]

use gx_fuzz::compile::compile;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = if data.starts_with(b"{") { "openapi.json" } else { "openapi.yaml" };
    let api = format!("spec: gx/api@v1\nname: fuzzed\nopenapi: {file}\nbase_url: {{from: API_URL}}\n");
    compile(&[("fuzzed/api.yml", api.as_bytes()), (&format!("fuzzed/{file}"), data)]);
});
