//! Works out the `api.yml` for a description.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use gx_core::address::{Scope, scope};
use gx_core::host::Host;
use gx_core::json::Value;
use gx_core::policy::parse_base_url;
use gx_core::text::{abridged, nearest};
use heck::ToShoutySnakeCase;

use crate::files::discover::{API_FILE, CODE_FILE, Place, TOOL_FILE};
use crate::openapi::commands::entries::entries;
use crate::openapi::commands::keys::{Variables, keys};
use crate::openapi::commands::yaml_text::{inline, map, push_entry, quoted};
use crate::openapi::description::{Description, Endpoint};
use crate::openapi::effects::seems_to_write;
use crate::openapi::files::{Files, reference};
use crate::openapi::settings::Finder;
use crate::openapi::tree::JsonNode;
use crate::read::api::SPEC;
use crate::report::diagnostic::Diagnostic;
use crate::report::source::{Sink, Span};

/// More would be one for each customer or region, which the user must choose from.
const MOST_SERVERS: usize = 20;

/// What `gx import` writes for a description.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Import {
    /// The description and then the files that it refers to, by their paths within the folder that was named.
    pub files: Vec<PathBuf>,
    /// Where they go within the API's folder. It is empty unless one would be taken for a file of gx's own.
    pub subfolder: PathBuf,
    /// The text of `api.yml`.
    pub api_file: String,
    /// The variables to set, each with what it is for.
    pub variables: Vec<(String, String)>,
    /// What was guessed, and what was left for the user to do.
    pub notes: Vec<String>,
    /// Each operation that pages, and its line under `operations`.
    pub paging: Vec<(String, String)>,
}

impl Import {
    /// Reads the description at the path `file` within `folder`, outside which no `$ref` is followed.
    ///
    /// # Errors
    /// If the file is no description, or an entry of `include` matches nothing.
    pub fn new(folder: &Path, file: &Path, name: &str, include: &[String]) -> Result<Self, Vec<Diagnostic>> {
        let arena = Bump::new();
        let sink = Sink::new(&folder.join(file));
        let files = Files::new(&Place::new(Path::new(".").join(folder), folder.into()), &arena, &sink);
        let import = match Description::read(&files, name, (file, Span::default()), None) {
            Ok(description) => Some(Self::of(&description, name, include)),
            Err(fault) => {
                sink.error(fault.span, fault.message, fault.help);
                None
            }
        };
        import
            .filter(|_| sink.errors() == 0)
            .ok_or_else(|| sink.finish().into_iter().filter(Diagnostic::is_error).collect())
    }

    fn of(description: &Description<'_, '_>, name: &str, include: &[String]) -> Self {
        let mut notes = Vec::new();
        let (files, mut subfolder) = (referred_to(description, &mut notes), PathBuf::new());
        while files.iter().any(|file| is_reserved(&subfolder.join(file))) {
            subfolder.push("openapi");
        }
        let endpoints = chosen(description, include);
        let prefix = format!("{}{name}", if name.starts_with(|c: char| c.is_ascii_digit()) { "api-" } else { "" });
        let mut variables = Variables { prefix: prefix.to_shouty_snake_case(), given: Vec::new() };
        let mut text = format!("spec: {SPEC}\nname: {}\n", quoted(name));
        if let Some(title) = description.root.get("info").and_then(|info| info.words("title")) {
            push_entry(&mut text, 0, "description", &Value::string(&abridged(title, 200)));
        }
        push_entry(
            &mut text,
            0,
            "openapi",
            &Value::string(&subfolder.join(&files[0]).to_string_lossy().replace('\\', "/")),
        );
        let base = description.servers.first().map_or("", |server| &server.filled);
        text += &format!("base_url: {}\n", inline(&url_setting(base, "", &mut variables)));
        let servers = servers(description, &endpoints, &mut variables);
        let keys = keys(description, &endpoints, &mut variables, &mut notes);
        for (key, entries) in [("secrets", keys), ("servers", servers)].into_iter().filter(|(_, all)| !all.is_empty()) {
            push_entry(&mut text, 0, key, &Value::object(entries));
        }
        if !include.is_empty() {
            push_entry(&mut text, 0, "include", &include.iter().map(|own| Value::string(own)).collect());
        }
        let entries = entries(description, &endpoints, &mut notes);
        if !entries.is_empty() {
            text += "operations:\n";
            text.extend(entries.iter().map(|entry| format!("  {}\n", entry.line)));
        }
        let paging =
            entries.into_iter().filter(|entry| entry.has_paging).map(|entry| (entry.name, entry.line)).collect();
        let writes: Vec<&str> =
            endpoints.iter().filter(|own| seems_to_write(description, own)).map(|own| own.name).collect();
        if !writes.is_empty() {
            notes.push(format!(
                "these use GET but seem to write, so they are not `read_only` unless `operations` says so: {}",
                writes.join(", ")
            ));
        }
        Self { files, subfolder, api_file: text, variables: variables.given, notes, paging }
    }
}

