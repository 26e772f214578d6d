//! Replies that have a status of success, and are none.

use futures_util::TryStreamExt;
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Client, Error, json};
use gx_tests::failures::desk::*;
use gx_tests::failures::registry;

use crate::responses::paging::until_error;
use crate::support::assert_has;

const SIGN_IN: &str = "<!DOCTYPE html><html><body>Sign in</body></html>";

pub async fn desk() -> (StandIn, Client) {
    let api = StandIn::start_plain().await.unwrap();
    let client = api.client().key("DESK_URL", api.url()).build().unwrap();
    (api, client)
}

pub fn web_page() -> Canned {
    Canned::text(SIGN_IN).header("content-type", "text/html")
}

fn events(body: &str) -> Canned {
    Canned::text(body).header("content-type", "text/event-stream")
}

#[tokio::test]
async fn a_page_without_its_list_is_empty_only_if_nothing_says_otherwise() {
    let (api, client) = desk().await;
    let rows = || client.rows(list_by_cursor::Input::builder().build());
    for (reply, words) in [
        (Canned::json("{}").status(202), "not ready"),
        (Canned::json(json!({"ok": false, "error": "invalid_auth"})), "invalid_auth"),
        (Canned::json(json!({"errors": [{"message": "throttled"}]})), "throttled"),
        (Canned::json(json!({"success": false})), "success"),
        (Canned::json(json!({"rows": [], "has_more": true})), "gives no way to it"),
    ] {
        api.reply(reply);
        assert_has(until_error(rows()).await.1, &[words]);
    }
    for reply in [json!({}), json!({"errors": []}), json!({"rows": [], "errors": ["one shard was slow"]})] {
        api.reply(Canned::json(reply));
        assert_eq!(rows().try_collect::<Vec<_>>().await.unwrap(), []);
    }

    api.reply(Canned::json("{}"));
    let result = registry(client.clone()).execute("desk-list-required", json!({})).await;
    assert!(!result.success && result.content.contains("lacks `rows`"), "{result:?}");
}

#[tokio::test]
async fn a_false_flag_fails_only_where_a_success_has_it_as_true() {
    let (api, client) = desk().await;
    api.respond_with(|_| Canned::json(json!({"ok": false, "error": "channel_not_found"})));
    let error = client.call(chat_post::Input::builder().build()).await.unwrap_err();
    assert!(matches!(&error, Error::Tool(words) if words.contains("channel_not_found")), "{error:?}");
    assert!(!registry(client.clone()).execute("desk-chat-post", json!({})).await.success);
    assert_eq!(client.call(get_health::Input::builder().build()).await.unwrap().data().ok, Some(false));
}

#[tokio::test]
async fn a_web_page_is_no_answer_unless_one_is_offered() {
    let (api, client) = desk().await;
    api.respond_with(|_| web_page());
    let error = client.call(close_tickets::Input::builder().build()).await.unwrap_err();
    assert!(matches!(error, Error::BadReply(_)), "{error:?}");
    assert!(client.download(get_ticket::Input::builder().build(), Vec::new()).await.is_err());
    assert_eq!(until_error(client.stream(watch_names::Input::builder().build())).await.0, 0);

    let mut saved = Vec::new();
    client.download(get_export::Input::builder().build(), &mut saved).await.unwrap();
    assert_eq!(saved, SIGN_IN.as_bytes());
}

#[tokio::test]
async fn an_object_with_none_of_its_fields_does_not_fit() {
    let (api, client) = desk().await;
    let ticket = || client.call(get_ticket::Input::builder().build());
    api.reply(Canned::json(json!({"message": "try later"})));
    assert_has(ticket().await.unwrap_err().to_string(), &["none of the fields of Ticket", "`message`"]);
    api.reply(Canned::json("{}"));
    assert_eq!(ticket().await.unwrap().data().id, None);

    let stream = || client.stream(watch_tickets::Input::builder().build());
    api.reply(events("data: {\"message\": \"try later\"}\n\n"));
    assert_has(until_error(stream()).await.1, &["none of the fields"]);
    api.reply(events("data: {\"id\": 1}\n\ndata: {\"ping\": 1}\n\n"));
    assert_eq!(stream().try_collect::<Vec<_>>().await.unwrap().len(), 2);
}

#[tokio::test]
async fn the_event_error_ends_a_stream_unless_it_is_a_row() {
    let (api, client) = desk().await;
    api.respond_with(|_| events("event: closed\ndata: {\"id\": 1}\n\nevent: error\ndata: overloaded\n\n"));
    let (rows, error) = until_error(client.stream(watch_tickets::Input::builder().build())).await;
    assert_eq!((rows, &*error), (1, "overloaded"));
    assert!(client.call(watch_tickets::Input::builder().build()).await.is_err());

    let rows: Vec<_> = client.stream(watch_jobs::Input::builder().build()).try_collect().await.unwrap();
    let expected = json!([{"event": "closed", "data": {"id": 1}}, {"event": "error", "data": "overloaded"}]);
    assert_eq!(serde_json::to_value(&rows).unwrap(), expected);
    assert!(format!("{rows:?}").starts_with("[Closed("), "{rows:?}");
}

#[tokio::test]
async fn an_expression_can_read_the_name_of_an_event() {
    let (api, client) = desk().await;
    api.respond_with(|_| events("event: said\ndata: {\"text\": \"a\"}\n\ndata: {\"text\": \"b\"}\n\n"));
    let expected = json!([{"name": "said", "text": "a"}, {"name": "message", "text": "b"}]);
    let rows: Vec<_> = client.stream(watch_names::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(json!(rows), expected);
    assert_eq!(json!(client.call(watch_names::Input::builder().build()).await.unwrap().value()), expected);
}

#[tokio::test]
async fn a_download_is_the_whole_file_or_the_part_that_was_asked_for() {
    let (api, client) = desk().await;
    for (status, words) in [(202, "not ready"), (204, "no file"), (206, "only a part")] {
        api.reply(Canned::empty(status));
        let error = client.download(get_export::Input::builder().build(), Vec::new()).await.unwrap_err();
        assert_has(error.to_string(), &[words]);
    }
    api.reply(Canned::bytes("part").status(206));
    let part = client.download(get_export::Input::builder().range("bytes=0-3").build(), Vec::new()).await;
    assert_eq!(part.unwrap().size(), 4);
}

#[tokio::test]
async fn a_get_that_writes_is_neither_read_only_nor_retried() {
    let (api, client) = desk().await;
    let tools = registry(client);
    for (name, is_read_only) in [
        ("desk-auth-revoke", false),
        ("desk-views-home", false),
        ("desk-get-counter", false),
        ("desk-get-workflow-run", true),
    ] {
        api.reply(Canned::empty(503).header("retry-after", "0"));
        tools.execute(name, json!({})).await;
        assert_eq!(api.requests().len(), if is_read_only { 2 } else { 1 }, "{name}");
        tools.clone().read_only().execute(name, json!({})).await;
        assert_eq!(!api.requests().is_empty(), is_read_only, "{name}");
    }
}
