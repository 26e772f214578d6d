//! Which failures are tried again, and for which requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gx_runtime::Client;
use gx_runtime::testing::Canned;
use gx_tests::failures::desk::{close_tickets, get_counter, get_workflow_run, open_ticket, search};
use tower::util::MapRequestLayer;

use crate::responses::failures::desk;

#[tokio::test]
async fn a_write_is_sent_again_only_where_the_server_invites_it() {
    let (api, client) = desk().await;
    for (status, header, is_read_repeated, is_write_repeated) in [
        (429, "retry-after", true, true),
        (429, "retry-after-ms", true, true),
        (403, "retry-after", true, false),
        (403, "x-other", false, false),
        (408, "x-other", true, false),
        (529, "x-other", true, false),
        (500, "retry-after", false, false),
    ] {
        api.reply(Canned::empty(status).header(header, "0"));
        _ = client.call(get_workflow_run::Input::builder().build()).await;
        assert_eq!(api.requests().len() == 2, is_read_repeated, "{status} {header}");
        api.reply(Canned::empty(status).header(header, "0"));
        _ = client.call(close_tickets::Input::builder().build()).await;
        assert_eq!(api.requests().len() == 2, is_write_repeated, "{status} {header}");
    }
}

#[tokio::test]
async fn a_wait_past_the_deadline_is_left_to_the_caller() {
    let (api, client) = desk().await;
    api.reply(Canned::empty(403).header("x-ratelimit-remaining", "0").header("x-ratelimit-reset", "3600"));
    let error = client.call(get_workflow_run::Input::builder().build()).await.unwrap_err();
    assert_eq!(error.retry_after(), Some(Duration::from_secs(3600)));
    assert_eq!(api.requests().len(), 1);
}

#[tokio::test]
async fn a_write_whose_connection_never_opened_is_sent_again() {
    // Bound and not listening, so that no other test can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let attempts = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&attempts);
    let counting = MapRequestLayer::new(move |request| {
        counted.fetch_add(1, Ordering::Relaxed);
        request
    });
    let url = format!("http://{}", socket.local_addr().unwrap());
    let client = Client::builder().key("DESK_URL", url).layer(counting).build().unwrap();
    assert!(client.call(get_counter::Input::builder().build()).await.is_err());
    assert_eq!(attempts.load(Ordering::Relaxed), 3);
}

#[tokio::test]
async fn a_write_keeps_its_idempotency_key_over_its_attempts() {
    let (api, client) = desk().await;
    let fresh = open_ticket::Input::builder().build();
    for input in [fresh.clone(), fresh, open_ticket::Input::builder().idempotency_key("mine").build()] {
        api.reply(Canned::empty(503).header("retry-after", "0")).reply(Canned::empty(204));
        client.call(input).await.unwrap();
    }
    let keys: Vec<String> =
        api.requests().iter().map(|request| request.header("idempotency-key").unwrap().into()).collect();
    assert!(keys[0] == keys[1] && keys[1] != keys[2] && keys[2] == keys[3], "{keys:?}");
    assert_eq!(keys[4..], ["mine", "mine"]);
    assert_eq!(uuid::Uuid::parse_str(&keys[0]).unwrap().get_version_num(), 4);
}

#[tokio::test]
async fn a_callers_idempotency_key_is_for_the_first_page_alone() {
    let (api, client) = desk().await;
    api.reply(Canned::json(r#"{"rows": [], "next": "c"}"#)).reply(Canned::json("{}"));
    let client = client.with(gx_runtime::Options::new().header("Idempotency-Key", "mine"));
    assert_eq!(futures_util::StreamExt::count(client.pages(search::Input::builder().build())).await, 2);
    let is_mine: Vec<bool> =
        api.requests().iter().map(|request| request.header("idempotency-key").unwrap() == "mine").collect();
    assert_eq!(is_mine, [true, false]);
}
