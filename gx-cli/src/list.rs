//! `gx list`

use std::path::PathBuf;

use gx_codegen::{Folder, Listed};
use gx_core::text::abridged;
use serde_json::{Value, json};

use crate::check;
use crate::files::DEFAULT_FOLDER;
use crate::output::{Failure, print};

#[derive(clap::Args)]
pub struct Args {
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
    /// Print each tool's method, path and parameters as JSON
    #[arg(long)]
    json: bool,
}

pub fn list(args: &Args) -> Result<(), Failure> {
    let (tools, report) = Folder::new(&args.folder).list();
    check::show(&report)?;
    if args.json {
        return print(tools.iter().map(as_json).collect::<Value>());
    }
    let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
    tools.iter().try_for_each(|tool| {
        let summary = || abridged(tool.description.lines().next().unwrap_or_default(), 70);
        let (method, path) = (tool.method.as_deref().unwrap_or("function"), tool.path.clone().unwrap_or_else(summary));
        print(format_args!("{:width$}  {method:8}  {path}", tool.name))
    })
}

fn as_json(tool: &Listed) -> Value {
    let parameters =
        tool.parameters.iter().map(|own| json!({"in": own.location, "name": own.name, "input": own.input}));
    json!({"name": tool.name, "method": tool.method, "path": tool.path, "parameters": parameters.collect::<Value>()})
}
