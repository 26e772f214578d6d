//! A body decodes the same wherever it is split.

use std::io::{Read, Write};

use fastrand::Rng;
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use futures_util::StreamExt;
use gx_runtime::Client;
use gx_tests::tools::lists::{events, wide};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::responses::picks::one_of;
use crate::support::KEYS;

fn body(rng: &mut Rng, is_events: bool) -> String {
    const VALUES: [&str; 7] = [
        r#"{"thing":{"id":1},"f0":"é🚀"}"#,
        r#"{"id":2,"f1":"}\"\n{\\"}"#,
        "{\"id\": 3,\n\"f2\": \"a\"}",
        r#"{"id":4,"f0":"a","f0":"b"}"#,
        r#"{"id":5,"other":[1.10,{"a":null}]}"#,
        r#"{"id":6,"f3":"Qu3ry-0123456789/abc+="}"#,
        r#"{"id":7,"f0":1}"#,
    ];
    let mut body = String::from(one_of(rng, &["", "\u{feff}"]));
    for _ in 0..rng.usize(1..5) {
        let (value, end) = (one_of(rng, &VALUES), one_of(rng, &["\n", "\r\n"]));
        body += &match is_events {
            true => format!("{}data: {}{end}{end}", one_of(rng, &["", ": hello\n"]), value.replace('\n', "\ndata: ")),
            false => format!("{value}{}", one_of(rng, &[end, end, ""])),
        };
    }
    body
}

/// Each piece is one HTTP chunk, so the decoders get it by itself.
fn chunked(labels: &str, pieces: [&[u8]; 2]) -> Vec<u8> {
    let mut reply = format!("HTTP/1.1 200 OK\r\n{labels}\r\ntransfer-encoding: chunked\r\n\r\n").into_bytes();
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()).chain([&[][..]]) {
        write!(reply, "{:x}\r\n", piece.len()).unwrap();
        reply.extend([piece, b"\r\n"].concat());
    }
    reply
}

#[tokio::test]
async fn a_body_split_at_any_byte_decodes_the_same() {
    let (listener, (replies, next)) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), tokio::sync::watch::channel(vec![]));
    let client = Client::builder().keys(KEYS).key("LISTS_URL", format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut lines, next) = (BufReader::new(stream).lines(), next.clone());
            tokio::spawn(async move {
                while let Ok(Some(line)) = lines.next_line().await {
                    let reply: Vec<u8> = if line.is_empty() { next.borrow().clone() } else { Vec::new() };
                    _ = lines.get_mut().write_all(&reply).await;
                }
            });
        }
    });
    let (client, mut rng, mut rows) = (client.build().unwrap(), Rng::with_seed(11), 0);
    let read = async |reply| {
        replies.send_replace(reply);
        let typed = client.stream(wide::Input::builder().build()).map(|row| row.ok().map(|row| format!("{row:?}")));
        let picked = client.stream(events::Input::builder().build()).map(|row| row.ok().map(|row| format!("{row:?}")));
        let whole = client.call(wide::Input::builder().build()).await.ok().map(|output| output.text());
        (typed.collect::<Vec<_>>().await, picked.collect::<Vec<_>>().await, whole)
    };
    for _ in 0..24 {
        let (is_events, is_wide, coding) =
            (rng.bool(), rng.u8(..4) == 0, one_of(&mut rng, &["identity", "identity", "gzip", "deflate"]));
        let text = body(&mut rng, is_events);
        let plain =
            if is_wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.clone().into_bytes() };
        let mut sent = Vec::new();
        match coding {
            "gzip" => GzEncoder::new(&*plain, Compression::fast()).read_to_end(&mut sent),
            "deflate" => ZlibEncoder::new(&*plain, Compression::fast()).read_to_end(&mut sent),
            _ => Read::read_to_end(&mut &*plain, &mut sent),
        }
        .unwrap();
        let media = if is_events { "text/event-stream" } else { "application/x-ndjson" };
        let labels = format!("content-type: {media}; charset={}", if is_wide { "utf-16le" } else { "utf-8" });
        let whole = read(chunked(&labels, [&plain, b""])).await;
        rows += whole.0.iter().flatten().count();
        for at in 1..sent.len() {
            let split =
                read(chunked(&format!("{labels}\r\ncontent-encoding: {coding}"), sent.split_at(at).into())).await;
            assert_eq!(split, whole, "{text:?} in {coding}, split at {at}");
        }
    }
    assert!(rows > 30, "{rows}");
}
