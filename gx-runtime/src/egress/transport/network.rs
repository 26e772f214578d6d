//! Connections: one pool for each combination of certificates and permitted addresses.

use std::net::SocketAddr;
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
use crate::egress::policy::reach::{BoxError, Reach, SYSTEM};
use crate::egress::transport::coding;
use crate::egress::transport::failure::failure;
use crate::egress::transport::outgoing::{Outgoing, Sending, Transport};
use crate::egress::transport::tls::{self, Trust};
use crate::error::Error;
use crate::request::USER_AGENT;
use crate::task::sync::{BoxFuture, lock};

/// Short of the default timeout, so that an address that drops packets leaves time for the next and for a retry.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Over HTTP/1.1, each burst of calls opens more connections than it ends up using.
const MOST_IDLE: usize = 256;

/// How much of one HTTP/2 reply may wait to be read.
const STREAM_WINDOW: u32 = 1 << 20;

/// Far more than a stream's, so that replies that are read slowly hold up no others. h2 also sizes its allowance for
/// small unread frames by this, and with less it drops a connection whose event stream runs ahead of its reader.
const CONNECTION_WINDOW: u32 = 1 << 30;

/// What a `ClientBuilder` was told, not yet checked.
#[derive(Default)]
pub(crate) struct NetworkSettings {
    pub roots: Vec<Vec<u8>>,
    pub proxy: Option<String>,
    pub stand_ins: Vec<(String, SocketAddr)>,
    pub identities: Vec<(String, Vec<u8>)>,
    pub offline: bool,
}

#[derive(Default)]
pub(crate) struct Network {
    extra_roots: Vec<CertificateDer<'static>>,
    proxy: Option<reqwest::Proxy>,
    stand_ins: Vec<(Arc<Host>, SocketAddr)>,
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
    way: Way,
    is_plain: bool,
    pin: Option<Fingerprint>,
    /// The client certificate, by its position.
    identity: Option<usize>,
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
enum Way {
    Direct(Reach),
    Proxy,
    StandIn { host: Arc<Host>, address: SocketAddr, disguised: bool },
}

impl Transport for Network {
    fn send<'a>(&'a self, mut outgoing: Outgoing<'a>) -> Sending<'a> {
        let port = outgoing.request.url().port_or_known_default().unwrap_or_default();
        match self.stand_in(outgoing.host, port) {
            Err(refusal) => Box::pin(std::future::ready(Err(refusal.into()))),
            Ok(Some((host, address))) => {
                let disguised = disguise(&mut outgoing.request, host);
                self.execute(outgoing, Way::StandIn { host: Arc::clone(host), address: *address, disguised })
            }
            // A proxy could carry plain HTTP to any address.
            Ok(None) if self.proxy.is_none() || outgoing.reach.is_plain => {
                let way = Way::Direct(outgoing.reach.clone());
                self.execute(outgoing, way)
            }
            // The proxy makes the connection, so the most that can be done is to refuse what is visibly wrong.
            Ok(None) => Box::pin(async move {
                match self.look_up(outgoing.host, port, outgoing.reach).await {
                    Err(refusal @ Error::Refused(_)) => Err(refusal.into()),
                    _ => self.execute(outgoing, Way::Proxy).await,
                }
            }),
        }
    }

    fn addresses<'a>(
        &'a self,
        host: &'a Host,
        port: u16,
        reach: &'a Reach,
    ) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>> {
        Box::pin(self.look_up(host, port, reach))
    }
}

impl Network {
    pub fn new(settings: NetworkSettings) -> Result<Self, String> {
        let mut network = Self { offline: settings.offline, ..Self::default() };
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
        // The URL may hold a password, so the message leaves it out.
        let proxy = settings.proxy.map(reqwest::Proxy::all).transpose();
        network.proxy = proxy.map_err(|_| "the proxy's URL cannot be read")?;
        Ok(network)
    }

    /// The address that stands in for `host`. An offline client also reaches a stand-in by its own address.
    fn stand_in(&self, host: &Host, port: u16) -> Result<Option<&(Arc<Host>, SocketAddr)>, Error> {
        let is_there = |(_, own): &(_, SocketAddr)| *host == Host::Address(own.ip()) && port == own.port();
        match self.stand_ins.iter().rfind(|(own, _)| **own == *host) {
            None if self.offline && !self.stand_ins.iter().any(is_there) => {
                Err(Error::Refused(format!("the client is offline, and {host} has no stand-in")))
            }
            found => Ok(found),
        }
    }

