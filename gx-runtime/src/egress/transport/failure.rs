//! Why a request got no reply, or a body broke off.

use std::{fmt, io};

use gx_core::host::Host;

use crate::egress::transport::tls;
use crate::error::{Error, TransportError};

/// Layers are given it as their error.
#[derive(Debug, Clone)]
pub(in crate::egress) struct SendFailure {
    pub error: Error,
    pub recovery: Recovery,
}

/// Whether another attempt may go better.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::egress) enum Recovery {
    None,
    /// The connection broke, perhaps after the server had the request.
    Broken,
    NeverConnected,
}

impl From<Error> for SendFailure {
    fn from(error: Error) -> Self {
        Self { error, recovery: Recovery::None }
    }
}

impl fmt::Display for SendFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for SendFailure {}

/// What the resolver says of a name whose addresses are all out of reach.
#[derive(Debug)]
pub(in crate::egress) struct AddressRefused(pub &'static str);

impl fmt::Display for AddressRefused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for AddressRefused {}

/// Describes a failure by its root cause alone. The layers above it say nothing more, and may print the URL.
pub(in crate::egress) fn failure(host: &Host, mut cause: &(dyn std::error::Error + 'static)) -> SendFailure {
    let has_timed_out = is_timeout(cause);
    let mut kind = io::ErrorKind::Other;
    loop {
        let io = cause.downcast_ref::<io::Error>();
        kind = io.map_or(kind, io::Error::kind);
        // `io::Error::source` skips the error that it wraps.
        match io.and_then(|error| Some(error.get_ref()? as _)).or_else(|| cause.source()) {
            Some(inner) if !cause.is::<rustls::Error>() => cause = inner,
            _ => break,
        }
    }
    if let Some(refusal) = cause.downcast_ref::<AddressRefused>() {
        return Error::Refused(format!("{host} {refusal}")).into();
    }
    let kind = if has_timed_out { io::ErrorKind::TimedOut } else { kind };
    let tls = cause.downcast_ref::<rustls::Error>();
    let why = tls.map_or_else(|| cause.to_string(), tls::explain);
    let error = TransportError::caused(format!("the connection to {host} failed: {why}"), kind, cause.to_string());
    SendFailure {
        error: Error::Transport(error),
        recovery: if tls.is_some() { Recovery::None } else { Recovery::Broken },
    }
}

pub(super) fn network_failure(host: &Host, cause: reqwest::Error) -> SendFailure {
    let never_connected = cause.is_connect();
    let mut failure = failure(host, &cause.without_url());
    if never_connected && failure.recovery == Recovery::Broken {
        failure.recovery = Recovery::NeverConnected;
    }
    failure
}

/// Of a user's transport, only a refused connection shows that nothing was sent.
pub(super) fn service_failure(host: &Host, cause: &(dyn std::error::Error + 'static)) -> SendFailure {
    let is_refused = causes(cause)
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::ConnectionRefused);
    let failure = failure(host, cause);
    if is_refused { SendFailure { recovery: Recovery::NeverConnected, ..failure } } else { failure }
}

/// The transport's failure, if a layer has passed that on. A layer's own is final.
pub(super) fn layer_failure(cause: &(dyn std::error::Error + 'static)) -> SendFailure {
    causes(cause).find_map(|cause| cause.downcast_ref::<SendFailure>()).cloned().unwrap_or_else(|| {
        let kind = cause.downcast_ref::<io::Error>().map_or(io::ErrorKind::Other, io::Error::kind);
        let kind = if is_timeout(cause) { io::ErrorKind::TimedOut } else { kind };
        Error::Transport(TransportError::caused(format!("a layer failed: {cause}"), kind, cause.to_string())).into()
    })
}

/// The timers of reqwest and tower have errors of their own.
fn is_timeout(error: &(dyn std::error::Error + 'static)) -> bool {
    causes(error).any(|cause| {
        cause.is::<tower::timeout::error::Elapsed>() || cause.downcast_ref().is_some_and(reqwest::Error::is_timeout)
    })
}

fn causes<'e>(
    error: &'e (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'e (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |error| error.source())
}
