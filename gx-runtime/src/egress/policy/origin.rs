//! A URL that gx may send to, and its scheme, host and port.

use std::fmt;

use gx_core::host::Host;
use url::Url;

use crate::error::Error;
use crate::request::LONGEST_URL;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::egress) struct Origin {
    /// `http`, and not `https`.
    pub is_plain: bool,
    pub host: Host,
    pub port: u16,
}

impl Origin {
    /// The URL without its fragment, and its origin.
    pub fn of(url: Result<Url, url::ParseError>) -> Result<(Url, Self), Error> {
        let mut url = url.map_err(|error| Error::Refused(format!("the URL cannot be read ({error})")))?;
        let (is_plain, usual_port) = match url.scheme() {
            "https" => (false, 443),
            "http" => (true, 80),
            _ => return Err(Error::Refused("the URL does not start with https://".into())),
        };
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Refused("the URL holds a user name or password".into()));
        }
        if url.as_str().len() > LONGEST_URL {
            return Err(Error::Refused(format!("the URL is longer than {LONGEST_URL} bytes")));
        }
        url.set_fragment(None);
        let host = Host::of(&url).ok_or_else(|| Error::Refused("the URL's host is not a name or an address".into()))?;
        let port = url.port().unwrap_or(usual_port);
        Ok((url, Self { is_plain, host, port }))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.is_plain { "http" } else { "https" }, self.host)?;
        match (self.is_plain, self.port) {
            (true, 80) | (false, 443) => Ok(()),
            (_, port) => write!(f, ":{port}"),
        }
    }
}
