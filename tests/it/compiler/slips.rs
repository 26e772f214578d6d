//! Makes single slips in the repository's own files, and counts those that are harmless (the same code is generated)
//! or are reported on their own line with the fix. The kinds of slip are model-written. Each is drawn equally often.
//!
//! `cargo test --test it slips -- --nocapture` shows the figure for each kind, and each miss.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use gx_codegen::{Diagnostic, Folder};

use crate::support::{assert_has, root, write};

const SLIPS: usize = 1500;

/// A line with a slip in it, and words of which the help must have one.
type Slipped = (String, Vec<String>);
type Kind = (&'static str, fn(&str, &mut Rng) -> Option<Slipped>);

const KINDS: [Kind; 20] = [
    ("one space more", |line, _| slipped(format!(" {line}"), &["indent"])),
    ("two spaces more", |line, _| slipped(format!("  {line}"), &["indent"])),
    ("one space less", |line, _| slipped(line.strip_prefix(' ')?.into(), &["indent"])),
    ("two spaces less", |line, _| slipped(line.strip_prefix("  ")?.into(), &["indent"])),
    ("a tab", |line, _| slipped(format!("\t{}", line.strip_prefix("  ")?), &["indent with spaces"])),
    ("no colon", |line, rng| slipped(splice(line, key(line, rng)?.end, 1, ""), &["colon"])),
    ("`=` for a colon", |line, rng| slipped(splice(line, key(line, rng)?.end, 1, " ="), &["colon"])),
    ("no space after a colon", |line, rng| {
        let end = Some(key(line, rng)?.end).filter(|end| end + 1 < line.len())?;
        slipped(splice(line, end, 2, ":"), &["space after"])
    }),
    ("no space after a dash", |line, _| slipped(splice(line, dash(line)?, 2, "-"), &["space after"])),
    ("no dash", |line, _| slipped(splice(line, dash(line)?, 1, " "), &["dash"])),
    ("no closing quote", |line, rng| slipped(splice(line, rng.choice(quoted(line))?.end - 1, 1, ""), &["quote"])),
    ("no opening quote", |line, rng| slipped(splice(line, rng.choice(quoted(line))?.start, 1, ""), &["quote"])),
    ("curly quotes", |line, rng| {
        let Range { start, end } = rng.choice(quoted(line))?;
        let (open, close) = if line[start..].starts_with('"') { ("“", "”") } else { ("‘", "’") };
        slipped(splice(&splice(line, end - 1, 1, close), start, 1, open), &["curly", "straight"])
    }),
    ("no closing bracket", |line, rng| {
        slipped(splice(line, in_brackets(line, "]}", rng)?, 1, ""), &["bracket", "close it"])
    }),
    ("no comma", |line, rng| slipped(splice(line, in_brackets(line, ",", rng)?, 1, ""), &["comma"])),
    ("a code fence", |line, _| slipped(line.starts_with("spec:").then(|| format!("```yaml\n{line}"))?, &["fence"])),
    ("a misspelt key", |line, rng| {
        let key = key(line, rng).filter(|key| FORMAT_KEYS.split(' ').any(|own| own == &line[key.clone()]))?;
        misspelt(line, key, rng)
    }),
    ("a misspelt keyword", |line, rng| {
        let key =
            key(line, rng).filter(|key| ["type", "kind", "method", "format", "mode"].contains(&&line[key.clone()]))?;
        let start = line.len().min(key.end + 2);
        misspelt(line, start..start + line[start..].find([',', '}', ' ']).unwrap_or(line.len() - start), rng)
    }),
    ("a misspelt placeholder", |line, rng| misspelt(line, placeholder(line, rng)?, rng)),
    ("a placeholder in another spelling", |line, rng| {
        let place = placeholder(line, rng)?;
        let name = &line[place.clone()];
        let other = rng.choice(["${x}", "{{x}}", "{ x }", "{x"])?.replace('x', name);
        slipped(splice(line, place.start - 1, name.len() + 2, &other), &[&format!("{{{name}}}")])
    }),
];

const FORMAT_KEYS: &str = "spec kind description read_only inputs output network secrets limits tests request response \
    type required default enum items properties min_length max_length min_items max_items pattern allow connect hosts \
    header method url query headers body form pick schema timeout memory expect reply contains base_url paging";

fn slipped(line: String, fix: &[&str]) -> Option<Slipped> {
    Some((line, fix.iter().map(|word| (*word).to_owned()).collect()))
}

fn splice(line: &str, at: usize, length: usize, replacement: &str) -> String {
    [&line[..at], replacement, &line[at + length..]].concat()
}

fn dash(line: &str) -> Option<usize> {
    line.trim_start().starts_with("- ").then(|| line.len() - line.trim_start().len())
}

/// The quoted values, with their quotes.
fn quoted(line: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, quote) in line.match_indices(['"', '\'']) {
        let is_opening = line[..start].trim_end().ends_with([':', ',', '[', '{', '-']);
        if is_opening && found.last().is_none_or(|last| last.end <= start) {
            let closes = |(at, _): &(usize, &str)| *at > start && !line[..*at].ends_with('\\');
            found.extend(line.match_indices(quote).find(closes).map(|(end, _)| start..end + 1));
        }
    }
    found
}

