//! The pipeline that every front shares: discover, parse, check, model.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bumpalo::Bump;

use crate::Diagnostic;
use crate::check::{self, Checker, Context, Defaults};
use crate::discover::{self, LOCK_FILE, Place, TOOL_FILE};
use crate::lock::{Grant, Lock};
use crate::model::Tool;

/// A folder of tools.
#[derive(Debug, Clone)]
pub struct Folder {
    pub(crate) place: Place,
    portable: bool,
}

/// What the pipeline found.
pub(crate) struct Loaded<'a> {
    /// The tools without errors, sorted by name.
    pub tools: Vec<Tool<'a>>,
    /// The folder names of the others.
    pub faulty: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The YAML files that were read.
    pub files: Vec<PathBuf>,
    pub has_settings: bool,
    lock: Option<Lock<'a>>,
    grants: BTreeMap<Grant<'a>, Vec<String>>,
}

/// What checking a folder found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The names of the tools without errors, sorted.
    pub tools: Vec<String>,
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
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
    /// What nobody has approved yet, in words, each with the tools that ask for it.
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
        Self { place: Place { real: base.join(path), shown: path.components().collect() }, portable: false }
    }

    /// Whether each use of gx's additions to the format is an error.
    #[must_use]
    pub fn portable(self, portable: bool) -> Self {
        Self { portable, ..self }
    }

    /// Checks every file, and compiles nothing.
    pub fn check(&self) -> Report {
        self.load(&Bump::new(), true).into_report()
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
        let (old, needed) = (loaded.lock.take().unwrap_or_default(), Lock(loaded.grants.keys().copied().collect()));
        let new = loaded.grants.into_iter().filter(|(grant, _)| !old.covers(*grant));
        Ok(Approval {
            new: new.map(|(grant, tools)| (grant.to_string(), tools)).collect(),
            dropped: old.0.difference(&needed.0).map(Grant::to_string).collect(),
            path: self.place.join(LOCK_FILE).shown,
            text: needed.to_string(),
        })
    }

    pub(crate) fn load<'a>(&self, arena: &'a Bump, enforce_lock: bool) -> Loaded<'a> {
        let (context, mut diagnostics) = (Context::new(arena, self.portable), Vec::new());
        let listing = discover::list(&self.place, &mut diagnostics);
        let lock_file = Some(self.place.join(LOCK_FILE)).filter(Place::is_taken);
        let lock = lock_file.as_ref().and_then(|file| Checker::run(&context, file, &mut diagnostics, Lock::read));
        let settings = listing.settings.as_ref();
        let defaults: Option<Defaults> =
            settings.and_then(|file| Checker::run(&context, file, &mut diagnostics, check::settings));
        let mut files: Vec<PathBuf> = settings.into_iter().chain(&lock_file).map(|file| file.real.clone()).collect();

        let (mut tools, mut faulty, mut grants) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<String>>::new());
        for (name, folder) in listing.tools {
            let file = folder.join(TOOL_FILE);
            let checked = Checker::run(&context, &file, &mut diagnostics, |cx, root| {
                let tool = check::tool(cx, root, &name, &folder, defaults.unwrap_or_default());
                for (grant, node) in cx.take_grants() {
                    if !enforce_lock {
                        let askers = grants.entry(grant).or_default();
                        askers.extend((askers.last() != Some(&name)).then(|| name.clone()));
                    } else if lock.as_ref().is_some_and(|lock| !lock.covers(grant)) {
                        let help = "if it should, run `gx approve` and commit gx.lock";
                        cx.report(node, format!("gx.lock does not let `{name}` {grant}"), help);
                    }
                }
                tool
            });
            files.push(file.real);
            match checked {
                Some(tool) => tools.push(tool),
                None => faulty.push(name),
            }
        }
        Loaded { tools, faulty, diagnostics, files, has_settings: settings.is_some(), lock, grants }
    }
}

impl Loaded<'_> {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn into_report(self) -> Report {
        Report { tools: self.tools.iter().map(|tool| tool.name.to_owned()).collect(), diagnostics: self.diagnostics }
    }
}
