//! `gx eject`

use std::fs;
use std::path::{Path, PathBuf};

use gx_codegen::Folder;

use crate::check::{no_such_tool, show};
use crate::files::{DEFAULT_FOLDER, create_quietly};
use crate::output::{Failure, status};

#[derive(clap::Args)]
pub struct Args {
    /// The tool, as `gx list` names it
    name: String,
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
}

pub fn eject(args: &Args) -> Result<(), Failure> {
    let folder = Folder::new(&args.folder);
    let (ejected, report) = folder.eject(&args.name);
    let Some(ejected) = ejected else {
        show(&report)?;
        return Err(no_such_tool(&args.name, &args.folder, &report));
    };
    let refuse = |why: &str| Failure::Error(format!("`{}` cannot be ejected: {why}", args.name));
    let (path, text) = (ejected.path, ejected.text.map_err(|why| refuse(&why))?);
    if !create_quietly(&path, text.as_bytes())? {
        return Err(refuse("it has a tool.yml already"));
    }
    // The reader is the one authority on the format's limits.
    let problems = folder.list().1.diagnostics;
    if let Some(limit) = problems.iter().find(|own| own.is_error() && Path::new(&own.path) == path) {
        fs::remove_file(&path).map_err(|why| Failure::at(&path, why))?;
        // It stays if it holds other files.
        _ = path.parent().map(fs::remove_dir);
        return Err(refuse(&format!("it passes a limit of tool.yml: {}", limit.message)));
    }
    status("Created", format_args!("{}, which now takes the operation's place", path.display()));
    Ok(())
}
