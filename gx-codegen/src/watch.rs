//! Makes Cargo notice what `include_bytes!` cannot: a tool or a `gx.yml` that is added.
//!
//! A macro cannot ask Cargo to watch a folder, but a build script can. So the macro leaves a marker that
//! names its folder, and the build script of gx-macros watches the markers and each folder that they name.
//! A failure to write, as in a sandboxed build, is no error: edits and removals are still noticed.

use std::fs;
use std::path::Path;

use gx_core::text::stable_hash;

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
