//! The JMESPath project's compliance cases and the TOON project's encode fixtures.

use gx_core::json::{self, Value};
use gx_runtime::__private::toon;

use crate::responses::picks::pick;
use crate::support::provided;

fn files(folder: &str) -> Vec<Value> {
    let entries = std::fs::read_dir(format!("{}/{folder}", provided("GX_CONFORMANCE"))).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "json"));
    paths.map(|path| json::parse(&std::fs::read_to_string(path).unwrap()).unwrap()).collect()
}

#[test]
#[ignore = "needs GX_CONFORMANCE, a folder with jmespath/*.json"]
fn jmespath() {
    let (mut count, mut failures) = (0, Vec::new());
    for suite in files("jmespath").iter().flat_map(|file| file.as_array().unwrap()) {
        for case in suite.get("cases").unwrap().as_array().unwrap() {
            let expression = case.get("expression").unwrap().as_str().unwrap();
            let expected = case.get("result").cloned().ok_or_else(|| case.get("error").unwrap().as_str().unwrap());
            let actual = pick(expression, &suite.get("given").unwrap().to_json(), true);
            count += 1;
            failures.extend((actual != expected).then(|| format!("{expression}: {actual:?}, expected {expected:?}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(count, 892);
}

#[test]
#[ignore = "needs GX_CONFORMANCE, a folder with toon/*.json"]
fn toon_fixtures() {
    let defaults = json::parse(r#"{"delimiter": ",", "indentSize": 2}"#).unwrap();
    let mut count = 0;
    for case in files("toon").iter().flat_map(|file| file.get("tests").unwrap().as_array().unwrap()) {
        let options = case.get("options").and_then(Value::as_object).into_iter().flat_map(|options| options.iter());
        if options.into_iter().all(|(name, value)| defaults.get(name) == Some(value)) {
            assert_eq!(
                toon(case.get("input").unwrap(), None),
                case.get("expected").unwrap().as_str().unwrap(),
                "{case}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 150);
}
