//! Many calls of every kind, to a server that fails now and then.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use gx_runtime::testing::{Canned, Received, StandIn};
use gx_runtime::{Client, Error};
use tokio::net::{TcpListener, TcpStream};

use self::tools::shop::{create, follow, get, list, replace};
use crate::calls;
use crate::work::HOST;

mod tools {
    gx_macros::include_tools!("soaked");
}

const ROWS: i64 = 3;
const KINDS: i64 = 5;
/// The kind of call that is an `idempotent` write.
const REPLACE: i64 = 3;
const CALLERS: usize = 64;
const STAGES: usize = 10;

/// Answers with the call's own number, and counts each write that it accepts.
fn answer(request: &Received, writes: &[AtomicU8]) -> Canned {
    let (path, page) = request.url.split_once("?page=").unwrap_or((&request.url, "0"));
    let (path, call) = path.rsplit_once('/').expect("the path ends in the call's number");
    let (call, page): (usize, i64) = (call.parse().expect("a number"), page.parse().expect("a number"));
    let rows =
        |rows: std::ops::Range<i64>| Vec::from_iter(rows.map(|row| format!("{{\"call\":{call},\"row\":{row}}}")));
    let (content_type, mut body) = match path.rsplit('/').next() {
        Some("follow") => ("application/x-ndjson", rows(0..ROWS).join("\n") + "\n"),
        Some("list") => ("application/json", format!("[{}]", rows(page..page + 1).join(","))),
        _ => ("application/json", format!("[{}]", rows(0..ROWS).join(","))),
    };
    if request.method != "GET" {
        writes[call].fetch_add(1, Relaxed);
    }
    let fault = fastrand::u32(..20_000);
    body.truncate(if (1..20).contains(&fault) { fastrand::usize(..body.len()) } else { body.len() });
    let mut reply = Canned::bytes(body).header("content-type", content_type);
    if path.ends_with("list") && page + 1 < ROWS {
        reply = reply.header("link", format!("<?page={}>; rel=\"next\"", page + 1));
    }
    match fault {
        0 => reply.delay(Duration::MAX),
        1..20 => reply.cut_off(),
        20..40 => Canned::empty(503),
        // The head comes, and then nothing.
        40 => reply.endless(Duration::MAX),
        _ => reply,
    }
}

/// Passes connections on to `server`, and resets each one after a while.
async fn relay(listener: TcpListener, server: SocketAddr, lifetime: std::ops::Range<u64>) -> std::io::Result<()> {
    loop {
        let (mut near, mut far) = (listener.accept().await?.0, TcpStream::connect(server).await?);
        near.set_zero_linger().and(near.set_nodelay(true)).and(far.set_nodelay(true))?;
        let lifetime = Duration::from_millis(fastrand::u64(lifetime.clone()));
        tokio::spawn(async move {
            tokio::time::timeout(lifetime, tokio::io::copy_bidirectional(&mut near, &mut far)).await
        });
    }
}

/// Makes one call, and fails the soak if its result is not its own, or not whole.
async fn call(client: Client, call: i64) -> Result<(), Error> {
    let rows = match call / 2 % KINDS {
        0 => client.call(get::Input { call }).await?.into_data(),
        1 => client.call(create::Input { call }).await?.into_data(),
        2 => client.rows(list::Input { call }).try_collect().await?,
        REPLACE => client.call(replace::Input { call }).await?.into_data(),
        _ => client.stream(follow::Input { call }).try_collect().await?,
    };
    assert!(rows.iter().map(|own| (own.call, own.row)).eq((0..ROWS).map(|row| (call, row))), "{call}: {rows:?}");
    Ok(())
}

/// The resident bytes and the open descriptors of this process, which holds the server too.
fn held() -> (usize, usize) {
    let status = std::fs::read_to_string("/proc/self/status").expect("the soak needs Linux");
    let resident = status.split("VmRSS:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<usize>().ok());
    (resident.expect("it is a number") << 10, std::fs::read_dir("/proc/self/fd").map_or(0, Iterator::count))
}

pub fn soak(is_check: bool) {
    let total: usize = if is_check { 2000 } else { 1_000_000 };
    let writes: Arc<[AtomicU8]> = (0..total).map(|_| AtomicU8::new(0)).collect();
    let (outcomes, stages, tokens) = calls::runtime().block_on(async {
        let (api, counts) = (StandIn::start([HOST]).await.expect("the stand-in starts"), Arc::clone(&writes));
        api.respond_with(move |request| answer(request, &counts));
        let tokens = api.token_endpoint("/token");
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port is free");
        let address = listener.local_addr().expect("it is bound");
        tokio::spawn(relay(listener, api.address(), 200..4000));
        // HTTP/2 over TLS, and plain HTTP/1.1.
        let clients = [format!("https://{HOST}"), format!("http://{address}")].map(|url| {
            let settings =
                api.client().connect_to(HOST, address).key("SHOP_URL", url).key("SECRET", "made-up-secret-0123");
            settings.layer(tower::limit::ConcurrencyLimitLayer::new(CALLERS / 2)).build().expect("a client is built")
        });
        let (mut outcomes, mut stages) = (BTreeMap::<&str, usize>::new(), Vec::new());
        let start = |number: usize| tokio::spawn(call(clients[number % 2].clone(), number as i64));
        let mut ended = stream::iter(0..total).map(start).buffer_unordered(CALLERS).enumerate();
        while let Some((count, outcome)) = ended.next().await {
            let outcome = outcome.expect("no call panics");
            *outcomes.entry(outcome.as_ref().map_or_else(Error::kind, |()| "result")).or_default() += 1;
            if count % 5000 == 1000 {
                tokens.revoke();
                tokens.requests();
            }
            stages.extend(((count + 1) % (total / STAGES) == 0).then(held));
        }
        (outcomes, stages, tokens.issued().len())
    });
    let repeated = (0..).zip(&*writes).filter(|(_, count)| count.load(Relaxed) > 1).map(|(call, _)| call / 2 % KINDS);
    let repeated: Vec<i64> = repeated.collect();
    assert!(repeated.iter().all(|kind| *kind == REPLACE), "a write was sent twice");
    assert!(outcomes.keys().all(|kind| ["result", "status", "timeout", "transport"].contains(kind)), "{outcomes:?}");
    // The faults of a short run are too few to count on, and those that come by the clock too many on a slow machine.
    let has_met_faults = outcomes.len() == 4 && !repeated.is_empty() && tokens >= total / 5000;
    assert!(is_check || has_met_faults && outcomes["result"] > total / 100 * 99, "{outcomes:?}");
    assert!(outcomes["result"] > total / 2, "{outcomes:?}");
    let most =
        |stages: &[(usize, usize)]| stages.iter().fold((0, 0), |most, own| (own.0.max(most.0), own.1.max(most.1)));
    let (early, late) = (most(&stages[..STAGES / 2]), most(&stages[STAGES / 2..]));
    assert!(is_check || late.0 < early.0 + early.0 / 10 && late.1 < early.1 + CALLERS, "something leaks: {stages:?}");
    let [early, late] =
        [early, late].map(|(bytes, descriptors)| format!("{} MB, {descriptors} descriptors", bytes / 1_000_000));
    println!("| The second half of a soak of {total} calls: {outcomes:?} | {late} | its first half | {early} | |");
}
