//! Each paging scheme, for programs and for models.

use futures_util::{StreamExt, TryStreamExt};
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Delivery, Error, Results, json};
use gx_tests::shapes::shop;
use gx_tests::tools::lists::types::Thing;
use gx_tests::tools::lists::{cursor, link, number, offset, url};
use gx_tests::tools::{self, fetch};
use serde_json::Value;

use crate::support::{api, assert_has, key};

pub fn linking(body: Value, next: &str) -> Canned {
    Canned::json(body).header("link", format!("<{next}>; rel=\"next\""))
}

/// What follows the base URL in each request so far, without the key that each must carry.
fn asked(api: &StandIn) -> Vec<String> {
    let shorten = |url: &str| {
        let (url, _) = url.strip_prefix("https://api.example.com/v1").unwrap().split_once("key=Qu3ry").unwrap();
        url[..url.len() - 1].to_owned()
    };
    api.requests().iter().map(|request| shorten(&request.url)).collect()
}

/// The rows before the error that must end `rows`, and its words.
pub async fn until_error<T>(mut rows: Results<T>) -> (usize, String) {
    let mut count = 0;
    loop {
        match rows.next().await.expect("an error comes before the end") {
            Ok(_) => count += 1,
            Err(error) if rows.next().await.is_none() => return (count, error.to_string()),
            Err(error) => panic!("the stream goes on after: {error}"),
        }
    }
}

#[tokio::test]
async fn links_are_followed_on_demand_and_past_an_emptied_page() {
    let (api, client) = api().await;
    api.reply(linking(json!([{"id": 1}]), "https://api.example.com/v1/t/9?b=%2B&key=old"));
    api.reply(linking(json!([{"id": 2, "hidden": true}]), "?c=3")).reply(Canned::json(json!([{"id": 3}])));
    let mut rows = client.rows(link::Input::builder().build());
    assert_eq!(rows.next().await.unwrap().unwrap(), Thing { id: 1, note: None });
    assert_eq!(asked(&api), ["/me/things?kind=all"]);
    let rest = tokio::spawn(rows.map_ok(|thing| thing.id).try_collect::<Vec<_>>());
    assert_eq!(rest.await.unwrap().unwrap(), [3]);
    assert_eq!(asked(&api), ["/t/9?b=%2B", "/t/9?c=3"]);
}

#[tokio::test]
async fn pages_and_rows_have_their_types() {
    let (api, client) = api().await;
    for _ in 0..2 {
        api.reply(Canned::json(json!({"results": [{"id": 1}], "next": "2"})));
        api.reply(Canned::json(json!({"results": [{"id": 2}], "next": ""})));
    }
    let input = url::Input::builder().build();
    let pages = client.pages(input.clone()).map_ok(|page| (page.data().results[0].id, page.has_more()));
    assert_eq!(pages.try_collect::<Vec<_>>().await.unwrap(), [(1, true), (2, false)]);
    assert_eq!(asked(&api), ["/things/part/1", "/things/part/2"]);
    assert_eq!(client.rows(input).map_ok(|thing| thing.id).try_collect::<Vec<_>>().await.unwrap(), [1, 2]);
}

