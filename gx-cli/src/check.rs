//! `gx check` and `gx expand`

use std::path::{Path, PathBuf};

use gx_codegen::{Diagnostic, Folder, Report};
use gx_core::text::{counted, nearest};
use serde_json::json;

use crate::files::{DEFAULT_FOLDER, holds_tool_or_api};
use crate::output::{Failure, print, say, status};

#[derive(clap::Args)]
pub struct Args {
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
    /// Print the tools and the problems as one JSON object
    #[arg(long)]
    json: bool,
    /// Also report each use of gx's additions to the format
    #[arg(long)]
    portable: bool,
    /// Also report each schema of a description that became `any`
    #[arg(long)]
    untyped: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn check(args: &Args) -> Result<(), Failure> {
    let report = Folder::new(&args.folder).portable(args.portable).untyped(args.untyped).check();
    let is_ok = if args.deny_warnings { report.diagnostics.is_empty() } else { !report.has_errors() };
    if args.json {
        let diagnostics: Vec<_> = report.diagnostics.iter().map(as_json).collect();
        print(json!({"ok": is_ok, "tools": report.tools, "diagnostics": diagnostics}))?;
        return if is_ok { Ok(()) } else { Err(Failure::Reported) };
    }
    show(&report)?;
    if !is_ok {
        return Err(Failure::Error(format!(
            "--deny-warnings refuses {}",
            counted(report.diagnostics.len(), "warning")
        )));
    }
    status("Checked", format_args!("{} in {}", counted(report.tools.len(), "tool"), args.folder.display()));
    if args.untyped || report.untyped > 0 {
        let hint = if args.untyped { "" } else { "; --untyped lists them" };
        status("Untyped", format_args!("{} of {}{hint}", report.untyped, counted(report.schemas, "schema")));
    }
    Ok(())
}

fn as_json(diagnostic: &Diagnostic) -> serde_json::Value {
    json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "path": diagnostic.path,
        "line": diagnostic.position.map(|(line, _)| line),
        "column": diagnostic.position.map(|(_, column)| column),
        "message": diagnostic.message,
        "help": diagnostic.help,
        "rendered": diagnostic.to_string(),
    })
}

pub fn show_problems(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| say(format_args!("{}\n", diagnostic.coloured())));
}

/// Shows the diagnostics, and fails if any is an error.
pub fn show(report: &Report) -> Result<(), Failure> {
    show_problems(&report.diagnostics);
    if report.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

pub fn expand(name: Option<String>, folder: Option<PathBuf>) -> Result<(), Failure> {
    let is_folder = |word: &str| Path::new(word).is_dir() && !holds_tool_or_api(&Path::new(DEFAULT_FOLDER).join(word));
    let (name, folder) = match (name, folder) {
        (Some(word), None) if is_folder(&word) => (None, word.into()),
        (name, folder) => (name, folder.unwrap_or_else(|| DEFAULT_FOLDER.into())),
    };
    let name = name.map(|name| name.trim_end_matches('/').replace('/', "-"));
    let (source, report) = Folder::new(&folder).source(name.as_deref());
    show(&report)?;
    print(
        source
            .as_deref()
            .map(str::trim_end)
            .ok_or_else(|| no_such_tool(&name.unwrap_or_default(), &folder, &report))?,
    )
}

pub fn no_such_tool(name: &str, folder: &Path, report: &Report) -> Failure {
    let hint = nearest(name, report.tools.iter().map(String::as_str)).map(|meant| format!("; did you mean `{meant}`?"));
    Failure::Usage(format!("{} has no tool named `{name}`{}", folder.display(), hint.unwrap_or_default()))
}
