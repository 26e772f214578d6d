//! The input is JSON arguments to fill requests with, or else a byte that chooses a place and a template to read there.

#![no_main]

use std::sync::LazyLock;

use gx_fuzz::compile::compile;
use gx_fuzz::tools;
use gx_runtime::{Client, Registry, Request};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

// Without repairs, what is sent is what was given.
static REGISTRY: LazyLock<Registry> = LazyLock::new(|| tools::registry(Client::new()).with_repairs(false));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(arguments @ Value::Object(_)) = serde_json::from_slice(data) {
        fill(&arguments);
    } else if let [place, template @ ..] = data {
        let text = String::from_utf8_lossy(template);
        fill(&json!({"text": text, "rest": text}));
        read(*place, &text);
    }
});

fn read(place: u8, template: &str) {
    let (key, value) = match place % 8 {
        0 => ("url", json!(format!("https://api.example.com/{template}"))),
        1 => ("url", json!(template)),
        2 => ("query", json!({"q": template})),
        3 => ("headers", json!({"X-Text": template})),
        4 => ("form", json!({"field": template})),
        5 => ("multipart", json!({"part": template})),
        6 => ("body", json!({"field": [template]})),
        _ => ("body", json!(template)),
    };
    let mut request = json!({"method": "POST", "url": "https://api.example.com/{text}/{tags:csv}"});
    request[key] = value;
    let tool = json!({
        "spec": "glxymesh/tool@v1", "name": "fuzzed", "kind": "http", "description": "Has a template.",
        "inputs": {"text": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}}},
        "network": {"allow": ["api.example.com"]}, "request": request,
    });
    compile(&[("fuzzed/tool.yml", tool.to_string().as_bytes())]);
}

/// Arguments are either refused, or come back unchanged from the place where they were put.
fn fill(arguments: &Value) {
    let request = |tool| REGISTRY.dry_run(tool, arguments).ok().flatten();
    let only_text = |tool| REGISTRY.dry_run(tool, &json!({"text": arguments["text"]})).ok().flatten();
    let text = arguments["text"].as_str().unwrap_or_default();
    if let Some(request) = request("probe-anywhere") {
        check_anywhere(&request, text);
    }
    if let Some(request) = request("probe-form").or_else(|| only_text("probe-form")) {
        assert_eq!(values(request.body().unwrap(), "text"), [text]);
    }
    if let Some(request) = only_text("probe-xml") {
        let markup = request.body().unwrap().iter().filter(|byte| b"<>".contains(byte));
        assert_eq!(markup.count(), 4, "the text wrote XML");
    }
}

fn check_anywhere(request: &Request, text: &str) {
    let url = Url::parse(&request.url().replace("{PROBE_URL}", "https://api.example.com")).unwrap();
    assert_eq!((url.host_str(), url.fragment()), (Some("api.example.com"), None));
    let segments = url.path_segments().unwrap().map(|segment| percent_decode_str(segment).decode_utf8().unwrap());
    assert_eq!(segments.take(3).collect::<Vec<_>>(), ["one", text, "end"]);

    let query = url.query().unwrap().as_bytes();
    assert_eq!(values(query, "q"), [text]);
    assert_eq!(values(query, "sql"), [format!("is '{}'", text.replace('\'', "''"))]);

    assert_eq!(request.header("x-text"), Some(&*format!("<{text}>")));
    assert!(!text.contains(['\r', '\n', '\0']), "the text ended its header");

    let body: Value = serde_json::from_slice(request.body().unwrap()).unwrap();
    assert_eq!((&body["text"], &body["inner"]), (&json!(text), &json!([format!("<{text}>")])));
}

fn values(form: &[u8], name: &str) -> Vec<String> {
    form_urlencoded::parse(form).filter(|(own, _)| own == name).map(|(_, value)| value.into_owned()).collect()
}
