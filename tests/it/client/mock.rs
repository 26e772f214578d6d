//! A mock answers each kind of call with no socket and no key.

use futures_util::TryStreamExt;
use gx_runtime::testing::{Mock, blank, failure};
use gx_runtime::{Error, json};
use gx_tests::failures::desk::types::{Page, Ticket};
use gx_tests::failures::desk::{get_ticket, list_by_cursor, list_by_page, watch_tickets};
use gx_tests::tools::lists::types::Thing;
use gx_tests::tools::lists::{events, file, link};
use gx_tests::tools::{self, fetch};

use crate::responses::paging::until_error;
use crate::support::assert_has;

fn ticket(id: i64) -> Ticket {
    Ticket { id: Some(id), ..blank() }
}

#[tokio::test]
async fn calls_are_checked_answered_and_recorded() {
    let mock = Mock::new();
    let client = mock.client();
    let page = |page| link::Input::builder().page(page).build();
    assert_has(client.call(page(1)).await.unwrap_err(), &["no handler for lists-link"]);

    mock.on(|input: link::Input| Ok(vec![Thing { id: input.page.unwrap(), ..blank() }]));
    mock.on(|_: get_ticket::Input| Err(failure(404, json!({"message": "gone"}))));
    assert_eq!(client.call(page(7)).await.unwrap().data()[0].id, 7);
    assert!(matches!(client.call(page(5001)).await, Err(Error::InvalidInput(_))));
    let error = client.call(get_ticket::Input::builder().build()).await.unwrap_err();
    assert_eq!((error.status().map(u16::from), error.body()), (Some(404), Some(json!({"message": "gone"}))));

    assert_eq!(mock.called(), ["lists-link", "lists-link", "desk-get-ticket"]);
    assert_eq!(mock.calls::<link::Input>(), [page(7)]);
}

#[tokio::test]
async fn pages_follow_what_the_handler_gives() {
    let mock = Mock::new();
    let client = mock.client();
    mock.on(|input: list_by_cursor::Input| match input.cursor.as_deref() {
        None => Ok(Page { rows: Some(vec![ticket(1)]), next: Some("c".into()), signed: Some(blank()), ..blank() }),
        Some(_) => Ok(Page { rows: Some(vec![ticket(2)]), ..blank() }),
    });
    let rows: Vec<_> = client.rows(list_by_cursor::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(rows, [ticket(1), ticket(2)]);

    mock.on(|_: list_by_page::Input| Ok(Page { rows: Some(vec![ticket(1)]), ..blank() }));
    let pages: Vec<_> = client.pages(list_by_page::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(pages.len(), 1);

    mock.on_pages(|_: link::Input| vec![Ok(vec![blank(), blank()]), Err(failure(500, "")), Ok(vec![blank()])]);
    assert_eq!(until_error(client.rows(link::Input::builder().build())).await.0, 2);
}

#[tokio::test]
async fn streams_downloads_and_a_registry_are_answered_too() {
    let mock = Mock::new();
    let client = mock.client();
    mock.on(|_: watch_tickets::Input| Ok(vec![ticket(1), ticket(2)]));
    mock.on_pages(|_: events::Input| vec![Ok(blank()), Err(failure(500, ""))]);
    mock.on_pages(|_: file::Input| vec![Ok(b"by".to_vec().into()), Ok(b"tes".to_vec().into())]);
    mock.on_json(|input: fetch::Input| Ok(json!({"id": input.id})));

    let values: Vec<_> = client.stream(watch_tickets::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(values, [ticket(1), ticket(2)]);
    assert_eq!(until_error(client.stream(events::Input::builder().build())).await.0, 1);
    let mut saved = Vec::new();
    client.download(file::Input::builder().build(), &mut saved).await.unwrap();
    assert_eq!(saved, b"bytes");
    assert_eq!(tools::registry(client).execute("fetch", json!({"id": 3})).await.content, r#"{"id":3}"#);
}
