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
    let expand = |line: &str| match line.split_once(' ') {
        Some(("GET", url)) => format!("request: {{method: GET, url: 'https://{url}'}}"),
        Some(("POST", more)) => format!("request: {{method: POST, url: 'https://a.example/', {more}}}"),
        _ => line.to_owned(),
    };
    let lines: Vec<String> = case.lines().map(expand).collect();
    let key = |line: &str| line.trim_start_matches(['-', '»']).split(':').next().unwrap().to_owned();
    let kept =
        BASE.iter().filter(|base| lines.iter().all(|line| key(line) != key(base))).map(|line| (*line).to_owned());
    kept.chain(lines.iter().filter(|line| !line.starts_with('-')).cloned()).map(|line| line + "\n").collect()
}

pub fn diagnose(text: &str, portable: bool) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("t/tool.yml"), text);
    write(folder.path().join("t/tool.rs"), "pub use crate::run;");
    Folder::new(folder.path()).portable(portable).check().diagnostics
}

pub fn check(cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (case, words) in cases {
        let marked = file(case);
        let before = marked.split('»').next().filter(|_| marked.contains('»')).unwrap_or_default();
        let place = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1);
        let found = diagnose(&marked.replace('»', ""), words.contains("own addition"));
        let text: String = found.iter().map(|problem| format!("{problem}\n")).collect();
        let says = |only: &Diagnostic| {
            words.split(" … ").all(|word| format!("{:?} {} {}", only.severity, only.message, only.help).contains(word))
        };
        if !matches!(&found[..], [only] if says(only) && text.contains(&format!("tool.yml:{}:{}", place.0, place.1)) && only.position == Some(place))
        {
            failures.push(format!("{case}\nexpected {words:?} at {place:?}, found:\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

pub fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}
