//! What carries one request, once the policy has admitted it and its keys are in it.

use std::net::SocketAddr;

use gx_core::host::{Fingerprint, Host};
use http::HeaderName;

use crate::egress::attempt::deadline::Deadline;
use crate::egress::policy::reach::Reach;
use crate::egress::transport::failure::SendFailure;
use crate::error::Error;
use crate::task::sync::BoxFuture;
use crate::tool::test_case::CannedReply;

/// One attempt at a request, and what its connection must satisfy. It has no `Debug`, on purpose.
pub(in crate::egress) struct Outgoing<'a> {
    pub request: reqwest::Request,
    pub host: &'a Host,
    pub reach: &'a Reach,
    pub pin: Option<Fingerprint>,
    pub deadline: &'a Deadline,
}

pub(in crate::egress) type Sending<'a> = BoxFuture<'a, Result<reqwest::Response, SendFailure>>;

pub(in crate::egress) trait Transport: Send + Sync {
    /// Sends one request, and follows nothing.
    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Sending<'a>;

    /// The addresses of `host` that a TCP connection may be opened to.
    fn addresses<'a>(
        &'a self,
        host: &'a Host,
        port: u16,
        reach: &'a Reach,
    ) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>>;

    /// Whether asking again could give another answer.
    fn may_recover(&self) -> bool {
        true
    }
}

impl Transport for &'static CannedReply {
    fn send<'a>(&'a self, _: Outgoing<'a>) -> Sending<'a> {
        let mut response = http::Response::new(self.body);
        *response.status_mut() = http::StatusCode::from_u16(self.status).unwrap_or_default();
        let header = |(name, value): &(&str, &str)| Some((name.parse::<HeaderName>().ok()?, value.parse().ok()?));
        response.headers_mut().extend(self.headers.iter().filter_map(header));
        Box::pin(std::future::ready(Ok(response.into())))
    }

    fn addresses<'a>(&'a self, _: &'a Host, _: u16, _: &'a Reach) -> BoxFuture<'a, Result<Vec<SocketAddr>, Error>> {
        Box::pin(std::future::ready(Err(Error::Refused("a test with a canned reply opens no connections".into()))))
    }

    fn may_recover(&self) -> bool {
        false
    }
}
