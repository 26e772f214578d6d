//! The `gx` command, run as a user runs it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const GIT: &str = "--git=file:///srv/gx";

struct Shell(tempfile::TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn initialised() -> Self {
        let shell = Self::new();
        shell.expect(&["init", GIT], 0, &[]);
        shell
    }

    /// Runs gx with `typed` as its input, checks the exit code and the words, and gives its standard output.
    #[track_caller]
    fn answer(&self, args: &[&str], typed: &str, code: i32, words: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gx"));
        command
            .args(args)
            .current_dir(self.0.path())
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
        let output = child.wait_with_output().unwrap();
        let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        let said = format!("{stdout}{stderr}");
        assert!(
            output.status.code() == Some(code) && words.iter().all(|word| said.contains(word)),
            "{args:?}: {}\n{said}",
            output.status
        );
        assert!(!said.contains('\u{1b}'), "colour is for terminals");
        stdout
    }

    #[track_caller]
    fn expect(&self, args: &[&str], code: i32, words: &[&str]) -> String {
        self.answer(args, "", code, words)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn function(&self, name: &str, more: &str) {
        let head = format!(
            "spec: glxymesh/tool@v1\nname: {name}\nkind: function\ndescription: Needs approvals.\ninputs: {{}}\n"
        );
        self.write(&format!("tools/{name}/tool.yml"), &(head + more));
        self.write(&format!("tools/{name}/tool.rs"), "pub use crate::run;");
    }
}

#[test]
fn init_makes_a_crate_whose_tools_pass_the_check() {
    let shell = Shell::new();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    shell.expect(&["init", "My Tools", "--path", checkout.to_str().unwrap()], 0, &["cargo run -- test"]);
    let manifest = shell.read("My Tools/Cargo.toml");
    assert!(
        manifest.contains("name = \"my-tools\"") && manifest.contains(checkout.join("gx-host").to_str().unwrap()),
        "{manifest}"
    );
    assert!(shell.read("My Tools/tools/gx.lock").contains("\"api.github.com\""));
    assert!(
        shell
            .read("My Tools/tools/github-repo/tool.yml")
            .starts_with("# yaml-language-server: $schema=../tool.schema.json")
    );
    assert_eq!(shell.read("My Tools/tools/tool.schema.json"), shell.expect(&["schema"], 0, &[]));
    shell.expect(&["check", "My Tools/tools"], 0, &["1 tool"]);
    shell.expect(&["check", "My Tools"], 1, &["did you mean `My Tools/tools`?"]);
    shell.expect(&["init", "other", "--path", "."], 2, &["not a checkout"]);
}

#[test]
fn init_adds_to_a_crate_and_overwrites_nothing() {
    let shell = Shell::new();
    let manifest = "[package]\r\nname = \"own\" # mine\r\n\r\n[dependencies]\r\nrt = { package = \"gx-runtime\", path = \"x\" }\r\n";
    let files =
        [("Cargo.toml", manifest), ("src/main.rs", "fn main() {}"), ("tools/gx.yml", "defaults: {output: json}")];
    files.iter().for_each(|(path, text)| shell.write(path, text));
    for _ in 0..2 {
        shell.expect(&["init", GIT], 0, &["include_tools!"]);
        assert_eq!(shell.read("Cargo.toml"), format!("{manifest}gx-macros = {{ git = \"file:///srv/gx\" }}\r\n"));
        assert!(files[1..].iter().all(|(path, text)| shell.read(path) == *text));
    }
    shell.write("workspace/Cargo.toml", "[workspace]");
    shell.expect(&["init", "workspace", GIT], 1, &["no [package]"]);
    shell.write("busy/tools/scripts/release.sh", "");
    shell.expect(&["init", "busy", GIT], 1, &["other things than tools"]);
}

#[test]
fn init_approves_nothing_for_tools_that_were_there() {
    let shell = Shell::new();
    shell.function("own", "network: {allow: [a.example]}");
    shell.expect(&["init", GIT], 0, &["gx approve"]);
    assert!(!shell.0.path().join("tools/gx.lock").exists());
}

#[test]
fn new_makes_valid_tools() {
    let shell = Shell::initialised();
    shell.expect(&["new", "007"], 0, &[]);
    shell.expect(&["new", "count", "--kind", "function"], 0, &["tool.rs"]);
    assert!(!shell.expect(&["check"], 0, &["3 tools"]).contains("warning"));
    shell.expect(&["new", "count"], 1, &["there already"]);
    shell.expect(&["new", "Bad_Name"], 2, &["a-z"]);
    shell.expect(&["new", "a", "elsewhere"], 1, &["no such folder"]);
}

#[test]
fn check_and_expand_report_by_exit_code() {
    let shell = Shell::initialised();
    shell.expect(&["check", "--portable"], 1, &["`tests[].reply` is gx's own addition"]);
    assert!(!shell.expect(&["expand", "github-repo"], 0, &["pub mod github_repo {"]).contains("pub fn registry"));
    assert_eq!(shell.expect(&["expand"], 0, &["pub fn registry"]), shell.expect(&["expand", "tools"], 0, &[]));
    shell.expect(&["expand", "github-rep"], 2, &["did you mean `github-repo`?"]);
    shell.expect(&["completions", "bash"], 0, &["approve"]);

    shell.function("bad", "readonly: true");
    let report: serde_json::Value = shell.expect(&["check", "--json"], 1, &[]).parse().unwrap();
    let first = &report["diagnostics"][0];
    assert_eq!(
        serde_json::json!([report["ok"], report["tools"], first["path"], first["line"]]).to_string(),
        r#"[false,["github-repo"],"tools/bad/tool.yml",6]"#
    );
    assert_eq!(shell.expect(&["expand"], 1, &[first["rendered"].as_str().unwrap()]), "");
}

const PIN: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

fn everything() -> String {
    format!(
        "network: {{allow: [b.example, 10.0.0.0/8, 169.254.0.0/16, '{{H}}'], connect: ['*.db.example:5432'], trust: {{b.example: {PIN}}}}}\n\
         secrets: {{K: {{hosts: [b.example], query: k}}, P: {{mode: pass-in}}}}"
    )
}

#[test]
fn approve_shows_asks_records_and_drops() {
    let shell = Shell::initialised();
    let before = shell.read("tools/gx.lock");
    shell.function("own", &everything());
    shell.expect(
        &["check"],
        1,
        &["gx.lock does not let `own` connect to `*.db.example:5432`", "tools/own/tool.yml:6:", "8 errors"],
    );
    shell.answer(&["approve"], "n\n", 1, &["+ send `K` to `b.example` and its subdomains  (asked for by own)"]);
    shell.expect(&["approve"], 1, &["--yes"]);
    assert_eq!(shell.read("tools/gx.lock"), before);

    fs::remove_dir_all(shell.0.path().join("tools/github-repo")).unwrap();
    shell.answer(&["approve"], "y\n", 0, &["- reach `api.github.com`"]);
    let pin = "00:11:22:33:44:55:66:77:88:99:AA:BB:CC:DD:EE:FF";
    let expected = format!(
        r#"version: 1
allow:
  - "10.0.0.0/8"
  - "169.254.0.0/16"
  - "b.example"
  - "{{H}}"
connect:
  - "*.db.example:5432"
trust:
  - "b.example = {pin}:{pin}"
pass-in:
  - "P -> own"
keys:
  - "K -> b.example"
"#
    );
    assert_eq!(shell.read("tools/gx.lock").split_once('\n').unwrap().1, expected);
    shell.write("tools/gx.lock", &shell.read("tools/gx.lock").replace('\n', "\r\n"));
    shell.expect(&["check"], 0, &[]);
    shell.expect(&["approve"], 0, &["Unchanged"]);
}

#[test]
fn only_what_lies_inside_an_approval_needs_nothing_new() {
    let shell = Shell::initialised();
    shell.function("own", &everything());
    shell.expect(&["approve", "--yes"], 0, &[]);
    for (more, code) in [
        ("network: {allow: [x.b.example, '*.b.example', 10.1.0.0/16, 10.0.0.1], connect: ['a.db.example:5432']}", 0),
        ("network: {allow: [x.b.example]}\nsecrets: {K: {hosts: [x.b.example], header: 'A: {value}'}}", 0),
        ("network: {allow: [example]}", 1),
        ("network: {allow: [10.0.0.0/7]}", 1),
        ("network: {allow: [169.254.1.1]}", 1),
        ("network: {allow: ['{G}']}", 1),
        ("network: {connect: ['a.db.example:5433']}", 1),
        (&format!("network: {{allow: [b.example], trust: {{b.example: {}}}}}", PIN.replace('0', "1")), 1),
        ("network: {allow: ['{H}']}\nsecrets: {K: {hosts: ['{H}'], query: k}}", 1),
        ("network: {allow: [b.example]}\nsecrets: {L: {hosts: [b.example], query: k}}", 1),
        ("secrets: {P: {mode: pass-in}}", 1),
    ] {
        shell.function("other", more);
        shell.expect(&["check"], code, &[["Checked", "gx.lock does not let `other`"][code as usize]]);
    }
}

#[test]
fn a_damaged_or_newer_lock_is_never_an_approval() {
    let shell = Shell::initialised();
    let lock = shell.read("tools/gx.lock");
    for (text, word) in [
        (String::new(), "damaged"),
        (lock.replace("version: 1", "version: 2"), "upgrade gx"),
        (lock.replace("version: 1", "version: 0"), "damaged"),
        (lock.replace("github.com\"\n", ""), "never closed"),
        (lock.replace("api.github.com", "https://x"), "damaged"),
        (lock.replace("allow", "alow"), "unknown key"),
    ] {
        shell.write("tools/gx.lock", &text);
        shell.expect(&["check"], 1, &[word]);
        shell.expect(&["approve", "--yes"], 1, &[word]);
        assert_eq!(shell.read("tools/gx.lock"), text);
    }
}
