//! Finds and reads the files of a tools folder.

use std::io;
use std::path::{Path, PathBuf};

use gx_core::text::nearest;

use crate::files::disk::Disk;
use crate::report::diagnostic::Diagnostic;
use crate::report::source::Sink;

pub(crate) const TOOL_FILE: &str = "tool.yml";
pub(crate) const API_FILE: &str = "api.yml";
pub(crate) const CODE_FILE: &str = "tool.rs";
pub(crate) const LOCK_FILE: &str = "gx.lock";
const SETTINGS_FILE: &str = "gx.yml";
const LARGEST_FILE: u64 = 1 << 20;

/// A file or folder, by the path that opens it and the path that messages show.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub real: PathBuf,
    pub shown: PathBuf,
    pub disk: Disk,
}

impl Place {
    pub fn new(real: PathBuf, shown: PathBuf) -> Self {
        Self { real, shown, disk: Disk::default() }
    }

    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        Self { real: self.real.join(&name), shown: self.shown.join(&name), disk: self.disk.clone() }
    }

    pub fn parent(&self) -> Self {
        let parent =
            |path: &Path| path.parent().filter(|_| path.file_name().is_some()).map_or(path.join(".."), Into::into);
        Self { real: parent(&self.real), shown: parent(&self.shown), disk: self.disk.clone() }
    }

    /// Whether anything is there, even a broken link, which must then fail to read and not pass for absent.
    pub fn is_taken(&self) -> bool {
        self.disk.is_taken(&self.real)
    }

    /// Fails if nothing is there.
    fn is_folder(&self) -> io::Result<bool> {
        self.disk.is_folder(&self.real)
    }

    /// The path without links.
    pub fn real_path(&self) -> io::Result<PathBuf> {
        self.disk.real_path(&self.real)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        self.bytes_up_to(LARGEST_FILE)
    }

    fn bytes_up_to(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        match self.disk.bytes(&self.real, limit) {
            Ok(bytes) if bytes.len() as u64 <= limit => Ok(bytes),
            Ok(_) => Err(Diagnostic::new(
                &self.shown,
                format!("the file is larger than {} MiB", limit >> 20),
                "make it smaller",
            )),
            Err(error) => Err(self.unreadable(&error)),
        }
    }

    /// The text, with `\n` for every line break.
    pub fn text(&self) -> Result<String, Diagnostic> {
        self.text_up_to(LARGEST_FILE)
    }

    /// As [`Self::text`], for a file that may have `limit` bytes.
    pub fn text_up_to(&self, limit: u64) -> Result<String, Diagnostic> {
        let bytes = self.bytes_up_to(limit)?;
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
        self.disk.names(&self.real)
    }
}

/// What a tools folder holds.
pub(crate) struct Listing {
    /// Each subfolder's name and place, sorted by name.
    pub folders: Vec<(String, Place, Found)>,
    pub settings: Option<Place>,
}

pub(crate) enum Found {
    Tool,
    /// With the name and folder of each of its tools, sorted by name.
    Api(Vec<(String, Place)>),
}

/// Where `gx.yml` is read from if the folder has none.
pub(crate) fn settings_beside(folder: &Place) -> Place {
    folder.parent().join(SETTINGS_FILE)
}

/// Reports whatever would otherwise be passed over in silence, though its author counts on it.
pub(crate) fn list(folder: &Place, sink: &Sink<'_>) -> Listing {
    let report = |place: &Place, message: &str, help: &str| sink.report(Diagnostic::new(&place.shown, message, help));
    let settings = [folder.join(SETTINGS_FILE), settings_beside(folder)].into_iter().find(Place::is_taken);
    let mut listing = Listing { folders: Vec::new(), settings };
    let is_crate = folder.join("Cargo.toml").is_taken();
    if is_crate && folder.join("tools").is_folder().unwrap_or(false) {
        let help = format!("did you mean `{}`?", folder.join("tools").shown.display());
        report(folder, "this is a crate, not a tools folder", &help);
        return listing;
    }
    if is_api(folder) {
        let help = "name the folder above this one, or move the API into a subfolder with its name";
        report(&folder.join(API_FILE), "api.yml lies directly in the tools folder", help);
        return listing;
    }
    let stray_lock = folder.parent().join(LOCK_FILE);
    if stray_lock.is_taken() && !folder.join(LOCK_FILE).is_taken() {
        let help = format!("move it into `{}`", folder.shown.display());
        report(&stray_lock, "gx.lock lies beside the tools folder, where it approves nothing", &help);
    }
    let (subfolders, files) = entries(folder, sink).unwrap_or_else(|error| {
        let help = "name the folder that holds one subfolder for each tool; in a crate, the path starts at Cargo.toml";
        report(folder, &format!("the tools folder cannot be read: {error}"), help);
        Default::default()
    });
    if files.iter().any(|name| name == TOOL_FILE) {
        let help = "move it into a subfolder with the tool's name, or name the folder above this one";
        report(&folder.join(TOOL_FILE), "tool.yml lies directly in the tools folder", help);
    }
    if listing.settings.is_none() && files.iter().any(|name| name == "gx.yaml") {
        report(&folder.join("gx.yaml"), "gx reads gx.yml, not gx.yaml", "rename it to `gx.yml`");
    }
    for (name, place) in subfolders {
        match (place.join(TOOL_FILE).is_taken(), place.join(API_FILE).is_taken()) {
            (true, true) if is_api(&place) => report(
                &place.join(TOOL_FILE),
                "this folder has both api.yml and tool.yml",
                "move tool.yml into a subfolder with the tool's name",
            ),
            (true, _) => listing.folders.push((name, place, Found::Tool)),
            (false, true) => {
                let tools = tools_of_api(&place, sink);
                listing.folders.push((name, place, Found::Api(tools)));
            }
            (false, false) if is_crate && is_cargos(&name, &place) => {}
            (false, false) => sink.report(without_file(&place)),
        }
    }
    listing
}

