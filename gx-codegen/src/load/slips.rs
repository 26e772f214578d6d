//! Replaces a file's errors with the slip that caused them, where there is one.

use std::collections::HashSet;

use crate::files::discover::{API_FILE, Found, Listing, Place, TOOL_FILE};
use crate::report::diagnostic::Diagnostic;
use crate::yaml::{SyntaxSlip, find_slip, with_yaml_escapes};

/// Each costs many checks of the file. The rest keep their errors as they are, until these are fixed.
const MOST_FILES: usize = 20;

/// A file with errors.
pub(crate) struct Subject<'l> {
    pub file: Place,
    pub role: Role<'l>,
}

/// What must be read to check a file. Each folder comes with its name.
#[derive(Clone, Copy)]
pub(crate) enum Role<'l> {
    Settings,
    Tool(&'l str, &'l Place),
    /// With the one of its tools that the file describes, or with none for `api.yml` itself.
    Api(&'l str, &'l Place, &'l [(String, Place)]),
}

/// Rewrites `diagnostics`. `check` gives the problems that a file would have with another text.
pub(crate) fn explain(
    listing: &Listing,
    diagnostics: &mut Vec<Diagnostic>,
    check: impl Fn(&Subject<'_>, &str) -> Vec<Diagnostic>,
) {
    let faulty: HashSet<String> = diagnostics.iter().filter(|own| own.is_error()).map(|own| own.path.clone()).collect();
    if faulty.is_empty() {
        return;
    }
    let is_faulty = |subject: &Subject<'_>| faulty.contains(&subject.file.shown.display().to_string());
    for subject in subjects(listing).into_iter().filter(is_faulty).take(MOST_FILES) {
        explain_file(&subject.file, diagnostics, |text| check(&subject, text));
    }
}

fn subjects(listing: &Listing) -> Vec<Subject<'_>> {
    let mut all = Vec::from_iter(listing.settings.clone().map(|file| Subject { file, role: Role::Settings }));
    for (name, folder, found) in &listing.folders {
        match found {
            Found::Tool => all.push(Subject { file: folder.join(TOOL_FILE), role: Role::Tool(name, folder) }),
            Found::Api(tools) => {
                all.push(Subject { file: folder.join(API_FILE), role: Role::Api(name, folder, &[]) });
                let subject =
                    |one| Subject { file: tool_file(one), role: Role::Api(name, folder, std::slice::from_ref(one)) };
                all.extend(tools.iter().map(subject));
            }
        }
    }
    all
}

fn tool_file((_, folder): &(String, Place)) -> Place {
    folder.join(TOOL_FILE)
}

fn explain_file(
    file: &Place,
    diagnostics: &mut Vec<Diagnostic>,
    check: impl Fn(&str) -> Vec<Diagnostic>,
) -> Option<()> {
    let (source, path) = (with_yaml_escapes(file.text().ok()?), file.shown.display().to_string());
    let line = |own: &Diagnostic| own.position.filter(|_| own.path == path).map(|(line, _)| line);
    let error_lines = |all: &[Diagnostic]| Vec::from_iter(all.iter().filter(|own| own.is_error()).filter_map(line));
    // Only what the file shows on its own can be an effect of a slip in it.
    let mut effects = check(&source);
    effects.retain(|own| line(own).is_some());
    let first = diagnostics.iter().position(|own| own.is_error() && effects.contains(own))?;
    let slip = find_slip(&source, &error_lines(&effects), |repaired| error_lines(&check(repaired)))?;
    let on_its_line = effects.iter().find(|own| own.is_error() && line(own) == Some(slip.line));
    diagnostics[first] = match (slip, on_its_line.cloned()) {
        (SyntaxSlip { condition: Some(condition), help, .. }, Some(mut error)) => {
            error.help = format!("if {condition}, {help}; otherwise, {}", error.help);
            error
        }
        (slip, _) => Diagnostic::new(&file.shown, slip.message, slip.help).at(&source, slip.offset..slip.offset),
    };
    let mut index = 0..;
    diagnostics.retain(|own| index.next() == Some(first) || !effects.contains(own));
    Some(())
}
