//! Saves a body under its name only once all of it has come.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use tokio::fs::File;

pub(super) struct Saving {
    pub file: File,
    /// Where the bytes go meanwhile, and where they end up. Dropping the first removes that file.
    rename: Option<(TempPath, PathBuf)>,
}

impl Saving {
    pub fn start(path: &Path) -> io::Result<Self> {
        let existing = std::fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A pipe or a device, such as /dev/stdout, must not be replaced.
            return Ok(Self { file: std::fs::File::options().write(true).open(path)?.into(), rename: None });
        }
        // Through a symbolic link, it is the target that is replaced.
        let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let (file, partial) = tempfile::Builder::new()
            .prefix(".gx-")
            .make_in(folder, |path| std::fs::File::create_new(path))?
            .into_parts();
        existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))?;
        Ok(Self { file: file.into(), rename: Some((partial, path)) })
    }

    pub async fn finish(self) -> io::Result<()> {
        let Some((partial, path)) = self.rename else { return Ok(()) };
        self.file.sync_all().await?;
        drop(self.file);
        partial.persist(path).map_err(|failure| failure.error)
    }
}
