//! Tower layers and transports, and the policy that holds around them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use axum::Router;
use gx_runtime::http::{Request, Response};
use gx_runtime::testing::Canned;
use gx_runtime::{Body, BoxError, Client, Error, json};
use gx_tests::tools::lists::link;
use gx_tests::tools::{self, fetch};
use tower::ServiceBuilder;
use tower::limit::ConcurrencyLimitLayer;
use tower::util::MapRequestLayer;

use crate::responses::paging::linking;
use crate::support::{KEYS, api, assert_has, key, keyed};

fn fetch() -> fetch::Input {
    fetch::Input::builder().build()
}

fn rewriting(from: &'static str, to: &'static str) -> MapRequestLayer<impl Fn(Request<Body>) -> Request<Body> + Clone> {
    MapRequestLayer::new(move |mut request: Request<Body>| {
        *request.uri_mut() = request.uri().to_string().replace(from, to).parse().unwrap();
        request
    })
}

#[tokio::test]
async fn a_layer_sees_each_attempt_and_no_key() {
    let (api, _) = api().await;
    let log = Arc::new(Mutex::new(Vec::new()));
    let (requests, replies) = (Arc::clone(&log), Arc::clone(&log));
    let logging = ServiceBuilder::new()
        .map_request(move |request: Request<Body>| {
            requests.lock().unwrap().push(format!("{request:?}"));
            request
        })
        .map_response(move |response: Response<Body>| {
            replies.lock().unwrap().push(format!("{response:?}"));
            response
        });
    let client = keyed(&api).layer(logging).build().unwrap();
    let echo = format!("?page=2&echo={}", gx_core::wire::encoded(key("QUERY_KEY")));
    api.reply(Canned::empty(503).header("retry-after", "0")).reply(Canned::redirect(302, "/moved"));
    api.reply(Canned::json("{}")).reply(Canned::json("{}"));
    api.reply(linking(json!([]), &echo)).reply(Canned::json("[]"));

    client.call(fetch()).await.unwrap();
    assert!(tools::registry(client.clone()).execute("send", json!({"text": "hi"})).await.success);
    futures_util::TryStreamExt::try_collect::<Vec<_>>(client.rows(link::Input::builder().build())).await.unwrap();

    let log = log.lock().unwrap();
    assert_eq!(log.len(), 12);
    assert!(log.iter().all(|line| !line.contains("0123456789")), "{log:#?}");
    let sent = api.requests();
    assert_eq!(sent[0].header("x-api-key"), Some(key("HEADER_KEY")));
    assert_has(&sent[0].url, &["key=Qu3ry"]);
    assert_has(&sent[3].url, &["p4th-0123456789/send"]);
    assert_has(sent[3].text(), &["b0dy-"]);
    assert_has(&sent[5].url, &[&echo]);
}

#[tokio::test]
async fn a_layer_may_change_a_request_but_not_its_origin() {
    let (api, _) = api().await;
    api.reply(Canned::json("{}"));
    let client = keyed(&api).layer(rewriting("/0", "/1?a=b")).layer(rewriting("a=b", "a=c")).build().unwrap();
    client.call(fetch()).await.unwrap();
    assert_has(&api.requests()[0].url, &["/things/1?a=c&key=Qu3ry"]);

    for (from, to) in [("api.example.com", "files.example.net"), ("https", "http"), (".com", ".com:444")] {
        let client = keyed(&api).layer(rewriting(from, to)).build().unwrap();
        assert!(matches!(client.call(fetch()).await, Err(Error::Refused(_))), "{to}");
    }
    assert!(api.requests().is_empty());
}

#[tokio::test]
async fn a_layers_own_error_is_final_and_the_transports_keeps_its_kind() {
    let (api, _) = api().await;
    let count = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&count);
    let denying = tower::layer::layer_fn(move |_| {
        let counted = Arc::clone(&counted);
        tower::service_fn(move |_| {
            counted.fetch_add(1, Ordering::Relaxed);
            async { Err::<Response<Body>, BoxError>("over budget".into()) }
        })
    });
    assert_has(keyed(&api).layer(denying).build().unwrap().call(fetch()).await.unwrap_err(), &["over budget"]);
    assert_eq!(count.load(Ordering::Relaxed), 1);

    let offline = Client::builder().keys(KEYS).offline().layer(ConcurrencyLimitLayer::new(1)).build().unwrap();
    assert!(matches!(offline.call(fetch()).await, Err(Error::Refused(_))));
}

#[tokio::test]
async fn a_router_is_a_transport_under_the_policy_and_a_shared_limit() {
    static RUNNING: AtomicUsize = AtomicUsize::new(0);
    let echo = async |request: axum::extract::Request| {
        let others = RUNNING.fetch_add(1, Ordering::Relaxed);
        tokio::task::yield_now().await;
        RUNNING.fetch_sub(1, Ordering::Relaxed);
        axum::Json(json!({"others": others, "key": request.headers()["x-api-key"].to_str().unwrap()}))
    };
    let away = async || axum::response::Redirect::temporary("https://elsewhere.example.org/");
    let router = Router::new().route("/things/0", axum::routing::get(echo)).fallback(away);
    let client = Client::builder().keys(KEYS).transport(router).layer(ConcurrencyLimitLayer::new(1)).build().unwrap();

    for output in futures_util::future::join_all((0..8).map(|_| client.call(fetch()))).await {
        assert_eq!(json!(output.unwrap().value()), json!({"others": 0, "key": "[HEADER_KEY]"}));
    }
    assert_has(client.call(fetch::Input::builder().id(1).build()).await.unwrap_err(), &["not in network.allow"]);
}

#[tokio::test]
async fn reqwest_can_be_adjusted_but_follows_no_redirect_itself() {
    let (api, _) = api().await;
    let adjust =
        |builder: reqwest::ClientBuilder| builder.user_agent("mine").redirect(reqwest::redirect::Policy::limited(9));
    let client = keyed(&api).reqwest(adjust).build().unwrap();
    api.reply(Canned::redirect(302, "https://files.example.net/")).reply(Canned::json("{}"));
    client.call(fetch()).await.unwrap();
    let redirected = api.requests().remove(1);
    assert_eq!([redirected.header("user-agent"), redirected.header("x-api-key")], [Some("mine"), None]);
}

#[tokio::test]
async fn a_layer_sees_a_vault_host_by_its_name() {
    let (api, _) = api().await;
    api.reply(Canned::json("{}"));
    let seeing = MapRequestLayer::new(|request: Request<Body>| {
        assert_eq!(request.uri(), "https://files-host.invalid/bot[PATH_KEY]/status");
        request.map(axum::body::Body::new)
    });
    let client = keyed(&api).key("FILES_HOST", "files.example.net").layer(seeing).build().unwrap();
    client.call(gx_tests::services::signed::Input::builder().build()).await.unwrap();
    assert_has(&api.requests()[0].url, &["https://files.example.net/bot12345"]);
}

#[tokio::test]
async fn the_timers_of_reqwest_and_tower_give_timeouts() {
    let (api, _) = api().await;
    api.respond_with(|_| Canned::json("{}").delay(std::time::Duration::MAX));
    let limit = std::time::Duration::from_millis(20);
    let once = || keyed(&api).options(gx_runtime::Options::new().retries(0));
    for builder in
        [once().layer(tower::timeout::TimeoutLayer::new(limit)), once().reqwest(move |own| own.timeout(limit))]
    {
        assert!(builder.build().unwrap().call(fetch()).await.unwrap_err().is_timeout());
    }
}
