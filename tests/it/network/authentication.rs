//! Base URLs, plain HTTP, and the ways to authenticate other than OAuth 2.

use gx_runtime::testing::{Canned, Identity, StandIn};
use gx_runtime::{Client, HostRule, Key, KeyUse, Piece, Policy, Registry, ToolResult, UrlSetting, json};
use gx_tests::services::{self, store};
use gx_tests::tools::{fetch, local, rows, send};

use crate::support::{HOSTS, api, assert_has, key, keyed, with_policy};

const TOKEN: Key = Key::new("TOKEN", &[], KeyUse::Header("X-Token", "", ""), false);
const VALUE: &str = "t0ken-0123456789";

/// A function of an API whose base URL comes from `API_URL`.
fn in_api(client: &Client, change: impl FnOnce(&mut Policy)) -> Registry {
    with_policy(&local::TOOL, client, |policy| {
        policy.base_url = Some(UrlSetting::new(Some("API_URL"), Some("https://api.example.com/v1")));
        (policy.allow, policy.connect, policy.vault_hosts) = (&[HostRule::Name("files.example.net")], &[], &[]);
        policy.keys = &[TOKEN];
        change(policy);
    })
}

async fn get(registry: &Registry, url: &str) -> ToolResult {
    registry.execute("local", json!({"act": "get", "text": url})).await
}

async fn answering() -> StandIn {
    let (api, _) = api().await;
    (0..20).for_each(|_| _ = api.reply(Canned::text("ok")));
    api
}

#[tokio::test]
async fn keys_in_cookies_share_their_header() {
    const COOKIES: [Key; 2] = [
        Key::new("SESSION", &[], KeyUse::Header("Cookie", "session=", ""), false),
        Key::new("CSRF", &[], KeyUse::Header("cookie", "csrf=", ""), false),
    ];
    let api = answering().await;
    let client = api.client().keys([("SESSION", "one"), ("CSRF", "two")]).build().unwrap();
    assert!(get(&in_api(&client, |policy| policy.keys = &COOKIES), "https://api.example.com/").await.success);
    assert_eq!(api.requests()[0].header("cookie"), Some("session=one; csrf=two"));
}

#[tokio::test]
async fn a_key_without_hosts_goes_to_the_origin_of_the_base_url_alone() {
    let api = answering().await;
    let registry = in_api(&api.client().key("TOKEN", VALUE).build().unwrap(), |_| {});
    for (url, token) in [("https://API.example.com:443/other", Some(VALUE)), ("https://files.example.net/", None)] {
        assert!(get(&registry, url).await.success);
        assert_eq!(api.requests()[0].header("x-token"), token);
    }
    for url in ["https://api.example.com:8443/", "http://api.example.com/", "https://sub.api.example.com/"] {
        assert_eq!(get(&registry, url).await.metadata["error"], "refused", "{url}");
    }
    let allowed = in_api(&api.client().key("TOKEN", VALUE).build().unwrap(), |policy| {
        policy.allow = &[HostRule::Name("api.example.com")];
    });
    assert!(get(&allowed, "https://api.example.com:8443/").await.success);
    assert_eq!(api.requests()[0].header("x-token"), None);
}

#[tokio::test]
async fn plain_http_reaches_loopback_and_never_goes_through_the_proxy() {
    let api = StandIn::start_plain().await.unwrap();
    api.respond_with(|request| Canned::text(format!("{} {}", request.url, request.header("x-token") == Some(VALUE))));
    let proxy = StandIn::start_plain().await.unwrap();
    for base in [api.url(), format!("http://localhost:{}", api.address().port())] {
        let client = Client::builder().keys([("TOKEN", VALUE), ("API_URL", &base)]).proxy(proxy.url()).build().unwrap();
        assert_eq!(get(&in_api(&client, |_| {}), &format!("{base}/a")).await.content, format!("\"{base}/a true\""));
    }
    assert_eq!(proxy.connections(), 0);
}

#[tokio::test]
async fn a_redirect_never_goes_from_https_to_http() {
    let (api, _) = api().await;
    let client = api.client().keys([("TOKEN", VALUE), ("API_URL", &api.url())]).build().unwrap();
    api.reply(Canned::redirect(302, "https://files.example.net/")).reply(Canned::redirect(302, api.url()));
    assert_has(get(&in_api(&client, |_| {}), &api.url()).await.content, &["a redirect cannot be followed", "https://"]);
    let tokens: Vec<_> = api.requests().iter().map(|request| request.header("x-token").is_some()).collect();
    assert_eq!(tokens, [true, false]);
}

