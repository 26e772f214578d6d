//! Keys and URLs as a tool declares them. Nothing here holds the value of a key.

use crate::host::HostRule;

/// One entry of `secrets`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Key<'a> {
    /// The name, such as `GITHUB_TOKEN`.
    pub name: &'a str,
    /// The only hosts that the key is sent to. With none, it goes to its API's base URL and servers alone.
    pub hosts: &'a [HostRule<'a>],
    /// How it gets there.
    pub usage: KeyUse<'a>,
    /// Whether the call goes out without the key when it is not set.
    pub optional: bool,
}

impl<'a> Key<'a> {
    /// A key with these settings.
    pub const fn new(name: &'a str, hosts: &'a [HostRule<'a>], usage: KeyUse<'a>, optional: bool) -> Self {
        Self { name, hosts, usage, optional }
    }
}

/// How a key travels.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum KeyUse<'a> {
    /// In the header with this name, between these two texts.
    Header(&'a str, &'a str, &'a str),
    /// In the query parameter with this name.
    Query(&'a str),
    /// As Basic credentials, made of these pieces.
    Basic(&'a [Piece<'a>]),
    /// As the client secret that buys a bearer token.
    OAuth2(&'a OAuth2<'a>),
    /// Only where a placeholder stands.
    Placeholder,
    /// The tool's code reads it.
    PassIn,
}

impl<'a> KeyUse<'a> {
    /// The header that the key fills, if it fills one.
    pub fn header(self) -> Option<&'a str> {
        match self {
            Self::Header(name, ..) => Some(name),
            Self::Basic(_) | Self::OAuth2(_) => Some("Authorization"),
            Self::Query(_) | Self::Placeholder | Self::PassIn => None,
        }
    }
}

/// A piece of `basic` or `client_id`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Piece<'a> {
    /// Text as it stands.
    Text(&'a str),
    /// `{value}`: the key itself.
    Value,
    /// `{NAME}`: a value that is looked up like a key.
    Lookup(&'a str),
}

/// The `oauth2` entry of a key.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct OAuth2<'a> {
    /// Where tokens are fetched. One that starts with `/` is a path on the base URL's origin.
    pub token_url: UrlSetting<'a>,
    /// The client's id.
    pub client_id: &'a [Piece<'a>],
    /// The scopes to ask for.
    pub scopes: &'a [&'a str],
    /// `client_auth: body`: the client's id and secret go in the form, and not in Basic credentials.
    pub credentials_in_body: bool,
    /// The name of the first refresh token, for the refresh grant.
    pub refresh_token: Option<&'a str>,
}

impl<'a> OAuth2<'a> {
    /// A grant with these settings.
    pub const fn new(
        token_url: UrlSetting<'a>,
        client_id: &'a [Piece<'a>],
        scopes: &'a [&'a str],
        credentials_in_body: bool,
        refresh_token: Option<&'a str>,
    ) -> Self {
        Self { token_url, client_id, scopes, credentials_in_body, refresh_token }
    }
}

/// A URL that may be chosen at run time. At least one of the two is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct UrlSetting<'a> {
    /// The name under which it is looked up, like a key.
    pub from: Option<&'a str>,
    /// The URL where nothing is set under that name.
    pub default: Option<&'a str>,
}

impl<'a> UrlSetting<'a> {
    /// The URL under the name `from`, or else `default`.
    pub const fn new(from: Option<&'a str>, default: Option<&'a str>) -> Self {
        Self { from, default }
    }
}

/// Parses a base URL: a scheme, a host, and any port and path. The error says what is wrong, and never quotes `text`,
/// which may hold a password.
pub fn parse_base_url(text: &str) -> Result<url::Url, &'static str> {
    let text = text.trim();
    let has_scheme = |scheme: &str| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    if !has_scheme("https://") && !has_scheme("http://") {
        return Err("must start with https:// or http://");
    }
    if text.contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '{' | '}' | '\\')) {
        return Err("cannot hold a space, a brace or a backslash");
    }
    let url = url::Url::parse(text).ok().filter(|url| crate::host::Host::of(url).is_some());
    match url.ok_or("must have a valid host and port")? {
        url if !url.username().is_empty() || url.password().is_some() => Err("cannot hold a user name or password"),
        url if url.query().is_some() || url.fragment().is_some() => Err("cannot have a query or a fragment"),
        url => Ok(url),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_url_is_an_origin_and_a_path() {
        assert_eq!(parse_base_url(" HTTP://localhost:3000/git/\n").unwrap().as_str(), "http://localhost:3000/git/");
        for (text, word) in [
            ("localhost:3000", "http://"),
            ("ftp://a.example", "http://"),
            ("https://", "host"),
            ("https://a.example:99999", "port"),
            ("https://u:p@a.example", "password"),
            ("https://a.example/?a=1", "query"),
            ("https://a.example/#a", "fragment"),
            ("https://{region}.example", "brace"),
        ] {
            assert!(parse_base_url(text).unwrap_err().contains(word), "{text}");
        }
    }
}
