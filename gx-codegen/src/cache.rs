//! Keeps what the macro made of a folder. The macro runs unoptimised, and again whenever the user's crate is built.
//!
//! An entry holds a copy of the folder, since comparing bytes is exact, and quicker than an unoptimised hash.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use gx_core::text::stable_hash;

/// A larger folder, or one whose links go round, is compiled each time.
const MOST_BYTES: u64 = 256 << 20;
const MOST_LEVELS: usize = 8;

/// What the macro gave.
pub(crate) struct Cached {
    /// Rust source.
    pub code: String,
    /// The warnings, as they are shown.
    pub warnings: String,
}

/// The entry for a folder as it is now.
pub(crate) struct CacheEntry {
    path: PathBuf,
    /// Everything that the expansion depends on.
    inputs: Vec<u8>,
    files: BTreeSet<PathBuf>,
}

impl CacheEntry {
    /// `context` names all else that counts: the generator's build, the crate, and how the crate names things.
    pub fn new(cache: &Path, context: &str, folder: &Path, beside: &[PathBuf]) -> Option<Self> {
        let path = cache.join(format!("{:08x}", stable_hash(folder.to_str()?)));
        let mut entry = Self { path, inputs: context.into(), files: BTreeSet::new() };
        beside.iter().filter(|file| file.symlink_metadata().is_ok()).try_for_each(|file| entry.add(file, 0))?;
        entry.add(folder, MOST_LEVELS).map(|()| entry)
    }

    fn add(&mut self, path: &Path, levels: usize) -> Option<()> {
        let metadata = fs::metadata(path).ok()?;
        self.inputs.extend_from_slice(format!("\0{}\0", path.display()).as_bytes());
        if metadata.is_dir() {
            let paths: Result<BTreeSet<_>, _> =
                fs::read_dir(path).ok()?.map(|entry| entry.map(|own| own.path())).collect();
            let is_shown =
                |path: &&PathBuf| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."));
            return paths.ok()?.iter().filter(is_shown).try_for_each(|path| self.add(path, levels.checked_sub(1)?));
        }
        (metadata.is_file() && self.inputs.len() as u64 + metadata.len() <= MOST_BYTES).then_some(())?;
        push_sized(&mut self.inputs, &fs::read(path).ok()?);
        self.files.insert(path.into());
        Some(())
    }

    pub fn get(&self) -> Option<Cached> {
        let stored = fs::read(&self.path).ok()?;
        let mut rest = &*stored;
        (take_sized(&mut rest)? == self.inputs).then_some(())?;
        let mut text = || Some(str::from_utf8(take_sized(&mut rest)?).ok()?.to_owned());
        Some(Cached { code: text()?, warnings: text()? })
    }

    /// Stores `expansion`, which was made from `files`. A failure, as in a sandboxed build, only costs time.
    pub fn put(&self, expansion: &Cached, files: &[PathBuf]) {
        if !files.iter().all(|file| self.files.contains(file)) {
            return;
        }
        let mut stored = Vec::new();
        for part in [&self.inputs, expansion.code.as_bytes(), expansion.warnings.as_bytes()] {
            push_sized(&mut stored, part);
        }
        // A crate's library and its tests are built at the same time.
        let draft = self.path.with_extension(std::process::id().to_string());
        _ = fs::write(&draft, stored).and_then(|()| fs::rename(&draft, &self.path));
    }
}

fn push_sized(bytes: &mut Vec<u8>, part: &[u8]) {
    bytes.extend_from_slice(&(part.len() as u64).to_le_bytes());
    bytes.extend_from_slice(part);
}

fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (part, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    Some(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_serves_only_the_folder_as_it_was() {
        let root = tempfile::tempdir().unwrap();
        let (folder, beside) = (root.path().join("tools"), [root.path().join("gx.yml")]);
        let file = folder.join("a/tool.yml");
        fs::create_dir_all(folder.join("a")).unwrap();
        fs::write(&file, "one").unwrap();
        let entry = |context| CacheEntry::new(root.path(), context, &folder, &beside).unwrap();
        let expansion = Cached { code: "code".into(), warnings: "warnings".into() };
        let changes: [&dyn Fn() -> std::io::Result<()>; 5] = [
            &|| fs::write(&file, "two"),
            &|| fs::create_dir(folder.join("b")),
            &|| fs::rename(folder.join("b"), folder.join("c")),
            &|| fs::write(folder.join("a/tool.rs"), ""),
            &|| fs::write(&beside[0], ""),
        ];
        for change in changes {
            entry("1").put(&expansion, std::slice::from_ref(&file));
            assert_eq!(entry("1").get().map(|own| own.code + &own.warnings).unwrap(), "codewarnings");
            assert!(entry("2").get().is_none());
            change().unwrap();
            assert!(entry("1").get().is_none());
        }
        entry("1").put(&expansion, &[folder.join(".hidden.json")]);
        assert!(entry("1").get().is_none());
    }
}