#[tokio::test]
async fn a_base_url_that_cannot_be_used_is_named_and_does_not_lead_to_the_default() {
    let api = answering().await;
    for (value, why) in [("localhost:3000", "http://"), (" ", "is empty"), ("https://u:hunter2@a.example", "password")]
    {
        let registry = in_api(&api.client().keys([("TOKEN", VALUE), ("API_URL", value)]).build().unwrap(), |_| {});
        let content = get(&registry, "https://api.example.com/").await.content;
        assert_has(&content, &["API_URL", why]);
        assert!(!content.contains("hunter2"));
        assert_eq!(registry.missing_keys().await, ["API_URL"]);
    }
    let failing = api.client().key_provider(|request| async move {
        if request.name == "API_URL" { Err("the vault is sealed".into()) } else { Ok(Some(VALUE.to_owned())) }
    });
    assert_has(get(&in_api(&failing.build().unwrap(), |_| {}), "https://api.example.com/").await.content, &["API_URL"]);
    assert_eq!(api.connections(), 0);
}

#[tokio::test]
async fn a_private_installations_key_does_not_reach_another_servers_default() {
    const FILES: &str = "https://files.example.net";
    let api = answering().await;
    let call = async |keys: &[(&str, &str)], key: &'static [Key]| {
        let client = api.client().key("TOKEN", VALUE).keys(keys.iter().copied()).build().unwrap();
        let server = Some(UrlSetting::new(Some("FILES_URL"), Some(FILES)));
        let result =
            get(&in_api(&client, |policy| (policy.server, policy.allow, policy.keys) = (server, &[], key)), FILES)
                .await;
        api.requests().pop().map(|request| request.header("x-token").is_some()).ok_or(result.content)
    };
    let private = ("API_URL", "https://git.corp.example");
    assert_eq!(call(&[], &[TOKEN]).await, Ok(true));
    assert_eq!(call(&[("API_URL", "https://api.example.com/v2")], &[TOKEN]).await, Ok(true));
    assert_has(
        call(&[private], &[TOKEN]).await.unwrap_err(),
        &["FILES_URL must be set while the base URL is overridden"],
    );
    assert_eq!(call(&[private], const { &[Key::new("TOKEN", &[], TOKEN.usage, true)] }).await, Ok(false));
    assert_eq!(call(&[private, ("FILES_URL", FILES)], &[TOKEN]).await, Ok(true));
}

#[tokio::test]
async fn basic_credentials_are_encoded_and_hidden() {
    const BASIC: Key =
        Key::new("TOKEN", &[], KeyUse::Basic(&[Piece::Lookup("USER"), Piece::Text(":"), Piece::Value]), false);
    const ENCODED: &str = "Ym90QGV4YW1wbGUuY29tOnQwa2VuLTAxMjM0NTY3ODk=";
    let (api, _) = api().await;
    let client = api.client().keys([("USER", "bot@example.com\n"), ("TOKEN", VALUE)]).build().unwrap();
    api.reply(Canned::text(format!("{ENCODED} {VALUE} bot@example.com")));
    let result = get(&in_api(&client, |policy| policy.keys = &[BASIC]), "https://api.example.com/").await;
    assert_eq!(api.requests()[0].header("authorization"), Some(&*format!("Basic {ENCODED}")));
    assert_eq!(result.content, "\"[TOKEN] [TOKEN] bot@example.com\"");

    let nothing = in_api(&api.client().build().unwrap(), |policy| policy.keys = &[BASIC]);
    assert_eq!(nothing.missing_keys().await, ["TOKEN", "USER"]);
}

#[tokio::test]
async fn a_password_that_is_looked_up_is_hidden_too() {
    const BASIC: Key =
        Key::new("TOKEN", &[], KeyUse::Basic(&[Piece::Value, Piece::Text(":"), Piece::Lookup("SECRET")]), false);
    let (api, _) = api().await;
    let client = api.client().keys([("SECRET", "s3cret-0123456789"), ("TOKEN", VALUE)]).build().unwrap();
    api.reply(Canned::text(format!("bad credentials {VALUE}:s3cret-0123456789")).status(401));
    let result = get(&in_api(&client, |policy| policy.keys = &[BASIC]), "https://api.example.com/").await;
    assert_has(result.content, &["[TOKEN]:[SECRET]"]);
}

