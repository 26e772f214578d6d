//! Unions, maps, formats and the other types that inputs and results share.

use fastrand::Rng;
use futures_util::{FutureExt, StreamExt};
use gx_runtime::testing::Canned;
use gx_runtime::{Blob, Date, DateTime, Error, Nullable, Uuid, json};
use gx_tests::shapes::shop::types::{Card, CardKind, Category, Expression, Order, OrderState, Payment};
use gx_tests::shapes::shop::{evaluate, order};
use serde::Deserialize;
use serde_json::Value;

use crate::responses::picks::one_of;
use crate::support::{api, assert_has, key};

fn sent(order: Order) -> Value {
    serde_json::from_slice(order::Input { order }.request().unwrap().body().unwrap()).unwrap()
}

fn refusal(mut order: Value) -> String {
    (order["id"], order["state"]) = (order.get("id").cloned().unwrap_or(1.into()), "open".into());
    order::Input::from_json(&json!({"order": order})).unwrap_err().to_string()
}

async fn received(reply: Value) -> Result<Order, Error> {
    let (api, client) = api().await;
    api.reply(Canned::json(reply));
    let order = Order::builder().id(1).state(OrderState::Open).build();
    Ok(client.call(order::Input { order }).await?.into_data())
}

#[test]
fn absent_null_and_set_are_three_states() {
    let order = || Order::builder().id(u64::MAX).state(OrderState::Open);
    assert_eq!(sent(order().maybe_note(None).build()), json!({"id": u64::MAX, "state": "open"}));
    assert_eq!(sent(order().null_note().build()), json!({"id": u64::MAX, "state": "open", "note": null}));
    assert_eq!(sent(order().note("n").build())["note"], "n");
    let read = |order| order::Input::from_json(&json!({"order": order})).unwrap().order.note;
    assert_eq!(read(json!({"id": 1, "state": "open", "note": null})), Nullable::Null);
    assert_eq!(read(json!({"id": 1, "state": "open"})), Nullable::Absent);
}

#[test]
fn rules_hold_inside_each_kind_of_type() {
    for (order, words) in [
        (json!({"id": -1}), "`order.id`"),
        (json!({"note": "too long"}), "`order.note` must have at most 5"),
        (json!({"placed": "2026-02-30T00:00:00Z"}), "`order.placed`"),
        (json!({"due": "tomorrow"}), "`order.due`"),
        (json!({"token": "1234"}), "`order.token`"),
        (json!({"receipt": "not base64!"}), "`order.receipt`"),
        (json!({"receipt": {"path": "/etc/passwd"}}), "`order.receipt`"),
        (json!({"counts": {"a": -1}}), "`order.counts.a` must be at least 0"),
        (json!({"labels": {"main": "m", "other": 5}}), "`order.labels.other` must be a string"),
        (json!({"category": {"name": "a", "children": [{}]}}), "`order.category.children[0].name` is required"),
        (json!({"payment": {"kind": "card", "last4": "12"}}), "`order.payment.last4` must match"),
        (json!({"payment": {"kind": "transfer", "last4": "1234"}}), "`order.payment.iban` is required"),
        (json!({"tree": [[], [1]]}), "`order.tree[1][0]` must be an array"),
    ] {
        assert_has(refusal(order), &[words]);
    }
}

#[test]
fn typed_values_are_built_from_their_parts() {
    let card = Card::builder().kind(CardKind::Card).last4("4242").build();
    let category = Category::builder().name("a").parent(Category::builder().name("b").build()).build();
    let order = Order::builder().id(1).state(OrderState::Paid).payment(card).category(category);
    assert_eq!(
        sent(order.receipt(Blob::from(b"\xff\0")).counts([("x", 2)]).build()),
        json!({
            "id": 1, "state": "paid", "payment": {"kind": "card", "last4": "4242"},
            "category": {"name": "a", "parent": {"name": "b"}}, "receipt": "/wA=", "counts": {"x": 2},
        })
    );
}

#[tokio::test]
async fn a_result_takes_what_the_server_has_added() {
    let payment = json!({"kind": "voucher", "code": "x"});
    let reply = json!({"id": 1, "state": "lost", "payment": payment, "note": "past its bound", "new": true});
    let order = received(reply).await.unwrap();
    assert_eq!(
        (order.state, order.payment),
        (OrderState::Unlisted("lost".into()), Some(Payment::Unlisted(payment.into())))
    );
    assert_eq!(order.note.value().unwrap(), "past its bound");
    assert!(serde_json::from_value::<Order>(json!({"id": 1, "state": "open", "new": true})).is_ok());
    assert_has(received(json!({"state": "open"})).await.unwrap_err(), &["`result.id` is required"]);
}

