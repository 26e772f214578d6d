//! Cases for diagnostics. A case is lines that replace or join a valid file, with `»` where the one diagnostic must
//! point, and the words that it must have.

use gx_codegen::{Diagnostic, Folder};

use crate::support::write;

const BASE: [&str; 7] = [
    "spec: glxymesh/tool@v1",
    "name: t",
    "kind: http",
    "description: Is valid until a case changes it.",
    "network: {allow: [a.example]}",
    "inputs: {}",
    "request: {method: GET, url: 'https://a.example/'}",
];

pub const FUNCTION: &str = "kind: function\n-request\n";

/// `-key` removes a key. `GET path` and `POST more` are short for a request.
pub fn file(case: &str) -> String {
    changed(&BASE, case)
}

/// The lines of `base`, with those of `case` in place of the ones with the same key.
pub fn changed(base: &[&str], case: &str) -> String {
    let expand = |line: &str| match line.split_once(' ') {
        Some(("GET", url)) => format!("request: {{method: GET, url: 'https://{url}'}}"),
        Some(("POST", more)) => format!("request: {{method: POST, url: 'https://a.example/', {more}}}"),
        _ => line.to_owned(),
    };
    let lines: Vec<String> = case.lines().map(expand).collect();
    let key = |line: &str| line.trim_start_matches(['-', '»']).split(':').next().unwrap().to_owned();
    let kept =
        base.iter().filter(|base| lines.iter().all(|line| key(line) != key(base))).map(|line| (*line).to_owned());
    kept.chain(lines.iter().filter(|line| !line.starts_with('-')).cloned()).map(|line| line + "\n").collect()
}

pub fn diagnose(text: &str, portable: bool) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("t/tool.yml"), text);
    write(folder.path().join("t/tool.rs"), "pub use crate::run;");
    Folder::new(folder.path()).portable(portable).check().diagnostics
}

pub fn check(cases: &[(&str, &str)]) {
    let failure = |(case, words): &(&str, &str)| {
        let marked = file(case);
        let found = diagnose(&marked.replace('»', ""), words.contains("own addition"));
        mismatch(&found, "tool.yml", &marked, words).map(|why| format!("{case}\n{why}"))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks that each case has no diagnostic.
#[track_caller]
pub fn accept(cases: &[&str]) {
    let found: String =
        cases.iter().flat_map(|case| diagnose(&file(case), false)).map(|own| format!("{own}\n")).collect();
    assert!(found.is_empty(), "{found}");
}

/// What is wrong, unless `found` is one diagnostic with `words`, at the `»` of the file `path`, whose text is `marked`.
pub fn mismatch(found: &[Diagnostic], path: &str, marked: &str, words: &str) -> Option<String> {
    let before = marked.split('»').next().filter(|_| marked.contains('»')).unwrap_or_default();
    let place = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1);
    let text: String = found.iter().map(|problem| format!("{problem}\n")).collect();
    let says = |only: &Diagnostic| {
        words.split(" … ").all(|word| format!("{:?} {} {}", only.severity, only.message, only.help).contains(word))
    };
    let is_placed = text.contains(&format!("{path}:{}:{}", place.0, place.1));
    let is_right = matches!(found, [only] if says(only) && is_placed && only.position == Some(place));
    (!is_right).then(|| format!("expected {words:?} at {place:?} of {path}, found:\n{text}"))
}

pub fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}