#[tokio::test]
async fn the_first_alternative_that_is_all_set_is_used() {
    const fn header(name: &'static str, optional: bool) -> Key<'static> {
        Key::new(name, &[], KeyUse::Header(name, "", ""), optional)
    }
    const KEYS: &[Key] = &[header("A", false), header("B", false), header("C", false), header("O", true)];
    let api = answering().await;
    let cases: [(&[&[&str]], _, _); 8] = [
        (&[&["A", "B"], &["C"]], "A B C", Ok("AB")),
        (&[&["A", "B"], &["C"]], "A C O", Ok("CO")),
        (&[&["A", "B"], &["C"]], "A", Err("the key B is not set")),
        (&[&["A", "B"], &["C"]], "", Err("the key C is not set")),
        (&[&[], &["A", "B"], &["C"]], "C", Ok("C")),
        (&[&["A", "B"], &["C"], &[]], "A", Ok("")),
        (&[&["A", "B"], &["C"], &["O"]], "B", Ok("")),
        (&[&["A"], &["B"]], "B", Err("the key C is not set")),
    ];
    for (alternatives, set, expected) in cases {
        let client = api.client().keys(set.split_whitespace().map(|name| (name, VALUE))).build().unwrap();
        let registry = in_api(&client, |policy| (policy.keys, policy.alternatives) = (KEYS, alternatives));
        let result = get(&registry, "https://api.example.com/").await;
        let sent = api
            .requests()
            .pop()
            .map(|own| KEYS.iter().map(|key| key.name).filter(|name| own.header(name).is_some()).collect::<String>());
        assert_eq!(sent.as_deref().ok_or(&*result.content), expected, "{alternatives:?} {set}");
        assert_eq!(registry.missing_keys().await.is_empty(), expected.is_ok());
    }
}

#[tokio::test]
async fn a_client_certificate_is_shown_to_its_host_alone() {
    let own = Identity::new(&["client.example".into()]).unwrap();
    let hosts = HOSTS.map(String::from).to_vec();
    let api = StandIn::start_as(Identity::new(&hosts).unwrap().requiring_client(&own), hosts, true).await.unwrap();
    api.respond_with(|_| Canned::text("ok"));
    let registry = gx_tests::tools::registry(keyed(&api).identity("API.example.com", own.pem()).build().unwrap());
    assert!(get(&registry, "https://api.example.com/").await.success);
    assert_eq!(get(&registry, "https://files.example.net/").await.metadata["error"], "transport");

    assert_has(Client::builder().identity(HOSTS[0], own.root_pem()).build().unwrap_err(), &[HOSTS[0], "private key"]);
    let mismatched = own.root_pem().to_owned() + &own.pem();
    assert_has(Client::builder().identity(HOSTS[0], mismatched).build().unwrap_err(), &[HOSTS[0]]);
}

#[tokio::test]
async fn a_moved_write_is_an_error_that_names_the_new_address() {
    let (api, client) = api().await;
    let registry = gx_tests::tools::registry(client);
    for (tool, status) in [(&send::TOOL, 301), (&send::TOOL, 302), (&rows::TOOL, 302)] {
        api.reply(Canned::redirect(status, format!("/v2/{}", key("PATH_KEY"))));
        let result = registry.execute(tool.name, json!({})).await;
        assert_has(
            &result.content,
            &[&format!("HTTP {status}"), if tool.read_only { "/v2/" } else { "/v2/[PATH_KEY]" }],
        );
        assert_eq!((result.success, api.requests().len()), (false, 1));
    }
}

#[tokio::test]
async fn an_idempotent_write_is_retried() {
    let (api, client) = api().await;
    let tool = Box::leak(Box::new(send::TOOL.clone()));
    tool.idempotent = true;
    api.reply(Canned::empty(503)).reply(Canned::json("{}"));
    assert!(gx_runtime::__private::registry(client, &[tool]).execute("send", json!({})).await.success);
    let [first, second] = &api.requests()[..] else { panic!("two requests") };
    assert_eq!(first.body, second.body);
}

#[tokio::test]
async fn an_optional_key_that_is_empty_is_left_out() {
    const OPTIONAL: Key = Key::new("TOKEN", &[HostRule::Name(HOSTS[0])], KeyUse::Query("key"), true);
    let api = answering().await;
    let client = api.client().key("TOKEN", "").build().unwrap();
    assert!(
        with_policy(&fetch::TOOL, &client, |policy| policy.keys = &[OPTIONAL])
            .execute("fetch", json!({}))
            .await
            .success
    );
    assert_eq!(api.requests()[0].url, "https://api.example.com/things/0");
}

#[tokio::test]
async fn each_caller_has_its_own_base_url() {
    let (first, second) = (answering().await, answering().await);
    let urls = [first.url() + "/git/api/", second.url()];
    let provider = move |request: gx_runtime::KeyRequest| {
        let caller: usize = request.caller.unwrap().parse().unwrap();
        std::future::ready(Ok(Some(if request.name == "STORE_URL" {
            urls[caller].clone()
        } else {
            format!("key-{caller}")
        })))
    };
    let client = Client::builder().key_provider(provider).build().unwrap();
    for (caller, api, path) in [("0", &first, "/git/api/file"), ("1", &second, "/file")] {
        client.for_caller(caller).call(store::put_file::Input::builder().file("text").build()).await.unwrap();
        let request = api.requests().remove(0);
        assert_eq!((request.header("x-api-key"), &request.url), (Some(&*format!("key-{caller}")), &(api.url() + path)));
    }
}

#[test]
fn a_dry_run_shows_the_base_url_where_it_can() {
    let shown = |client: gx_runtime::ClientBuilder| {
        let request = services::registry(client.build().unwrap()).dry_run("store-get", &json!({"id": 7}));
        request.unwrap().unwrap().url().to_owned()
    };
    assert_eq!(shown(Client::builder().key("OTHER", "")), "https://api.example.com/v1/things/7");
    assert_eq!(shown(Client::builder().key("STORE_URL", "http://localhost:3000/")), "http://localhost:3000/things/7");
    assert_eq!(shown(Client::builder().key("STORE_URL", "http://u:hunter2@localhost")), "{STORE_URL}/things/7");
    assert_eq!(shown(Client::builder().key_provider(|_| async { Ok(None) })), "{STORE_URL}/things/7");
}
