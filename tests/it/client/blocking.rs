//! The client for programs that have no async runtime.

use gx_runtime::testing::{Canned, Mock};
use gx_runtime::{blocking, json};
use gx_tests::tools::fetch;
use gx_tests::tools::lists::{events, file, link};

use crate::responses::paging::linking;
use crate::responses::reply_bodies::labelled;
use crate::support::api;

#[test]
fn each_kind_of_call_waits_for_its_result() {
    let server = tokio::runtime::Runtime::new().unwrap();
    let (api, client) = server.block_on(api());
    let client = blocking::Client::from(client);

    api.reply(Canned::empty(503)).reply(Canned::json("[7]"));
    assert_eq!(client.call_as::<Vec<u8>>(fetch::Input::builder().build()).unwrap().into_data(), [7]);

    api.reply(linking(json!([{"id": 1}]), "?page=2")).reply(Canned::empty(404));
    let rows: Vec<_> = client.rows(link::Input::builder().build()).map(|row| row.map(|row| row.id).ok()).collect();
    assert_eq!(rows, [Some(1), None]);

    api.reply(labelled("application/x-ndjson", "{\"thing\": {\"id\": 1}}\n".repeat(500)));
    assert_eq!(client.stream(events::Input::builder().build()).flatten().count(), 500);

    api.reply(Canned::bytes(vec![7; 3 << 20]));
    let mut saved = Vec::new();
    std::thread::scope(|scope| scope.spawn(|| client.download(file::Input::builder().build(), &mut saved)).join())
        .unwrap()
        .unwrap();
    assert_eq!(saved.len(), 3 << 20);
}

#[tokio::test]
async fn it_does_not_panic_within_a_runtime() {
    let mock = Mock::new();
    mock.on(|_: link::Input| Ok(Vec::new()));
    assert_eq!(blocking::Client::from(mock.client()).call(link::Input::builder().build()).unwrap().into_data(), []);
}