/// Whether a subfolder of a crate is one that Cargo knows.
fn is_cargos(name: &str, folder: &Place) -> bool {
    ["benches", "examples", "src", "target", "tests"].contains(&name) || folder.join("CACHEDIR.TAG").is_taken()
}

/// Whether the `api.yml` in `folder` is gx's. Another program's file may have that name.
fn is_api(folder: &Place) -> bool {
    folder.join(API_FILE).text().is_ok_and(|text| text.contains("gx/api@"))
}

type FolderContents = (Vec<(String, Place)>, Vec<String>);

/// The subfolders of `folder`, and the names of its files.
fn entries(folder: &Place, sink: &Sink<'_>) -> io::Result<FolderContents> {
    let (mut subfolders, mut files) = (Vec::new(), Vec::new());
    for name in folder.names()? {
        let place = folder.join(&name);
        match place.is_folder() {
            Ok(true) => subfolders.push((name, place)),
            Ok(false) => files.push(name),
            Err(error) => sink.report(place.unreadable(&error)),
        }
    }
    Ok((subfolders, files))
}

fn tools_of_api(api: &Place, sink: &Sink<'_>) -> Vec<(String, Place)> {
    let report = |place: &Place, message: &str, help: &str| sink.report(Diagnostic::new(&place.shown, message, help));
    let (mut tools, files) =
        entries(api, sink).map_err(|error| sink.report(api.unreadable(&error))).unwrap_or_default();
    for name in files.iter().filter(|name| [LOCK_FILE, SETTINGS_FILE].contains(&name.as_str())) {
        report(&api.join(name), &format!("{name} is not read inside an API's folder"), "move it into the tools folder");
    }
    // An OpenAPI description may keep the files that it refers to in subfolders.
    let may_hold_others = || api.join(API_FILE).text().map_or(true, |text| text.contains("openapi"));
    tools.retain(|(_, folder)| {
        let is_tool = folder.join(TOOL_FILE).is_taken();
        if !is_tool && is_api(folder) {
            report(folder, "an API cannot lie inside another", "move this folder into the tools folder");
        } else if !is_tool && (near_miss(folder, TOOL_FILE).is_some() || !may_hold_others()) {
            sink.report(without_file(folder));
        }
        is_tool
    });
    tools
}

fn near_miss(folder: &Place, file: &str) -> Option<String> {
    let names = folder.names().unwrap_or_default();
    nearest(file, names.iter().map(String::as_str).filter(|name| *name != CODE_FILE)).map(Into::into)
}

fn without_file(folder: &Place) -> Diagnostic {
    let holds_tools =
        || folder.names().unwrap_or_default().iter().any(|name| folder.join(name).join(TOOL_FILE).is_folder().is_ok());
    let (file, help) = match [TOOL_FILE, API_FILE].into_iter().find_map(|file| Some((file, near_miss(folder, file)?))) {
        Some((file, near_miss)) => (file, format!("rename `{near_miss}` to `{file}`")),
        None if holds_tools() => (API_FILE, "add one, so that its subfolders are the tools of an API".into()),
        None => (TOOL_FILE, "add one, or remove the folder; a folder whose name starts with `.` is skipped".into()),
    };
    Diagnostic::new(&folder.shown, format!("this folder has no {file}"), help)
}
