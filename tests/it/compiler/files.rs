//! Tool folders as people keep them, and files as people save them.

use std::path::Path;

use gx_codegen::Folder;

use crate::support::{assert_has, write};

const CLEAN: &str = r#"spec: glxymesh/tool@v1
name: t
kind: http
description: |
  Café 日本,
  on two lines.
inputs:
  a: {type: string, default: "1.10"}
  b: {type: string, default: "1.10", max_length: 9}
network: {allow: [api.example.com]}
limits: {timeout: 90s, memory: 1024MB}
request:
  method: GET
  url: https://api.example.com/{a}/{b}
"#;

fn expand(folder: &Path) -> Result<String, String> {
    let (source, report) = Folder::new(folder.join("tools")).source(None);
    source.ok_or_else(|| report.diagnostics.iter().map(|problem| format!("{problem}\n")).collect())
}

fn expand_file(content: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("tools/t/tool.yml"), content);
    expand(folder.path())
}

#[test]
fn ordinary_differences_give_the_same_code() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let json = serde_yaml::from_str::<serde_yaml::Value>(CLEAN).unwrap();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("%YAML 1.2\n---\n# a comment\n{CLEAN}...\n"),
        format!("---\n{CLEAN}---\n"),
        CLEAN.trim_end().into(),
        serde_json::to_string_pretty(&json).unwrap().replace("  ", "\t").replace('/', "\\/"),
        CLEAN.replace("\"1.10\"", "1.10"),
        CLEAN
            .replace("a: {type", "a: &a {type")
            .replace("b: {type: string, default: \"1.10\",", "b: {<<: [*a, {max_length: 1}],"),
        CLEAN.replace("[api.example.com]", "[API.Example.com.]").replace("com/{a}", "com:443/{a}"),
    ];
    let spellings =
        [("1m30s", "1GB"), ("1.5m", "1 GiB"), ("1 min 30 sec", "1024 mb"), ("90000ms", "1Gi"), ("90 Seconds", "1.0g")];
    let limits = spellings.map(|(time, size)| CLEAN.replace("90s", time).replace("1024MB", size));
    let emoji = serde_json::to_string(&json).unwrap().replace("日本", "\\ud83d\\ude00");
    assert_eq!(expand_file(emoji).unwrap(), expand_file(CLEAN.replace("日本", "😀")).unwrap());
    expand_file(format!("{CLEAN}title: &a R &a D\noutput: {{as: *a}} # &a")).unwrap();
    let clean = expand_file(CLEAN).unwrap();
    for variant in texts
        .into_iter()
        .chain(limits)
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(expand_file(&variant), Ok(clean.clone()), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let aliases =
        (1..9).map(|n| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","))).collect::<String>();
    for (content, words) in [
        (b"name: t\ndescription: caf\xe9".to_vec(), &["not UTF-8", "tool.yml:2:17"][..]),
        (
            CLEAN.encode_utf16().filter(|unit| *unit < 128).flat_map(u16::to_le_bytes).collect(),
            &["control character", "UTF-16"],
        ),
        (CLEAN.replace("  method", "\tmethod").into(), &["a tab indents", "tool.yml:13:1"]),
        (CLEAN.replace("  method", "\u{a0}\u{a0}method").into(), &["non-breaking"]),
        (format!("{CLEAN}---\n{CLEAN}").into(), &["more than one YAML document", "tool.yml:15:1"]),
        (format!("<<<<<<< HEAD\n{CLEAN}").into(), &["merge conflict"]),
        ("# nothing\n".into(), &["the file is empty"]),
        ("- a list".into(), &["must be a map"]),
        (format!("{CLEAN}#{}", "x".repeat(1 << 20)).into(), &["larger than 1 MiB"]),
        (format!("a: {}{}", "[".repeat(64), "]".repeat(64)).into(), &["deeper than 64 levels"]),
        (format!("a: {}", "[".repeat(1_000_000)).into(), &["deeper than 64 levels"]),
        (format!("a: {}", "{a: ".repeat(200_000)).into(), &["deeper than 64 levels"]),
        ("a: &a [*a]".into(), &["deeper than 64 levels"]),
        (format!("a0: &a0 x\n{aliases}").into(), &["expand"]),
        (format!("a: [{}]", "0,".repeat(100_001)).into(), &["100000 nodes"]),
        (format!("a: &a {}\nb: [{}]", "x".repeat(500_000), "*a,".repeat(50)).into(), &["8 MiB of text"]),
        ((0..20_000).map(|n| format!("key{n}: 1\n")).collect::<String>().into(), &["fix these to see the rest"]),
    ] {
        assert_has(expand_file(content).unwrap_err(), words);
    }
}

#[test]
fn the_deepest_legal_file_fits_a_small_stack() {
    let deep =
        |open: &str, inner: &str, close: &str, times| format!("{}{inner}{}", open.repeat(times), close.repeat(times));
    let picks = [
        deep("(", "a", ")", 200),
        deep("[", "a", "]", 46),
        deep("a.", "a", "", 3900),
        deep("", "a", "[*]", 45),
        deep("{a:", "a", "}", 46),
    ];
    for pick in picks {
        expand_file(format!("{CLEAN}response: {{pick: \"{pick}\"}}")).unwrap();
    }
    for pick in
        [deep("(", "a", ")", 201), deep("!", "a", "", 199), deep("a||", "a", "", 2500), deep("a.", "a", "", 9000)]
    {
        assert_has(expand_file(format!("{CLEAN}response: {{pick: \"{pick}\"}}")).unwrap_err(), &["simplify it"]);
    }
    expand_file(format!("{}  body: {}", CLEAN.replace("GET", "PUT"), deep("[", "\"{a}\"", "]", 62))).unwrap();
}

