//! `gx approve`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use gx_codegen::{Approval, Folder};

use crate::check;
use crate::files::{self, DEFAULT_FOLDER};
use crate::output::{BAD, Failure, GOOD, print, status};

#[derive(clap::Args)]
pub struct Args {
    /// The tools folder
    #[arg(default_value = DEFAULT_FOLDER)]
    folder: PathBuf,
    /// Approve without asking, for scripts
    #[arg(long, short)]
    yes: bool,
}

pub fn approve(args: &Args) -> Result<(), Failure> {
    let approval = approval(&Folder::new(&args.folder))?;
    if std::fs::read_to_string(&approval.path).is_ok_and(|old| old.lines().eq(approval.text.lines())) {
        status("Unchanged", format_args!("{} covers exactly what the tools need", approval.path.display()));
        return Ok(());
    }
    for (grant, tools) in &approval.new {
        print(format_args!("{GOOD}+{GOOD:#} {grant}  (asked for by {})", tools.join(", ")))?;
    }
    approval.dropped.iter().try_for_each(|grant| print(format_args!("{BAD}-{BAD:#} {grant}")))?;
    if !approval.new.is_empty() && !args.yes {
        confirm()?;
    }
    files::replace(&approval.path, &approval.text)
}

pub fn approval(folder: &Folder) -> Result<Approval, Failure> {
    folder.approval().map_err(|report| check::show(&report).err().unwrap_or(Failure::Reported))
}

fn confirm() -> Result<(), Failure> {
    anstream::eprint!("Approve what is marked +, for this whole folder? [y/N] ");
    let mut answer = String::new();
    let length = io::stdin().read_line(&mut answer).unwrap_or(0);
    if !io::stdin().is_terminal() {
        anstream::eprintln!();
    }
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ if length == 0 => {
            Err(Failure::Error("nobody answered, so nothing was approved; a script can pass --yes".into()))
        }
        _ => Err(Failure::Error("nothing was approved".into())),
    }
}
