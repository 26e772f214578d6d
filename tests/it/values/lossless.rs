//! What is read can be written back unchanged, as the member that it is.

use futures_util::TryStreamExt;
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Client, Decimal, Delivery, Error, Nullable, Registry, ToolResult, json, ordered};
use gx_tests::lossless::ledger::types::*;
use gx_tests::lossless::ledger::*;
use gx_tests::lossless::{notes, registry};

use crate::support::assert_has;

const TOKEN: &str = "t0ken.0123456789abcdef";

struct Ledger {
    api: StandIn,
    client: Client,
}

impl Ledger {
    async fn start() -> Self {
        let api = StandIn::start_plain().await.unwrap();
        let client = api.client().key("LEDGER_URL", api.url()).key("LEDGER_TOKEN", TOKEN).build().unwrap();
        Self { api, client }
    }

    fn tools(&self) -> Registry {
        registry(self.client.clone()).with_format(gx_runtime::Format::Json)
    }

    fn sent(&self) -> String {
        String::from_utf8(self.api.requests().last().unwrap().body.to_vec()).unwrap()
    }

    async fn account(&self, reply: &str) -> Result<Account, Error> {
        self.api.reply(Canned::json(reply));
        Ok(self.client.call(get_account::Input::builder().build()).await?.into_data())
    }

    async fn send(&self, input: impl gx_runtime::ToolInput) -> String {
        self.api.reply(Canned::json("{}"));
        self.client.call(input).await.unwrap();
        self.sent()
    }

    async fn deliver(&self, tool: &str, reply: &str, delivery: Delivery<'_>) -> ToolResult {
        self.api.reply(Canned::json(reply));
        self.tools().deliver(tool, json!({}).into(), delivery).await
    }

    /// The body that these arguments make, or the words that refuse them.
    fn body_for(&self, tool: &str, arguments: impl Into<gx_runtime::Arguments>) -> Result<String, String> {
        let request = self.tools().dry_run_with(tool, &arguments.into()).map_err(|refusal| refusal.content)?;
        Ok(String::from_utf8(request.unwrap().body().unwrap().to_vec()).unwrap())
    }
}

