//! Keeps what the macro made of a folder. The macro runs unoptimised, and again whenever the user's crate is built.
//!
//! An entry holds all that the expansion read from the disk, with what it looked for and did not find. It serves only
//! while each of those reads gives the same. Comparing bytes is exact, and quicker than an unoptimised hash.

use std::fs;
use std::path::{Path, PathBuf};

use gx_core::text::stable_hash;

use crate::files::disk::{Observation, Question, still_holds};

/// What the macro gave.
pub(crate) struct Cached {
    /// Rust source.
    pub code: String,
    /// The warnings, as they are shown.
    pub warnings: String,
}

/// The place of one folder's expansion.
pub(crate) struct CacheEntry {
    path: PathBuf,
    context: String,
}

impl CacheEntry {
    /// `context` names all else that counts: the generator's build, the crate, and how the crate names things.
    pub fn new(cache: &Path, context: &str, folder: &Path) -> Option<Self> {
        let folder = folder.to_str()?;
        Some(Self { path: cache.join(format!("{:08x}", stable_hash(folder))), context: format!("{context} {folder}") })
    }

    pub fn get(&self) -> Option<Cached> {
        let stored = fs::read(&self.path).ok()?;
        let rest = &mut &*stored;
        if take_text(rest)? != self.context {
            return None;
        }
        for _ in 0..take_number(rest)? {
            let question = Question::from_code(take_number(rest)?);
            let path = Path::new(take_text(rest)?);
            let answer = if take_number(rest)? == 1 { Some(take_sized(rest)?) } else { None };
            if !still_holds(question, path, answer) {
                return None;
            }
        }
        Some(Cached { code: take_text(rest)?.into(), warnings: take_text(rest)?.into() })
    }

    /// Stores `expansion`, which was made from `observations`. A failure, as in a sandboxed build, only costs time.
    pub fn put(&self, expansion: &Cached, observations: &[Observation]) {
        let mut stored = Vec::new();
        push_sized(&mut stored, self.context.as_bytes());
        push_number(&mut stored, observations.len() as u64);
        for Observation { question, path, answer } in observations {
            let Some(path) = path.to_str() else { return };
            push_number(&mut stored, question.code());
            push_sized(&mut stored, path.as_bytes());
            push_number(&mut stored, answer.is_some().into());
            if let Some(answer) = answer {
                push_sized(&mut stored, answer);
            }
        }
        push_sized(&mut stored, expansion.code.as_bytes());
        push_sized(&mut stored, expansion.warnings.as_bytes());
        // A crate's library and its tests are built at the same time.
        let draft = self.path.with_extension(std::process::id().to_string());
        _ = fs::write(&draft, stored).and_then(|()| fs::rename(&draft, &self.path));
    }
}

fn push_number(bytes: &mut Vec<u8>, number: u64) {
    bytes.extend_from_slice(&number.to_le_bytes());
}

fn push_sized(bytes: &mut Vec<u8>, part: &[u8]) {
    push_number(bytes, part.len() as u64);
    bytes.extend_from_slice(part);
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u64::from_le_bytes(*number))
}

fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take_number(bytes)?.try_into().ok()?;
    bytes.split_off(..length)
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    str::from_utf8(take_sized(bytes)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::folder::Folder;
    use crate::files::disk::Disk;

    const DESCRIPTION: &str = "{openapi: 3.1.0, paths: {/a: {get: {responses: {200: {$ref: .parts/reply.yaml}}}}}}";

    struct Project(tempfile::TempDir);

    impl Project {
        fn new() -> Self {
            let project = Self(tempfile::tempdir().unwrap());
            project.write("tools/a/api.yml", "{spec: gx/api@v1, name: a, openapi: a.yaml, base_url: {from: A}}");
            project.write("tools/a/a.yaml", DESCRIPTION);
            project
        }

        fn write(&self, path: &str, text: &str) {
            let path = self.0.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }

        fn entry(&self, context: &str) -> CacheEntry {
            CacheEntry::new(self.0.path(), context, &self.0.path().join("tools")).unwrap()
        }

        fn load(&self) -> Vec<Observation> {
            let mut folder = Folder::new(self.0.path().join("tools"));
            folder.place.disk = Disk::recording();
            folder.check();
            folder.place.disk.take_record()
        }

        fn store(&self, observations: &[Observation]) {
            self.entry("1").put(&Cached { code: "code".into(), warnings: "warnings".into() }, observations);
        }
    }

    #[test]
    fn an_entry_serves_only_while_all_that_was_read_is_the_same() {
        let project = Project::new();
        for (path, text) in [
            ("tools/a/.parts/reply.yaml", "description: A target that was missing."),
            ("tools/a/.parts/reply.yaml", "description: Another."),
            ("tools/b/tool.yml", ""),
            ("gx.yml", ""),
            ("tools/gx.lock", ""),
        ] {
            project.store(&project.load());
            assert_eq!(project.entry("1").get().map(|own| own.code + &own.warnings).unwrap(), "codewarnings");
            assert!(project.entry("2").get().is_none());
            project.write(path, text);
            assert!(project.entry("1").get().is_none(), "{path}");
        }
    }

    #[test]
    fn an_edit_that_was_compiled_and_then_undone_is_not_served() {
        let project = Project::new();
        project.write("tools/a/a.yaml", &DESCRIPTION.replace("/a", "/edited"));
        let observations = project.load();
        project.write("tools/a/a.yaml", DESCRIPTION);
        project.store(&observations);
        assert!(project.entry("1").get().is_none());
    }
}
