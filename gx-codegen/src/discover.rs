//! Finds and reads the files of a tools folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gx_core::text::nearest;

use crate::Diagnostic;

pub(crate) const TOOL_FILE: &str = "tool.yml";
pub(crate) const CODE_FILE: &str = "tool.rs";
pub(crate) const LOCK_FILE: &str = "gx.lock";
const SETTINGS_FILE: &str = "gx.yml";
const LARGEST_FILE: u64 = 1 << 20;

/// A file or folder, by the path that opens it and the path that messages show.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub real: PathBuf,
    pub shown: PathBuf,
}

impl Place {
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        Self { real: self.real.join(&name), shown: self.shown.join(&name) }
    }

    fn parent(&self) -> Self {
        let parent =
            |path: &Path| path.parent().filter(|_| path.file_name().is_some()).map_or(path.join(".."), Into::into);
        Self { real: parent(&self.real), shown: parent(&self.shown) }
    }

    /// Whether anything is there, even a broken link, which must then fail to read and not pass for absent.
    pub fn is_taken(&self) -> bool {
        !self.real.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let read = fs::metadata(&self.real).and_then(|metadata| {
            // Opening a pipe would wait for ever.
            let file = if metadata.is_file() {
                fs::File::open(&self.real)?
            } else {
                Err(io::Error::other("it is not a file"))?
            };
            bytes.reserve(metadata.len().min(LARGEST_FILE) as usize + 1);
            file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)
        });
        match read {
            Ok(length) if length as u64 <= LARGEST_FILE => Ok(bytes),
            Ok(_) => Err(Diagnostic::new(&self.shown, "the file is larger than 1 MiB", "make it smaller")),
            Err(error) => Err(self.unreadable(&error)),
        }
    }

    /// The text, with `\n` for every line break.
    pub fn text(&self) -> Result<String, Diagnostic> {
        let bytes = self.bytes()?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
        if malformed {
            let offset = text.find('\u{fffd}').unwrap_or(0);
            return Err(
                Diagnostic::new(&self.shown, "the file is not UTF-8", "save it as UTF-8").at(&text, offset..offset)
            );
        }
        Ok(text)
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::new(&self.shown, format!("cannot be read: {error}"), "check the path and its permissions")
    }

    /// The names inside this folder, sorted, without hidden ones.
    fn names(&self) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(&self.real)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names: Vec<String> = entries.collect::<io::Result<_>>()?;
        names.retain(|name| !name.starts_with('.'));
        names.sort_unstable();
        Ok(names)
    }
}

/// What a tools folder holds.
pub(crate) struct Listing {
    /// Each tool's name and folder, sorted by name.
    pub tools: Vec<(String, Place)>,
    pub settings: Option<Place>,
}

/// Where `gx.yml` is read from if the folder has none.
pub(crate) fn settings_beside(folder: &Place) -> Place {
    folder.parent().join(SETTINGS_FILE)
}

pub(crate) fn list(folder: &Place, diagnostics: &mut Vec<Diagnostic>) -> Listing {
    let settings = [folder.join(SETTINGS_FILE), settings_beside(folder)].into_iter().find(Place::is_taken);
    let mut listing = Listing { tools: Vec::new(), settings };
    if folder.join("Cargo.toml").is_taken() && folder.join("tools").real.is_dir() {
        let help = format!("did you mean `{}`?", folder.join("tools").shown.display());
        diagnostics.push(Diagnostic::new(&folder.shown, "this is a crate, not a tools folder", help));
        return listing;
    }
    // Passing over this would build without the approvals that somebody believes are in force.
    let stray_lock = folder.parent().join(LOCK_FILE);
    if stray_lock.is_taken() && !folder.join(LOCK_FILE).is_taken() {
        let help = format!("move it into `{}`", folder.shown.display());
        diagnostics.push(Diagnostic::new(
            &stray_lock.shown,
            "gx.lock lies beside the tools folder, where it approves nothing",
            help,
        ));
    }
    let names = folder.names().unwrap_or_else(|error| {
        let help = "name the folder that holds one subfolder for each tool; in a crate, the path starts at Cargo.toml";
        diagnostics.push(Diagnostic::new(&folder.shown, format!("the tools folder cannot be read: {error}"), help));
        Vec::new()
    });
    for name in names {
        let place = folder.join(&name);
        match fs::metadata(&place.real) {
            Ok(metadata) if metadata.is_dir() && place.join(TOOL_FILE).is_taken() => listing.tools.push((name, place)),
            Ok(metadata) if metadata.is_dir() => diagnostics.push(without_tool_file(&place)),
            // Skipping either of these would build without the tool or the defaults, and say nothing.
            Ok(_) if name == TOOL_FILE => diagnostics.push(Diagnostic::new(
                &place.shown,
                "tool.yml lies directly in the tools folder",
                "move it into a subfolder with the tool's name, or name the folder above this one",
            )),
            Ok(_) if name == "gx.yaml" && listing.settings.is_none() => {
                diagnostics.push(Diagnostic::new(
                    &place.shown,
                    "gx reads gx.yml, not gx.yaml",
                    "rename it to `gx.yml`",
                ));
            }
            Ok(_) => {}
            Err(error) => diagnostics.push(place.unreadable(&error)),
        }
    }
    listing
}

fn without_tool_file(folder: &Place) -> Diagnostic {
    let names = folder.names().unwrap_or_default();
    let help = match nearest(TOOL_FILE, names.iter().map(String::as_str).filter(|name| *name != CODE_FILE)) {
        Some(near_miss) => format!("rename `{near_miss}` to `{TOOL_FILE}`"),
        None => "add one, or remove the folder; a folder whose name starts with `.` is skipped".into(),
    };
    Diagnostic::new(&folder.shown, format!("this folder has no {TOOL_FILE}"), help)
}
