//! Types that are longer, or deeper, than the compiler follows.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};

/// An API with a chain and a ring of schemas, each longer than the compiler follows, and lists that nest too deep.
pub fn described(folder: &Path) -> io::Result<()> {
    const LINKS: usize = 40;
    let to = |name: &str, link: usize| json!({"$ref": format!("#/components/schemas/{name}{link}")});
    let (mut schemas, mut paths) = (json!({format!("Chain{LINKS}"): {"type": "string"}}), json!({}));
    for (name, length) in [("Chain", LINKS + 1), ("Ring", LINKS)] {
        for link in 0..LINKS {
            let next = json!({"type": "array", "items": to(name, (link + 1) % length)});
            schemas[format!("{name}{link}")] = json!({"type": "object", "properties": {"next": next}});
        }
        let body = json!({"description": "A link.", "content": {"application/json": {"schema": to(name, 0)}}});
        paths[format!("/{name}")] =
            json!({"put": {"operationId": name, "requestBody": body, "responses": {"200": body}}});
    }
    let lists = (0..41).fold(json!({"type": "string"}), |items, _| json!({"type": "array", "items": items}));
    let body = json!({"description": "Lists.", "content": {"application/json": {"schema": lists}}});
    paths["/lists"] = json!({"put": {"operationId": "lists", "requestBody": body, "responses": {"200": body}}});
    let description = json!({"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}});
    fs::create_dir_all(folder)?;
    fs::write(folder.join("openapi.json"), description.to_string())?;
    fs::write(
        folder.join("api.yml"),
        "{spec: gx/api@v1, name: chains, openapi: openapi.json, base_url: 'https://api.example.com'}",
    )
}

/// The same in tool files, with each kind of link, and the deepest lists that pass the check.
pub fn written(folder: &Path) -> io::Result<()> {
    let lists = |count, end: Value| (0..count).fold(end, |items, _| json!({"type": "array", "items": items}));
    let record = |next: Value| json!({"type": "object", "properties": {"next": next}});
    let link = |name: &str, to: String| match name {
        "Ring" => record(json!({"type": to, "required": false})),
        "Rest" => json!({"type": "object", "properties": {"id": {"type": "string"}}, "values": {"type": to}}),
        _ => json!({"one_of": [lists(1, json!({"type": to})), {"type": "integer"}]}),
    };
    let (mut types, mut inputs) = (json!({}), json!({"lists": lists(40, json!({"type": "string"}))}));
    for (name, length) in [("Ring", 70), ("Rest", 35), ("Union", 35)] {
        (0..length).for_each(|at| types[format!("{name}{at}")] = link(name, format!("{name}{}", (at + 1) % length)));
        inputs[name.to_lowercase()] = json!({"type": format!("{name}0")});
    }
    let below = (0..10).fold(json!({"type": "string"}), |next, _| record(lists(1, next)));
    let output = lists(30, below);
    let body: Value = inputs.as_object().into_iter().flatten().map(|(name, _)| (name, format!("{{{name}}}"))).collect();
    let request = json!({"method": "PUT", "path": "/", "body": body});
    let tool =
        json!({"description": "Has long chains.", "inputs": inputs, "request": request, "output": {"schema": output}});
    let api = json!({"spec": "gx/api@v1", "name": "links", "base_url": "https://api.example.com", "types": types});
    fs::create_dir_all(folder.join("put"))?;
    fs::write(folder.join("put/tool.yml"), tool.to_string())?;
    fs::write(folder.join("api.yml"), api.to_string())
}