/// Each level fits its first object member until the last field, so a reader that starts again takes 2^60 steps.
#[tokio::test]
async fn nested_unions_are_read_in_time_that_grows_with_the_value() {
    let nest = |core| (0..60).fold(core, |of, _| json!({"of": of, "factor": 0.5}));
    let input = evaluate::Input::from_json(&json!({"expression": nest(json!(1))})).unwrap();
    assert_eq!(json!(input.expression), nest(json!(1)));
    assert_has(
        evaluate::Input::from_json(&json!({"expression": nest(json!([]))})).unwrap_err(),
        &["`expression.of.of"],
    );

    let (api, client) = api().await;
    api.reply(Canned::json(nest(json!("unlisted"))));
    let result: Expression = client.call(input).await.unwrap().into_data();
    assert_eq!(json!(result), nest(json!("unlisted")));
}

#[test]
fn formats_convert_to_and_from_the_usual_crates() {
    let (moment, day) = (DateTime::from("2026-01-31T09:30:00.25+01:00"), Date::from("2026-01-31"));
    let utc = "2026-01-31T08:30:00.25Z";
    assert_eq!(DateTime::from(jiff::Timestamp::try_from(&moment).unwrap()).as_str(), utc);
    assert_eq!(DateTime::from(time::OffsetDateTime::try_from(&moment).unwrap()), moment);
    let chrono = chrono::DateTime::<chrono::Utc>::try_from(&moment).unwrap();
    assert_eq!(DateTime::from(chrono).as_str(), "2026-01-31T08:30:00.250Z");
    assert_eq!(Date::from(jiff::civil::Date::try_from(&day).unwrap()), day);
    assert_eq!(Date::from(time::Date::try_from(&day).unwrap()), day);
    assert_eq!(Date::from(chrono::NaiveDate::try_from(&day).unwrap()), day);
    let id = Uuid::from("67e55044-10b1-426f-9247-bb680e5fe0c8");
    assert_eq!(Uuid::from(uuid::Uuid::try_from(&id).unwrap()), id);
}

fn random_order(rng: &mut Rng) -> Value {
    let text = |rng: &mut Rng| json!(one_of(rng, &["", "null", "1.10", "é\"\\", "[1]", "{}", "🚀"]));
    let category = (0..rng.u8(..4)).fold(json!({"name": text(rng)}), |inner, _| match rng.bool() {
        true => json!({"name": text(rng), "parent": inner}),
        false => json!({"name": text(rng), "children": [inner, inner]}),
    });
    let mut order = json!({
        "payment": if rng.bool() { json!({"kind": "card", "last4": "0042"}) } else { json!({"kind": "transfer", "iban": text(rng)}) },
        "category": category,
        "note": if rng.bool() { text(rng) } else { Value::Null },
        "placed": one_of(rng, &["2026-01-31T09:30:00.10+01:00", "1999-12-31t23:59:60z"]),
        "receipt": one_of(rng, &["", "/wA=", "aGk="]),
        "extra": one_of(rng, &[json!(null), json!("[1]"), json!({"a": [1.5, null]}), json!(u64::MAX)]),
        "counts": {"a": rng.i64(0..), "": 0},
        "labels": {"main": text(rng), "other": text(rng)},
        "tree": [[], [[[]]]],
    });
    order.as_object_mut().unwrap().retain(|_, _| rng.bool());
    (order["id"], order["state"]) = (rng.u64(..).into(), one_of(rng, &["open", "paid"]).into());
    order
}

#[tokio::test]
async fn a_value_that_is_written_and_read_back_is_the_same() {
    let ((api, client), mut rng) = (api().await, Rng::with_seed(7));
    api.respond_with(|request| Canned::json(request.text()));
    let mut previous = None;
    for _ in 0..300 {
        let given = random_order(&mut rng);
        let input = order::Input::from_json(&json!({"order": given})).unwrap();
        let echoed = client.call(input.clone()).await.unwrap().into_data();
        assert_eq!((&echoed, json!(echoed)), (&input.order, given.clone()));
        assert_eq!(serde_json::from_value::<Order>(given).unwrap(), echoed);
        assert_ne!(previous.replace(echoed), Some(input.order));
    }
}