    async fn look_up(&self, host: &Host, port: u16, reach: &Reach) -> Result<Vec<SocketAddr>, Error> {
        match (self.stand_in(host, port)?, host) {
            (Some((_, address)), _) => Ok(vec![*address]),
            (None, Host::Address(address)) => Ok(vec![(*address, port).into()]),
            (None, Host::Name(name)) => {
                reach.resolve(name, port, SYSTEM).await.map_err(|cause| failure(host, &*cause).error)
            }
        }
    }

    fn execute<'a>(&'a self, outgoing: Outgoing<'a>, way: Way) -> Sending<'a> {
        let Outgoing { request, host, reach, pin, deadline } = outgoing;
        let identity = self.identities.iter().rposition(|(own, _)| own == host);
        let pool = match self.pool(PoolKey { way, is_plain: reach.is_plain, pin, identity }) {
            Ok(pool) => pool,
            Err(cause) => return Box::pin(std::future::ready(Err(failure(host, &*cause).error.into()))),
        };
        let (replies_before, response) = (pool.replies.load(Ordering::Relaxed), pool.client.execute(request));
        let waiting = Unanswered { network: self, replies_before, pool, deadline };
        Box::pin(response.map(move |response| {
            // The closure takes all of it, and so drops it with the future.
            let waiting = &waiting;
            let response = response.map_err(|cause| failure(host, &cause.without_url()))?;
            waiting.pool.replies.fetch_add(1, Ordering::Relaxed);
            Ok(response)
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
        let real_name = match &kind.way {
            Way::StandIn { host, disguised: true, .. } => Some(ServerName::try_from(host.as_rule().to_string())?),
            _ => None,
        };
        let http2 = real_name.is_none();
        let trust = match kind.pin {
            Some(pin) => Trust::Pin(pin),
            None => Trust::Roots(self.roots.get_or_init(|| tls::roots(self.extra_roots.clone())).clone()?, real_name),
        };
        Ok(tls::config(trust, kind.identity.map(|index| Arc::clone(&self.identities[index].1)), http2)?)
    }

    #[cold]
    fn new_pool(&self, kind: &PoolKey) -> Result<reqwest::Client, BoxError> {
        let builder = reqwest::Client::builder()
            .tls_backend_preconfigured(if kind.is_plain { tls::unused()? } else { self.tls(kind)? })
            .https_only(!kind.is_plain)
            .redirect(reqwest::redirect::Policy::none())
            .referer(false)
            .user_agent(HeaderValue::from_static(USER_AGENT))
            .default_headers(HeaderMap::from_iter([(ACCEPT_ENCODING, coding::DECODED)]))
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_max_idle_per_host(MOST_IDLE)
            // This finds a dead connection in a pool that other hosts keep busy.
            .http2_keep_alive_interval(Duration::from_secs(15))
            .http2_keep_alive_timeout(Duration::from_secs(10))
            .http2_initial_stream_window_size(STREAM_WINDOW)
            .http2_initial_connection_window_size(CONNECTION_WINDOW)
            // Another crate's features could switch these on.
            .no_gzip()
            .no_brotli()
            .no_zstd()
            .no_deflate()
            .no_proxy();
        let builder = match (&kind.way, &self.proxy) {
            (Way::Proxy, Some(proxy)) => builder.proxy(proxy.clone()),
            _ => builder.dns_resolver(kind.way.clone()),
        };
        Ok(builder.build()?)
    }
}

/// reqwest skips the resolver for an address, and overrides its port with the URL's. For such a URL this
/// names the real host in a header instead, which works over HTTP/1.1.
fn disguise(request: &mut reqwest::Request, host: &Host) -> bool {
    if request.url().port().is_none() && matches!(host, Host::Name(_)) {
        return false;
    }
    if let Ok(authority) = HeaderValue::from_str(&request.url()[Position::BeforeHost..Position::AfterPort]) {
        request.headers_mut().insert(HOST, authority);
    }
    // Neither can fail on an http or https URL.
    _ = request.url_mut().set_port(None);
    if matches!(host, Host::Address(_)) {
        _ = request.url_mut().set_host(Some("stand-in.invalid"));
    }
    true
}

impl Resolve for Way {
    fn resolve(&self, name: Name) -> Resolving {
        let way = self.clone();
        Box::pin(async move {
            let addresses = match way {
                Self::Direct(reach) => reach.resolve(name.as_str(), 0, SYSTEM).await?,
                Self::StandIn { address, .. } => vec![address],
                Self::Proxy => Vec::new(),
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
