//! Imports run one way: no files import each other in a circle, and none imports through its crate's root.
//! A type's name has one meaning in a crate.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::{root, write};

const CRATES: [&str; 6] = ["gx-cli", "gx-codegen", "gx-core", "gx-host", "gx-macros", "gx-runtime"];

/// The names that lead from a crate's root to a module or an item.
type ItemPath = Vec<String>;

/// The file of each module, relative to `src`.
type Files = BTreeMap<ItemPath, String>;

fn find_files(source: &Path, folder: &Path, files: &mut Files) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let relative = path.strip_prefix(source).unwrap();
        if path.is_dir() {
            find_files(source, &path, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let mut module: ItemPath = relative.with_extension("").iter().map(|n| n.to_str().unwrap().into()).collect();
            if module == ["lib"] || module == ["main"] || module.ends_with(&["mod".into()]) {
                module.pop();
            }
            files.insert(module, relative.to_str().unwrap().replace('\\', "/"));
        }
    }
}

fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

/// Reads a path or a `use` tree at the start of `tokens` into `found`, and gives the number of tokens that it took.
fn read_path(tokens: &[TokenTree], mut path: ItemPath, found: &mut Vec<ItemPath>) -> usize {
    let mut at = 0;
    loop {
        match tokens.get(at) {
            Some(TokenTree::Ident(name)) if name == "crate" => path.clear(),
            Some(TokenTree::Ident(name)) if name == "super" => _ = path.pop(),
            Some(TokenTree::Ident(name)) if name == "self" => {}
            Some(TokenTree::Ident(name)) => path.push(name.to_string()),
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let inner = Vec::from_iter(group.stream());
                for branch in inner.split(|token| is_punct(Some(token), ',')).filter(|branch| !branch.is_empty()) {
                    read_path(branch, path.clone(), found);
                }
                return at + 1;
            }
            _ => break,
        }
        if !(is_punct(tokens.get(at + 1), ':') && is_punct(tokens.get(at + 2), ':')) {
            break;
        }
        at += 3;
    }
    found.push(path);
    at + 1
}

/// Every path into the crate that `stream`, which is code of `module`, spells out.
fn find_paths(stream: TokenStream, module: &ItemPath, files: &Files, found: &mut Vec<ItemPath>) {
    let (tokens, mut at) = (Vec::from_iter(stream), 0);
    let within = |name: String| module.iter().cloned().chain([name]).collect::<ItemPath>();
    while at < tokens.len() {
        let before = |distance: usize| at.checked_sub(distance).map(|at| tokens[at].to_string()).unwrap_or_default();
        match &tokens[at] {
            // Quoted code and `$crate` paths stand in the user's crate, and `pub(in …)` imports nothing.
            TokenTree::Group(_) if before(1) == "pub" || (before(1) == "!" && before(2).contains("quote")) => {}
            TokenTree::Group(group) if before(2) == "mod" => {
                find_paths(group.stream(), &within(before(1)), files, found)
            }
            TokenTree::Group(group) => find_paths(group.stream(), module, files, found),
            TokenTree::Ident(name) if is_punct(tokens.get(at + 1), ':') && is_punct(tokens.get(at + 2), ':') => {
                let is_own = ["crate", "super", "self"].iter().any(|start| name == start)
                    || files.contains_key(&within(name.to_string()));
                let is_start = before(1) != "$" && (before(1) != ":" || before(2) != ":");
                let mut foreign = Vec::new();
                at +=
                    read_path(&tokens[at..], module.clone(), if is_own && is_start { found } else { &mut foreign }) - 1;
            }
            _ => {}
        }
        at += 1;
    }
}

/// The shortest way from `start` back to itself.
fn circle<'a>(start: &'a str, imports: &BTreeMap<&'a str, BTreeSet<&'a str>>) -> Option<Vec<&'a str>> {
    let (mut ways, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for next in imports.get(way[way.len() - 1]).into_iter().flatten().filter(|next| seen.insert(**next)) {
            let longer = [&way[..], &[next]].concat();
            if *next == start {
                return Some(longer);
            }
            ways.push_back(longer);
        }
    }
    None
}

fn faults(source: &Path) -> Vec<String> {
    let (mut files, mut faults) = (Files::new(), BTreeSet::new());
    find_files(source, source, &mut files);
    let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (module, file) in &files {
        let mut paths = Vec::new();
        find_paths(std::fs::read_to_string(source.join(file)).unwrap().parse().unwrap(), module, &files, &mut paths);
        for path in paths {
            let (owner, imported) = (0..=path.len()).rev().find_map(|end| files.get_key_value(&path[..end])).unwrap();
            if owner.is_empty() && !module.is_empty() {
                faults.insert(format!("{file} imports `{}` through {imported}", path.join("::")));
            } else if imported != file {
                imports.entry(file).or_default().insert(imported);
            }
        }
    }
    let mut reported = BTreeSet::new();
    for file in imports.keys() {
        if let Some(way) = circle(file, &imports).filter(|_| !reported.contains(file)) {
            faults.insert(format!("a circle: {}", way.join(" -> ")));
            reported.extend(way);
        }
    }
    faults.into_iter().collect()
}

#[test]
fn imports_run_one_way() {
    let of_crate =
        |name| faults(&root().join(name).join("src")).into_iter().map(move |fault| format!("{name}: {fault}\n"));
    let found: String = CRATES.into_iter().flat_map(of_crate).collect();
    assert!(found.is_empty(), "{found}");
}

#[test]
fn each_way_to_write_an_import_is_seen() {
    let folder = tempfile::tempdir().unwrap();
    for (file, code) in [
        ("lib.rs", "mod a; mod b; mod c; mod d; pub use a::A;"),
        ("a.rs", "use crate::{b::{self, B}, d}; #[cfg(test)] mod tests { use super::*; }"),
        ("b.rs", "fn b() { assert!(super::a::A::<u8>::new()); crate::A; }"),
        ("c/mod.rs", "mod child; fn c() { child::run() }"),
        ("c/child.rs", "use super::Shared;"),
        ("d.rs", "/// [crate::a]\npub(in crate::a) fn d() { quote!(crate::a::A); other::a::A; m!($crate::A); }"),
    ] {
        write(folder.path().join(file), code);
    }
    assert_eq!(
        faults(folder.path()),
        [
            "a circle: a.rs -> b.rs -> a.rs",
            "a circle: c/child.rs -> c/mod.rs -> c/child.rs",
            "b.rs imports `A` through lib.rs"
        ]
    );
}

#[test]
fn no_two_types_of_a_crate_share_a_name() {
    for name in CRATES {
        let (source, mut files, mut homes) = (root().join(name).join("src"), Files::new(), BTreeMap::new());
        find_files(&source, &source, &mut files);
        for file in files.values() {
            let code: TokenStream = std::fs::read_to_string(source.join(file)).unwrap().parse().unwrap();
            let words = Vec::from_iter(code.into_iter().map(|token| token.to_string()));
            // Each command has its `Args`, and is named by its module.
            let declares =
                |pair: &&[String]| ["struct", "enum", "trait", "type"].contains(&&*pair[0]) && pair[1] != "Args";
            for pair in words.windows(2).filter(declares) {
                let other = homes.insert(pair[1].clone(), file);
                assert!(other.is_none_or(|other| other == file), "{name}: `{}` is in {file} and {other:?}", pair[1]);
            }
        }
    }
}
