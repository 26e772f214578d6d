//! The work before and after the network.

use std::hint::black_box;

use gx_runtime::{Client, Tool};
use serde::Deserialize;
use serde_json::Value;

use crate::work::{self, ARGUMENTS, Ratio, race, report, tools};
use crate::{by_hand, cargo};

pub fn arguments(is_check: bool) {
    let arguments: Value = serde_json::from_str(ARGUMENTS).expect("the arguments are JSON");
    let gx = || {
        tools::list_issues::Input::from_json(black_box(&arguments))
            .and_then(|input| input.request())
            .expect("it is valid")
    };
    let hand = || {
        let input = by_hand::Input::deserialize(black_box(&arguments)).expect("it is valid");
        (input.url().expect("it is valid"), by_hand::HEADERS.to_vec())
    };
    assert_eq!((gx().url(), gx().header("accept")), (&*hand().0, Some(hand().1[0].1)));
    let calls = if is_check { 1 } else { 10_000 };
    let times = race(
        101,
        [&mut || (0..calls).for_each(|_| _ = black_box(gx())), &mut || (0..calls).for_each(|_| _ = black_box(hand()))],
    );
    report(
        "JSON arguments → validated input → request",
        "serde_json and checks by hand",
        times.map(|time| time / calls),
        Ratio::Time,
    );
}

type ByHand = fn(&[u8]) -> Vec<by_hand::Row>;

pub fn replies(is_check: bool) {
    const THREE: &str = "[].{number: number, title: title, author: user.login}";
    let sorted = format!("sort_by([?state == 'open'], &comments){THREE}");
    let cases: [(&str, usize, &'static Tool, &'static str, &str, ByHand); 3] = [
        ("100 issues", 100, &tools::list_issues::TOOL, ARGUMENTS, THREE, by_hand::rows),
        ("1,000 issues", 1000, &tools::list_issues::TOOL, ARGUMENTS, THREE, by_hand::rows),
        ("100 issues, filtered and sorted", 100, &tools::sorted_open::TOOL, "{}", &sorted, by_hand::sorted_open_rows),
    ];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let client = Client::new();
    for (name, count, tool, arguments, pick, rows) in cases {
        let body: &'static str = work::issues(count).leak();
        let (call, expression) =
            (work::canned_call(arguments, body), jmespath::compile(pick).expect("the pick is valid"));
        let gx = || runtime.block_on(call.call(tool, &client)).expect("the call works").text();
        let hand = || serde_json::to_string(&rows(black_box(body.as_bytes()))).expect("rows are JSON");
        let libraries = || {
            let reply: Value = serde_json::from_str(black_box(body)).expect("the reply is JSON");
            let picked =
                std::collections::BTreeMap::from([("issues", expression.search(reply).expect("the pick fits"))]);
            toon_format::encode_default(&picked).expect("rows are TOON")
        };
        // jmespath sorts the columns, so the rows are compared and not the text.
        let decode = |toon: String| {
            Vec::<by_hand::Row>::deserialize(
                &toon_format::decode_default::<Value>(&toon).expect("it is TOON")["issues"],
            )
            .ok()
        };
        assert!([decode(gx()), decode(libraries())].iter().all(|decoded| *decoded == Some(rows(body.as_bytes()))));
        let rounds = if is_check { 1 } else { 30_000 / count };
        // In one race, whoever followed the libraries would pay for tidying the heap that they leave.
        let beside_hand = race(rounds, [&mut || _ = black_box(gx()), &mut || _ = black_box(hand())]);
        let beside_libraries = race(rounds, [&mut || _ = black_box(gx()), &mut || _ = black_box(libraries())]);
        let work = format!("Reply → pick → TOON, {name}");
        report(&work, "a serde struct and `to_string`", beside_hand, Ratio::Time);
        report(&work, "`Value`, jmespath and toon-format", beside_libraries, Ratio::Faster);
    }
    cargo::in_process(!is_check, &["replies"]);
}