/// Whether gx would take a file at this path within an API's folder for one of its own, or for a slip in naming one.
pub(super) fn is_reserved(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match path.components().count() {
        1 => [API_FILE, TOOL_FILE, "gx.yml", "gx.lock"].contains(&&*name),
        2 => name == CODE_FILE || nearest(TOOL_FILE, [&*name]).is_some(),
        _ => false,
    }
}

fn chosen<'e, 'a>(description: &'e Description<'_, 'a>, include: &[String]) -> Vec<&'e Endpoint<'a>> {
    let (all, sink) = (&description.endpoints, description.files.sink);
    let (finder, mut chosen) = (Finder::new(all), vec![include.is_empty(); all.len()]);
    for entry in include {
        let found = finder.find(entry);
        if found.is_empty() {
            sink.error(Span::default(), format!("`--include {entry}` matches no operation"), finder.help(entry));
        }
        found.into_iter().for_each(|index| chosen[index] = true);
    }
    if all.is_empty() {
        sink.error(description.root.span, "the description has no operations", "name the file that has `paths`");
    }
    all.iter().zip(chosen).filter_map(|(endpoint, is_chosen)| is_chosen.then_some(endpoint)).collect()
}

/// `{from, default}` for a server. One that gx would refuse to call is no default.
fn url_setting(url: &str, detail: &str, variables: &mut Variables) -> Value {
    let is_public = |url: &url::Url| matches!(Host::of(url), Some(Host::Address(own)) if scope(own) == Scope::Public);
    let default = parse_base_url(url).ok().filter(|url| url.scheme() == "https" || !is_public(url)).map(|_| url);
    let purpose = match (default, abridged(url, 100)) {
        (Some(_), url) => format!("the server, if it is not {url}"),
        (None, path) if path.is_empty() || path.starts_with('/') => {
            format!("the server, such as https://example.com{path}")
        }
        (None, url) => format!("the server that the description calls {url}"),
    };
    let from = ("from", Value::string(&variables.add("URL", detail, purpose)));
    map([from].into_iter().chain(default.map(|url| ("default", Value::string(url)))))
}

fn servers<'a>(
    description: &Description<'_, 'a>,
    endpoints: &[&Endpoint<'a>],
    variables: &mut Variables,
) -> Vec<(String, Value)> {
    let mut servers: Vec<(String, Value)> = Vec::new();
    for server in endpoints.iter().filter_map(|endpoint| description.other_servers(endpoint).into_iter().next()) {
        if servers.len() < MOST_SERVERS && !servers.iter().any(|(url, _)| server.is_at(url)) {
            let host = server.filled.rsplit("://").next().unwrap_or_default();
            let word = host.split(['.', '/', ':']).find(|word| !word.is_empty()).unwrap_or_default();
            servers.push((server.filled.clone(), url_setting(&server.filled, word, variables)));
        }
    }
    servers
}

/// The description's own file, and then each that a `$ref` leads into. Those that lead nowhere go in `notes`.
fn referred_to(description: &Description<'_, '_>, notes: &mut Vec<String>) -> Vec<PathBuf> {
    let (files, first) = (description.files, description.files.path_of(description.root));
    let (mut pending, mut others, mut faults) = (vec![description.root], BTreeSet::new(), BTreeSet::new());
    while let Some(node) = pending.pop() {
        pending.extend(node.children().iter().filter(|child| !child.children().is_empty()));
        let is_elsewhere = |reference: &&JsonNode<'_>| reference.as_text().is_some_and(|text| !text.starts_with('#'));
        match reference(node).filter(is_elsewhere).map(|reference| files.target(reference)) {
            // Almost any file reads as one YAML scalar, and no such file is part of a description.
            Some(Ok(target)) if let Ok(root) = files.open(&files.path_of(target), Span::default()) => {
                let path = files.path_of(root);
                pending.extend((root.as_text().is_none() && path != first && others.insert(path)).then_some(root));
            }
            Some(Err(fault)) => _ = faults.insert(fault.message),
            _ => {}
        }
    }
    if let Some(fault) = faults.first() {
        notes.push(format!("not every `$ref` was followed, and --root names a wider folder for them: {fault}"));
    }
    [first].into_iter().chain(others).collect()
}
