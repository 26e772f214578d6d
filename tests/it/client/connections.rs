//! Proxies and Unix sockets.

use std::sync::Arc;

use gx_runtime::testing::{Canned, Identity, StandIn};
use gx_runtime::{Client, HostRule, json};
use gx_tests::tools::local;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{self, RootCertStore, ServerConfig, SupportedProtocolVersion};

use crate::support::{KEYS, assert_has, fixture, run, services_program, with_policy, within};

#[tokio::test]
async fn https_proxy_is_honoured_with_its_password() {
    let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut command = services_program(&["call", "signed"]);
    // An address needs no lookup, and this one is reserved for examples.
    command.env("FILES_HOST", "203.0.113.7");
    command.env("HTTPS_PROXY", format!("http://user:pass@{}", proxy.local_addr().unwrap()));
    let _child = tokio::process::Command::from(command).kill_on_drop(true).spawn().unwrap();
    let mut stream = BufReader::new(within(60, proxy.accept()).await.unwrap().0);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).await.unwrap() > 0 {}
    assert_has(head, &["CONNECT 203.0.113.7:443", "Basic dXNlcjpwYXNz"]);
}

/// Asks for a certificate from the root of `client`, and does without.
fn proxy_tls(own: &Identity, client: &Identity, version: &'static SupportedProtocolVersion) -> TlsAcceptor {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(client.root_pem().as_bytes()).unwrap()).unwrap();
    let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider));
    let certificate = CertificateDer::from_pem_slice(own.pem().as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(own.pem().as_bytes()).unwrap();
    let config = ServerConfig::builder_with_provider(provider).with_protocol_versions(&[version]).unwrap();
    let config = config.with_client_cert_verifier(clients.allow_unauthenticated().build().unwrap());
    Arc::new(config.with_single_cert(vec![certificate], key).unwrap()).into()
}

#[tokio::test]
async fn a_pin_and_a_client_certificate_are_for_the_target_and_not_its_proxy() {
    let hosts = vec!["localhost".to_owned()];
    let [target, proxy, user] = [(); 3].map(|()| Identity::new(&hosts).unwrap());
    let api = StandIn::start_as(target.clone().requiring_client(&user), hosts, true).await.unwrap();
    api.respond_with(|_| Canned::text("hello"));
    let address = api.address();
    for (version, pinned, succeeds) in [
        (&rustls::version::TLS12, &target, true),
        (&rustls::version::TLS13, &target, true),
        (&rustls::version::TLS13, &proxy, false),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("https://localhost:{}", listener.local_addr().unwrap().port());
        let acceptor = proxy_tls(&proxy, &user, version);
        let (tell, was_shown) = tokio::sync::oneshot::channel();
        tokio::spawn(async move {
            let stream = acceptor.accept(listener.accept().await?.0).await?;
            _ = tell.send(stream.get_ref().1.peer_certificates().is_some());
            let mut near = BufReader::new(stream);
            let mut head = String::new();
            while !head.ends_with("\r\n\r\n") && near.read_line(&mut head).await? > 0 {}
            near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
            tokio::io::copy_bidirectional(&mut near, &mut TcpStream::connect(address).await?).await
        });
        let client = Client::builder().keys(KEYS).proxy(url).root_certificates(proxy.root_pem());
        let client = client.identity("localhost", user.pem()).build().unwrap();
        let trust = vec![(HostRule::parse("localhost", |text| text.to_owned().leak()).unwrap(), pinned.fingerprint())];
        let tools = with_policy(&local::TOOL, &client, |policy| policy.trust = trust.leak());
        let result = tools
            .execute("local", json!({"act": "get", "text": format!("https://localhost:{}/", address.port())}))
            .await;
        assert_eq!(result.success, succeeds, "{}", result.content);
        assert_eq!(was_shown.await, Ok(false));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_unix_socket_is_reached_only_through_connect_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("api.sock");
    let router = axum::Router::new().fallback(async || axum::Json(json!([{"id": 7}])));
    tokio::spawn(axum::serve(tokio::net::UnixListener::bind(&path).unwrap(), router).into_future());
    let input = gx_tests::tools::lists::link::Input::builder().build();

    let client = Client::builder().keys(KEYS).key("LISTS_URL", "http://engine/v1").connect_to("engine", &path);
    assert_eq!(client.build().unwrap().call(input.clone()).await.unwrap().data()[0].id, 7);

    let mut command = fixture(&["call", "lists-link", &format!("--connect-to=localhost=unix:{}", path.display())]);
    command.env("LISTS_URL", "http://localhost:2375");
    assert_has(run(command).await.ok(), &["7,null"]);

    let client = Client::builder().keys(KEYS).key("LISTS_URL", format!("unix://{}", path.display())).build().unwrap();
    assert_has(client.call(input).await.unwrap_err(), &["LISTS_URL"]);
}