/// One of `marks`, outside quotes, on a line whose value is in brackets.
fn in_brackets(line: &str, marks: &str, rng: &mut Rng) -> Option<usize> {
    let start =
        line.find(['[', '{']).filter(|start| line[..*start].ends_with(": ") || line[..*start].ends_with("- "))?;
    let is_bare = |at: &usize| *at > start && quoted(line).iter().all(|quoted| !quoted.contains(at));
    rng.choice(line.match_indices(|c| marks.contains(c)).map(|(at, _)| at).filter(is_bare).collect::<Vec<_>>())
}

/// A key: the line's own, or one in brackets.
fn key(line: &str, rng: &mut Rng) -> Option<Range<usize>> {
    let first = line.find(':').filter(|_| rng.bool());
    let end = first.or_else(|| in_brackets(line, ":", rng)).or(line.find(':'))?;
    let start = line[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).len();
    let is_key = line[..start].trim_end().ends_with(['{', ',', '-']) || line[..start].trim().is_empty();
    (is_key && start < end && matches!(line[end + 1..].chars().next(), None | Some(' '))).then_some(start..end)
}

/// The name in a `{name}`.
fn placeholder(line: &str, rng: &mut Rng) -> Option<Range<usize>> {
    let name = |(open, _): (usize, &str)| {
        let name = line[open + 1..].split_once('}')?.0;
        let is_name = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let is_sent = !line.contains("contains:") && !line.contains("description:") && !line[..open].ends_with('{');
        (is_name && is_sent).then(|| open + 1..open + 1 + name.len())
    };
    rng.choice(line.match_indices('{').filter_map(name).collect::<Vec<_>>())
}

/// Drops a letter of `word`, doubles one, or swaps two.
fn misspelt(line: &str, word: Range<usize>, rng: &mut Rng) -> Option<Slipped> {
    let right = Some(&line[word.clone()]).filter(|word| word.len() > 2 && word.is_ascii())?;
    let (mut wrong, at) = (right.as_bytes().to_vec(), rng.usize(1..right.len()));
    match rng.u8(..3) {
        0 => _ = wrong.remove(at),
        1 => wrong.insert(at, wrong[at]),
        _ => wrong.swap(at - 1, at),
    }
    let wrong = String::from_utf8(wrong).ok().filter(|wrong| wrong != right)?;
    slipped(splice(line, word.start, word.len(), &wrong), &[&format!("`{right}`"), &format!("{{{right}}}")])
}