#[tokio::test]
async fn a_cursor_is_sent_as_it_came_and_in_its_inputs_type() {
    let (api, client) = api().await;
    let keyed = format!("c-{}", key("QUERY_KEY"));
    api.reply(Canned::json(json!({"data": [], "has_more": true})).header("x-next", "007"));
    api.reply(Canned::json(json!({"data": [{"id": 41}], "has_more": true})));
    api.reply(Canned::json(json!({"data": [{"id": keyed}], "has_more": true})));
    api.reply(Canned::json(json!({"data": [{"id": 43}], "has_more": false})));
    let rows: Vec<Value> = client.rows(cursor::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(rows, [json!({"id": 41}), json!({"id": keyed}), json!({"id": 43})]);
    let sent: Vec<Value> =
        api.requests().iter().map(|request| serde_json::from_slice(&request.body).unwrap()).collect();
    assert_eq!(sent, [json!({}), json!({"after": "007"}), json!({"after": "41"}), json!({"after": keyed})]);
}

#[tokio::test]
async fn counted_pages_end_only_with_no_items() {
    let (api, client) = api().await;
    // These pages differ only in a field that `pick` does not read.
    api.reply(Canned::json(json!([{"id": 1, "kind": "a"}]))).reply(Canned::json(json!([{"id": 2, "kind": "a"}])));
    api.reply(Canned::empty(204));
    assert_eq!(client.rows(number::Input::builder().build()).try_collect::<Vec<_>>().await.unwrap(), ["a", "a"]);
    assert_eq!(asked(&api), ["/things", "/things?page=1", "/things?page=2"]);

    api.reply(Canned::json(json!({"rows": [1, 2]})))
        .reply(Canned::json(json!({"rows": [3]})))
        .reply(Canned::json("{}"));
    assert_eq!(client.rows(offset::Input::builder().build()).try_collect::<Vec<_>>().await.unwrap(), [1, 2, 3]);
    assert_eq!(asked(&api), ["/things?skip=10", "/things?skip=12", "/things?skip=13"]);
}

#[tokio::test]
async fn a_list_that_cannot_be_finished_is_an_error() {
    let (api, client) = api().await;
    let page = |next: &str| linking(json!([{"id": 1}]), next);
    for (replies, rows, words) in [
        (vec![page("?p=2"), Canned::text("no").status(403)], 1, "HTTP 403"),
        (vec![page("?p=2"), Canned::json(json!([{"id": "x"}]))], 1, "result[0].id"),
        (vec![page("?p=2"), page("?p=3"), page("?p=2#a")], 3, "page 3 leads to a page that was fetched already"),
        (vec![page("?kind=all")], 1, "circle"),
        (vec![page("https://files.example.net/2")], 1, "files.example.net"),
        (vec![page("https://[")], 1, "cannot be read"),
    ] {
        let count = replies.len();
        replies.into_iter().for_each(|reply| _ = api.reply(reply));
        let (seen, error) = until_error(client.rows(link::Input::builder().build())).await;
        assert_has(&error, &[words]);
        assert_eq!((seen, api.requests().len()), (rows, count), "{error}");
    }

    api.reply(Canned::json(json!({"rows": [1], "at": 1}))).reply(Canned::json(json!({"rows": [1], "at": 2})));
    let (seen, error) = until_error(client.rows(offset::Input::builder().build())).await;
    assert!(seen == 1 && error.contains("is the same as the one before"), "{error}");
    api.reply(Canned::json(json!({"data": [{"id": 7}], "has_more": true})));
    assert_has(until_error(client.rows(cursor::Input::builder().after("7").build())).await.1, &["circle"]);
    api.reply(Canned::json(json!([{"kind": "a"}])));
    assert_has(until_error(client.rows(number::Input::builder().page(5000).build())).await.1, &["`page` cannot take"]);
    api.reply(page("?p=2"));
    assert_has(until_error(client.rows(fetch::Input::builder().build())).await.1, &["has no `paging`"]);
    let invalid = client.pages(number::Input::builder().page(5001).build()).next().await;
    assert!(matches!(invalid, Some(Err(Error::InvalidInput(_)))));
}

#[tokio::test]
async fn a_model_gets_the_arguments_for_the_next_page() {
    let (api, client) = api().await;
    let registry = tools::registry(client);
    let link = |next: &str| linking(json!([{"id": 1}]), next);
    let after = |next: &str| Canned::json(json!({"data": [], "has_more": true, "next": next}));
    let echo = format!("?kind=all&page=2&key={}", gx_core::wire::encoded(key("QUERY_KEY")));
    for (tool, arguments, reply, next) in [
        ("link", json!({"state": "a b"}), link("?state=a+b&page=2&kind=all"), json!({"state": "a b", "page": 2})),
        ("link", json!({"page": "2"}), link("/v1/ids/7/things?kind=all&page=3"), json!({"page": 3})),
        ("link", json!({"state": "open"}), link("?after=007"), json!({"after": "007"})),
        ("link", json!({}), link("?filter%5Bfrom%5D=5"), json!({"filter": {"from": 5}})),
        ("link", json!({}), link(&echo), json!({"page": 2})),
        ("link", json!({}), link("?page=2&token=x"), Value::Null),
        ("link", json!({}), link("?page=2&kind=some"), Value::Null),
        ("link", json!({}), link("?page=5001"), Value::Null),
        ("link", json!({}), link("/v1/scroll/abc?page=1"), Value::Null),
        ("link", json!({}), link("https://files.example.net/v1/me/things?page=2"), Value::Null),
        ("url", json!({}), Canned::json(json!({"results": [], "next": "2"})), json!({"part": 2})),
        ("cursor", json!(null), after("c1"), json!({"after": "c1"})),
        ("cursor", json!({"after": "c1"}), after("c1"), Value::Null),
        ("cursor", json!({}), after(key("QUERY_KEY")), Value::Null),
        ("number", json!({"page": 1}), Canned::json("[{}]"), json!({"page": 2})),
        ("offset", json!({}), Canned::json(json!({"rows": [1, 2]})), json!({"skip": 12})),
    ] {
        api.reply(reply);
        let result = registry.execute(&format!("lists-{tool}"), arguments).await;
        assert_eq!((&result.metadata["more"], &result.metadata["next"]), (&json!(true), &next), "{result:?}");
        let words = if next.is_null() { "a next one]".into() } else { format!("call this tool with {next}]") };
        assert!(result.content.ends_with(&words), "{result:?}");
    }

    api.reply(linking((0..100).map(|id| json!({"id": id})).collect(), "?page=2"));
    let cut = registry.with_max_content(300).execute("lists-link", json!({})).await.content;
    assert!(cut.len() <= 300 && cut.contains("[cut: showing") && cut.ends_with(r#"{"page":2}]"#), "{cut}");
}

#[tokio::test]
async fn a_model_is_given_the_second_page_whichever_is_the_first() {
    let (api, client) = api().await;
    let registry = tools::registry(client);
    for (id_on_page_1, next) in [(1, 2), (2, 1)] {
        api.reply(Canned::json(json!([{"id": 1}]))).reply(Canned::json(json!([{"id": id_on_page_1}])));
        assert_eq!(registry.execute("lists-number", json!({})).await.metadata["next"], json!({"page": next}));
    }
}

#[tokio::test]
async fn all_rows_are_never_cut_and_never_short() {
    let (api, client) = api().await;
    let registry = tools::registry(client).with_max_content(10);
    api.reply(linking(json!([{"id": 1}]), "?page=2")).reply(Canned::json(json!([{"id": 2}])));
    let all = registry.deliver("lists-link", json!({}).into(), Delivery::AllRows).await;
    assert_eq!(all.content, "[2]{id,note}:\n  1,null\n  2,null");
    api.reply(linking(json!([{"id": 1}]), "?page=2")).reply(Canned::empty(403));
    let failed = registry.deliver("lists-link", json!({}).into(), Delivery::AllRows).await;
    assert_eq!((failed.success, &*failed.content), (false, "the list is incomplete after 1 page: HTTP 403 Forbidden"));
}

#[tokio::test]
async fn the_pages_after_a_303_are_fetched_and_not_written() {
    let (api, client) = api().await;
    api.reply(Canned::redirect(303, "/v1/reports/7")).reply(linking(json!([1]), "?page=2")).reply(Canned::json("[2]"));
    assert_eq!(client.rows(shop::report::Input {}).try_collect::<Vec<_>>().await.unwrap(), [1, 2]);
    let sent = Vec::from_iter(api.requests().iter().map(|own| format!("{} {}", own.method, own.text())));
    assert_eq!(sent, [r#"POST {"kind":"sales"}"#, "GET ", "GET "]);
}

#[tokio::test]
async fn a_model_is_not_told_to_repeat_a_write_for_its_next_page() {
    let (api, client) = api().await;
    api.reply(Canned::redirect(303, "/v1/exports/7")).reply(Canned::json(json!({"rows": [1], "next": "c"})));
    let result = gx_tests::shapes::registry(client).execute("shop-export", json!({})).await;
    assert!(result.metadata["more"] == true && result.metadata.get("next").is_none(), "{result:?}");
}

#[tokio::test]
async fn the_next_arguments_keep_the_default_around_a_cursor() {
    let (api, client) = api().await;
    api.reply(Canned::json(json!({"rows": [1], "next": "c"})));
    let result = gx_tests::shapes::registry(client).execute("shop-export", json!({})).await;
    assert_eq!(result.metadata["next"], json!({"search": {"state": "open", "cursor": "c"}}));
}

#[tokio::test]
async fn a_failure_after_a_write_was_accepted_says_so() {
    let (api, client) = api().await;
    for (replies, kind, is_accepted) in [
        (vec![Canned::redirect(303, "https://other.example.org/")], "refused", true),
        (vec![Canned::redirect(303, "/v1/reports/7"), Canned::empty(404)], "status", true),
        (vec![Canned::redirect(307, "https://other.example.org/")], "refused", false),
        (vec![Canned::empty(404)], "status", false),
    ] {
        replies.into_iter().for_each(|reply| _ = api.reply(reply));
        let error = client.call(shop::report::Input {}).await.unwrap_err();
        assert_eq!((error.kind(), error.to_string().contains("had accepted the call")), (kind, is_accepted), "{error}");
    }
}

#[tokio::test]
async fn an_offset_starts_where_its_input_does() {
    let (api, client) = api().await;
    api.reply(Canned::json("[1, 2]")).reply(Canned::json("[]"));
    assert_eq!(client.rows(shop::users::Input { start: None }).count().await, 2);
    assert!(api.requests()[1].url.ends_with("?start=3"));
}

#[tokio::test]
async fn a_cursor_that_is_a_number_keeps_its_digits() {
    let (api, client) = api().await;
    for digits in ["123456789012345678901234", "1712345678.000100"] {
        api.reply(Canned::json(format!(r#"{{"data": [], "has_more": true, "next": {digits}}}"#)));
        api.reply(Canned::json(r#"{"data": []}"#));
        assert_eq!(client.rows(cursor::Input::builder().build()).count().await, 0);
        assert_eq!(api.requests()[1].text(), format!(r#"{{"after":"{digits}"}}"#));
    }
}
