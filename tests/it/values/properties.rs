//! Seeded property tests.

use fastrand::Rng;
use gx_runtime::testing::Canned;
use gx_tests::{random, random_apis, tools};
use serde_json::{Value, json};

use crate::responses::picks::one_of;
use crate::support::api;

/// A value that is usually of the schema's type, and often near its bounds.
fn instance(rng: &mut Rng, schema: &Value, root: &Value, depth: usize) -> Value {
    let instance = |rng: &mut Rng, schema: &Value| instance(rng, schema, root, depth + 1);
    if let Some(target) = schema["$ref"].as_str() {
        return if depth < 8 { instance(rng, root.pointer(&target[1..]).unwrap()) } else { json!({}) };
    }
    let any = [json!("5"), json!("true"), json!("[]"), json!(2), json!(1.5), json!(true), json!([]), json!({})];
    if let Some(members) = schema["anyOf"].as_array() {
        let member = one_of(rng, members);
        return instance(rng, &member);
    }
    let named = schema["type"].as_array().map_or_else(|| schema["type"].clone(), |types| one_of(rng, types));
    match named.as_str().filter(|_| rng.u8(..25) > 0) {
        Some("null") => Value::Null,
        Some(_) if schema["enum"].is_array() && rng.bool() => one_of(rng, schema["enum"].as_array().unwrap()),
        Some("string") => {
            one_of(rng, &["", "a", "1", "é", "abc", "12345", "٣٤٥", "a b", "日本語", "abcabc", "b\n", "🚀🚀🚀"]).into()
        }
        Some("integer") if rng.bool() => rng.i64(-2..7).into(),
        Some("integer") => (rng.i64(-2..7) as f64).into(),
        Some("number") => (rng.i64(-3..13) as f64 / 2.0).into(),
        Some("boolean") => rng.bool().into(),
        Some("array") => (0..one_of(rng, &[0, 1, 1, 1, 2, 3])).map(|_| instance(rng, &schema["items"])).collect(),
        Some("object") => {
            let mut object = json!({});
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if rng.u8(..4) > 0 {
                    object[name] = instance(rng, property);
                }
            }
            if rng.u8(..if schema["additionalProperties"].is_object() { 2 } else { 20 }) == 0 {
                object["extra"] = instance(rng, &schema["additionalProperties"]);
            }
            object
        }
        _ => one_of(rng, &any),
    }
}

