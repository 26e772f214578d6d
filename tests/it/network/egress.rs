//! Keys and network policy. The faults that cost time or memory are in `resources.rs`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gx_runtime::testing::{Canned, Identity, StandIn};
use gx_runtime::{Client, Error, HostRule, http, json};
use gx_tests::golden::nested;
use gx_tests::tools::{self, fetch, local, rows, send};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::support::{
    HOSTS, KEYS, api, assert_has, eventually, fixture, key, keyed, run, stand_in_options, with_policy,
};

fn get() -> fetch::Input {
    fetch::Input::builder().build()
}

fn post() -> send::Input {
    send::Input::builder().build()
}

/// A call that is meant to time out.
async fn impatient(client: &Client) -> gx_runtime::ToolResult {
    let hasty = with_policy(&fetch::TOOL, client, |policy| policy.timeout = Duration::from_millis(300));
    hasty.execute("fetch", json!({})).await
}

const KEYED_URL: &str = "https://api.example.com/things/0?key=Qu3ry-0123456789%2Fabc%2B%3D";

#[tokio::test]
async fn each_hop_gets_only_the_keys_of_its_host() {
    let (api, client) = api().await;
    api.reply(Canned::redirect(302, "https://files.example.net/blob"))
        .reply(Canned::redirect(307, "//api.example.com/back?key=old&a=1"));
    api.reply(Canned::json(1));
    assert_eq!(client.call(get()).await.unwrap().text(), "1");
    let requests = api.requests();
    let seen: Vec<_> = requests.iter().map(|own| (&*own.url, own.header("x-api-key"), own.header("referer"))).collect();
    assert_eq!(
        seen,
        [
            (KEYED_URL, Some(key("HEADER_KEY")), None),
            ("https://files.example.net/blob", None, None),
            ("https://api.example.com/back?a=1&key=Qu3ry-0123456789%2Fabc%2B%3D", Some(key("HEADER_KEY")), None),
        ]
    );
}

#[tokio::test]
async fn a_redirect_cannot_move_a_request_or_a_key() {
    let (api, client) = api().await;
    for (location, why) in [
        ("https://other.example.org/", "other.example.org is not in network.allow"),
        ("https://api.example.com.other.example.org/", "not in network.allow"),
        ("http://api.example.com/", "https://"),
        ("https://user:word@files.example.net/", "user name"),
        ("https://files.example.net/?next=Qu3ry-0123456789%2Fabc%2B%3D", "the key QUERY_KEY to files.example.net"),
        ("https://h3ader-0123456789.api.example.com/", "the key HEADER_KEY to [HEADER_KEY].api.example.com"),
    ] {
        api.reply(Canned::redirect(302, location));
        let error = client.call(get()).await.unwrap_err();
        assert!(matches!(error, Error::Refused(_)), "{error}");
        assert_has(error, &[why]);
        assert_eq!(api.requests().len(), 1);
    }
}

#[tokio::test]
async fn five_redirects_are_followed_and_no_more() {
    let (api, client) = api().await;
    for last in [Canned::json(1), Canned::redirect(301, "/again")] {
        (0..5).for_each(|_| _ = api.reply(Canned::redirect(301, "/again")));
        api.reply(last);
    }
    assert!(client.call(get()).await.is_ok());
    assert_has(client.call(get()).await.unwrap_err(), &["more than 5"]);
    assert_eq!(api.requests().len(), 12);
}

#[tokio::test]
async fn a_body_with_a_key_is_not_sent_elsewhere() {
    let (api, client) = api().await;
    api.reply(Canned::redirect(307, "https://files.example.net/"));
    assert_has(client.call(post()).await.unwrap_err(), &["BODY_KEY", "in the body"]);
    assert_eq!(api.requests().len(), 1);

    api.reply(Canned::redirect(308, "/moved"))
        .reply(Canned::redirect(303, "https://files.example.net/"))
        .reply(Canned::json("{}"));
    client.call(post()).await.unwrap();
    let [first, same_host, other] = &api.requests()[..] else { panic!("three requests") };
    assert_eq!((&same_host.body, same_host.header("authorization")), (&first.body, Some("Own hi")));
    assert_eq!((&other.method, other.body.len(), other.header("authorization")), (&http::Method::GET, 0, None));
}

