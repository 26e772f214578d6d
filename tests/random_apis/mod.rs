//! Random APIs, as tool files or as OpenAPI descriptions. Whatever passes the check must compile.

mod described;
mod names;
mod written;

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use gx_codegen::Folder;
use serde_json::json;

/// The source of `count` APIs that pass the check, whose files are left in `folder`.
pub fn source(folder: &Path, seed: u64, count: usize) -> io::Result<String> {
    _ = fs::remove_dir_all(folder);
    let (mut rng, trial) = (Rng::with_seed(seed), folder.with_extension("trial"));
    fs::create_dir_all(folder)?;
    for number in 0..count {
        let name = format!("api-{number}");
        let files = if number % 2 == 0 { written::files } else { described::files };
        for attempt in 1.. {
            _ = fs::remove_dir_all(&trial);
            for (path, content) in files(&mut rng, &name) {
                let path = trial.join(&name).join(path);
                fs::create_dir_all(path.parent().unwrap_or(&trial))?;
                fs::write(path, content.to_string())?;
            }
            let report = Folder::new(&trial).check();
            if !report.has_errors() && !report.tools.is_empty() {
                break;
            }
            assert!(attempt < 50, "the check refuses every random API: {report:#?}");
        }
        fs::rename(trial.join(&name), folder.join(&name))?;
    }
    chains(&folder.join("chains"))?;
    let (source, report) = Folder::new(folder).source(None);
    Ok(source.unwrap_or_else(|| panic!("{report:#?}")))
}

/// An API with a chain and a ring of schemas, each longer than the compiler follows.
fn chains(folder: &Path) -> io::Result<()> {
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
    let description = json!({"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}});
    fs::create_dir_all(folder)?;
    fs::write(folder.join("openapi.json"), description.to_string())?;
    fs::write(
        folder.join("api.yml"),
        "{spec: gx/api@v1, name: chains, openapi: openapi.json, base_url: 'https://api.example.com'}",
    )
}
