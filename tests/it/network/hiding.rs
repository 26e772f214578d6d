//! What is hidden of keys, and what is left alone.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE, URL_SAFE_NO_PAD};
use fastrand::Rng;
use gx_runtime::testing::Canned;
use gx_runtime::{Redactor, Secret, json};
use gx_tests::tools::{fetch, local, send};

use crate::support::{api, assert_has, keyed};

const KEY: &str = "k3Y é😀/abc+=&%\"\\?>~";

fn redactor(key: &str) -> Redactor {
    Redactor::new([Secret::key("K", key)])
}

fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

/// Escapes each character that is not alphanumeric, and some that are, in one of three languages.
fn escaped(text: &str, language: usize, rng: &mut Rng) -> String {
    let escape = |c: char| match language {
        _ if c.is_ascii_alphanumeric() && rng.u8(..8) > 0 => c.to_string(),
        0 if rng.bool() => c.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect(),
        0 => c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
        1 if matches!(c, '"' | '\\' | '/') => format!("\\{c}"),
        1 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect(),
        _ if c == '&' => "&amp;".into(),
        _ if rng.bool() => format!("&#{};", u32::from(c)),
        _ => format!("&#x{:x};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}

fn random(alphabet: &str, length: usize, rng: &mut Rng) -> String {
    let alphabet: Vec<char> = alphabet.chars().collect();
    (0..length).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
}

#[test]
fn each_encoding_is_hidden() {
    let percent = gx_core::wire::encoded(KEY);
    let json = serde_json::to_string(KEY).unwrap();
    let json = &json[1..json.len() - 1];
    for echo in [
        KEY.to_owned(),
        percent.clone(),
        percent.replace("%20", "+").replace("%2F", "/").replace("%3D", "%3d"),
        gx_core::wire::encoded(&percent),
        json.to_owned(),
        json.replace('/', "\\/").replace('é', "\\u00e9").replace('😀', "\\ud83d\\uDE00").replace('+', "\\u002B"),
        json.replace('\\', "\\\\").replace('"', "\\\""),
        KEY.replace('&', "&amp;").replace('/', "&#x2F;").replace('"', "&#34;").replace('>', "&gt;"),
        hex(KEY),
        hex(KEY).to_uppercase(),
        STANDARD.encode(KEY),
        gx_core::wire::encoded(&STANDARD.encode(KEY)),
        URL_SAFE.encode(KEY),
        URL_SAFE_NO_PAD.encode(KEY),
    ] {
        assert_eq!(redactor(KEY).text(&format!("(({echo})) {echo}{echo}")), "(([K])) [K][K]", "{echo}");
    }
    let lines = serde_json::to_string("line one\r\nline\t\"two\"").unwrap();
    assert_eq!(redactor("line one\r\nline\t\"two\"\n").text(&lines), "\"[K]\"");
}

#[test]
fn any_key_is_hidden_under_any_escapes_and_nothing_else_changes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1500 {
        // Such keys often hold what looks like an escape.
        let key = format!("k{}Z0123456", random("aF25%%\\\\&#;nu/+ \"é😀", rng.usize(..24), &mut rng));
        let mut echo = [key.clone(), hex(&key), STANDARD.encode(&key)][rng.usize(..5).saturating_sub(2)].clone();
        for _ in 0..rng.usize(..3) {
            echo = escaped(&echo, rng.usize(..3), &mut rng);
        }
        let [before, after] = [(); 2].map(|()| random("ab25%\\&;é ", rng.usize(..60), &mut rng));
        let text = format!("{before}  {echo} {after}");
        assert_eq!(redactor(&key).text(&text), format!("{before}  [K] {after}"), "{key} as {echo}");
        assert!(redactor(&key).is_in(text.as_bytes()) && !redactor(&key).is_in((before + &after).as_bytes()));
    }
}

#[test]
fn keys_that_overlap_are_hidden_wherever_a_plain_search_finds_them() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let keys = [(); 3].map(|()| format!("a-{}", random("a-", rng.usize(6..9), &mut rng)));
        let text = random("a-", 600, &mut rng);
        let mut kept: Vec<Option<char>> = text.chars().map(Some).collect();
        for (start, key) in (0..text.len()).flat_map(|start| keys.iter().map(move |key| (start, key))) {
            if text[start..].starts_with(key.as_str()) {
                kept[start..start + key.len()].fill(None);
            }
        }
        let redactor = Redactor::new(["X", "Y", "Z"].into_iter().zip(&keys).map(|(name, key)| Secret::key(name, key)));
        let left = redactor.text(&text).replace(['[', ']', 'X', 'Y', 'Z'], "");
        assert_eq!(left, kept.into_iter().flatten().collect::<String>(), "{keys:?} in {text}");
    }
}