#[tokio::test]
async fn only_what_is_safe_to_repeat_is_retried() {
    let (api, client) = api().await;
    api.reply(Canned::empty(429).header("retry-after", "0")).reply(Canned::empty(502)).reply(Canned::json(1));
    assert!(client.call(get()).await.is_ok());
    assert_eq!(api.requests().len(), 3);

    (0..3).for_each(|_| _ = api.reply(Canned::empty(503)));
    assert_has(client.call(rows::Input::builder().build()).await.unwrap_err(), &["503"]);
    assert_eq!(api.requests().len(), 3, "a read-only POST is retried, twice");

    api.reply(Canned::empty(503)).reply(Canned::empty(500)).reply(Canned::empty(429).header("retry-after", "3600"));
    assert_has(client.call(post()).await.unwrap_err(), &["503"]);
    assert_has(client.call(get()).await.unwrap_err(), &["500"]);
    assert_has(client.call(get()).await.unwrap_err(), &["429", "3600"]);
    assert_eq!(api.requests().len(), 3);
}

#[tokio::test]
async fn a_broken_handshake_is_retried_for_any_request() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::builder().keys(KEYS).connect_to(HOSTS[0], listener.local_addr().unwrap()).build().unwrap();
    let accepted = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&accepted);
    tokio::spawn(async move {
        while let Ok(connection) = listener.accept().await {
            counter.fetch_add(1, Ordering::SeqCst);
            drop(connection);
        }
    });
    assert!(matches!(client.call(get()).await, Err(Error::Transport(_))));
    assert_eq!(accepted.swap(0, Ordering::SeqCst), 3);
    assert!(matches!(client.call(post()).await, Err(Error::Transport(_))));
    assert_eq!(accepted.load(Ordering::SeqCst), 3);
}