#[tokio::test]
async fn a_record_is_written_back_as_it_came() {
    let ledger = Ledger::start().await;
    let reply = r#"{"name":"a","owners":["b"],"balance":12345678901234567.80,"fee":"0.10","serial":9007199254740993,
        "opened":"2024-03-01 09:30:00","rights":"Read, Write","logo":"-_-_aA","limits":{"daily":1,"burst":[1.50]},
        "zone":1e2,"age":123456789012345678901234567890}"#
        .replace("\n        ", "");
    let account = ledger.account(&reply).await.unwrap();
    assert_eq!(account.rest.keys().collect::<Vec<_>>(), ["zone", "age"]);
    assert_eq!(account.serial, Some(9007199254740993));
    assert_eq!(ledger.send(put_account::Input::builder().body(account.clone()).build()).await, reply);

    let stored = serde_json::to_string(&account).unwrap();
    assert_eq!(stored, reply.replace("1e2", "100.0"));
    assert_eq!(serde_json::from_str::<Account>(&stored).unwrap(), account);

    let arguments = ordered::parse(&format!(r#"{{"body":{reply}}}"#)).unwrap();
    assert_eq!(ledger.body_for("ledger-put-account", arguments).unwrap(), reply);
}

#[tokio::test]
async fn a_named_type_that_is_read_and_sent_keeps_the_rest_too() {
    let ledger = Ledger::start().await;
    let reply = r#"{"text":"a","at":"2024-03-01T09:30:00","cost":1.10,"pin":"4711","tags":[],"locked":true}"#;
    ledger.api.reply(Canned::json(reply));
    let note = ledger.client.call(notes::get::Input::builder().build()).await.unwrap().into_data();
    assert!(!format!("{note:?}").contains("4711"));
    assert_eq!(ledger.send(notes::put::Input::builder().note(note).build()).await, reply);

    let result = ledger.deliver("notes-get", r#"{"text":"a","tags":null}"#, Delivery::Content).await;
    assert_eq!(result.metadata["result"], json!({"text": "a", "tags": []}), "the output schema has no null there");
}

#[tokio::test]
async fn arguments_have_unlisted_keys_only_where_a_server_or_a_union_gives_them() {
    let ledger = Ledger::start().await;
    let put = |body| ledger.body_for("ledger-put-account", json!({"body": body}));
    assert_has(put(json!({"name": "a", "owners": [], "ballance": 1})).unwrap_err(), &["did you mean `balance`"]);
    assert!(put(json!({"name": "a", "owners": [], "balance": 1, "ballance": 1})).is_ok());
    assert_eq!(put(json!({"name": "a", "owners": null})).unwrap(), r#"{"name":"a","owners":[]}"#);

    let notify = |body| ledger.body_for("ledger-notify", json!({"body": body}));
    assert_eq!(notify(json!({"mail": "m", "phone": "p"})).unwrap(), r#"{"mail":"m","phone":"p"}"#);
    assert!(notify(json!({"phone": "0", "extension": "1"})).is_ok());
    assert_has(notify(json!({"mail": "m", "fax": "f"})).unwrap_err(), &["`body.fax` is not a known input"]);
}

#[tokio::test]
async fn unlisted_fields_are_named_and_debug_shows_each_member() {
    let ledger = Ledger::start().await;
    let reply = r#"[{"kind":"back","fine":1},{"kind":"Deposit","fine":2,"by":{"id":3}}]"#;
    let typed = ledger.deliver("ledger-list-moves", reply, Delivery::Typed).await;
    assert_eq!((&*typed.content, &typed.metadata["unlisted"]), (reply, &json!(["[].by", "[].fine"])));
    let debug = ledger.deliver("ledger-list-moves", reply, Delivery::Debug).await.content;
    assert_has(debug, &["Chargeback(\n", "Deposit(\n", r#""by": {"id":3}"#]);
}

#[tokio::test]
async fn a_base_is_the_union_of_its_subtypes() {
    let ledger = Ledger::start().await;
    let moves = [
        r#"{"kind":"Move"}"#,
        r#"{"kind":"Deposit"}"#,
        r#"{"kind":"Refund"}"#,
        r#"{"kind":"back"}"#,
        r#"{"kind":"Transfer","route":"swift"}"#,
        r#"{"z":1.10,"kind":"Gift"}"#,
    ];
    ledger.api.reply(Canned::json(format!("[{}]", moves.join(","))));
    let read = ledger.client.call(list_moves::Input::builder().build()).await.unwrap().into_data();
    assert!(
        matches!(
            read[..],
            [
                Move::Move(_),
                Move::Deposit(_),
                Move::Refund(_),
                Move::Chargeback(_),
                Move::Transfer(Transfer::Wire(_)),
                Move::Unlisted(_)
            ]
        ),
        "{read:?}"
    );
    for (typed, json) in read.into_iter().zip(moves) {
        assert_eq!(ledger.send(add_move::Input::builder().body(typed).build()).await, json);
    }
    let built = [Move::from(Chargeback::builder().build()), Transfer::from(Wire::builder().build()).into()];
    assert_eq!(json!(built), json!([{"kind": "back"}, {"kind": "Transfer", "route": "swift"}]));
}

#[tokio::test]
async fn a_member_is_sent_with_its_own_tag_and_never_with_anothers() {
    let ledger = Ledger::start().await;
    let pay = |method: Method| pay::Input::builder().body(method).build();
    assert_eq!(ledger.send(pay(Bank::builder().build().into())).await, r#"{"type":"bank"}"#);
    assert_eq!(ledger.send(pay(Card::builder().r#type("debit").build().into())).await, r#"{"type":"debit"}"#);
    let cash = Method::Cash(Cash::builder().till(1).build());
    assert_eq!(ledger.send(pay(cash.clone())).await, r#"{"type":"cash","till":1}"#);
    assert_eq!(serde_json::from_value::<Method>(json!(cash)).unwrap(), cash);

    let refusal = pay(Card::builder().r#type("bank").build().into()).validate().unwrap_err();
    assert_has(refusal, &[r#"`body.type` must be one of "credit", "debit" in a Card, got "bank""#]);
    let refusal = ledger.body_for("ledger-pay", json!({"body": {"type": "gold"}})).unwrap_err();
    assert_eq!(refusal, r#"invalid input: `body.type` must be one of "credit", "debit", "bank", "cash", got "gold""#);
    assert_has(pay::SCHEMA, &[r#"Its `type` is \"cash\"."#]);
}

#[tokio::test]
async fn a_status_or_a_constant_chooses_the_member() {
    let ledger = Ledger::start().await;
    for (status, expected) in [(200, "Receipt("), (202, "Ticket(")] {
        ledger.api.reply(Canned::json(r#"{"id":"a"}"#).status(status));
        let result = ledger.client.call(pay::Input::builder().build()).await.unwrap().into_data();
        assert!(format!("{result:?}").starts_with(expected), "{result:?}");
    }
    for (status, expected) in [(402, "Unpaid("), (409, "Conflict("), (501, "Outage("), (418, "Unlisted(")] {
        ledger.api.reply(Canned::json(r#"{"message":"no"}"#).status(status));
        let error = ledger.client.call(get_account::Input::builder().build()).await.unwrap_err();
        let body = error.body::<get_account::ErrorBody>().unwrap();
        assert!(format!("{body:?}").starts_with(expected), "{body:?}");
        assert_eq!(error.body::<Conflict>().unwrap().message.as_deref(), Some("no"));
        assert_eq!(error.body::<Box<serde_json::value::RawValue>>().unwrap().get(), r#"{"message":"no"}"#);
    }
    let second: notify::Output = serde_json::from_str(r#"{"version":2}"#).unwrap();
    assert!(matches!(second, notify::Output::Second(_)));
}

#[tokio::test]
async fn a_number_is_kept_or_refused_and_never_rounded() {
    let ledger = Ledger::start().await;
    let with = |field: &str| format!(r#"{{"name":"a","owners":null,{field}}}"#);
    for field in
        [r#""rate":9007199254740993"#, r#""rate":1.2345678901234567891e19"#, r#""notes":[18446744073709551617]"#]
    {
        assert_has(ledger.account(&with(field)).await.unwrap_err(), &["64-bit float"]);
    }
    let account = ledger.account(&with(r#""rate":1e300,"visits":"12","notes":18446744073709551615"#)).await.unwrap();
    assert_eq!((account.rate, account.visits, account.notes), (Some(1e300), Some(12), Some(json!(u64::MAX))));
    assert!(account.owners.is_empty());

    let query = |arguments| pay::Input::from_json(&arguments).map(|input| input.request().unwrap().url().to_owned());
    assert_has(query(json!({"limit": "1.10", "id": 1e18})).unwrap(), &["?limit=1.10&id=1000000000000000000"]);
    let rounded: serde_json::Value = serde_json::from_str("123456789012345678901234567890").unwrap();
    for arguments in [json!({"id": 9007199254740993_u64}), json!({"id": rounded}), json!({"limit": 1.0 / 3.0})] {
        assert!(query(arguments.clone()).is_err(), "{arguments}");
    }
    assert!(
        ledger.body_for("ledger-put-account", json!({"body": {"name": "a", "owners": [], "age": rounded}})).is_err()
    );
}

#[test]
fn a_decimal_converts_only_where_no_digit_is_lost() {
    let convert = |text: &str| rust_decimal::Decimal::try_from(&text.parse::<Decimal>().unwrap());
    assert_eq!(Decimal::from(convert("-1.10").unwrap()).as_str(), "-1.10");
    assert_eq!(convert("15e-1").unwrap().to_string(), "1.5");
    assert!(convert("0.1234567890123456789012345678901").is_err());
    assert!(convert("1.234567890123456789012345678901234e0").is_err());
    assert!("01".parse::<Decimal>().is_err() && "1 ".parse::<Decimal>().is_err());
    assert_eq!(rust_decimal::Decimal::try_from(&gx_runtime::DecimalString::from("0.10")).unwrap().scale(), 2);
}

#[tokio::test]
async fn an_empty_body_is_no_empty_list() {
    let ledger = Ledger::start().await;
    ledger.api.reply(Canned::json("null")).reply(Canned::empty(200));
    assert!(ledger.client.call(list_moves::Input::builder().build()).await.unwrap().data().is_empty());
    assert!(matches!(ledger.client.call(list_moves::Input::builder().build()).await, Err(Error::BadReply(_))));
}

#[tokio::test]
async fn a_merge_patch_can_clear_any_field_or_entry() {
    let ledger = Ledger::start().await;
    let mut patch = AccountMergePatch::builder().null_name().labels([("a", None), ("b", Some("c".into()))]).build();
    patch.limits = Nullable::Value(AccountMergePatchLimits::builder().null_daily().build());
    let expected = r#"{"name":null,"labels":{"a":null,"b":"c"},"limits":{"daily":null}}"#;
    assert_eq!(ledger.send(patch_account::Input::builder().body(patch).build()).await, expected);
    assert!(ledger.body_for("ledger-patch-account", json!({"body": {"zone": null}})).is_ok());
}

#[tokio::test]
async fn typed_data_keeps_the_callers_own_key_and_nothing_else_shows_it() {
    use base64::Engine;
    let ledger = Ledger::start().await;
    let copy = base64::engine::general_purpose::STANDARD.encode(TOKEN);
    let session = json!({"token": TOKEN, "copy": copy});
    let is_intact = |session: &Session| {
        session.token.as_deref() == Some(TOKEN) && session.copy.as_ref().unwrap().bytes() == Some(TOKEN.as_bytes())
    };
    let page = json!({"sessions": [session]}).to_string();
    ledger.api.reply(Canned::json(session.to_string())).reply(Canned::json(&page)).reply(Canned::json(&page));

    let direct = ledger.client.call(get_session::Input::builder().build()).await.unwrap();
    let paged = ledger.client.call(list_sessions::Input::builder().build()).await.unwrap();
    assert!(is_intact(direct.data()) && is_intact(&direct.parse().unwrap()));
    assert!(is_intact(&paged.data().sessions.as_ref().unwrap()[0]));
    assert_eq!(paged.parse::<serde_json::Value>().unwrap()["sessions"][0], session);
    for shown in [direct.text(), direct.value().to_json(), format!("{direct:?}"), paged.text(), format!("{paged:?}")] {
        assert!(shown.contains("[LEDGER_TOKEN]") && !shown.contains(TOKEN) && !shown.contains(&copy), "{shown}");
    }
    assert_eq!((direct.hidden_keys(), paged.hidden_keys()), (&["LEDGER_TOKEN"][..], &["LEDGER_TOKEN"][..]));
    let misfit = direct.parse::<std::collections::HashMap<String, u8>>().unwrap_err();
    assert!(!format!("{misfit} {misfit:?}").contains(TOKEN));

    let rows: Vec<_> = ledger.client.rows(list_sessions::Input::builder().build()).try_collect().await.unwrap();
    // The second line is irregular, and so is read through a tree.
    let lines = format!("{session}\n{{\"uses\":1,\"uses\":2,{}\n", &session.to_string()[1..]);
    ledger.api.reply(Canned::json(lines).header("content-type", "application/x-ndjson"));
    let live: Vec<_> = ledger.client.stream(watch_sessions::Input::builder().build()).try_collect().await.unwrap();
    assert_eq!(rows.iter().chain(&live).filter(|session| is_intact(session)).count(), 3);

    let for_model = ledger.deliver("ledger-get-session", &json!({"token": TOKEN}).to_string(), Delivery::Debug).await;
    assert_has(for_model.content, &["[LEDGER_TOKEN]"]);
}

#[tokio::test]
async fn a_bad_reply_is_logged_without_its_content() {
    let ledger = Ledger::start().await;
    for (reply, cause) in [
        (r#"{"name":"a","owners":"s3cret"}"#, "`result.owners` must be an array, got a string"),
        ("s3cret", "is not the expected JSON"),
    ] {
        let error = ledger.account(reply).await.unwrap_err();
        assert_has(&error, &[cause]);
        assert!(!format!("{error} {error:?}").contains("s3cret"), "{error}");
        assert!(matches!(&error, Error::BadReply(bad) if bad.text() == Some(reply)));
        assert_has(ledger.deliver("ledger-get-account", reply, Delivery::Typed).await.content, &[cause, "s3cret"]);
    }
}

#[test]
fn debug_hides_passwords_and_what_is_only_written() {
    let account = Account::builder().name("a").owners(["b"]).password("s3cret").recovery_codes(["s3cret"]).build();
    let shown = format!("{account:?} {:?}", pay::Input::builder().pin("s3cret").build());
    assert_has(&shown, &[r#"name: "a""#, "password: <hidden>", "recovery_codes: <hidden>", "pin: <hidden>"]);
    assert!(!shown.contains("s3cret"), "{shown}");
}

#[tokio::test]
async fn a_tag_is_found_by_a_members_name_however_that_is_spelt_or_wrapped() {
    let ledger = Ledger::start().await;
    let body = add_pets::Body::builder().pet(GuineaPig::builder().build()).toy(Ball::builder().build()).build();
    let sent = ledger.send(add_pets::Input::builder().body(body).build()).await;
    assert_eq!(sent, r#"{"pet":{"kind":"guinea_pig"},"toy":{"kind":"Ball"}}"#);
}

#[tokio::test]
async fn a_status_chooses_no_variant_of_a_tagged_union() {
    let ledger = Ledger::start().await;
    ledger.api.reply(Canned::json(r#"{"type":"bank"}"#).status(418));
    let error = ledger.client.call(get_account::Input::builder().build()).await.unwrap_err();
    assert!(matches!(error.body::<Method>(), Some(Method::Bank(_))));
}

#[tokio::test]
async fn a_refused_record_shows_no_key_and_no_password() {
    let ledger = Ledger::start().await;
    let reply = json!({"name": "a", "owners": [], "motto": TOKEN, "password": "hunter2".repeat(5)});
    let account = ledger.account(&reply.to_string()).await.unwrap();
    let typed = ledger.client.call(put_account::Input::builder().body(account).build()).await.unwrap_err().to_string();
    assert_has(&typed, &["`body.motto` must have at most 20 characters, got 22 characters", "`body.password`"]);
    assert!(!typed.contains("t0ken") && !typed.contains("hunter2"), "{typed}");
    let from_json = ledger.body_for("ledger-put-account", json!({"body": reply})).unwrap_err();
    assert!(from_json.contains("`body.password`") && !from_json.contains("hunter2"), "{from_json}");
}