#[test]
fn a_long_text_is_searched_whole() {
    let (redactor, echo) = (redactor(KEY), gx_core::wire::encoded(KEY));
    for before in ((64 << 10) - echo.len() - 2..(64 << 10) + 3).step_by(3) {
        let before = "x".repeat(before);
        assert!(redactor.text(&format!("{before}{echo}.")) == format!("{before}[K]."), "after {}", before.len());
    }
    let run = "a".repeat(200_000);
    assert!(self::redactor(&format!("{}b", &run[..40])).text(&format!("{run}b")) == format!("{}[K]", &run[40..]));
    assert_eq!(self::redactor(&run[..40]).text(&format!("({run})")), "([K])");
}

#[test]
fn a_key_matches_in_its_own_case_and_digits() {
    let redactor = Redactor::new([Secret::key("K", "Key-abc_012"), Secret::key("N", "0012345678901234567")]);
    let data = "KEY-ABC_012 key-abc_012 Key+abc/012 12345678901234567";
    assert_eq!(redactor.text(data), data);
    assert!(redactor.hidden().is_empty());
    assert_eq!(redactor.message("key-abc_012.example.com KEY-ABC_012"), "[K].example.com KEY-ABC_012");
    let ids = self::redactor("123456789012345678").json("[123456789012345678,123456789012345679]");
    assert_eq!(ids, r#"["[K]",123456789012345679]"#);
}

#[test]
fn a_key_that_could_be_data_is_hidden_only_encoded_or_beside_its_neighbours() {
    let redactor = redactor("postgres");
    redactor.sent_between("K", "Authorization: Bearer ", "");
    redactor.sent_between("K", "?a=1&key=", "&user=me");
    redactor.sent_between("K", "https://api.example.com/bot", "/getMe");
    for data in ["postgres", "PostgreSQL postgres_up", "monkey=postgres", "Bearer postgresql", "postgres&user=me"] {
        assert_eq!(redactor.text(data), data);
        assert!(!redactor.message(data).contains("postgres"));
    }
    for echo in ["Bearer @", "bearer%20@", "a\\nBearer+@.", "/x?key=@&b", r#"{"Key": "@"}"#, "/bot@", "@/getMe"] {
        assert_eq!(redactor.text(&echo.replace('@', "postgres")), echo.replace('@', "[K]"));
    }
    for encoded in ["%70ostgres".into(), hex("postgres"), STANDARD.encode("postgres")] {
        assert_eq!(redactor.text(&encoded), "[K]");
    }
    assert_eq!(self::redactor("12345678").json(r#"{"id": 12345678}"#), r#"{"id": 12345678}"#);
    assert_eq!(self::redactor("sixteenlettersxx").text("sixteenlettersxx"), "[K]");
}

#[test]
fn basic_credentials_are_hidden() {
    for user in ["user:", "user1:", "user12:"] {
        let hidden = redactor(KEY).text(&STANDARD.encode(format!("{user}{KEY}!"))).into_owned();
        assert!(hidden.contains("[K]") && hidden.len() < 20, "{hidden}");
    }
    for (pair, expected) in [
        ("a-long-name@example.com:long-password", "a-long-name@example.com:[K] [K]"),
        ("token-0123456789abcdef:x", "[K]:x x"),
        ("admin:postgres", "admin:[K] postgres"),
        ("prometheus:s3cret", "prometheus:s3cret s3cret"),
    ] {
        let text = format!("{pair} {}", pair.split_once(':').unwrap().1);
        assert_eq!(redactor(&STANDARD.encode(pair)).text(&text), expected);
    }
    let pair = "a-long-service-account:pw";
    let redactor = Redactor::new([Secret::key("K", "pw"), Secret::basic("K", pair)]);
    assert_eq!(
        redactor.text(&format!("a-long-service-account {}", STANDARD.encode(pair))),
        "a-long-service-account [K]"
    );
}

#[test]
fn messages_hide_more_than_results() {
    let redactor = Redactor::new([Secret::key("K", "a/p"), Secret::in_messages_only("HOST", "db.example.com")]);
    let text = "data/parts \"a/p\" ?k=a%2Fp db.example.com";
    assert_eq!(redactor.text(text), text);
    assert_eq!(redactor.message(text), "data/parts \"[K]\" ?k=[K] [HOST]");
}

#[test]
fn a_token_can_be_added_and_hidden_keys_are_named() {
    let redactor = Redactor::new([Secret::key("UNSEEN", "unseen-key"), Secret::key("K", "client-secret")]);
    redactor.add(Secret::key("T", "later-token"));
    assert_eq!(redactor.text("later-token client-secret later-token"), "[T] [K] [T]");
    assert_eq!(redactor.hidden(), ["T", "K"]);
}

#[tokio::test]
async fn a_call_tells_an_echo_from_the_same_word_as_data() {
    let (api, _) = api().await;
    let keys = [("HEADER_KEY", "postgres"), ("QUERY_KEY", "12345678"), ("PATH_KEY", "password")];
    let client = keyed(&api).keys(keys).build().unwrap();
    let reply = r#"{"postgres":"PostgreSQL","id":12345678,"X-Api-Key":"postgres","url":"/?key=12345678"}"#;
    api.reply(Canned::json(reply));
    assert_eq!(
        client.call(fetch::Input::builder().build()).await.unwrap().text(),
        r#"{"postgres":"PostgreSQL","id":12345678,"X-Api-Key":"[HEADER_KEY]","url":"/?key=[QUERY_KEY]"}"#
    );

    api.reply(Canned::json(r#"{"password": "/botpassword/send"}"#));
    let output = client.call(send::Input::builder().build()).await.unwrap();
    assert_eq!(output.value().to_json(), r#"{"password":"/bot[PATH_KEY]/send"}"#);

    api.reply(Canned::text("postgres is wrong").status(401));
    assert_has(client.call(fetch::Input::builder().build()).await.unwrap_err(), &["[HEADER_KEY] is wrong"]);
}

#[tokio::test]
async fn a_function_reads_json_with_every_field() {
    let (api, _) = api().await;
    let client = keyed(&api).key("HEADER_KEY", "1234567890123456").build().unwrap();
    api.reply(Canned::json(r#"{"1234567890123456": 1234567890123456, "[HEADER_KEY]": 2}"#));
    let input: local::Input =
        serde_json::from_value(json!({"act": "get", "text": "https://api.example.com/"})).unwrap();
    let body: String = client.call(input).await.unwrap().parse().unwrap();
    assert_eq!(body, r#"{"[HEADER_KEY] (2)":"[HEADER_KEY]","[HEADER_KEY]":2}"#);
}

#[tokio::test]
async fn a_key_in_a_redirects_host_is_caught_in_lower_case() {
    let (api, _) = api().await;
    let client = keyed(&api).key("HEADER_KEY", "MiXed-0123456789").build().unwrap();
    api.reply(Canned::redirect(302, "https://MiXed-0123456789.api.example.com/"));
    let error = client.call(fetch::Input::builder().build()).await.unwrap_err();
    assert_has(error, &["the key HEADER_KEY to [HEADER_KEY].api.example.com"]);
}

#[tokio::test]
async fn a_mark_is_not_written_back() {
    let (api, _) = api().await;
    let client = keyed(&api).build().unwrap();
    let error = client.call(send::Input::builder().text("Bearer [BODY_KEY]").build()).await.unwrap_err();
    assert_has(error, &["`[BODY_KEY]`", "leave that value out"]);
    let input = serde_json::from_value::<local::Input>(
        json!({"act": "get", "text": "https://api.example.com/?a=%5BBODY_KEY%5D"}),
    );
    assert_has(client.call(input.unwrap()).await.unwrap_err(), &["`[BODY_KEY]`"]);

    api.reply(Canned::json("{}"));
    client.call(send::Input::builder().text("[OTHER_KEY] BODY_KEY").build()).await.unwrap();
}

#[test]
fn a_key_is_hidden_under_each_short_escape_of_json() {
    for control in ['\u{8}', '\u{c}', '\n', '\r', '\t'] {
        let key = format!("k3y/01234{control}56789");
        let json = serde_json::to_string(&key).unwrap();
        assert_eq!(redactor(&key).text(&json), "\"[K]\"");
        assert_eq!(redactor(&key).text(&gx_core::wire::encoded(&json)), "%22[K]%22");
    }
    assert_eq!(redactor("face/0123456789").text("DOMAIN\\face%2F0123456789"), "DOMAIN\\[K]");
}

#[test]
fn a_key_is_hidden_in_utf_16() {
    let (key, text) = ("k3y-0123456789", "got k3y-0123456789 back");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = Vec::from_iter(text.encode_utf16().flat_map(order));
        let shown = String::from_utf8_lossy(&redactor(key).bytes(&wide)).replace('\0', "");
        assert!(shown.starts_with("got [") && shown.ends_with("] back") && !shown.contains("0123"), "{shown}");
    }
}
