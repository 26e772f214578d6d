//! Connections: one pool for each combination of certificates and permitted addresses.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use gx_core::host::{Fingerprint, Host};
use http::header::{ACCEPT_ENCODING, HOST, HeaderMap, HeaderValue};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::sign::CertifiedKey;
use url::Position;

use crate::egress::attempt::deadline::Deadline;
use crate::egress::policy::reach::{Reach, SYSTEM};
use crate::egress::transport::body::Body;
use crate::egress::transport::coding;
use crate::egress::transport::failure::{SendFailure, failure, network_failure};
use crate::egress::transport::outgoing::{Attempt, Outgoing, Sending};
use crate::egress::transport::proxy::{Proxies, ProxyFirst, ProxyServer, ProxySetting};
use crate::egress::transport::socket::Socket;
use crate::egress::transport::tls::{self, Trust};
use crate::error::{BoxError, Error};
use crate::request::USER_AGENT;
use crate::task::sync::lock;
use crate::task::waiting::is_blocking;

/// Short of the default timeout, so that an address that drops packets leaves time for the next and for a retry.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Where only the proxy can resolve names, a lookup may get no answer at all.
const LOOKUP_BEFORE_PROXY: Duration = Duration::from_secs(1);

/// Over HTTP/1.1, each burst of calls opens more connections than it ends up using.
const MOST_IDLE: usize = 256;

/// How much of one HTTP/2 reply may wait to be read.
const STREAM_WINDOW: u32 = 1 << 20;

/// Far more than a stream's, so that replies that are read slowly hold up no others. h2 also sizes its allowance for
/// small unread frames by this, and with less it drops a connection whose event stream runs ahead of its reader.
const CONNECTION_WINDOW: u32 = 1 << 30;

/// A user's change to reqwest's settings.
type Adjustment = Box<dyn Fn(reqwest::ClientBuilder) -> reqwest::ClientBuilder + Send + Sync>;

/// What a `ClientBuilder` was told, not yet checked.
#[derive(Default)]
pub(crate) struct NetworkSettings {
    pub roots: Vec<Vec<u8>>,
    pub proxy: ProxySetting,
    pub adjustments: Vec<Adjustment>,
    pub stand_ins: Vec<(String, Socket)>,
    pub identities: Vec<(String, Vec<u8>)>,
    pub offline: bool,
}

#[derive(Default)]
pub(crate) struct Network {
    extra_roots: Vec<CertificateDer<'static>>,
    proxies: Proxies,
    adjustments: Vec<Adjustment>,
    stand_ins: Vec<(Arc<Host>, Socket)>,
    identities: Vec<(Host, Arc<CertifiedKey>)>,
    offline: bool,
    /// Loaded on first use, so that a client of pinned hosts needs no system roots.
    roots: OnceLock<Result<Arc<dyn ServerCertVerifier>, rustls::Error>>,
    /// Few, since they come from the tools' policies and never from a call.
    pools: Mutex<Vec<Arc<Pool>>>,
}

/// What the connections of a pool have in common. A pooled connection is not checked again, so kinds share none.
#[derive(PartialEq)]
struct PoolKey {
    route: Route,
    is_plain: bool,
    pin: Option<Fingerprint>,
    /// The client certificate, by its position.
    identity: Option<usize>,
    is_blocking: bool,
}

struct Pool {
    kind: PoolKey,
    client: reqwest::Client,
    /// How many replies have started to arrive.
    replies: AtomicUsize,
}

/// A request that has no reply yet. If its call times out and the whole pool was silent meanwhile, the pool
/// is dropped: an HTTP/2 connection that has died without a word would otherwise take every later call.
struct Unanswered<'a> {
    network: &'a Network,
    pool: Arc<Pool>,
    replies_before: usize,
    deadline: &'a Deadline,
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if self.pool.replies.load(Ordering::Relaxed) == self.replies_before && self.deadline.left().is_zero() {
            lock(&self.network.pools).retain(|pool| !Arc::ptr_eq(pool, &self.pool));
        }
    }
}

/// How a host becomes a connection.
#[derive(Clone, PartialEq)]
enum Route {
    Direct(Reach),
    Proxy(ProxyServer),
    StandIn { host: Arc<Host>, address: SocketAddr, disguised: bool },
    Unix(PathBuf),
}

impl Network {
    pub(in crate::egress) fn send<'a>(&'a self, mut outgoing: Outgoing<'a>) -> Sending<'a> {
        let port = outgoing.request.url.port_or_known_default().unwrap_or_default();
        let route = match self.stand_in(outgoing.host, port) {
            Err(refusal) => return Box::pin(std::future::ready(Err(refusal.into()))),
            Ok(Some((host, Socket::Tcp(address)))) => {
                let disguised = disguise(&mut outgoing.request, host);
                Route::StandIn { host: Arc::clone(host), address: *address, disguised }
            }
            Ok(Some((_, Socket::Unix(path)))) => Route::Unix(path.clone()),
            Ok(None) => match self.proxies.for_url(&outgoing.request.url, outgoing.host) {
                Some(proxy) => return Box::pin(self.send_by_proxy(outgoing, port, proxy)),
                None => Route::Direct(outgoing.reach.clone()),
            },
        };
        self.execute(outgoing, route)
    }