/// A typed call reads regular JSON straight into its type. All else, and `Deserialize`, goes through a tree.
#[tokio::test]
async fn a_result_is_the_same_with_a_tree_and_without() {
    let ((api, client), mut rng, mut verdicts) = (api().await, Rng::with_seed(8), [0, 0]);
    let input = order::Input { order: Order::builder().id(1).state(OrderState::Open).build() };
    let extras = [
        r#""id":2.0"#,
        r#""id":null"#,
        r#""state":"lost""#,
        r#""category":null"#,
        r#""category":{"name":1}"#,
        r#""tree":[1]"#,
        r#""n\u006fte":"\n""#,
        r#""extra":null"#,
        r#""new":[{"a":1.10}]"#,
        r#""due":null"#,
        r#""category":{"name":"a","x":1}"#,
    ];
    for _ in 0..400 {
        let reply = random_order(&mut rng).to_string().replacen('{', &format!("{{{},", one_of(&mut rng, &extras)), 1);
        api.reply(Canned::json(&reply));
        let (output, tree) = (client.call(input.clone()).await, reply.parse::<Value>().unwrap());
        assert_eq!(output.as_ref().ok().map(|own| own.data()), Order::deserialize(&tree).ok().as_ref(), "{reply}");
        assert!(output.iter().all(|own| own.value().to_json().parse::<Value>().unwrap() == tree), "{reply}");
        verdicts[usize::from(output.is_ok())] += 1;
    }
    assert!(verdicts.iter().all(|count| *count > 20), "{verdicts:?}");
}

#[tokio::test]
async fn a_key_is_hidden_in_the_value_and_whole_in_the_type() {
    let (api, client) = api().await;
    let input = order::Input { order: Order::builder().id(1).state(OrderState::Open).build() };
    for field in ["note", "state", "extra", "unknown"] {
        let mut reply = json!({"id": 1, "state": "open"});
        reply[field] = format!("got {}", key("HEADER_KEY")).into();
        api.reply(Canned::json(reply));
        let output = client.call(input.clone()).await.unwrap();
        assert_eq!(output.hidden_keys(), ["HEADER_KEY"]);
        assert_eq!(output.value().get(field).and_then(|own| own.as_str()), Some("got [HEADER_KEY]"));
        assert!(!format!("{output:?} {output}").contains(key("HEADER_KEY")));
        assert_eq!(json!(output.data())[field], format!("got {}", key("HEADER_KEY")));
    }
}

#[tokio::test]
async fn a_stream_gives_each_row_once_around_irregular_lines() {
    let line = |id: u64| match id % 100 {
        7 => format!("{{\"id\":0,\"state\":\"open\",\"id\":{id}}}\n"),
        8 => format!("{{\n\"id\":{id},\n\"state\":\"open\"\n}}"),
        _ => format!("{{\"id\":{id},\"state\":\"open\"}}\r\n"),
    };
    let (api, client) = api().await;
    let lines = String::from_iter((0..3000).map(line)) + "{\"id\":true}\n" + &line(0);
    api.reply(Canned::bytes(lines).header("content-type", "application/x-ndjson"));
    let input = order::Input { order: Order::builder().id(1).state(OrderState::Open).build() };
    let mut rows: Vec<_> = client.stream(input).collect().await;
    assert_has(rows.pop().unwrap().unwrap_err(), &["id` must be an integer"]);
    assert!(rows.into_iter().map(|row| row.unwrap().id).eq(0..3000));
}

#[tokio::test]
async fn a_chain_that_is_too_long_for_the_compiler_is_still_typed_to_its_end() {
    use gx_tests::random_apis::chains::{chain, ring};
    let nest = |end| (0..40).fold(end, |next, _| json!({"next": [next]}));
    let (api, client) = api().await;
    api.respond_with(|request| Canned::json(request.text()));
    let input = ring::Input::from_json(&json!({"body": nest(json!({}))})).unwrap();
    assert_eq!(json!(client.call(input).await.unwrap().data()), nest(json!({})));
    assert_has(chain::Input::from_json(&json!({"body": nest(json!(1))})).unwrap_err(), &["must be a string"]);
}

#[tokio::test]
async fn the_deepest_types_of_a_tool_file_can_be_sent_from_any_task() {
    let lists = (0..40).fold(json!("end"), |items, _| json!([items]));
    let ring = (0..75).fold(json!({}), |next, _| json!({"next": next}));
    let rest = (0..40).fold(json!({"id": "a"}), |next, _| json!({"id": "a", "other": next}));
    let arguments = json!({"lists": lists, "ring": ring, "rest": rest, "union": [[[1]]]});
    let (input, (api, client)) =
        (gx_tests::random_apis::links::put::Input::from_json(&arguments).unwrap(), api().await);
    api.reply(Canned::json("[[]]"));
    assert_eq!(tokio::spawn(async move { client.call(input).await }).await.unwrap().unwrap().data().len(), 1);
    assert_eq!(api.requests()[0].text().parse::<Value>().unwrap(), arguments);
}

