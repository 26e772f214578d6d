//! What people say, and what APIs call it. The words are general ones, of no single API.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::terms;

/// Each word on the left may mean any on the right.
const SYNONYMS: &[(&str, &str)] = &[
    ("create add new", "create add post"),
    ("make register submit", "create post"),
    ("start open", "create post open start"),
    ("send publish write file leave", "create post"),
    ("update edit change modify rename set close reopen archive", "update set patch"),
    ("update edit change modify", "edit modify post"),
    ("delete remove erase destroy drop revoke clear off", "delete remove"),
    ("cancel stop abort end", "cancel stop delete"),
    ("get show read view fetch see look retrieve details info information", "get retrieve info"),
    ("list all show read every everyone recent who", "list"),
    ("search find look lookup query", "search find lookup list"),
    ("my me mine i myself", "authenticated current me"),
    ("someone somebody person people everyone who", "user member"),
    ("latest newest last recent recently", "latest recent"),
    ("run trigger execute launch", "run dispatch trigger execute start"),
    ("rerun retry restart again", "retry restart re"),
    ("upload attach", "upload attach"),
    ("download export", "download export"),
    ("invite assign", "add"),
    ("subscribe", "subscription"),
    ("online", "presence"),
    ("enable activate", "enable activate"),
    ("disable deactivate", "disable deactivate"),
    ("diff difference compare", "compare diff"),
    ("ask", "request"),
    ("approve", "review"),
    ("reply respond answer", "reply comment"),
    ("message chat", "message chat"),
    ("file contents", "file content"),
    ("folder directory dir", "folder directory"),
    ("picture photo image", "picture photo image"),
    ("bug ticket", "issue"),
    ("branch", "ref reference"),
    ("channel", "conversation"),
    ("payment pay charge", "payment charge"),
    ("ci build pipeline", "workflow build pipeline"),
    ("hook webhook", "hook webhook"),
    ("settings config configuration preferences", "settings config configuration preferences"),
    ("stats statistics metrics", "stats statistics metrics"),
    ("access permission", "access permission collaborator"),
    ("later", "schedule"),
    ("next", "upcoming"),
    ("quota", "limit usage"),
];

/// Short forms, which mean exactly the long ones.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("repo", "repository"),
    ("org", "organization"),
    ("organisation", "organization"),
    ("pr", "pull request"),
    ("mr", "merge request"),
    ("dm", "direct message"),
    ("msg", "message"),
    ("env", "environment"),
    ("db", "database"),
];

type Table = HashMap<String, Vec<String>>;

fn table(rows: &[(&str, &str)]) -> Table {
    let mut table = Table::new();
    for (said, meant) in rows {
        terms(said).into_iter().for_each(|term| table.entry(term).or_default().extend(terms(meant)));
    }
    table
}

/// The terms of `text`, with short forms written out.
pub fn full_terms(text: &str) -> Vec<String> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| table(ABBREVIATIONS));
    terms(text).into_iter().flat_map(|term| TABLE.get(&term).cloned().unwrap_or_else(|| vec![term])).collect()
}

/// The other terms that `term` may mean.
pub fn synonyms(term: &str) -> &'static [String] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| table(SYNONYMS));
    TABLE.get(term).map_or(&[], Vec::as_slice)
}
