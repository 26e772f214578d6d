//! Makes Cargo notice what `include_bytes!` cannot: a tool or a `gx.yml` that is added.
//!
//! A macro cannot ask Cargo to watch a folder, but a build script can. So the macro leaves a marker that
//! names its folder, and the build script of gx-macros watches the markers and each folder that they name.
//! A failure to write, as in a sandboxed build, is no error: edits and removals are still noticed.

use std::fs;
use std::path::{Path, PathBuf};

use gx_core::text::stable_hash;

use crate::files::discover::{API_FILE, TOOL_FILE};

/// What Cargo should watch for changes in `folder`. It watches a folder with all that is below, so one that holds
/// `built`, which every build changes, would never be fresh, and a crate's own folder changes with each edit of its
/// code. The folders of its tools and APIs then stand in for it.
pub(crate) fn folders(folder: &Path, built: &Path) -> Vec<PathBuf> {
    let built = built.canonicalize().unwrap_or_else(|_| built.into());
    let holds_built = |folder: &Path| folder.canonicalize().is_ok_and(|folder| built.starts_with(folder));
    let entries: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    // An entry may be a link to it, as `target` often is.
    if !folder.join("Cargo.toml").exists() && !holds_built(folder) && !entries.iter().any(|entry| holds_built(entry)) {
        return vec![folder.into()];
    }
    let is_hidden = |entry: &Path| entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let holds_tools = |entry: &Path| [TOOL_FILE, API_FILE].iter().any(|file| entry.join(file).exists());
    entries.into_iter().filter(|entry| holds_tools(entry) && !is_hidden(entry) && !holds_built(entry)).collect()
}

/// Leaves a marker for `folder` in `markers`, unless it is there.
pub(crate) fn mark(markers: &Path, folder: &Path) {
    let Some(text) = folder.to_str() else { return };
    let marker = markers.join(format!("{:08x}.folder", stable_hash(text)));
    if !marker.exists() {
        _ = fs::write(marker, text);
    }
}

/// Links to a file that may not exist. Cargo would rebuild every time if it were told to watch such a file,
/// but it passes over a broken link in a watched folder until the link leads somewhere.
pub(crate) fn link(watched: &Path, file: &Path) {
    #[cfg(unix)]
    let _ =
        std::os::unix::fs::symlink(file, watched.join(format!("{:08x}.link", stable_hash(&file.to_string_lossy()))));
    #[cfg(not(unix))]
    let _ = (watched, file);
}
