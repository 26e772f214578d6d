//! A folder of tools, and what can be asked of it without compiling.

use std::path::{Path, PathBuf};

use bumpalo::Bump;

use crate::commands::list::{Listed, listed};
use crate::files::discover::{LOCK_FILE, Place};
use crate::load::pipeline::{Extras, Loaded, load};
use crate::lock::file::Lock;
use crate::lock::grant::Grant;
use crate::report::diagnostic::Diagnostic;

/// A folder of tools.
#[derive(Debug, Clone)]
pub struct Folder {
    pub(crate) place: Place,
    extras: Extras,
}

/// What checking a folder found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The names of the tools without errors, sorted.
    pub tools: Vec<String>,
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// How many schemas of OpenAPI descriptions the tools reach.
    pub schemas: usize,
    /// How many of those have a shape that gx has no type for, and became `any`.
    pub untyped: usize,
}

impl Report {
    /// Whether a build would fail.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// How `gx.lock` differs from what the tools need.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Approval {
    /// What nobody has approved yet, in words, each with the tools and APIs that ask for it.
    pub new: Vec<(String, Vec<String>)>,
    /// What is approved and no longer used as it stands, in words.
    pub dropped: Vec<String>,
    /// Where the lock file goes.
    pub path: PathBuf,
    /// The lock file that approves exactly what the tools need.
    pub text: String,
}

impl Folder {
    /// The folder at `path`, which messages show as it is given here.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self::within(&std::env::current_dir().unwrap_or_default(), path.as_ref())
    }

    pub(crate) fn within(base: &Path, path: &Path) -> Self {
        Self { place: Place::new(base.join(path), path.components().collect()), extras: Extras::default() }
    }

    /// Whether each use of gx's additions to the format is an error.
    #[must_use]
    pub fn portable(self, portable: bool) -> Self {
        Self { extras: Extras { portable, ..self.extras }, ..self }
    }

    /// Whether each schema of a description that became `any` is a warning.
    #[must_use]
    pub fn untyped(self, untyped: bool) -> Self {
        Self { extras: Extras { untyped, ..self.extras }, ..self }
    }

    /// Checks every file, and compiles nothing.
    pub fn check(&self) -> Report {
        self.load(&Bump::new(), true).into_report()
    }

    /// The tools without errors, sorted by name, whether or not `gx.lock` approves them.
    pub fn list(&self) -> (Vec<Listed>, Report) {
        let arena = Bump::new();
        let loaded = self.load(&arena, false);
        (loaded.operations().into_iter().map(|(_, operation)| listed(operation)).collect(), loaded.into_report())
    }

    /// Compares `gx.lock`, if there is one, with what the tools need.
    ///
    /// # Errors
    /// If a tool or the lock file has errors of its own.
    pub fn approval(&self) -> Result<Approval, Report> {
        let arena = Bump::new();
        let mut loaded = self.load(&arena, false);
        if loaded.has_errors() {
            return Err(loaded.into_report());
        }
        let (old, needed) = (loaded.lock.take().unwrap_or_default(), Lock(loaded.needs.0.keys().copied().collect()));
        let new = loaded.needs.0.into_iter().filter(|(grant, _)| !old.covers(*grant));
        Ok(Approval {
            new: new
                .map(|(grant, (_, askers))| (grant.to_string(), askers.into_iter().map(Into::into).collect()))
                .collect(),
            dropped: old.0.difference(&needed.0).map(Grant::to_string).collect(),
            path: self.place.join(LOCK_FILE).shown,
            text: needed.to_string(),
        })
    }

    pub(crate) fn load<'a>(&self, arena: &'a Bump, enforce_lock: bool) -> Loaded<'a> {
        load(arena, &self.place, self.extras, enforce_lock)
    }
}

impl Loaded<'_> {
    pub fn into_report(self) -> Report {
        let tools = self.operations().into_iter().map(|(_, operation)| operation.name.to_owned()).collect();
        let imported = || self.apis.iter().flat_map(|api| &api.imported);
        let (schemas, untyped) =
            (imported().map(|own| own.schemas).sum(), imported().map(|own| own.untyped.len()).sum());
        Report { tools, diagnostics: self.diagnostics, schemas, untyped }
    }
}
