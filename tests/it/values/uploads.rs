//! Files that are given by their paths, and read as they are sent. Their use of memory is in `resources.rs`.

use std::path::Path;
use std::time::Duration;

use gx_runtime::testing::{Canned, Identity, StandIn};
use gx_runtime::{Blob, json};
use gx_tests::services::store::{attach, put_file};
use tokio::io::AsyncReadExt;
use tokio::net::TcpListener;

use crate::support::{HOSTS, KEYS, api, assert_has, key, keyed, write};

fn put(path: &Path) -> put_file::Input {
    put_file::Input::builder().file(path).build()
}

fn content(length: usize) -> Vec<u8> {
    (0..length).map(|n| (n % 251) as u8).collect()
}

#[tokio::test]
async fn a_file_is_sent_whole_on_each_retry_and_redirect() {
    let folder = tempfile::tempdir().unwrap();
    for http2 in [true, false] {
        let hosts = vec![HOSTS[0].to_owned()];
        let api = StandIn::start_as(Identity::new(&hosts).unwrap(), hosts, http2).await.unwrap();
        let client = keyed(&api).build().unwrap();
        for length in [0, 1, 3 << 16, 500_000] {
            api.reply(Canned::empty(503).header("retry-after", "0")).reply(Canned::redirect(307, "/moved"));
            api.reply(Canned::redirect(303, "/done")).reply(Canned::empty(204));
            client.call(put(&write(folder.path().join("file"), content(length)))).await.unwrap();
            let [writes @ .., read] = &api.requests()[..] else { panic!("no requests") };
            assert_eq!((writes.len(), read.body.len(), read.header("content-length")), (3, 0, None));
            for request in writes {
                assert!(request.body == content(length), "{length}");
                assert_eq!(request.header("content-length"), Some(&*length.to_string()));
            }
        }
    }
}

#[tokio::test]
async fn files_in_json_give_what_their_bytes_would() {
    let ((api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    for lengths in [[400_001, 2], [0, 3 << 16], [1, 0]] {
        let [first, second] = lengths.map(content);
        let paths = [("first", &first), ("second", &second)]
            .map(|(name, own)| Blob::from(write(folder.path().join(name), own)));
        for [first, second] in [paths, [first.into(), second.into()]] {
            api.reply(Canned::empty(204));
            client.call(attach::Input::builder().first(first).second(second).build()).await.unwrap();
        }
        let [streamed, whole] = &api.requests()[..] else { panic!("two requests") };
        assert!(streamed.body == whole.body, "{lengths:?}");
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&streamed.body).unwrap()["key"], json!(key("BODY_KEY")));
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_read_is_named_before_anything_is_sent() {
    let ((api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    assert_has(client.call(put(&folder.path().join("absent.bin"))).await.unwrap_err(), &["absent.bin cannot be sent"]);
    assert_has(client.call(put(folder.path())).await.unwrap_err(), &["not a regular file"]);
    assert_eq!(api.connections(), 0);
}

#[tokio::test]
async fn a_file_that_changes_size_is_an_error_and_never_arrives_whole() {
    let ((api, client), folder) = (api().await, tempfile::tempdir().unwrap());
    for length in [499_999, 500_001] {
        let path = write(folder.path().join("file"), content(500_000));
        let changed = path.clone();
        api.respond_with(move |request| {
            assert!(!request.url.ends_with("/moved"));
            write(&changed, content(length));
            Canned::redirect(307, "/moved")
        });
        assert_has(client.call(put(&path)).await.unwrap_err(), &["its size changed"]);
    }
}

/// The server reads for twice the timeout, and then stalls. On one thread, a busy machine holds up both ends alike.
#[tokio::test]
async fn the_timeout_bounds_a_stall_and_not_the_whole_upload() {
    let (listener, file) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), tempfile::NamedTempFile::new().unwrap());
    file.as_file().set_len(1 << 30).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let client = gx_runtime::Client::builder().keys(KEYS).key("STORE_URL", url).build().unwrap();
    let input = gx_tests::services::store::put_file_hastily::Input::builder().file(file.path()).build();
    let read_for_two_timeouts = async {
        let (mut stream, mut piece) = (listener.accept().await.unwrap().0, vec![0; 4 << 20]);
        for _ in 0..40 {
            stream.read_exact(&mut piece).await.unwrap();
            tokio::time::sleep(Duration::from_millis(150)).await;
        }
        stream
    };
    let (outcome, _stalled) = tokio::join!(client.call(input), read_for_two_timeouts);
    assert_eq!(outcome.unwrap_err().kind(), "timeout");
}
