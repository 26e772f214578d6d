//! The build.rs route.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use bumpalo::Bump;

use crate::commands::folder::Folder;
use crate::emit;
use crate::emit::pretty::formatted;
use crate::files::discover::settings_beside;
use crate::routes::expand::{crate_root, runtime_name};
use crate::routes::watch;

/// Generates the code for the folder `tools`, which is relative to the crate's `Cargo.toml`. Call it from `build.rs`.
///
/// The file goes in `OUT_DIR` and is named after the folder: `tools.rs` for `"tools"` or `"src/tools"`.
/// If a tool has errors, this prints them all and ends the build script.
pub fn build(tools: impl AsRef<Path>) {
    let name = tools.as_ref().file_name().map_or("tools".into(), |name| name.to_string_lossy());
    build_to(&tools, format!("{name}.rs"));
}

/// As [`build`], with the name of the file in `OUT_DIR`: for two folders of one name.
pub fn build_to(tools: impl AsRef<Path>, file: impl AsRef<Path>) {
    if let Err(message) = try_build(tools.as_ref(), file.as_ref()) {
        eprintln!("{message}");
        std::process::exit(1);
    }
}

fn try_build(tools: &Path, file: &Path) -> Result<(), String> {
    static WRITTEN: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let out_dir = PathBuf::from(
        std::env::var_os("OUT_DIR").ok_or("error: OUT_DIR is not set; call gx_codegen::build from build.rs")?,
    );
    let earlier = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).insert(file.into(), tools.into());
    if let Some(earlier) = earlier.filter(|earlier| earlier != tools) {
        let [earlier, tools, file] = [&earlier, tools, file].map(Path::display);
        return Err(format!(
            "error: `{earlier}` and `{tools}` would both be written to {file}; use gx_codegen::build_to"
        ));
    }

    let (folder, arena) = (Folder::within(&crate_root(), tools), Bump::new());
    let loaded = folder.load(&arena, true);
    let texts: Vec<String> = loaded.diagnostics.iter().map(ToString::to_string).collect();
    if loaded.has_errors() {
        return Err(texts.join("\n\n"));
    }
    for line in texts.iter().flat_map(|text| text.trim_start_matches("warning: ").lines()) {
        println!("cargo::warning={line}");
    }

    let write = || {
        let mut watched = watch::folders(&folder.place.real, &out_dir);
        let is_elsewhere = |file: &&PathBuf| !watched.iter().any(|folder| file.starts_with(folder));
        watched.extend(loaded.files.iter().filter(is_elsewhere).cloned().collect::<Vec<_>>());
        if !loaded.has_settings {
            watched.push(watch_absent(&out_dir, &settings_beside(&folder.place).real)?);
        }
        watched.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
        let (path, source) = (
            out_dir.join(file),
            formatted(emit::folder(&loaded.apis, &emit::Faulty::default(), &runtime_name(), &arena)),
        );
        // An untouched file keeps its time, which editors and caches go by.
        if fs::read(&path).is_ok_and(|old| old == source.as_bytes()) { Ok(()) } else { fs::write(path, source) }
    };
    write().map_err(|error: io::Error| format!("error: cannot write to {}: {error}", out_dir.display()))
}

/// A folder to watch for `file` to appear.
fn watch_absent(out_dir: &Path, file: &Path) -> io::Result<PathBuf> {
    let watched = out_dir.join("gx-watched");
    fs::create_dir_all(&watched)?;
    watch::link(&watched, file);
    // Otherwise making the folder would itself count as a change.
    _ = fs::File::open(&watched).and_then(|folder| folder.set_modified(SystemTime::UNIX_EPOCH));
    Ok(watched)
}
