//! Reads GitHub's own example of an issue, many times over, into its imported type.

use std::hint::black_box;

use gx_runtime::serde_json::{self, Value, json};
use gx_runtime::testing::{Canned, StandIn};

use crate::heap;
use crate::work::{Ratio, TOKEN, race, report, report_sizes};

mod imported {
    include!(concat!(env!("OUT_DIR"), "/imported.rs"));
}

#[allow(dead_code, clippy::all, reason = "generated")]
mod derived {
    mod rt {
        pub use gx_runtime::serde_json::Value;
        pub type DateTime = String;
        pub type Nullable<T> = Option<T>;
        pub type Object = gx_runtime::serde_json::Map<String, Value>;
        pub type BTreeMap<K, V> = std::collections::BTreeMap<K, V>;
    }
    include!(concat!(env!("OUT_DIR"), "/derived.rs"));
}

/// serde writes `null` for a field that gx leaves out.
fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(own) => {
            own.into_iter().filter(|own| !own.1.is_null()).map(|own| (own.0, without_nulls(own.1))).collect()
        }
        Value::Array(own) => own.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

pub fn typed() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    for count in [100, 1000] {
        let api = runtime.block_on(StandIn::start_plain()).expect("the stand-in starts");
        let reply =
            Canned::json(format!("[{}]", vec![include_str!(concat!(env!("OUT_DIR"), "/issue.json")); count].join(",")));
        api.respond_with(move |_| reply.clone());
        let (client, plain) = (
            api.client().key("API_URL", api.url()).key("TOKEN", TOKEN).build().expect("a client is built"),
            reqwest::Client::builder().no_proxy().build().expect("a client is built"),
        );
        let input = imported::api::issues_list_for_repo::Input::builder().owner("o").repo("r").build();
        let gx = || runtime.block_on(client.call(input.clone())).expect("the call works").into_data();
        let fetch =
            || runtime.block_on(async { plain.get(api.url()).send().await?.bytes().await }).expect("the call works");
        let hand = || serde_json::from_slice::<Vec<derived::IssueSimple>>(&fetch()).expect("the reply fits");
        assert_eq!(without_nulls(json!(gx())), without_nulls(json!(hand())));

        let rounds = if cfg!(debug_assertions) { 1 } else { 30_000 / count };
        let [ours, theirs, transfer] =
            race(rounds, [&mut || _ = black_box(gx()), &mut || _ = black_box(hand()), &mut || _ = black_box(fetch())]);
        let (work, peer) = (format!("{count} full GitHub issues → their type"), "serde's derives");
        report(&work, peer, [ours, theirs].map(|time| time.saturating_sub(transfer)), Ratio::Time);
        let weigh = |work: &dyn Fn()| {
            let peak = heap::watch();
            work();
            peak()
        };
        report_sizes("Its peak heap", peer, [weigh(&|| _ = black_box(gx())), weigh(&|| _ = black_box(hand()))]);
    }
}
