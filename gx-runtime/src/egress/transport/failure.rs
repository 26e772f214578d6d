//! Why a request got no reply, or a body broke off.

use std::{fmt, io};

use gx_core::host::Host;

use crate::egress::transport::tls;
use crate::error::{Error, TransportError};

pub(in crate::egress) struct SendFailure {
    pub error: Error,
    /// The connection failed in a way that may pass.
    pub transient: bool,
}

impl From<Error> for SendFailure {
    fn from(error: Error) -> Self {
        Self { error, transient: false }
    }
}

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
    let tls = cause.downcast_ref::<rustls::Error>();
    let why = tls.map_or_else(|| cause.to_string(), tls::explain);
    let error = TransportError::caused(format!("the connection to {host} failed: {why}"), kind, cause.to_string());
    SendFailure { error: Error::Transport(error), transient: tls.is_none() }
}