#[test]
fn a_costly_pattern_leaves_the_runtimes_thread() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build().unwrap();
    runtime.block_on(match_elsewhere());
}

/// The one blocking thread is held, so a call is pending exactly if it has handed its matching to that.
async fn match_elsewhere() {
    let (mut rng, (api, client)) = (Rng::with_seed(9), api().await);
    let text: String = std::iter::repeat_with(|| if rng.bool() { 'a' } else { 'b' }).take(1 << 20).collect();
    let registry = gx_tests::shapes::registry(client.clone());
    let mut typed = std::pin::pin!(client.call(gx_tests::shapes::shop::costly::Input { text: text.clone() }));
    let mut named = std::pin::pin!(registry.execute("shop-costly", json!({"text": text})));
    let input = || gx_tests::shapes::shop::costly::Input { text: text.clone() };
    let (mut pages, mut values) = (client.pages(input()), client.stream(input()));
    let mut download = std::pin::pin!(client.download(input(), tokio::io::sink()));
    let (release, held) = std::sync::mpsc::channel::<()>();
    tokio::task::spawn_blocking(move || held.recv());
    assert!(typed.as_mut().now_or_never().is_none() && named.as_mut().now_or_never().is_none());
    assert!(pages.next().now_or_never().is_none() && values.next().now_or_never().is_none());
    assert!(download.as_mut().now_or_never().is_none());
    drop(release);
    assert_has(pages.next().await.unwrap().unwrap_err(), &["`text` takes too long to match"]);
    assert_has(values.next().await.unwrap().unwrap_err(), &["`text` takes too long to match"]);
    assert_has(download.await.unwrap_err(), &["`text` takes too long to match"]);
    assert_has(typed.await.unwrap_err(), &["`text` takes too long to match"]);
    assert_has(named.await.content, &["`text` takes too long to match"]);
    // A text that is costly, but within the allowance, still passes.
    let text = format!("{}a{}c", &text[..12_000], "b".repeat(200));
    api.reply(Canned::empty(204));
    client.call(gx_tests::shapes::shop::costly::Input { text }).await.unwrap();
}

/// A typed call follows a pick that only names fields straight into its type. A model's call goes through a tree.
#[tokio::test]
async fn a_picked_result_is_the_same_with_a_tree_and_without() {
    let ((api, client), mut rng, mut verdicts) = (api().await, Rng::with_seed(10), [0, 0]);
    let registry = gx_tests::shapes::registry(client.clone()).with_format(gx_runtime::Format::Json);
    let user =
        [r#"{"login":"a","id":1}"#, r#"{"id":2,"x":[],"login":"b"}"#, r#"{"login":null}"#, "{}", "null", "[]", "1"];
    let extras = [
        r#""x":{"number":0}"#,
        r#""number":2"#,
        r#""n\u0075mber":3"#,
        r#""title":null"#,
        r#""title":"\n""#,
        r#""title":1"#,
    ];
    for _ in 0..400 {
        let row = |rng: &mut Rng| match rng.u8(..12) {
            0 => one_of(rng, &["null", "{}", r#"[{"number":4}]"#]).into(),
            _ => format!(r#"{{"user":{},{},"number":1}}"#, one_of(rng, &user), one_of(rng, &extras)),
        };
        let rows = Vec::from_iter((0..rng.u8(..3)).map(|_| row(&mut rng))).join(",");
        let reply = format!(r#"{{"total":1,{}"items":[{rows}]}}"#, one_of(&mut rng, &["", "", r#""items":null,"#]));
        api.reply(Canned::json(&reply)).reply(Canned::json(&reply)).reply(Canned::json(&reply));
        let output = client.call(gx_tests::shapes::shop::picked::Input {}).await;
        let typed = registry.deliver("shop-picked", json!({}).into(), gx_runtime::Delivery::Typed).await;
        let shown = registry.execute("shop-picked", json!({})).await;
        let ours = output.as_ref().ok().map(|own| (json!(own.data()), own.value().to_json()));
        assert_eq!(ours, typed.success.then(|| (typed.content.parse().unwrap(), shown.content)), "{reply}");
        verdicts[usize::from(output.is_ok())] += 1;
    }
    assert!(verdicts.iter().all(|count| *count > 20), "{verdicts:?}");
}