#[tokio::test]
async fn a_connection_that_breaks_after_the_request_is_retried_only_for_a_read() {
    use gx_tests::failures::desk::{close_tickets, get_ticket};
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client =
        Client::builder().key("DESK_URL", format!("http://{}", listener.local_addr().unwrap())).build().unwrap();
    let received = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&received);
    tokio::spawn(async move {
        while let Ok((connection, _)) = listener.accept().await {
            let mut connection = BufReader::new(connection);
            _ = connection.read_line(&mut String::new()).await;
            counter.fetch_add(1, Ordering::SeqCst);
        }
    });
    assert!(client.call(get_ticket::Input::builder().build()).await.is_err());
    assert_eq!(received.swap(0, Ordering::SeqCst), 3);
    assert!(client.call(close_tickets::Input::builder().build()).await.is_err());
    assert_eq!(received.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn echoed_keys_are_hidden_before_anything_reads_them() {
    let (api, client) = api().await;
    api.reply(Canned::json(
        r#"{"h3ader-0123456789": ["at /x?key=Qu3ry-0123456789%2fabc%2b%3d", "Qu3ry-0123456789\/abc\u002b="]}"#,
    ));
    assert_eq!(client.call(get()).await.unwrap().text(), r#"{"[HEADER_KEY]":["at /x?key=[QUERY_KEY]","[QUERY_KEY]"]}"#);

    api.reply(
        Canned::text(format!("{}h3ader-0123456789", "x".repeat(2040))).status(401).header("x-got", key("QUERY_KEY")),
    );
    let Err(Error::Status(reply)) = client.call(get()).await else { panic!("a status") };
    assert!(reply.to_string().ends_with("x[HEADER_…") && reply.headers["x-got"] == "[QUERY_KEY]", "{reply:?}");

    api.reply(Canned::text(format!("{} h3ader-01234567", "x".repeat(500))).status(401).cut_off());
    assert!(!format!("{:?}", client.call(get()).await.unwrap_err()).contains("h3ader"));

    let numeric = keyed(&api).key("HEADER_KEY", "1234567890123456").build().unwrap();
    api.reply(Canned::json("[1234567890123456, 5]"));
    assert_eq!(numeric.call(get()).await.unwrap().text(), r#"["[HEADER_KEY]",5]"#);
}

#[tokio::test]
async fn a_missing_key_stops_the_call_and_can_be_found_at_start_up() {
    let (api, _) = api().await;
    for value in ["", " \n", "two\nlines"] {
        let client = keyed(&api).key("HEADER_KEY", value).build().unwrap();
        assert!(matches!(client.call(get()).await, Err(Error::MissingKey { name, .. }) if name == "HEADER_KEY"));
    }
    let client = api.client().key("HEADER_KEY", "x").build().unwrap();
    assert_eq!(client.call(get()).await.unwrap_err().to_string(), "the key QUERY_KEY is not set");
    assert_eq!(client.missing_keys(&[&fetch::TOOL, &tools::vault::TOOL]).await, ["API_HOST", "QUERY_KEY", "TOKEN"]);
    assert_eq!(tools::registry(keyed(&api).build().unwrap()).missing_keys().await, ["API_HOST", "TOKEN"]);
    assert_eq!(api.connections(), 0);
}

#[tokio::test]
async fn a_provider_sees_the_caller_on_each_call() {
    let (api, _) = api().await;
    let asked = AtomicUsize::new(0);
    let provider = move |request: gx_runtime::KeyRequest| {
        let count = asked.fetch_add(1, Ordering::SeqCst);
        async move {
            match request.caller.as_deref() {
                Some("slow") => std::future::pending().await,
                Some("broken") => Err("the vault is sealed".into()),
                caller => Ok(caller.map(|caller| format!("{caller}-{}-{count}", request.tool))),
            }
        }
    };
    let client = api.client().key_provider(provider).build().unwrap();
    api.reply(Canned::json(1)).reply(Canned::json(1));
    client.for_caller("a").call(get()).await.unwrap();
    assert!(tools::registry(client.clone()).for_caller("b").execute("fetch", json!({})).await.success);
    let requests = api.requests();
    assert_eq!([0, 1].map(|i| requests[i].header("x-api-key").unwrap()), ["a-fetch-0", "b-fetch-2"]);
    assert_eq!(client.call(get()).await.unwrap_err().kind(), "missing_key");
    assert!(!client.for_caller("broken").call(get()).await.unwrap_err().to_string().contains("sealed"));
    assert_eq!(impatient(&client.for_caller("slow")).await.metadata["error"], "timeout");
}

#[tokio::test]
async fn a_pin_accepts_its_certificate_and_no_other() {
    let hosts = vec![HOSTS[0].to_owned()];
    let identity = Identity::expired(&["another.example".into()]).unwrap();
    let api = StandIn::start_as(identity.clone(), hosts.clone(), true).await.unwrap();
    api.respond_with(|_| Canned::json(1));
    let pinned = async |client: &Client, pin| {
        let trust = vec![(HostRule::Name(HOSTS[0]), pin)].leak();
        with_policy(&fetch::TOOL, client, |policy| policy.trust = trust).execute("fetch", json!({})).await
    };
    let client = keyed(&api).build().unwrap();
    assert!(pinned(&client, identity.fingerprint()).await.success, "whatever its name and dates");

    // The first connection is still open, and neither of these may use it.
    let other = Identity::new(&hosts).unwrap();
    assert_has(
        pinned(&client, other.fingerprint()).await.content,
        &["network.trust", &identity.fingerprint().to_string()],
    );
    assert_eq!(client.call(get()).await.unwrap_err().kind(), "transport");
    assert!(pinned(&client, identity.fingerprint()).await.success);
    assert_eq!(api.connections(), 3, "a refused certificate is not retried");

    let (vouched, client) = crate::support::api().await;
    assert_has(pinned(&client, other.fingerprint()).await.content, &[&vouched.identity().fingerprint().to_string()]);
    assert!(vouched.requests().is_empty());
}

#[tokio::test]
async fn a_generated_pin_holds_for_an_address_with_a_port() {
    let api = StandIn::start(["203.0.113.10"]).await.unwrap();
    let input = nested::Input::from_json(&json!({"owner": {"id": 1}})).unwrap();
    let client = api.client().build().unwrap();
    assert_has(client.call(input.clone()).await.unwrap_err(), &["203.0.113.10", "fingerprint seen"]);

    api.reply(Canned::json(1));
    let unpinned = with_policy(&nested::TOOL, &client, |policy| policy.trust = &[]);
    assert!(unpinned.execute("nested", json!(input)).await.success);
    assert_eq!(api.requests()[0].url, "https://203.0.113.10:8006/nested");
}

#[tokio::test]
async fn connections_are_reused_over_either_version() {
    for (http2, version) in [(true, http::Version::HTTP_2), (false, http::Version::HTTP_11)] {
        let hosts = vec![HOSTS[0].to_owned()];
        let api = StandIn::start_as(Identity::new(&hosts).unwrap(), hosts, http2).await.unwrap();
        let client = keyed(&api).build().unwrap();
        for _ in 0..5 {
            api.reply(Canned::json(1));
            client.clone().call(get()).await.unwrap();
        }
        assert_eq!((api.connections(), api.requests()[4].version), (1, version));
    }
}

#[tokio::test]
async fn dropping_the_future_cancels_the_call() {
    let (api, client) = api().await;
    api.reply(Canned::empty(503).header("retry-after", "0.3"));
    tokio::select! {
        biased;
        () = eventually(|| !api.requests().is_empty()) => {}
        outcome = client.call(get()) => panic!("{outcome:?}"),
    }
    tokio::time::sleep(Duration::from_millis(600)).await;
    assert!(api.requests().is_empty(), "the retry was never sent");
}

/// A stand-in that is reached through the real resolver, and the arguments that make `local` call it.
async fn on_localhost() -> (StandIn, gx_runtime::ClientBuilder, serde_json::Value) {
    let api = StandIn::start(["localhost"]).await.unwrap();
    api.respond_with(|_| Canned::text("hello"));
    let client = Client::builder().keys(KEYS).root_certificates(api.identity().root_pem());
    let arguments = json!({"act": "get", "text": format!("https://localhost:{}/", api.address().port())});
    (api, client, arguments)
}

#[tokio::test]
async fn the_address_that_a_name_resolves_to_is_checked() {
    let (api, client, arguments) = on_localhost().await;
    let client = client.build().unwrap();
    let call = async |allow| {
        with_policy(&local::TOOL, &client, |policy| policy.allow = allow).execute("local", arguments.clone()).await
    };
    assert!(call(&[HostRule::Name("localhost")]).await.success);
    // A tool file cannot have this pattern, but it is the one way to match a name that resolves here.
    let refused = call(&[HostRule::Pattern("*")]).await;
    assert_has(&refused.content, &["has a private address"]);
    assert_eq!(
        (&refused.metadata["error"], api.connections()),
        (&json!("refused"), 1),
        "nor is the open connection used"
    );
    let loopback = HostRule::Range([127, 0, 0, 0].into(), 8);
    assert!(call(vec![HostRule::Pattern("*"), loopback].leak()).await.success);
}

/// A proxy that tunnels everything to `api`, and the first line of each request to it.
async fn proxy(api: &StandIn) -> (String, tokio::sync::mpsc::UnboundedReceiver<String>) {
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), api.address());
    let (url, (sender, asked)) =
        (format!("http://{}", listener.local_addr().unwrap()), tokio::sync::mpsc::unbounded_channel());
    tokio::spawn(async move {
        let (mut near, mut head) = (BufReader::new(listener.accept().await?.0), String::new());
        while !head.ends_with("\r\n\r\n") && near.read_line(&mut head).await? > 0 {}
        _ = sender.send(head.lines().next().unwrap_or_default().to_owned());
        near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        tokio::io::copy_bidirectional(&mut near, &mut TcpStream::connect(target).await?).await
    });
    (url, asked)
}

#[tokio::test]
async fn only_a_proxy_that_is_named_takes_loopback() {
    let (api, client, arguments) = on_localhost().await;
    let (url, mut asked) = proxy(&api).await;
    let folder = tempfile::tempdir().unwrap();
    let mut command = fixture(&["call", "local", "--args", &arguments.to_string()]);
    command
        .args(stand_in_options(&api, folder.path()))
        .envs(["HTTPS_PROXY", "https_proxy", "ALL_PROXY"].map(|name| (name, &url)));
    run(command).await.ok();
    assert!(asked.try_recv().is_err());

    let client = client.proxy(url).build().unwrap();
    let unlisted = with_policy(&local::TOOL, &client, |policy| policy.allow = &[HostRule::Pattern("*")]);
    assert_has(unlisted.execute("local", arguments.clone()).await.content, &["has a private address"]);
    assert!(tools::registry(client).execute("local", arguments).await.success);
    assert_eq!(asked.try_recv().unwrap(), format!("CONNECT localhost:{} HTTP/1.1", api.address().port()));
}

#[test]
fn bad_settings_are_errors() {
    assert_has(Client::builder().root_certificates("not PEM").build().unwrap_err(), &["PEM"]);
    assert_has(
        Client::builder().connect_to("a b", std::net::SocketAddr::from(([127, 0, 0, 1], 1))).build().unwrap_err(),
        &["`a b`"],
    );
    assert!(!Client::builder().proxy("http://user:hunter2@[").build().unwrap_err().to_string().contains("hunter2"));
}

#[tokio::test]
async fn a_short_key_does_not_follow_a_redirect_either() {
    let (api, _) = api().await;
    api.reply(Canned::redirect(302, "https://files.example.net/?key=abc1234"));
    assert_has(
        keyed(&api).key("QUERY_KEY", "abc1234").build().unwrap().call(get()).await.unwrap_err(),
        &["the key QUERY_KEY"],
    );
}

#[tokio::test]
async fn an_error_hides_a_pass_in_key_in_its_headers_too() {
    let (api, client) = api().await;
    api.reply(Canned::empty(401).header("retry-after", key("PASSWORD")));
    let result =
        tools::registry(client).execute("local", json!({"act": "get", "text": "https://api.example.com/"})).await;
    assert_eq!(result.content, "HTTP 401 Unauthorized (Retry-After: [PASSWORD])");
}

#[tokio::test]
async fn a_connection_that_has_gone_silent_does_not_take_the_next_call() {
    let (api, _) = api().await;
    api.respond_with(|_| Canned::json(1));
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), api.address());
    let client = keyed(&api).connect_to(HOSTS[0], listener.local_addr().unwrap()).build().unwrap();
    let (silence, mut silenced) = tokio::sync::mpsc::channel(1);
    tokio::spawn(async move {
        let open = async || (listener.accept().await.unwrap().0, TcpStream::connect(target).await.unwrap());
        let (mut near, mut far) = open().await;
        tokio::select! {
            _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
            _ = silenced.recv() => {}
        }
        drop(silenced);
        let (mut near, mut far) = open().await;
        tokio::io::copy_bidirectional(&mut near, &mut far).await
    });
    client.call(get()).await.unwrap();
    silence.send(()).await.unwrap();
    silence.closed().await;
    assert_eq!(impatient(&client).await.metadata["error"], "timeout");
    assert!(client.call(get()).await.is_ok());
}