#[test]
fn validation_agrees_with_the_embedded_schema() {
    let registry = random::registry(gx_runtime::Client::new()).with_repairs(false);
    let (mut rng, mut verdicts) = (Rng::with_seed(2), [0, 0]);
    for spec in registry.specs() {
        let schema: Value = serde_json::from_str(&spec.schema).unwrap();
        let oracle = jsonschema::draft202012::new(&schema).unwrap();
        for _ in 0..700 {
            let arguments = instance(&mut rng, &schema, &schema, 0);
            let ours = registry.dry_run(&spec.name, &arguments);
            assert_eq!(ours.is_ok(), oracle.is_valid(&arguments), "{schema}\n{arguments}\n{ours:?}");
            verdicts[usize::from(ours.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 4000), "too lopsided to mean much: {verdicts:?}");
}

#[test]
fn a_value_of_a_random_type_is_the_same_when_written_and_read_back() {
    use gx_runtime::__private::{equal, read_checked, serialize};
    let read_input = |tool: &gx_runtime::Tool, json: &Value| {
        let mut input = (tool.input)();
        read_checked(&mut *input, json).map(|()| input)
    };
    let (mut rng, mut count) = (Rng::with_seed(3), 0);
    for tool in random::TOOLS.iter().chain(random_apis::TOOLS) {
        let schema: Value = tool.schema.parse().unwrap();
        for _ in 0..100 {
            let Ok(value) = read_input(tool, &instance(&mut rng, &schema, &schema, 0)) else { continue };
            let written = serialize(&*value, serde_json::value::Serializer).unwrap();
            let back = read_input(tool, &written).unwrap_or_else(|why| panic!("{}: {written}: {why}", tool.name));
            assert!(equal(&*value, &*back), "{}: {written}", tool.name);
            count += 1;
        }
    }
    assert!(count > 1000, "{count}");
}

fn hostile(rng: &mut Rng) -> String {
    const PIECES: [&str; 28] = [
        "/",
        "\\",
        "..",
        ".",
        "?",
        "#",
        "&",
        "=",
        "%",
        "%2e",
        "%2F",
        "@",
        ":",
        " ",
        "\t",
        "\r\n",
        "\0",
        "\"",
        "\",\"x\":\"",
        "{text}",
        "{{secret:BODY_KEY}}",
        "//files.example.net",
        "é",
        "\u{2028}",
        ",",
        "a",
        "b",
        "+",
    ];
    (0..rng.usize(..4)).map(|_| one_of(rng, &PIECES)).collect()
}

#[tokio::test]
async fn no_input_changes_the_structure_of_a_request() {
    let ((api, client), mut rng, mut sent) = (api().await, Rng::with_seed(4), 0);
    for _ in 0..1500 {
        let (text, tag) = (hostile(&mut rng), hostile(&mut rng));
        let input = tools::everywhere::Input::builder().text(&text).tags([&tag]).build();
        if let Err(invalid) = input.request() {
            let is_unfit = |value: &str| ["", ".", ".."].contains(&value) || value.contains(char::is_control);
            assert!(is_unfit(&text) || is_unfit(&tag), "{invalid}");
            continue;
        }
        api.reply(Canned::empty(204));
        client.call(input).await.unwrap();
        let request = api.requests().remove(0);
        let url = url::Url::parse(&request.url).unwrap();
        assert_eq!(url.host_str(), Some("api.example.com"));
        let decode = |segment| percent_encoding::percent_decode_str(segment).decode_utf8().unwrap().into_owned();
        let segments: Vec<String> = url.path_segments().unwrap().map(decode).collect();
        assert_eq!(segments, ["one", &text, &format!("pre-{text}.json"), &tag, "end", "a", "b"]);
        let (names, values): (Vec<_>, Vec<_>) = url.query_pairs().unzip();
        assert_eq!(names, ["fixed", "flag", "own", "q", "mixed", "tag[]", "joined", "list", "list"]);
        assert_eq!(values, ["a,b/c", "", &text, &text, &format!("is: {text}"), &tag, &tag, "1.10", &text]);
        let mut headers: Vec<&str> = request.headers.keys().map(|name| name.as_str()).collect();
        headers.sort_unstable();
        assert_eq!(
            headers,
            ["accept", "accept-encoding", "content-length", "content-type", "user-agent", "x-tags", "x-text"]
        );
        let inner = json!([format!("\"{text}\" {{text}} {{ brace }} {{userId}}"), {"n": 1.1, "on": "NO"}]);
        assert_eq!(
            serde_json::from_slice::<Value>(&request.body).unwrap(),
            json!({"text": text, "inner": inner, "tags": [tag]})
        );
        sent += 1;
    }
    assert!(sent > 400, "{sent}");
}

#[test]
fn a_slashed_input_cannot_leave_its_place() {
    let (mut rng, mut kept) = (Rng::with_seed(5), 0);
    for _ in 0..5000 {
        let file = hostile(&mut rng) + &hostile(&mut rng);
        let Ok(request) = tools::everywhere::Input::builder().text("t").file(&file).build().request() else {
            assert!(file.split('/').any(|segment| ["", ".", ".."].contains(&segment)), "{file:?}");
            continue;
        };
        let url = url::Url::parse(request.url()).unwrap();
        let rest = url.path().strip_prefix("/one/t/pre-t.json/x/end/").unwrap();
        assert_eq!(percent_encoding::percent_decode_str(rest).decode_utf8().unwrap(), file);
        kept += 1;
    }
    assert!(kept > 2000, "{kept}");
}

#[test]
fn no_mangled_file_makes_the_generator_panic() {
    let splices = [
        "{", "}", "[", "]", "\"", "'", ": ", "\n", "\n  ", "&a ", "*a", "<<: ", "é", "\\", "`", "{{", "!", "|", "-",
        "0", "~", "%", "/",
    ];
    let folder = tempfile::tempdir().unwrap();
    let (mut rng, mut sound) = (Rng::with_seed(6), 0);
    for source in
        ["golden/typed-rows", "golden/nested", "golden/2fa", "golden/registry", "tools/everywhere", "tools/send"]
    {
        let original: Vec<char> = std::fs::read_to_string(format!("{source}/tool.yml")).unwrap().chars().collect();
        let tools = folder.path().join(source.replace('/', "-"));
        for _ in 0..400 {
            let mut text = original.clone();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..text.len() - 4);
                text.splice(at..at + rng.usize(..4), one_of(&mut rng, &splices).chars());
            }
            let text = String::from_iter(text);
            crate::support::write(tools.join(source.split('/').nth(1).unwrap()).join("tool.yml"), &text);
            let (code, report) = gx_codegen::Folder::new(&tools).source(None);
            assert!(report.diagnostics.iter().all(|problem| problem.to_string().contains("tool.yml:")), "{text}");
            // Tokens that are not Rust would come out unformatted, on one line.
            assert!(code.iter().all(|code| code.contains("\n    pub struct Input")), "{text}");
            sound += usize::from(code.is_some());
        }
    }
    assert!(sound > 100, "{sound}");
}