    /// The proxy makes the connection, so the most that can be done is to refuse what is visibly wrong.
    async fn send_by_proxy(
        &self,
        outgoing: Outgoing<'_>,
        port: u16,
        proxy: ProxyServer,
    ) -> Result<http::Response<Body>, SendFailure> {
        let is_loopback = |address: &SocketAddr| address.ip().to_canonical().is_loopback();
        let route =
            match tokio::time::timeout(LOOKUP_BEFORE_PROXY, self.look_up(outgoing.host, port, outgoing.reach)).await {
                Ok(Err(refusal @ Error::Refused(_))) => return Err(refusal.into()),
                Ok(Ok(addresses)) if !proxy.takes_loopback && addresses.iter().all(is_loopback) => {
                    Route::Direct(outgoing.reach.clone())
                }
                _ => Route::Proxy(proxy),
            };
        self.execute(outgoing, route).await
    }

    pub fn new(settings: NetworkSettings) -> Result<Self, String> {
        let mut network = Self {
            offline: settings.offline,
            proxies: Proxies::new(settings.proxy)?,
            adjustments: settings.adjustments,
            extra_roots: Vec::new(),
            stand_ins: Vec::new(),
            identities: Vec::new(),
            roots: OnceLock::new(),
            pools: Mutex::default(),
        };
        for pem in &settings.roots {
            let roots: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default();
            if roots.is_empty() || roots.iter().any(|root| rustls::RootCertStore::empty().add(root.clone()).is_err()) {
                return Err("a root is not a certificate in PEM form".into());
            }
            network.extra_roots.extend(roots);
        }
        let parse = |host: &str| Host::parse(host).ok_or_else(|| format!("`{host}` is not a host name or address"));
        for (host, address) in settings.stand_ins {
            network.stand_ins.push((parse(&host)?.into(), address));
        }
        for (host, pem) in settings.identities {
            let identity = tls::identity(&pem).map_err(|problem| format!("the identity for {host} {problem}"))?;
            network.identities.push((parse(&host)?, identity));
        }
        Ok(network)
    }

    /// The address that stands in for `host`. An offline client also reaches a stand-in by its own address.
    fn stand_in(&self, host: &Host, port: u16) -> Result<Option<&(Arc<Host>, Socket)>, Error> {
        let is_there = |(_, socket): &(_, Socket)| match socket {
            Socket::Tcp(own) => *host == Host::Address(own.ip()) && port == own.port(),
            Socket::Unix(_) => false,
        };
        match self.stand_ins.iter().rfind(|(own, _)| **own == *host) {
            None if self.offline && !self.stand_ins.iter().any(is_there) => {
                Err(Error::Refused(format!("the client is offline, and {host} has no stand-in")))
            }
            found => Ok(found),
        }
    }

    pub(super) async fn look_up(&self, host: &Host, port: u16, reach: &Reach) -> Result<Vec<SocketAddr>, Error> {
        match (self.stand_in(host, port)?, host) {
            (Some((_, Socket::Tcp(address))), _) => Ok(vec![*address]),
            (Some(_), _) => Err(Error::Refused(format!("{host} is a Unix socket, which takes only HTTP"))),
            (None, Host::Address(address)) => Ok(vec![(*address, port).into()]),
            (None, Host::Name(name)) => {
                reach.resolve(name, port, SYSTEM).await.map_err(|cause| failure(host, &*cause).error)
            }
        }
    }

    fn execute<'a>(&'a self, outgoing: Outgoing<'a>, route: Route) -> Sending<'a> {
        let Outgoing { request, host, reach, pin, deadline } = outgoing;
        let identity = self.identities.iter().rposition(|(own, _)| own == host);
        let pool =
            match self.pool(PoolKey { route, is_plain: reach.is_plain, pin, identity, is_blocking: is_blocking() }) {
                Ok(pool) => pool,
                Err(cause) => return Box::pin(std::future::ready(Err(failure(host, &*cause).error.into()))),
            };
        let (replies_before, response) =
            (pool.replies.load(Ordering::Relaxed), pool.client.execute(for_reqwest(request)));
        let waiting = Unanswered { network: self, replies_before, pool, deadline };
        Box::pin(response.map(move |response| {
            // The closure takes all of it, and so drops it with the future.
            let waiting = &waiting;
            let response = response.map_err(|cause| network_failure(host, cause))?;
            waiting.pool.replies.fetch_add(1, Ordering::Relaxed);
            Ok(http::Response::<reqwest::Body>::from(response).map(Body::from_network))
        }))
    }

