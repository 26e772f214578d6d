//! Results that come in many pieces.

use futures_util::TryStreamExt;
use gx_runtime::testing::{Canned, StandIn};
use serde::Deserialize;

use crate::work::tools::{follow_events, paged_issues};
use crate::work::{self, HOST, Ratio, TOKEN, race, report};
use crate::{by_hand, calls};

#[derive(Deserialize)]
struct Event {
    id: i64,
    action: String,
    message: String,
}

/// What both sides must agree on: how many rows there were, and a sum that reads each field.
type Tally = (usize, usize);

fn add((count, sum): Tally, number: i64, texts: [&str; 2]) -> Tally {
    (count + 1, sum + number as usize + texts[0].len() + texts[1].len())
}

async fn pages_by_hand(client: &reqwest::Client) -> reqwest::Result<Tally> {
    let (mut next, mut tally) = (Some(format!("https://{HOST}/issues?page=1")), (0, 0));
    while let Some(url) = next {
        let reply = client.get(url).bearer_auth(TOKEN).send().await?.error_for_status()?;
        let links = reply.headers().get("link").and_then(|links| links.to_str().ok()).unwrap_or_default();
        let link = links.split(',').find(|link| link.contains("rel=\"next\""));
        next = link.and_then(|link| Some(link.split(['<', '>']).nth(1)?.to_owned()));
        for issue in reply.json::<Vec<by_hand::Issue>>().await? {
            tally = add(tally, issue.number, [&issue.title, &issue.user.login]);
        }
    }
    Ok(tally)
}

async fn lines_by_hand(client: &reqwest::Client) -> reqwest::Result<Tally> {
    let mut reply = client.get(format!("https://{HOST}/events")).bearer_auth(TOKEN).send().await?.error_for_status()?;
    let (mut pending, mut tally) = (Vec::new(), (0, 0));
    while let Some(piece) = reply.chunk().await? {
        pending.extend_from_slice(&piece);
        let whole = pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
        for event in serde_json::Deserializer::from_slice(&pending[..whole]).into_iter::<Event>() {
            let event = event.expect("each line is an event");
            tally = add(tally, event.id, [&event.action, &event.message]);
        }
        pending.drain(..whole);
    }
    Ok(tally)
}

pub fn pages_and_lines(is_check: bool) {
    let (pages, lines, rounds) = if is_check { (3, 1000, 1) } else { (1000, 1_000_000, 15) };
    let runtime = calls::runtime();
    let api = runtime.block_on(StandIn::start([HOST])).expect("the stand-in starts");
    let line = |id| {
        format!(
            "{{\"id\":{id},\"action\":\"update\",\"message\":\"The export of sheet {id} has ended\",\"seen\":false}}\n"
        )
    };
    let events = Canned::bytes(String::from_iter((0..lines).map(line))).header("content-type", "application/x-ndjson");
    let page = Canned::json(work::issues(30));
    api.respond_with(move |request| {
        match request.url.split_once("page=").and_then(|(_, at)| at.parse::<usize>().ok()) {
            None => events.clone(),
            Some(at) if at == pages => page.clone(),
            Some(at) => page.clone().header("link", format!("<https://{HOST}/issues?page={}>; rel=\"next\"", at + 1)),
        }
    });
    let gx = api.client().key("TOKEN", TOKEN).build().expect("a client is built");
    let hand = by_hand::client(api.address(), api.identity().root_pem());

    let rows = || {
        gx.rows(paged_issues::Input {})
            .try_fold((0, 0), async |tally, row| Ok(add(tally, row.number, [&row.title, &row.user.login])))
    };
    let values = || {
        gx.stream(follow_events::Input {})
            .try_fold((0, 0), async |tally, row| Ok(add(tally, row.id, [&row.action, &row.message])))
    };
    let compare = |work: &str, count: usize, gx: &dyn Fn() -> Tally, hand: &dyn Fn() -> Tally| {
        assert!(gx() == hand() && gx().0 == count);
        report(work, "the same by hand", race(rounds, [&mut || _ = gx(), &mut || _ = hand()]), Ratio::Throughput);
    };
    compare(
        "`client.rows` over 1,000 pages of 30 issues",
        30 * pages,
        &|| runtime.block_on(rows()).expect("every page comes"),
        &|| runtime.block_on(pages_by_hand(&hand)).expect("every page comes"),
    );
    compare(
        "`client.stream` over 1,000,000 lines",
        lines,
        &|| runtime.block_on(values()).expect("every line comes"),
        &|| runtime.block_on(lines_by_hand(&hand)).expect("every line comes"),
    );
}
