//! The input is four bytes and a body. They choose a content type, a content encoding, a size of piece and a reading.

#![no_main]

use std::fmt::Debug;
use std::io::Read;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use futures_util::StreamExt;
use gx_fuzz::server::Server;
use gx_fuzz::tools::probe::{file, picked, typed, untyped};
use gx_runtime::{Client, Error};
use tokio::runtime::{Builder, Runtime};

const CONTENT_TYPES: [&str; 12] = [
    "application/json",
    "application/x-ndjson",
    "text/event-stream",
    "text/plain",
    "application/json; charset=utf-16le",
    "application/x-ndjson; charset=shift_jis",
    "text/csv; charset=iso-8859-1",
    "text/html",
    "application/xml",
    "multipart/mixed; boundary=b",
    "application/octet-stream",
    "",
];

#[derive(Clone, Copy)]
enum Reading {
    Untyped,
    Typed,
    Picked,
    File,
    Stream,
    TypedStream,
}

const READINGS: [Reading; 6] =
    [Reading::Untyped, Reading::Typed, Reading::Picked, Reading::File, Reading::Stream, Reading::TypedStream];

static SETUP: LazyLock<(Runtime, Server, Client)> = LazyLock::new(|| {
    let server = Server::start().unwrap();
    let client = Client::builder().key("PROBE_URL", &server.url).build().unwrap();
    (Builder::new_current_thread().enable_all().build().unwrap(), server, client)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [content_type, coding, size, reading, body @ ..] = data else { return };
    let content_type = CONTENT_TYPES[usize::from(*content_type) % CONTENT_TYPES.len()];
    let (runtime, server, client) = &*SETUP;
    let level = Compression::fast();
    // The last two are sent as they are, so they may be damaged.
    let (coding, sent, is_sound) = match coding % 8 {
        0..3 => ("identity", body.to_vec(), true),
        3 => ("gzip", all(GzEncoder::new(body, level)), true),
        4 => ("deflate", all(ZlibEncoder::new(body, level)), true),
        5 => ("deflate", all(DeflateEncoder::new(body, level)), true),
        6 => ("gzip", body.to_vec(), false),
        _ => ("deflate", body.to_vec(), false),
    };
    let reading = READINGS[usize::from(*reading) % READINGS.len()];
    server.set(content_type, if is_sound { "identity" } else { coding }, [body]);
    let whole = runtime.block_on(read(client, reading));
    server.set(content_type, coding, sent.chunks(usize::from(*size) + 1));
    let split = runtime.block_on(read(client, reading));
    match reading {
        Reading::File if is_sound => assert_eq!(split, [Some(format!("{body:?}"))]),
        // How much of a damaged body is inflated before the damage shows depends on the pieces.
        Reading::Stream | Reading::TypedStream if !is_sound && whole.contains(&None) => assert!(split.contains(&None)),
        _ => assert_eq!(whole, split),
    }
});

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

/// Each result as text, or `None` for an error.
async fn read(client: &Client, reading: Reading) -> Vec<Option<String>> {
    let (untyped, typed) = (untyped::Input::builder().build(), typed::Input::builder().build());
    let result = match reading {
        Reading::Stream => return client.stream(untyped).map(|row| reached(row).map(shown)).collect().await,
        Reading::TypedStream => return client.stream(typed).map(|row| reached(row).map(shown)).collect().await,
        Reading::Untyped => client.call(untyped).await.map(|output| output.text()),
        Reading::Typed => client.call(typed).await.map(|output| shown(output.data())),
        Reading::Picked => client.call(picked::Input::builder().build()).await.map(|output| output.text()),
        Reading::File => {
            client.call(file::Input::builder().build()).await.map(|output| shown(output.data().bytes().unwrap()))
        }
    };
    vec![reached(result)]
}

fn shown(value: impl Debug) -> String {
    format!("{value:?}")
}

/// Two calls that never got the reply would agree, and prove nothing.
fn reached<T>(result: Result<T, Error>) -> Option<T> {
    if let Err(error @ (Error::Transport(_) | Error::Refused(_) | Error::MissingKey { .. })) = &result {
        panic!("{error}");
    }
    result.ok()
}
