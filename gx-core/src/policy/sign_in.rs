//! The ways to sign in that take more than sending a key.

use super::setting::UrlSetting;

/// Where a key or a token stands in a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum KeyPlace<'a> {
    /// In the header with this name, between these two texts.
    Header(&'a str, &'a str, &'a str),
    /// In the query parameter with this name.
    Query(&'a str),
}

impl KeyPlace<'_> {
    /// `Authorization: Bearer …`
    pub const BEARER: Self = Self::Header("Authorization", "Bearer ", "");
    /// `Authorization: Basic …`
    pub const BASIC: Self = Self::Header("Authorization", "Basic ", "");
}

/// A piece of a text that is put together when the program runs, such as `client_id`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece<'a> {
    /// Text as it stands.
    Text(&'a str),
    /// `{value}`: the key itself, or the JWT that it signs.
    Value,
    /// `{NAME}`: a value that is looked up like a key.
    Lookup(&'a str),
}

pub(super) fn lookups<'a>(pieces: &'a [Piece<'a>]) -> impl Iterator<Item = &'a str> {
    pieces.iter().filter_map(|piece| if let Piece::Lookup(name) = piece { Some(*name) } else { None })
}

/// The `oauth2` entry of a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OAuth2<'a> {
    /// Where tokens are fetched. Of these URLs, one that starts with `/` is a path on the base URL's origin.
    pub token_url: UrlSetting<'a>,
    /// Where a user gives consent in a browser.
    pub authorization_url: Option<UrlSetting<'a>>,
    /// Where the device grant starts.
    pub device_url: Option<UrlSetting<'a>>,
    /// The loopback address that `login` has the browser sent back to.
    pub redirect_uri: Option<&'a str>,
    /// The client's id. A grant by JWT or by password may have none.
    pub client_id: &'a [Piece<'a>],
    /// The scopes to ask for.
    pub scopes: &'a [&'a str],
    /// How the client shows who it is.
    pub client_auth: ClientAuth,
    /// The name of the first refresh token, for the refresh grant.
    pub refresh_token: Option<&'a str>,
    /// Further fields of each request to the server.
    pub fields: &'a [(&'a str, &'a [Piece<'a>])],
}

impl<'a> OAuth2<'a> {
    /// The client-credentials grant, with Basic credentials.
    pub const fn new(token_url: UrlSetting<'a>, client_id: &'a [Piece<'a>], scopes: &'a [&'a str]) -> Self {
        Self {
            token_url,
            authorization_url: None,
            device_url: None,
            redirect_uri: None,
            client_id,
            scopes,
            client_auth: ClientAuth::Basic,
            refresh_token: None,
            fields: &[],
        }
    }

    /// Whether its first token comes from a user's consent.
    pub fn needs_consent(&self) -> bool {
        self.authorization_url.is_some() || self.device_url.is_some()
    }

    /// Whether `{value}` stands in `fields`.
    pub fn has_key_in_fields(&self) -> bool {
        self.fields.iter().any(|(_, pieces)| pieces.contains(&Piece::Value))
    }

    /// The server's URLs, each with its key in the file.
    pub fn urls(&self) -> impl Iterator<Item = (&'static str, UrlSetting<'a>)> + use<'a> {
        let all = [
            ("token_url", Some(self.token_url)),
            ("authorization_url", self.authorization_url),
            ("device_url", self.device_url),
        ];
        all.into_iter().filter_map(|(key, url)| Some((key, url?)))
    }
}

/// `client_auth`
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClientAuth {
    /// Its id and secret are Basic credentials.
    Basic,
    /// Its id and secret are in the form.
    Body,
    /// A public client sends its id alone.
    None,
    /// It sends a JWT that the key signs.
    Jwt,
}

/// The `login` entry of a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Login<'a> {
    /// Where the token goes.
    pub place: KeyPlace<'a>,
    /// The statuses that say that the token has ended.
    pub renew_on: &'a [u16],
    /// The names that its request looks up beside the key.
    pub lookups: &'a [&'a str],
    /// A packed [`LoginPlan`](crate::plan::LoginPlan).
    #[doc(hidden)]
    pub plan: &'a str,
}

impl<'a> Login<'a> {
    #[doc(hidden)]
    pub const fn new(place: KeyPlace<'a>, renew_on: &'a [u16], lookups: &'a [&'a str], plan: &'a str) -> Self {
        Self { place, renew_on, lookups, plan }
    }
}

/// The `sigv4` entry of a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SigV4<'a> {
    /// The access key's id.
    pub key_id: &'a [Piece<'a>],
    /// The service's signing name, such as `s3`.
    pub service: &'a [Piece<'a>],
    /// The region.
    pub region: &'a [Piece<'a>],
    /// The name of the token that goes with a temporary key, and that need not be set.
    pub session_token: Option<&'a str>,
}

impl<'a> SigV4<'a> {
    /// The headers that signing writes, or would in a presigned URL.
    pub const HEADERS: [&'static str; 7] = [
        "X-Amz-Algorithm",
        "X-Amz-Content-Sha256",
        "X-Amz-Credential",
        "X-Amz-Date",
        "X-Amz-Security-Token",
        "X-Amz-Signature",
        "X-Amz-SignedHeaders",
    ];

    /// Signing with these settings.
    pub const fn new(
        key_id: &'a [Piece<'a>],
        service: &'a [Piece<'a>],
        region: &'a [Piece<'a>],
        session_token: Option<&'a str>,
    ) -> Self {
        Self { key_id, service, region, session_token }
    }
}

/// The `jwt` entry of a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Jwt<'a> {
    /// The algorithm that the key must be for. Without one, the key's kind decides.
    pub algorithm: Option<JwtAlgorithm>,
    /// Further members of the header, such as `kid`.
    pub header: &'a [(&'a str, Claim<'a>)],
    /// The claims.
    pub claims: &'a [(&'a str, Claim<'a>)],
    /// The seconds from `iat` to `exp`.
    pub lifetime: u64,
}

impl<'a> Jwt<'a> {
    /// A JWT with these settings.
    pub const fn new(
        algorithm: Option<JwtAlgorithm>,
        header: &'a [(&'a str, Claim<'a>)],
        claims: &'a [(&'a str, Claim<'a>)],
        lifetime: u64,
    ) -> Self {
        Self { algorithm, header, claims, lifetime }
    }

    pub(super) fn lookups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let members = self.header.iter().chain(self.claims);
        members.flat_map(|(_, claim)| lookups(if let Claim::Text(pieces) = claim { pieces } else { &[] }))
    }
}

/// The value of a claim, or of a member of a JWT's header.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Claim<'a> {
    /// A string.
    Text(&'a [Piece<'a>]),
    /// Any other JSON, as text.
    Json(&'a str),
}

/// How a JWT is signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JwtAlgorithm {
    /// With an RSA key.
    Rs256,
    /// With a P-256 key.
    Es256,
    /// With an Ed25519 key.
    EdDsa,
}

impl JwtAlgorithm {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Rs256, Self::Es256, Self::EdDsa];

    /// The value of `alg`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rs256 => "RS256",
            Self::Es256 => "ES256",
            Self::EdDsa => "EdDSA",
        }
    }
}
