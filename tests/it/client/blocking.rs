//! The client for programs that have no async runtime.

use gx_runtime::testing::Canned;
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

#[test]
fn it_neither_panics_nor_stalls_within_the_runtime_that_has_used_its_client() {
    let server = tokio::runtime::Runtime::new().unwrap();
    let (api, client) = server.block_on(api());
    api.respond_with(|_| Canned::json("[]"));
    let input = link::Input::builder().build();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        client.call(input.clone()).await.unwrap();
        assert_eq!(blocking::Client::from(client).call(input).unwrap().into_data(), []);
    });
}
