//! The memory that large replies take.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use futures_util::TryStreamExt;
use gx_host::mcp::{HttpAccess, Server};
use gx_runtime::{Client, json};
use gx_tests::tools::lists::{file, offset, swollen, url, wide};

use crate::{ALONE, KEYS, heap};

/// A client of a plain HTTP server, which gives `answer` the first line of each request. It keeps no reply in memory.
fn client_of(answer: impl Fn(&str, &TcpStream) -> std::io::Result<()> + Send + 'static) -> Client {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            _ = head.first().map(|line| answer(line, &stream));
        }
    });
    Client::builder().keys(KEYS).key("LISTS_URL", base).build().unwrap()
}

/// Sends `piece` `count` times between `start` and `end`.
fn send(mut stream: &TcpStream, start: &str, piece: &str, count: usize, end: &str) -> std::io::Result<()> {
    let length = start.len() + count * piece.len() + end.len();
    write!(
        stream,
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{start}"
    )?;
    (0..count).try_for_each(|_| stream.write_all(piece.as_bytes()))?;
    stream.write_all(end.as_bytes())
}

#[tokio::test]
#[ignore = "slow; .ci/run runs it"]
async fn a_gigabyte_is_downloaded_in_little_memory() {
    let _alone = ALONE.lock().await;
    let (client, peak) = (client_of(|_, stream| send(stream, "", &"x".repeat(1 << 16), 1 << 14, "")), heap::watch());
    let download = client.download(file::Input::builder().build(), tokio::io::sink()).await.unwrap();
    println!("a download of 1 GiB: {} bytes", peak());
    assert!(download.size() == 1 << 30 && peak() < 32 << 20, "{download:?} took {}", peak());
}

#[tokio::test]
#[ignore = "slow; .ci/run runs it"]
async fn a_million_rows_take_about_one_page() {
    let _alone = ALONE.lock().await;
    let client = client_of(|line, stream| {
        let skip: usize = line.split(['=', '&']).nth(1).unwrap().parse().unwrap();
        let rows: Vec<String> = (skip..1_000_000).take(1000).map(|id| format!(r#"{{"id":{id}}}"#)).collect();
        send(stream, r#"{"rows":["#, &rows.join(","), 1, "]}")
    });
    let (peak, rows) = (heap::watch(), client.rows(offset::Input::builder().skip(0).build()));
    let count = rows.try_fold(0, async |count, row| Ok(count + usize::from(row["id"] == count))).await.unwrap();
    println!("1,000,000 rows in pages of 1,000: {} bytes", peak());
    assert!(count == 1_000_000 && peak() < 4 << 20, "{count} rows took {}", peak());
}

#[tokio::test]
async fn typed_results_and_their_copies_keep_to_the_limit() {
    let _alone = ALONE.lock().await;
    let client =
        client_of(|_, stream| send(stream, r#"{"results":["#, &r#"{"id":1},"#.repeat(1000), 250, r#"{"id":1}]}"#));
    let (limit, peak) = (url::TOOL.policy.memory.unwrap() as usize, heap::watch());
    assert_eq!(client.call(url::Input::builder().build()).await.unwrap().data().results.len(), 250_001);
    // For a model it would also be copied into maps that take 600 bytes each.
    let result = gx_tests::tools::registry(client).execute("lists-url", json!({})).await;
    assert!(result.metadata["error"] == "too_large" && peak() < limit, "{} took {}", result.content.len(), peak());
}

#[tokio::test]
async fn wide_rows_are_refused_before_they_pass_the_limit() {
    let _alone = ALONE.lock().await;
    let client = client_of(|_, stream| send(stream, "[", &"{},".repeat(1000), 700, "{}]"));
    let (limit, peak) = (wide::TOOL.policy.memory.unwrap() as usize, heap::watch());
    assert_eq!(client.call(wide::Input::builder().build()).await.unwrap_err().kind(), "too_large");
    assert!(peak() < limit, "it took {}", peak());
}

#[tokio::test]
async fn boxes_and_defaults_keep_to_the_limit() {
    let _alone = ALONE.lock().await;
    for start in [r#"{"boxed":["#, r#"{"defaulted":["#] {
        let client = client_of(move |_, stream| send(stream, start, &"{},".repeat(1000), 500, "{}]}"));
        let (limit, peak) = (swollen::TOOL.policy.memory.unwrap() as usize, heap::watch());
        assert_eq!(client.call(swollen::Input::builder().build()).await.unwrap_err().kind(), "too_large");
        assert!(peak() < limit, "{start} took {}", peak());
    }
}

#[tokio::test]
async fn the_largest_result_that_passes_keeps_to_the_limit_over_mcp() {
    let _alone = ALONE.lock().await;
    let mut outcomes = Vec::new();
    for thousands in [100, 200] {
        let rows = r#"{"id":1},"#.repeat(1000);
        let client = client_of(move |_, stream| send(stream, r#"{"results":["#, &rows, thousands, r#"{"id":1}]}"#));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}/mcp", listener.local_addr().unwrap());
        let registry = gx_tests::tools::registry(client).with_max_content(usize::MAX);
        tokio::spawn(Server::new(registry).unwrap().serve_http(
            listener,
            HttpAccess::default(),
            std::future::pending(),
        ));
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "lists-url"}});
        let request = reqwest::Client::builder().no_proxy().build().unwrap().post(address).json(&call);
        let (limit, peak) = (url::TOOL.policy.memory.unwrap() as usize, heap::watch());
        let answer = request.header("accept", "application/json, text/event-stream").send().await.unwrap();
        outcomes.push(answer.text().await.unwrap().contains("structuredContent"));
        assert!(peak() < limit, "{thousands},000 rows took {}", peak());
    }
    assert_eq!(outcomes, [true, false]);
}
