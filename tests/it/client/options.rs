//! What `Options` change, and what they cannot.

use std::time::Duration;

use futures_util::TryStreamExt;
use gx_runtime::testing::Canned;
use gx_runtime::{Error, Options, Tool, json};
use gx_tests::tools::lists::{events, file, link};
use gx_tests::tools::{self, fetch, local};

use crate::responses::paging::linking;
use crate::responses::reply_bodies::labelled;
use crate::support::{api, assert_has, keyed, with_policy};

fn fetch() -> fetch::Input {
    fetch::Input::builder().build()
}

#[tokio::test]
async fn options_hold_for_every_kind_of_call() {
    let (api, _) = api().await;
    let client = keyed(&api).options(Options::new().header("X-Team", "a").header("X-Trace", "old")).build().unwrap();
    let client = client.with(Options::new().header("x-trace", "t").query("beta", "1 & 2").query("kind", "some"));
    api.reply(linking(json!([{"id": 1}]), "?page=2&kind=some")).reply(Canned::json("[]"));
    api.reply(labelled("application/x-ndjson", "")).reply(Canned::bytes("file")).reply(Canned::json("{}"));

    client.rows(link::Input::builder().build()).try_collect::<Vec<_>>().await.unwrap();
    client.stream(events::Input::builder().build()).try_collect::<Vec<_>>().await.unwrap();
    client.download(file::Input::builder().build(), Vec::new()).await.unwrap();
    assert!(tools::registry(client).execute("fetch", json!({})).await.success);

    let requests = api.requests();
    assert_eq!(requests.len(), 5);
    for request in requests {
        assert_eq!([request.header("x-team"), request.header("x-trace")], [Some("a"), Some("t")]);
        assert_has(&request.url, &["beta=1%20%26%202", "kind=some", "key=Qu3ry"]);
        assert_eq!(request.url.matches("kind=").count(), 1, "{}", request.url);
    }
}

#[tokio::test]
async fn a_bad_option_fails_the_call_before_it_is_sent() {
    let (api, client) = api().await;
    for (options, words) in [
        (Options::new().header("x-api-key", "mine"), "carries a key"),
        (Options::new().query("key", "mine"), "carries a key"),
        (Options::new().header("Host", "files.example.net"), "HTTP client alone"),
        (Options::new().header("a b", "c"), "invalid name"),
        (Options::new().header("a", "b\r\nc: d"), "control character"),
        (Options::new().timeout(Duration::ZERO), "timed out"),
    ] {
        assert_has(client.with(options).call(fetch()).await.unwrap_err(), &[words]);
    }
    assert!(api.requests().is_empty());
}

#[tokio::test]
async fn no_redirect_takes_an_options_header_to_another_origin() {
    let (api, client) = api().await;
    api.reply(Canned::redirect(302, "/near")).reply(Canned::redirect(302, "https://files.example.net/far"));
    api.reply(Canned::json("{}"));
    client.with(Options::new().header("X-Token", "mine")).call(fetch()).await.unwrap();
    let has_header: Vec<bool> = api.requests().iter().map(|request| request.header("x-token").is_some()).collect();
    assert_eq!(has_header, [true, true, false]);
}

#[tokio::test]
async fn limits_and_retries_replace_the_tools_own() {
    let (api, client) = api().await;
    for retries in [0, 4] {
        (0..=retries).for_each(|_| _ = api.reply(Canned::empty(503).header("retry-after", "0")));
        let error = client.with(Options::new().retries(retries)).call(fetch()).await.unwrap_err();
        assert_eq!(error.status().map(u16::from), Some(503));
        assert_eq!(api.requests().len(), retries as usize + 1);
    }
    api.reply(Canned::json(json!("x".repeat(2000))));
    let error = client.with(Options::new().memory(1000)).call(fetch()).await.unwrap_err();
    assert!(matches!(error, Error::TooLarge { limit: 1000 }), "{error}");

    api.respond_with(|_| Canned::json("{}").delay(Duration::MAX));
    let hasty = client.with(Options::new().timeout(Duration::from_millis(20)));
    assert!(hasty.call(fetch()).await.unwrap_err().is_timeout());
    api.respond_with(|_| Canned::json("{}").delay(Duration::from_millis(100)));
    for unlimited in [None, Some(Duration::MAX)] {
        hasty.with(Options::new().timeout(unlimited)).call(fetch()).await.unwrap();
    }
}

#[tokio::test]
async fn a_result_rows_and_a_stream_can_be_read_as_the_callers_types() {
    #[derive(serde::Deserialize, Debug, PartialEq)]
    struct Named {
        id: String,
    }
    let (api, client) = api().await;
    let expected = [Named { id: "a".into() }];
    let list = || link::Input::builder().build();
    (0..3).for_each(|_| _ = api.reply(Canned::json(json!([{"id": "a"}]))));
    assert_eq!(client.call_as::<Vec<Named>>(list()).await.unwrap().into_data(), expected);
    assert_eq!(client.rows_as::<Named>(list()).try_collect::<Vec<_>>().await.unwrap(), expected);
    assert!(matches!(client.call_as::<Vec<u8>>(list()).await, Err(Error::BadReply(_))));

    api.reply(labelled("application/x-ndjson", r#"{"thing": {"id": "a"}}"#));
    let values = client.stream_as::<Named>(events::Input::builder().build());
    assert_eq!(values.try_collect::<Vec<_>>().await.unwrap(), expected);
}

#[tokio::test]
async fn a_query_option_leaves_paging_whole_or_is_refused() {
    let (api, client) = api().await;
    api.reply(linking(json!([{"id": 1}]), "?kind=all&beta=1&page=2"));
    let tools = tools::registry(client.with(Options::new().query("beta", 1)));
    assert_eq!(tools.execute("lists-link", json!({})).await.metadata["next"], json!({"page": 2}));

    let rows = client.with(Options::new().query("page", 3)).rows(tools::lists::number::Input::builder().build());
    assert_has(rows.try_collect::<Vec<_>>().await.unwrap_err(), &["`page` turns the pages"]);
}

#[tokio::test]
async fn a_function_takes_options_only_to_its_base_url() {
    let (api, client) = api().await;
    let client = client.with(Options::new().header("X-Token", "mine"));
    let tools = with_policy(&local::TOOL, &client, |policy| policy.base_url = link::TOOL.policy.base_url);
    for (url, expected) in [("https://api.example.com/a", Some("mine")), ("https://files.example.net/a", None)] {
        api.reply(Canned::json("{}"));
        assert!(tools.execute("local", json!({"act": "get", "text": url})).await.success);
        assert_eq!(api.requests()[0].header("x-token"), expected, "{url}");
    }
}

#[tokio::test]
async fn a_function_takes_no_idempotency_key_from_an_option() {
    let (api, client) = api().await;
    let plan = gx_core::plan::Plan { idempotency_header: Some("X-Once"), ..*local::TOOL.plan() };
    let packed = gx_core::packed::pack(&plan).leak();
    let tool = Tool::new::<local::Input>("local", "", local::SCHEMA, local::TOOL.policy, packed);
    let tools = with_policy(Box::leak(Box::new(tool)), &client.with(Options::new().header("X-Once", "k")), |_| {});
    let result = tools.execute("local", json!({"act": "post", "text": "https://api.example.com/a"})).await;
    assert_has(result.content, &["no option can set `X-Once`"]);
    assert!(api.requests().is_empty());
}
