//! `gx new`

use std::path::{Path, PathBuf};

use crate::files::{self, DEFAULT_FOLDER};
use crate::output::{Failure, say};

/// The templates name this file in a comment that the YAML language server reads.
const SCHEMA_FILE: &str = "tool.schema.json";

#[derive(clap::Args)]
pub struct Args {
    /// The tool's name: a-z, 0-9 and -
    #[arg(value_parser = |name: &str| gx_codegen::check_tool_name(name).map(|()| name.to_owned()))]
    name: String,
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
    /// What the tool does when it is called
    #[arg(long, value_enum, default_value_t = Kind::Http)]
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// Sends one request that tool.yml describes
    Http,
    /// Runs the Rust in tool.rs
    Function,
}

pub fn new(args: &Args) -> Result<(), Failure> {
    if !args.folder.is_dir() {
        return Err(Failure::at(
            &args.folder,
            "there is no such folder; run `gx init`, or name your tools folder after the tool",
        ));
    }
    let folder = args.folder.join(&args.name);
    if folder.exists() {
        return Err(Failure::at(&folder, "a tool of this name is there already; choose another name"));
    }
    std::fs::create_dir(&folder).map_err(|why| Failure::at(&folder, why))?;
    let template = match args.kind {
        Kind::Http => include_str!("../templates/http.yml"),
        Kind::Function => include_str!("../templates/function.yml"),
    };
    files::create(&folder.join("tool.yml"), &template.replace("TOOL_NAME", &args.name))?;
    if args.kind == Kind::Function {
        files::create(&folder.join("tool.rs"), include_str!("../templates/tool.rs.in"))?;
    }
    write_schema(&args.folder)?;
    let needs_approval =
        gx_codegen::Folder::new(&args.folder).approval().is_ok_and(|lock| lock.path.exists() && !lock.new.is_empty());
    let approve = if needs_approval { "`gx approve` for the host that it calls, and " } else { "" };
    say(format_args!("\nEdit it, then run {approve}`cargo test`."));
    Ok(())
}

pub fn write_schema(tools: &Path) -> Result<(), Failure> {
    let path = tools.join(SCHEMA_FILE);
    if path.exists() { Ok(()) } else { files::create(&path, gx_codegen::TOOL_SCHEMA) }
}