/// A `tool.yml` or an `api.yml`, copied into a tools folder of its own.
struct Sample {
    tools: tempfile::TempDir,
    file: PathBuf,
    lines: Vec<String>,
    code: String,
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        children(from).iter().for_each(|child| copy(child, &to.join(child.file_name().unwrap())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut children: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    children.sort();
    children
}

/// `file` lies in `folder`, which is a tool's or an API's. A tool of an API is copied without the others.
fn sample(folder: &Path, file: &Path) -> Sample {
    let tools = tempfile::tempdir().unwrap();
    let copied = |path: &Path| tools.path().join(path.strip_prefix(folder.parent().unwrap()).unwrap());
    let own = file.parent().unwrap();
    let is_needed = |path: &PathBuf| own == folder || path == own || !path.join("tool.yml").exists();
    fs::create_dir(copied(folder)).unwrap();
    children(folder).into_iter().filter(is_needed).for_each(|path| copy(&path, &copied(&path)));
    let (code, report) = Folder::new(tools.path()).source(None);
    let lines = fs::read_to_string(file).unwrap().lines().map(String::from).collect();
    Sample { code: code.unwrap_or_else(|| panic!("{report:?}")), file: copied(file), tools, lines }
}

fn samples() -> Vec<Sample> {
    let examples = children(&root().join("examples")).into_iter().map(|example| example.join("tools"));
    let others = ["tests/tools", "tests/golden", "tests/shapes", "tests/sharing"].map(|folder| root().join(folder));
    let mut samples = Vec::new();
    for folder in examples.chain(others).flat_map(|tools| children(&tools)) {
        let inner = children(&folder).into_iter().map(|tool| tool.join("tool.yml"));
        let files = [folder.join("tool.yml"), folder.join("api.yml")].into_iter().chain(inner);
        // A tool that calls others cannot be checked alone.
        let stands_alone = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| !text.contains("\ncalls:"));
        samples.extend(files.filter(stands_alone).map(|file| sample(&folder, &file)));
    }
    samples
}

/// Nothing if the slip is harmless or well reported, and otherwise what was said.
fn miss(sample: &Sample, index: usize, (line, fix): &Slipped) -> Option<String> {
    let mut lines = sample.lines.clone();
    lines[index].clone_from(line);
    lines.extend(line.starts_with("```").then(|| "```".into()));
    fs::write(&sample.file, lines.join("\n") + "\n").unwrap();
    let folder = Folder::new(sample.tools.path());
    let report = folder.check();
    let is_good = |said: &Diagnostic| {
        sample.file.as_os_str() == &*said.path
            && said.position.is_some_and(|(line, _)| line == index + 1)
            && fix.iter().any(|word| said.help.contains(word))
    };
    let is_harmless = || !report.has_errors() && folder.source(None).0.as_ref() == Some(&sample.code);
    let said =
        report.diagnostics.iter().map(|said| format!("\n    {:?} {}; {}", said.position, said.message, said.help));
    (!report.diagnostics.iter().any(is_good) && !is_harmless()).then(|| said.take(2).collect())
}

#[test]
fn nearly_every_slip_is_harmless_or_reported_on_its_line_with_the_fix() {
    let (samples, mut rng, mut total) = (samples(), Rng::with_seed(1), 0);
    for (kind, slip) in KINDS {
        let draw = || {
            let sample = &samples[rng.usize(..samples.len())];
            let index = rng.usize(..sample.lines.len());
            let line = Some(&sample.lines[index]).filter(|line| !line.trim().is_empty())?;
            Some((sample, index, slip(line, &mut rng)?))
        };
        let mut good = 0;
        for (sample, index, slipped) in std::iter::repeat_with(draw).flatten().take(SLIPS / KINDS.len()) {
            match miss(sample, index, &slipped) {
                Some(said) => println!("  {:?}:{}: {}{said}", sample.lines[1], index + 1, slipped.0),
                None => good += 1,
            }
        }
        println!("{kind}: {good} of {}", SLIPS / KINDS.len());
        total += good;
    }
    println!("in all: {total} of {SLIPS}, in {} files", samples.len());
    assert!(total * 100 >= SLIPS * 92, "only {total} of {SLIPS}");
}

const VALID: &str = r#"spec: glxymesh/tool@v1
name: t
kind: http
description: |
  Is valid until a slip changes it.
inputs:
  state: {type: string, enum: [open, closed], default: "open"}
  limit:
    type: integer
    max: 100
network:
  allow:
    - a.example
    - b.example
request:
  method: GET
  url: https://a.example/{state}
  query:
    limit: "{limit}"
tests:
  - name: first
    input: {limit: 1}
  - input: {limit: 2}
"#;

/// Each diagnostic of `text`, as `line:column message; help`.
fn diagnose(text: &str) -> Vec<String> {
    let tools = tempfile::tempdir().unwrap();
    write(tools.path().join("t/tool.yml"), text);
    let show = |said: Diagnostic| {
        let (line, column) = said.position.unwrap_or_default();
        format!("{line}:{column} {}; {}", said.message, said.help)
    };
    Folder::new(tools.path()).check().diagnostics.into_iter().map(show).collect()
}

#[test]
fn one_slip_gives_one_message() {
    assert_eq!(diagnose(VALID), [""; 0]);
    for (right, wrong, words) in [
        ("method: GET", "method:GET", &["16:3 ", "put a space after the colon: `method: GET`"][..]),
        ("  method", "method", &["16:1 ", "indent it by 2 spaces, under `request`"]),
        ("  method", "   method", &["16:4 ", "is 3 spaces", "indent it by 2 spaces, under `request`"]),
        ("    max", "  max", &["10:8 ", "indent it by 4 spaces, under `limit`"]),
        ("inputs:", "  inputs:", &["6:3 ", "remove its indentation"]),
        ("network:", "network", &["11:1 ", "add the colon: `network:`"]),
        ("{type: string", "{type string", &["7:11 ", "add the colon: `state: {type: string, enum"]),
        ("\"open\"", "\"open", &["7:56 ", "never closed", "default: \"open\"}`"]),
        ("closed]", "closed", &["7:31 ", "close the bracket", "closed], default"]),
        ("string, enum", "string enum", &["7:23 ", "add the comma"]),
        ("[open, closed]", "[open closed]", &["must be one of", "if a comma is missing here, add the comma"]),
        ("- a.example", "-a.example", &["13:5 ", "`- a.example`"]),
        ("  - name", "    name", &["21:5 ", "add the dash"]),
        ("\"open\"", "“open”", &["7:56 ", "curly"]),
        ("name: first", "name: “first”", &["21:11 ", "curly"]),
        ("name: first", "name: first\"", &["21:11 ", "add the opening quote"]),
        ("    - b.example", "      - b.example", &["14:7 ", "indent it by 4 spaces"]),
        ("spec:", "```yaml\nspec:", &["1:1 ", "Markdown fence"]),
        // A key that is wrong in any place is not hidden in the text or the map above it.
        ("inputs:", "colour: red\ninputs:", &["6:1 unknown key `colour`", "`; the keys here are"]),
        ("tests:", "  header: a\ntests:", &["20:3 unknown key `header`", "did you mean `headers`?"]),
    ] {
        let found = diagnose(&VALID.replacen(right, wrong, 1));
        assert_eq!(found.len(), 1, "{wrong}: {found:#?}");
        assert_has(&found[0], words);
    }
}

#[test]
fn a_slip_is_found_beside_another_mistake() {
    let found = diagnose(&VALID.replace("method: GET", "method:GET").replace("kind: http", "kind: http\nread_only: 1"));
    assert_has(found.join("\n"), &["17:3 ", "put a space after the colon"]);
}

#[test]
fn quotes_say_that_odd_text_is_meant() {
    for name in ["'“first”'", "'first\"'", "a pipe of 5\"", "“a” or “b”", "the users'"] {
        assert_eq!(diagnose(&VALID.replace("first", name)), [""; 0], "{name}");
    }
}

#[test]
fn any_damage_gives_a_diagnostic_and_no_panic() {
    let marks: Vec<&str> = "\" ' [ ] { } , : - # & * | > \\ “ ’ é ： = \n \t".split(' ').chain([" ", "  "]).collect();
    let (mut rng, mut reported) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let mut text = VALID.to_owned();
        for _ in 0..rng.usize(1..6) {
            let start = text.floor_char_boundary(rng.usize(..text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..4));
            text.replace_range(start..end, marks[rng.usize(..marks.len())]);
        }
        reported += usize::from(!diagnose(&text).is_empty());
    }
    assert!(reported > 250, "{reported}");
}
