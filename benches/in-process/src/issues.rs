//! Reads GitHub's own example of an issue, many times over, into its imported type.

use std::hint::black_box;

use gx_runtime::serde_json::{self, Value, json};
use gx_runtime::testing::{Canned, StandIn};

use crate::heap;
use crate::work::{Ratio, TOKEN, race, report, report_sizes};

mod imported {
    include!(concat!(env!("OUT_DIR"), "/imported.rs"));
}

/// What the derived types use in place of gx's own.
#[allow(dead_code, reason = "the description decides which are used")]
mod plain {
    pub use gx_runtime::serde_json::Value;
    pub type DateTime = String;
    pub type Nullable<T> = Option<T>;
    pub type Object = gx_runtime::serde_json::Map<String, Value>;
    pub type BTreeMap<K, V> = std::collections::BTreeMap<K, V>;
}

#[allow(dead_code, clippy::all, reason = "generated")]
mod derived {
    include!(concat!(env!("OUT_DIR"), "/derived.rs"));
}

#[allow(dead_code, clippy::all, reason = "generated")]
mod flattened {
    include!(concat!(env!("OUT_DIR"), "/flattened.rs"));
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

/// Gives each object half as many fields again, as copies of its scalars, so that a third of them are unlisted.
fn add_unlisted(value: &mut Value) {
    match value {
        Value::Object(object) => {
            object.values_mut().for_each(add_unlisted);
            let scalars = object.iter().filter(|(_, value)| !value.is_object() && !value.is_array());
            let added: Vec<_> =
                scalars.take(object.len() / 2).map(|(key, value)| (format!("{key}_copy"), value.clone())).collect();
            object.extend(added);
        }
        Value::Array(items) => items.iter_mut().for_each(add_unlisted),
        _ => {}
    }
}

pub fn typed() {
    let issue = include_str!(concat!(env!("OUT_DIR"), "/issue.json"));
    for count in [100, 1000] {
        let work = format!("{count} full GitHub issues → their type");
        compare::<derived::IssueSimple>(&work, "serde's derives", issue, count);
    }
    let mut extended: Value = issue.parse().expect("the example is JSON");
    add_unlisted(&mut extended);
    for count in [100, 1000] {
        let work = format!("{count} with a third of their fields unlisted");
        compare::<flattened::IssueSimple>(&work, "serde's `flatten`", &extended.to_string(), count);
    }
}

fn compare<T: serde::Serialize + serde::de::DeserializeOwned>(work: &str, peer: &str, issue: &str, count: usize) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let api = runtime.block_on(StandIn::start_plain()).expect("the stand-in starts");
    let reply = Canned::json(format!("[{}]", vec![issue; count].join(",")));
    api.respond_with(move |_| reply.clone());
    let client = api.client().key("API_URL", api.url()).key("TOKEN", TOKEN).build().expect("a client is built");
    let plain = reqwest::Client::builder().no_proxy().build().expect("a client is built");
    let input = imported::api::issues_list_for_repo::Input::builder().owner("o").repo("r").build();
    let gx = || runtime.block_on(client.call(input.clone())).expect("the call works").into_data();
    let fetch =
        || runtime.block_on(async { plain.get(api.url()).send().await?.bytes().await }).expect("the call works");
    let hand = || serde_json::from_slice::<Vec<T>>(&fetch()).expect("the reply fits");
    assert_eq!(without_nulls(json!(gx())), without_nulls(json!(hand())));

    let rounds = if cfg!(debug_assertions) { 1 } else { 30_000 / count };
    let [ours, theirs, transfer] =
        race(rounds, [&mut || _ = black_box(gx()), &mut || _ = black_box(hand()), &mut || _ = black_box(fetch())]);
    report(work, peer, [ours, theirs].map(|time| time.saturating_sub(transfer)), Ratio::Time);
    let weigh = |work: &dyn Fn()| {
        let peak = heap::watch();
        work();
        peak()
    };
    report_sizes("Its peak heap", peer, [weigh(&|| _ = black_box(gx())), weigh(&|| _ = black_box(hand()))]);
}
