//! Faults and load, with the whole process watched: its heap, its open files and all of its logs.

mod heap;
mod large_replies;

use std::io::Write;
use std::time::Duration;

use futures_util::StreamExt;
use gx_runtime::testing::{Canned, Identity, StandIn};
use gx_runtime::{Client, json};
use gx_tests::tools::{self, fetch};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{filter::LevelFilter, reload};

static ALONE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

const HOSTS: [&str; 2] = ["api.example.com", "files.example.net"];
const HEADER_KEY: &str = "PLANTED-header-7f3a9c";
const QUERY_KEY: &str = "PLANTED/query+b81e44=";
const KEYS: [(&str, &str); 2] = [("HEADER_KEY", HEADER_KEY), ("QUERY_KEY", QUERY_KEY)];
const LIMIT: usize = 128 << 20;

async fn stand_in(identity: fn(&[String]) -> std::io::Result<Identity>, names: &[&str], http2: bool) -> StandIn {
    let owned = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect::<Vec<_>>();
    StandIn::start_as(identity(&owned(names)).unwrap(), owned(&HOSTS), http2).await.unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A gigabyte of zeros, in about a megabyte.
fn bomb() -> Canned {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    let mut megabyte = || {
        encoder.write_all(&vec![0; 1 << 20]).unwrap();
        encoder.flush().unwrap();
        std::mem::take(encoder.get_mut())
    };
    // After a flush the stream is at a byte's edge, so a block can be repeated.
    let (start, block) = (megabyte(), megabyte());
    Canned::bytes([start, block.repeat(1023)].concat()).header("content-encoding", "gzip")
}

/// What a server does wrong, the replies that do it, and the error that must come of it.
fn faults() -> Vec<(&'static str, Vec<Canned>, &'static str)> {
    let echo = format!("{HEADER_KEY} {QUERY_KEY} PLANTED%2Fquery%2Bb81e44%3D");
    let redirect = |location: &str| vec![Canned::redirect(302, location)];
    vec![
        ("never answers", vec![Canned::json(1).delay(Duration::MAX)], "timeout"),
        ("drips", vec![Canned::text(" ").endless(Duration::from_millis(50))], "timeout"),
        ("resets mid-body", vec![Canned::json(format!("[\"{echo}")).cut_off()], "transport"),
        ("never ends", vec![Canned::bytes(vec![b' '; 1 << 20]).endless(Duration::ZERO)], "too_large"),
        ("never ends an error", vec![Canned::text(&echo).status(500).endless(Duration::ZERO)], "status"),
        (
            "claims a huge body",
            vec![Canned::text(" ").header("content-length", "99999999999").endless(Duration::MAX)],
            "too_large",
        ),
        ("sends a gzip bomb", vec![bomb()], "too_large"),
        ("sends JSON that swells", vec![Canned::json(format!("[{}0]", "[],".repeat(3_000_000)))], "too_large"),
        ("repeats a key", vec![Canned::text(HEADER_KEY.repeat(5000)).status(400)], "status"),
        ("nests 100,000 deep", vec![Canned::json("[".repeat(100_000) + &"]".repeat(100_000))], "bad_reply"),
        ("redirects in a loop", vec![Canned::redirect(302, "/again"); 6], "refused"),
        ("downgrades", redirect("http://api.example.com/"), "refused"),
        ("leaves allow", redirect(&format!("https://other.example.org/?{HEADER_KEY}")), "refused"),
        ("passes a key on", redirect(&format!("https://files.example.net/{QUERY_KEY}")), "refused"),
        ("puts a key in the host", redirect(&format!("https://{HEADER_KEY}.example.org/")), "refused"),
        (
            "echoes in an error",
            vec![Canned::text(&echo).status(401).header("x-echo", &echo).header("location", &echo)],
            "status",
        ),
        (
            "echoes in broken JSON",
            vec![Canned::json(&echo).header("content-type", format!("application/json; k={HEADER_KEY}"))],
            "bad_reply",
        ),
    ]
}

/// Makes the server commit `fault`, and gives all that the caller could see of it.
async fn suffer(api: &StandIn, client: &Client, (fault, replies, kind): (&str, Vec<Canned>, &str)) -> String {
    // Not in the queue, where the reply for a call that timed out early would go to the next call.
    let replies = std::sync::Mutex::new(replies.into_iter());
    api.respond_with(move |request| match request.url.contains("/things/1?") {
        true => Canned::bytes(gzip(b"[1]")).header("content-encoding", "gzip").header("content-type", "text/json"),
        false => replies.lock().unwrap().next().unwrap_or(Canned::empty(418)),
    });
    // A fault that ends by size must not race the deadline on a slow machine.
    let timeout = Duration::from_millis(if kind == "timeout" { 300 } else { 120_000 });
    let tool = Box::leak(Box::new(fetch::TOOL.clone()));
    tool.policy.timeout = timeout;
    let registry = gx_runtime::__private::registry(client.clone(), &[tool]);
    let peak = heap::watch();
    let result = tokio::time::timeout(timeout + Duration::from_secs(60), registry.execute("fetch", json!({})))
        .await
        .expect(fault);
    assert_eq!(result.metadata["error"], kind, "{fault}: {result:?}");
    // The rest is the buffers of both ends of the connection.
    assert!(peak() < LIMIT + (8 << 20), "{fault}: {} bytes", peak());

    assert_eq!(client.call(fetch::Input::builder().id(1).build()).await.expect(fault).text(), "[1]");
    format!("{result:?} {registry:?} {client:?}")
}

async fn bad_certificates() -> Vec<String> {
    let mut seen = Vec::new();
    let (wrong, expired) =
        (stand_in(Identity::new, &["another.example"], true).await, stand_in(Identity::expired, &HOSTS, true).await);
    let (unknown, good) = (stand_in(Identity::new, &HOSTS, true).await, stand_in(Identity::new, &HOSTS, true).await);
    good.respond_with(|_| Canned::text("fine"));
    for (api, root, why) in
        [(&wrong, &wrong, "not valid for name"), (&expired, &expired, "expired"), (&unknown, &good, "no trusted root")]
    {
        let builder = root.client().keys(KEYS).root_certificates(good.identity().root_pem()).keys([
            ("BODY_KEY", "x"),
            ("PASSWORD", "x"),
            ("DB_HOST", "x"),
        ]);
        let client = builder.connect_to(HOSTS[0], api.address()).connect_to(HOSTS[1], good.address()).build().unwrap();
        let error = client.call(fetch::Input::builder().build()).await.unwrap_err();
        assert!(error.kind() == "transport" && error.to_string().contains(why) && api.requests().is_empty(), "{error}");
        let next =
            tools::registry(client).execute("local", json!({"act": "get", "text": "https://files.example.net/"})).await;
        assert!(next.success, "{next:?}");
        seen.push(format!("{error} {error:?}"));
    }
    seen
}

#[tokio::test(flavor = "multi_thread")]
async fn each_fault_ends_in_its_error_and_no_key_shows_anywhere() {
    let _alone = ALONE.lock().await;
    let log = tempfile::NamedTempFile::new().unwrap();
    let (writer, (filter, switch)) = (log.reopen().unwrap(), reload::Layer::new(LevelFilter::TRACE));
    let format = tracing_subscriber::fmt::layer().with_span_events(FmtSpan::CLOSE).with_writer(writer);
    tracing_subscriber::registry().with(filter).with(format).init();

    let mut seen = bad_certificates().await;
    for http2 in [true, false] {
        let api = stand_in(Identity::new, &HOSTS, http2).await;
        let builder = api.client().keys(KEYS);
        seen.push(format!("{builder:?}"));
        let client = builder.build().unwrap();
        for fault in faults() {
            // A typed caller can also see an error's headers.
            if ["status", "refused", "bad_reply"].contains(&fault.2) {
                fault.1.iter().for_each(|reply| _ = api.reply(reply.clone()));
                seen.push(format!("{:?}", client.call(fetch::Input::builder().build()).await.unwrap_err()));
            }
            seen.push(suffer(&api, &client, fault).await);
        }
        api.reply(Canned::json(json!({HEADER_KEY: QUERY_KEY})));
        seen.push(format!("{:?}", client.call(fetch::Input::builder().id(31337).build()).await.unwrap()));
        assert_eq!(api.requests().last().unwrap().header("x-api-key"), Some(HEADER_KEY), "the keys were in play");
    }
    switch.reload(LevelFilter::OFF).unwrap();

    let log = std::fs::read_to_string(log).unwrap();
    let span = log.lines().rfind(|line| line.contains("gx.call") && line.contains("gx_runtime::call: close")).unwrap();
    for field in [
        "tool=\"fetch\"",
        "host=\"api.example.com\"",
        "status=200",
        "request_bytes=0",
        "reply_bytes=49",
        "attempts=1",
        "duration_ms=",
    ] {
        assert!(span.contains(field), "{span}");
    }
    assert!(log.contains("TRACE") && log.contains("h2::") && !log.contains("things/31337"));
    for line in seen.iter().map(String::as_str).chain(log.lines()) {
        assert!(!line.to_lowercase().contains("planted"), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow; .ci/run runs it"]
async fn under_load_each_call_gets_its_own_answer_and_nothing_piles_up() {
    const ROUND: i64 = 5000;
    let _alone = ALONE.lock().await;
    for http2 in [true, false] {
        let api = stand_in(Identity::new, &HOSTS, http2).await;
        let fault = |id: i64| (id % 10 == 0).then_some(id / 10 % 5);
        api.respond_with(move |request| {
            let id: i64 = request.url.split(['/', '?']).nth(4).unwrap().parse().unwrap();
            match fault(id) {
                None => Canned::json(json!({"id": id})),
                Some(0) => Canned::text(id.to_string()).status(500),
                Some(1) => Canned::json("[1,").cut_off(),
                Some(2) => Canned::json("[1,"),
                Some(3) => Canned::redirect(302, "https://other.example.org/"),
                Some(_) => Canned::text("x".repeat(8192)).status(400).endless(Duration::ZERO),
            }
        });
        let registry = tools::registry(api.client().keys(KEYS).build().unwrap());
        let mut levels = Vec::new();
        for round in 0..4 {
            let call = |id: i64| {
                let registry = registry.clone();
                tokio::spawn(async move { (id, registry.execute("fetch", json!({"id": id})).await) })
            };
            let mut results =
                futures_util::stream::iter(round * ROUND..(round + 1) * ROUND).map(call).buffer_unordered(256);
            while let Some((id, result)) = results.next().await.transpose().unwrap() {
                match fault(id) {
                    None => assert_eq!(result.content, format!(r#"{{"id":{id}}}"#)),
                    Some(0) => assert_eq!(result.content, format!("HTTP 500 Internal Server Error: {id}")),
                    Some(n) => assert_eq!(
                        result.metadata["error"],
                        ["", "transport", "bad_reply", "refused", "status"][n as usize],
                        "{result:?}"
                    ),
                }
            }
            let level = || (heap::held(), std::fs::read_dir("/proc/self/fd").unwrap().count());
            let (first_heap, first_files) = levels.first().copied().unwrap_or_else(level);
            // The server's end of each connection is in this process too, with its buffers.
            let (each_connection, most_files) = if http2 { (0, 64) } else { (100 << 10, 2 * 256 + 64) };
            let is_low = |(heap, files): (usize, usize)| {
                files < most_files
                    && heap < first_heap + (1 << 20) + each_connection * files.saturating_sub(first_files).max(16)
            };
            // Streams and connections that have been dropped take a moment to close.
            let settled = async {
                while !is_low(level()) {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
            };
            assert!(
                tokio::time::timeout(Duration::from_secs(30), settled).await.is_ok(),
                "{levels:?}, then {:?}",
                level()
            );
            levels.push(level());
        }
        println!("HTTP/2 {http2}: (heap, open files) after each {ROUND} calls: {levels:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "slow; .ci/run runs it"]
async fn a_gigabyte_upload_takes_little_memory() {
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
    const SIZE: u64 = 1 << 30;
    let _alone = ALONE.lock().await;
    let (listener, file) =
        (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), tempfile::NamedTempFile::new().unwrap());
    file.as_file().set_len(SIZE).unwrap();
    let client = Client::builder().keys(KEYS).key("STORE_URL", format!("http://{}", listener.local_addr().unwrap()));
    let discard = async {
        let (mut stream, mut head) =
            (BufReader::with_capacity(1 << 20, listener.accept().await.unwrap().0), String::new());
        while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).await.unwrap() > 0 {}
        let received = tokio::io::copy_buf(&mut (&mut stream).take(SIZE), &mut tokio::io::sink()).await.unwrap();
        stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await.unwrap();
        received
    };
    let (client, peak) = (client.build().unwrap(), heap::watch());
    let input = gx_tests::services::store::put_file::Input::builder().file(file.path()).build();
    let (outcome, received) = tokio::join!(client.call(input), discard);
    println!("an upload of {received} bytes added {} to the heap", peak());
    assert!(outcome.is_ok() && received == SIZE && peak() < 32 << 20, "{outcome:?}");
}
