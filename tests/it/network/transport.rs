//! What happens between the socket and a body's bytes: compression, slow errors and many small frames.

use std::error::Error as _;
use std::io::{self, Write};
use std::time::Duration;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use gx_runtime::testing::Canned;
use gx_runtime::{Client, Error, json};
use gx_tests::tools::fetch;

use crate::support::{HOSTS, KEYS, api, assert_has, with_policy};

fn get() -> fetch::Input {
    fetch::Input::builder().build()
}

macro_rules! compressed {
    ($encoder:ident, $bytes:expr) => {{
        let mut encoder = $encoder::new(Vec::new(), Compression::fast());
        encoder.write_all($bytes).unwrap();
        encoder.finish().unwrap()
    }};
}

fn coded(label: &str, body: Vec<u8>) -> Canned {
    Canned::bytes(body).header("content-type", "application/json").header("content-encoding", label)
}

#[tokio::test]
async fn each_compression_that_is_asked_for_is_undone_whole() {
    let (api, client) = api().await;
    let text = json!((0..40_000).collect::<Vec<_>>()).to_string();
    let (all, (first, second)) = (text.as_bytes(), text.as_bytes().split_at(70_000));
    for (label, body) in [
        ("gzip", compressed!(GzEncoder, all)),
        ("X-GZIP, identity", [compressed!(GzEncoder, first), compressed!(GzEncoder, second)].concat()),
        ("deflate", compressed!(ZlibEncoder, all)),
        ("deflate", compressed!(DeflateEncoder, all)),
    ] {
        api.reply(coded(label, body.clone())).reply(coded(label, body[..body.len() - 3].to_vec()));
        assert!(client.call(get()).await.unwrap().text() == text, "{label}");
        assert_has(client.call(get()).await.unwrap_err(), &["compressed body is damaged"]);
    }
    assert_eq!(api.requests()[0].header("accept-encoding"), Some("gzip, deflate"));
}

#[tokio::test]
async fn an_encoding_that_was_not_asked_for_is_named() {
    let (api, client) = api().await;
    for label in ["br", "zstd", "aes128gcm", "gzip, br"] {
        api.reply(coded(label, b"[1]".into()));
        assert_has(client.call(get()).await.unwrap_err(), &[&format!("`Content-Encoding: {label}`")]);
    }
    for label in ["identity", "UTF-8", "none"] {
        api.reply(coded(label, b"[1]".into()));
        assert_eq!(client.call(get()).await.unwrap().text(), "[1]");
    }
    api.reply(coded("br", Vec::new()).status(204)).reply(coded("br", b"?".into()).status(404));
    assert_eq!(client.call(get()).await.unwrap().text(), "null");
    assert_eq!(client.call(get()).await.unwrap_err().to_string(), "HTTP 404 Not Found");
}

#[tokio::test]
async fn an_error_is_its_status_whatever_its_body_does() {
    let (api, client) = api().await;
    let error = || Canned::text("no ").status(403);
    let calls = [error().endless(Duration::MAX), error().endless(Duration::from_millis(50)), error().cut_off()];
    let calls = calls.map(|reply| {
        api.reply(reply);
        client.call(get())
    });
    for outcome in futures_util::future::join_all(calls).await {
        assert!(matches!(&outcome, Err(Error::Status(reply)) if reply.status == 403), "{outcome:?}");
    }
}

/// On one thread, the server fills the whole window before the client reads any of it.
#[tokio::test]
async fn many_small_frames_do_not_break_the_connection() {
    let (api, client) = api().await;
    api.reply(Canned::text("data: 0123456789\n\n").endless(Duration::ZERO)).reply(Canned::json(1));
    let small = with_policy(&fetch::TOOL, &client, |policy| policy.memory = Some(2 << 20));
    let result = small.execute("fetch", json!({})).await;
    assert_eq!(result.metadata["error"], "too_large", "{result:?}");
    client.call(get()).await.unwrap();
    assert_eq!(api.connections(), 1);
}

#[tokio::test]
async fn a_failed_connection_has_its_cause_as_its_source() {
    // Bound and not listening, so that it refuses and nobody else can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let client = Client::builder().keys(KEYS).connect_to(HOSTS[0], socket.local_addr().unwrap()).build().unwrap();
    let error = client.call(get()).await.unwrap_err();
    let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(cause.kind(), io::ErrorKind::ConnectionRefused);
}
