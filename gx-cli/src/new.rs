//! `gx new`

use std::fs;
use std::path::{Path, PathBuf};

use gx_codegen::{Folder, TOOL_SCHEMA, api_schema, check_tool_name, registry_name};

use crate::files::{self, DEFAULT_FOLDER};
use crate::output::{Failure, say};

#[derive(clap::Args)]
pub struct Args {
    /// The name, of a-z, 0-9 and -. API/NAME adds a tool to an API
    #[arg(value_parser = parse_name)]
    name: Name,
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
    /// What the tool does when it is called
    #[arg(long, value_enum, default_value_t = Kind::Http)]
    kind: Kind,
    /// Add an API: a base URL, keys and types that its tools share
    #[arg(long, conflicts_with = "kind")]
    api: bool,
}

#[derive(Clone)]
struct Name {
    api: Option<String>,
    own: String,
}

fn parse_name(text: &str) -> Result<Name, &'static str> {
    let (api, own) = text.split_once('/').map_or((None, text), |(api, own)| (Some(api), own));
    check_tool_name(own)?;
    api.map(|api| check_tool_name(api).and_then(|()| registry_name(api, own))).transpose()?;
    Ok(Name { api: api.map(Into::into), own: own.into() })
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// Sends one request that tool.yml describes
    Http,
    /// Runs the Rust in tool.rs
    Function,
}

pub fn new(args: &Args) -> Result<(), Failure> {
    let (folder, name) = (new_folder(args)?, &args.name.own);
    if args.api {
        let prefix = name.to_uppercase().replace('-', "_");
        let text = include_str!("../templates/api.yml").replace("API_PREFIX", &prefix).replace("API_NAME", name);
        files::create(&folder.join("api.yml"), &text)?;
        write_schema_file(&args.folder.join("api.schema.json"), &api_schema(), "gx schema --api")?;
    } else {
        let template = match (args.kind, &args.name.api) {
            (Kind::Http, None) => include_str!("../templates/http.yml").into(),
            (Kind::Http, Some(_)) => include_str!("../templates/api-tool.yml").into(),
            (Kind::Function, None) => include_str!("../templates/function.yml").into(),
            (Kind::Function, Some(_)) => include_str!("../templates/function.yml").replace("=../", "=../../"),
        };
        files::create(&folder.join("tool.yml"), &template.replace("TOOL_NAME", name))?;
        if args.kind == Kind::Function {
            files::create(&folder.join("tool.rs"), include_str!("../templates/tool.rs.in"))?;
        }
        write_schema(&args.folder)?;
    }
    let needs_approval =
        Folder::new(&args.folder).approval().is_ok_and(|lock| lock.path.exists() && !lock.new.is_empty());
    let approve = if needs_approval { "`gx approve` for the host that it calls, and " } else { "" };
    let next = if args.api { format!("`gx new {name}/NAME` for each tool") } else { "`cargo test`".into() };
    say(format_args!("\nEdit it, then run {approve}{next}."));
    Ok(())
}

/// Makes the folder of the new tool or API.
fn new_folder(args: &Args) -> Result<PathBuf, Failure> {
    let Name { api, own } = &args.name;
    if args.api && api.is_some() {
        return Err(Failure::Usage("an API cannot lie inside another; give it a name without `/`".into()));
    }
    if !args.folder.is_dir() {
        let cause = "there is no such folder; run `gx init`, or name your tools folder after the tool";
        return Err(Failure::at(&args.folder, cause));
    }
    let parent = api.as_ref().map_or(args.folder.clone(), |api| args.folder.join(api));
    if let Some(api) = api.as_ref().filter(|_| !parent.join("api.yml").exists()) {
        return Err(Failure::at(&parent, format!("there is no such API; run `gx new {api} --api` first")));
    }
    let (folder, full_name) = (parent.join(own), api.as_ref().map_or(own.clone(), |api| format!("{api}-{own}")));
    if folder.exists() || !args.api && Folder::new(&args.folder).list().1.tools.contains(&full_name) {
        return Err(Failure::at(&folder, "a tool or an API of this name is there already; choose another name"));
    }
    fs::create_dir(&folder).map_err(|why| Failure::at(&folder, why))?;
    Ok(folder)
}

/// The templates name this file in a comment that the YAML language server reads.
pub fn write_schema(tools: &Path) -> Result<(), Failure> {
    write_schema_file(&tools.join("tool.schema.json"), TOOL_SCHEMA, "gx schema")
}

fn write_schema_file(path: &Path, schema: &str, command: &str) -> Result<(), Failure> {
    match fs::read_to_string(path) {
        Ok(old) if old.lines().eq(schema.lines()) => {}
        Ok(_) => say(format_args!("{0} is not this gx's. To update it: {command} > {0}", path.display())),
        Err(_) => files::create(path, schema)?,
    }
    Ok(())
}
