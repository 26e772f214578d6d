//! Discovery and providers' definitions over real OpenAPI descriptions. `--nocapture` shows the figures.

use gx_runtime::{Provider, Registry};
use serde_json::{Value, json};

use crate::support::{imported, root};

/// How many requests of one file have a right tool among the first five, and how many there are.
async fn score(tools: &Registry, api: &str, part: &str) -> (usize, usize) {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names: Vec<String> = tools.specs().map(|spec| letters(&spec.name)).collect();
    let (discovery, file) = (tools.discover(), root().join(format!("tests/queries/{api}.{part}.txt")));
    let (mut first, mut found, mut all) = (0, 0, 0);
    for line in std::fs::read_to_string(file).unwrap().lines().filter(|line| !line.starts_with('#')) {
        let (query, operations) = line.split_once(" => ").unwrap();
        let right: Vec<String> = operations.split(' ').map(|id| letters(&format!("{api}{id}"))).collect();
        if !right.iter().any(|name| names.contains(name)) {
            println!("not imported, so a miss: {line}");
        }
        let hits = discovery.execute("search_tools", json!({"query": query, "limit": 5})).await.content;
        let place = hits.lines().position(|hit| right.contains(&letters(hit.split(' ').next().unwrap())));
        (first, found, all) = (first + usize::from(place == Some(0)), found + usize::from(place.is_some()), all + 1);
    }
    println!("{api}, {part}: of {all} requests, {found} in the first five and {first} first");
    (found, all)
}

#[tokio::test]
#[ignore = "needs GX_OPENAPI, a folder with NAME/openapi.*.gz"]
async fn everyday_requests_find_their_tool() {
    let mut short = Vec::new();
    for (api, percent) in [("github", 90), ("stripe", 75), ("slack", 75)] {
        let tools = imported(api);
        for part in ["tuning", "held-out"] {
            let (found, all) = score(&tools, api, part).await;
            short.extend((100 * found < percent * all).then_some((api, part)));
        }
    }
    assert_eq!(short, []);
}

#[tokio::test]
#[ignore = "needs GX_OPENAPI, a folder with NAME/openapi.*.gz"]
async fn every_tool_is_described_briefly_and_defined_for_each_provider() {
    for api in ["stripe", "openai", "qdrant", "discord"] {
        let tools = imported(api);
        let (discovery, mut longest) = (tools.discover(), 0);
        for spec in tools.specs() {
            let mut path = Some(String::new());
            // Each answer's own example leads one step further in.
            for _ in 0..3 {
                let Some(inner) = path else { break };
                let result = discovery.execute("describe_tool", json!({"name": spec.name, "path": inner})).await;
                assert!(result.success, "{} {inner}: {}", spec.name, result.content);
                longest = longest.max(result.content.len());
                path =
                    result.content.rsplit_once("`path`, as in \"").map(|(_, end)| end.trim_end_matches("\".").into());
            }
        }
        let size = discovery.definitions(Provider::Mcp, false).unwrap().to_json().len();
        println!("{api}: {} tools, listed in {size} bytes, each described in at most {longest}", tools.specs().len());
        assert!(longest < 8000 && size < 4000);

        let strict = json!(tools.definitions(Provider::OpenAiResponses, true).unwrap());
        let gemini = json!(tools.definitions(Provider::Gemini, false).unwrap());
        let forms =
            |all: &Value, key: &str| all.as_array().unwrap().iter().map(|tool| tool[key].clone()).collect::<Vec<_>>();
        let gemini = forms(&gemini[0]["functionDeclarations"], "parametersJsonSchema");
        assert!(gemini.iter().all(|schema| !schema.to_string().contains("\"$ref\":\"")));
        for schema in gemini.iter().chain(&forms(&strict, "parameters")) {
            jsonschema::meta::validate(schema).unwrap_or_else(|why| panic!("{api}: {why}"));
        }
    }
}