    fn pool(&self, kind: PoolKey) -> Result<Arc<Pool>, BoxError> {
        let mut pools = lock(&self.pools);
        if let Some(pool) = pools.iter().find(|pool| pool.kind == kind) {
            return Ok(Arc::clone(pool));
        }
        let pool = Arc::new(Pool { client: self.new_pool(&kind)?, kind, replies: AtomicUsize::new(0) });
        pools.push(Arc::clone(&pool));
        Ok(pool)
    }

    fn tls(&self, kind: &PoolKey) -> Result<rustls::ClientConfig, BoxError> {
        let real_name = match &kind.route {
            Route::StandIn { host, disguised: true, .. } => Some(ServerName::try_from(host.as_rule().to_string())?),
            _ => None,
        };
        let http2 = real_name.is_none();
        let roots = || self.roots.get_or_init(|| tls::roots(self.extra_roots.clone())).clone();
        let trust = match kind.pin {
            Some(pin) => Trust::Pin(pin),
            None => Trust::Roots(roots()?, real_name),
        };
        let identity = kind.identity.map(|index| Arc::clone(&self.identities[index].1));
        let proxy_roots = kind.route.has_tls_proxy().then(roots).transpose()?;
        Ok(tls::config(trust, identity, proxy_roots, http2)?)
    }

    #[cold]
    fn new_pool(&self, kind: &PoolKey) -> Result<reqwest::Client, BoxError> {
        let builder = reqwest::Client::builder()
            .user_agent(HeaderValue::from_static(USER_AGENT))
            .default_headers(HeaderMap::from_iter([(ACCEPT_ENCODING, coding::DECODED)]))
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_max_idle_per_host(MOST_IDLE)
            // This finds a dead connection in a pool that other hosts keep busy.
            .http2_keep_alive_interval(Duration::from_secs(15))
            .http2_keep_alive_timeout(Duration::from_secs(10))
            .http2_initial_stream_window_size(STREAM_WINDOW)
            .http2_initial_connection_window_size(CONNECTION_WINDOW);
        // The policy rests on these, so they come after the user's own.
        let builder = (self.adjustments.iter().fold(builder, |builder, adjust| adjust(builder)))
            .tls_backend_preconfigured(if kind.is_plain { tls::unused()? } else { self.tls(kind)? })
            .https_only(!kind.is_plain)
            .redirect(reqwest::redirect::Policy::none())
            .referer(false)
            // Another crate's features could switch these on.
            .no_gzip()
            .no_brotli()
            .no_zstd()
            .no_deflate()
            .no_proxy();
        let builder = match &kind.route {
            Route::Proxy(proxy) if proxy.speaks_tls() => {
                builder.proxy(proxy.for_reqwest()?).connector_layer(tower::layer::layer_fn(ProxyFirst))
            }
            Route::Proxy(proxy) => builder.proxy(proxy.for_reqwest()?),
            #[cfg(unix)]
            Route::Unix(path) => builder.unix_socket(path.clone()),
            _ => builder.dns_resolver(kind.route.clone()),
        };
        Ok(builder.build()?)
    }
}

fn for_reqwest(attempt: Attempt) -> reqwest::Request {
    let mut request = reqwest::Request::new(attempt.method, attempt.url);
    *request.headers_mut() = attempt.headers;
    *request.body_mut() = attempt.body.for_network();
    request
}

/// reqwest skips the resolver for an address, and overrides its port with the URL's. For such a URL this
/// names the real host in a header instead, which works over HTTP/1.1.
fn disguise(request: &mut Attempt, host: &Host) -> bool {
    if request.url.port().is_none() && matches!(host, Host::Name(_)) {
        return false;
    }
    if let Ok(authority) = HeaderValue::from_str(&request.url[Position::BeforeHost..Position::AfterPort]) {
        request.headers.insert(HOST, authority);
    }
    // Neither can fail on an http or https URL.
    _ = request.url.set_port(None);
    if matches!(host, Host::Address(_)) {
        _ = request.url.set_host(Some("stand-in.invalid"));
    }
    true
}

impl Route {
    fn has_tls_proxy(&self) -> bool {
        matches!(self, Self::Proxy(proxy) if proxy.speaks_tls())
    }
}

impl Resolve for Route {
    fn resolve(&self, name: Name) -> Resolving {
        let route = self.clone();
        Box::pin(async move {
            let addresses = match route {
                Self::Direct(reach) => reach.resolve(name.as_str(), 0, SYSTEM).await?,
                Self::StandIn { address, .. } => vec![address],
                Self::Proxy(_) | Self::Unix(_) => Vec::new(),
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
