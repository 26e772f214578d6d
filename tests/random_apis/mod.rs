//! Random APIs, as tool files or as OpenAPI descriptions. Whatever passes the check must compile.

mod chains;
mod described;
mod names;
mod records;
mod written;

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use gx_codegen::Folder;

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
    chains::described(&folder.join("chains"))?;
    records::write(&mut rng, &folder.join("records"))?;
    chains::written(&folder.join("links"))?;
    let (source, report) = Folder::new(folder).source(None);
    Ok(source.unwrap_or_else(|| panic!("{report:#?}")))
}