#[test]
fn only_subfolders_are_tools() {
    let folder = tempfile::tempdir().unwrap();
    let tools = folder.path().join("tools");
    assert_has(expand(folder.path()).unwrap_err(), &["the tools folder cannot be read"]);
    for file in ["t/tool.yml", ".hidden/tool.yml", "README.md"] {
        write(tools.join(file), CLEAN);
    }
    assert_eq!(Folder::new(&tools).check().tools, ["t"]);
    for file in ["near/tool.yaml", "bare/notes.txt", "tool.yml", "gx.yaml", "odd/tool.yml/inside"] {
        write(tools.join(file), CLEAN);
    }
    let words = [
        "rename `tool.yaml` to `tool.yml`",
        "add one, or remove the folder",
        "directly in the tools folder",
        "not gx.yaml",
        "it is not a file",
    ];
    assert_has(expand(folder.path()).unwrap_err(), &words);
}

#[test]
fn settings_inside_the_folder_win_over_those_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("tools/t/tool.yml"), CLEAN.replace("limits: {timeout: 90s, memory: 1024MB}\n", ""));
    let with = |path: &str, text: &str| {
        write(folder.path().join(path), text);
        expand(folder.path())
    };
    let plain = expand(folder.path()).unwrap();
    let beside = with("gx.yml", "project: other\ndefaults: {output: json, timeout: 5s, memory: 128MB}").unwrap();
    assert_has(beside, &["from_millis(5000)", "Format::Json", "memory = Some(134217728)"]);
    assert_has(with("tools/gx.yml", "\u{feff}defaults:\r\n  output: {format: text}\r\n").unwrap(), &["Format::Text"]);
    assert_eq!(with("tools/gx.yml", "").unwrap(), plain);
    assert_has(with("tools/gx.yml", "default: {}").unwrap_err(), &["gx.yml:1:1", "did you mean `defaults`?"]);
    assert_has(with("tools/gx.yml", "defaults:\ntimeout: 5s").unwrap_err(), &["indent it"]);
    assert_has(with("gx.lock", "version: 1").unwrap_err(), &["beside the tools folder"]);
    assert_has(with("tools/gx.yml", "defaults: {timout: 1s}").unwrap_err(), &["did you mean `timeout`?"]);
}

#[cfg(unix)]
#[test]
fn a_reply_file_cannot_link_out_of_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("tools/t/tool.yml"), format!("{CLEAN}tests: [{{reply: {{file: reply.txt}}}}]"));
    std::os::unix::fs::symlink(write(folder.path().join("private"), ""), folder.path().join("tools/t/reply.txt"))
        .unwrap();
    assert_has(expand(folder.path()).unwrap_err(), &["must lie in the tool's folder"]);
}

#[test]
fn a_wrong_tool_rs_is_placed_in_that_file() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path().join("tools/t/tool.yml"),
        CLEAN.split("request:").next().unwrap().replace("kind: http", "kind: function"),
    );
    assert_has(
        expand(folder.path()).unwrap_err(),
        &["needs a tool.rs", "tool.yml:3:7", "pub async fn run(_ctx: &Ctx, _input: Input)"],
    );
    for (code, fault) in [
        ("pub async fn call() {}", Some("has no function `run`")),
        ("async fn run(c: &Ctx, i: Input) -> Result<u8, ToolError> {}", Some("must be `pub`")),
        ("pub fn run(c: &Ctx, i: Input) -> Result<u8, ToolError> {}", Some("must be `async`")),
        ("pub async fn run(i: Input) -> Result<u8, ToolError> {}", Some("two parameters")),
        ("pub async fn run(c: Ctx, i: Input) -> Result<u8, ToolError> {}", Some("must be `&Ctx`")),
        ("pub async fn run(c: &Ctx, i: &Input) -> Result<u8, ToolError> {}", Some("must be `Input`")),
        ("pub async fn run(c: &Ctx, i: Input) -> u8 {}", Some("must return a `Result`")),
        ("pub async fn run(c: &Ctx, i: Input) -> Result<u8, String> {}", Some("must be `ToolError`")),
        ("use super::Input as I; type R = Result<u8, ToolError>; pub async fn run(c: &gx::Ctx, i: I) -> R {}", None),
        ("pub use crate::elsewhere::run;", None),
    ] {
        write(folder.path().join("tools/t/tool.rs"), format!("// a comment\n{code}"));
        match fault {
            Some(fault) => assert_has(
                expand(folder.path()).unwrap_err(),
                &[fault, if code.contains("run") { "tool.rs:2:" } else { "tool.rs:1:" }],
            ),
            None => _ = expand(folder.path()).unwrap(),
        }
    }
    let file = folder.path().join("tools/t/tool.yml");
    write(&file, std::fs::read_to_string(&file).unwrap() + "output: {schema: {type: array}}");
    write(
        file.with_extension("rs"),
        "struct Row;\npub async fn run(c: &Ctx, i: Input) -> Result<Vec<Row>, ToolError> {}",
    );
    assert_has(expand(folder.path()).unwrap_err(), &["a type of its own", "tool.rs:2:", "Result<Output, ToolError>"]);
}
