//! One entry of `secrets`.

use super::sign_in::{ClientAuth, Jwt, KeyPlace, Login, OAuth2, Piece, SigV4, lookups};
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
    /// The key is a private key, and a JWT that it signs travels in its place.
    pub jwt: Option<&'a Jwt<'a>>,
}

impl<'a> Key<'a> {
    /// A key with these settings.
    pub const fn new(name: &'a str, hosts: &'a [HostRule<'a>], usage: KeyUse<'a>, optional: bool) -> Self {
        Self { name, hosts, usage, optional, jwt: None }
    }

    /// Whether requests to its hosts may hold the key itself. Otherwise they get a token or a signature.
    pub fn is_sent_itself(&self) -> bool {
        !self.buys_token() && !matches!(self.usage, KeyUse::SigV4(_))
    }

    /// Whether a token that is fetched or signed travels in its place.
    pub fn buys_token(&self) -> bool {
        self.jwt.is_some() || matches!(self.usage, KeyUse::OAuth2(_) | KeyUse::Login(_))
    }

    /// Whether anything is made of its value. A public client has none.
    pub fn has_value(&self) -> bool {
        let KeyUse::OAuth2(oauth) = self.usage else { return true };
        oauth.client_auth != ClientAuth::None || self.jwt.is_some() || oauth.has_key_in_fields()
    }

    /// The names that are looked up beside the key, and that leave with it. `gx.lock` holds them in this order.
    pub fn companions(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut further = Vec::new();
        match self.usage {
            KeyUse::Basic(pieces) => names.extend(lookups(pieces)),
            KeyUse::OAuth2(oauth) => {
                names.extend(lookups(oauth.client_id).chain(oauth.refresh_token));
                further.extend(oauth.fields.iter().flat_map(|(_, pieces)| lookups(pieces)));
            }
            KeyUse::Login(login) => names.extend(login.lookups),
            KeyUse::SigV4(signing) => {
                let texts = [signing.key_id, signing.service, signing.region];
                names.extend(texts.into_iter().flat_map(lookups).chain(signing.session_token));
            }
            _ => {}
        }
        further.extend(self.jwt.into_iter().flat_map(Jwt::lookups));
        for name in further {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether the value of its companion `name` is hidden like the key's. A user name or a region is ordinary data.
    pub fn hides(&self, name: &str) -> bool {
        match self.usage {
            KeyUse::OAuth2(oauth) if oauth.refresh_token == Some(name) => true,
            KeyUse::OAuth2(oauth) if lookups(oauth.client_id).any(|own| own == name) => false,
            KeyUse::SigV4(signing) => signing.session_token == Some(name),
            KeyUse::Basic(pieces) => {
                let colon = pieces.iter().position(|piece| matches!(piece, Piece::Text(text) if text.contains(':')));
                lookups(&pieces[colon.unwrap_or(pieces.len())..]).any(|own| own == name)
            }
            _ => names_secret(name),
        }
    }
}

/// Whether `name` says that its value is a secret: `APP_PASSWORD` does, and `KEY_ID` and `TOKEN_URL` do not.
fn names_secret(name: &str) -> bool {
    const WORDS: [&str; 7] = ["PASS", "PWD", "PIN", "CODE", "JWT", "ASSERTION", "PAT"];
    const PARTS: [&str; 8] = ["SECRET", "PASSW", "PASSPHRASE", "PASSCODE", "TOKEN", "KEY", "CREDENTIAL", "TOTP"];
    let is_secret = |word: &str| WORDS.contains(&word) || PARTS.iter().any(|part| word.contains(part));
    !names_label(name) && name.split('_').any(is_secret) || names_one_time_code(name)
}

/// Whether `name` says that its value is a secret that changes from one login to the next.
pub fn names_one_time_code(name: &str) -> bool {
    !names_label(name) && name.split('_').any(|word| ["OTP", "TOTP", "MFA", "2FA"].contains(&word))
}

fn names_label(name: &str) -> bool {
    matches!(name.rsplit('_').next(), Some("ID" | "URL" | "HOST" | "NAME" | "USER" | "USERNAME" | "REALM"))
}

/// How a key travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyUse<'a> {
    /// In the header with this name, between these two texts.
    Header(&'a str, &'a str, &'a str),
    /// In the query parameter with this name.
    Query(&'a str),
    /// As Basic credentials, made of these pieces.
    Basic(&'a [Piece<'a>]),
    /// To an OAuth 2 server, for a bearer token.
    OAuth2(&'a OAuth2<'a>),
    /// In a login request, for a token.
    Login(&'a Login<'a>),
    /// It signs each request, by AWS Signature Version 4.
    SigV4(&'a SigV4<'a>),
    /// Only where a placeholder stands.
    Placeholder,
    /// The tool's code reads it.
    PassIn,
}

impl<'a> KeyUse<'a> {
    /// Where the key goes, or the token that stands for it.
    pub fn place(self) -> Option<KeyPlace<'a>> {
        match self {
            Self::Header(name, before, after) => Some(KeyPlace::Header(name, before, after)),
            Self::Query(name) => Some(KeyPlace::Query(name)),
            Self::Basic(_) => Some(KeyPlace::BASIC),
            Self::OAuth2(_) => Some(KeyPlace::BEARER),
            Self::Login(login) => Some(login.place),
            Self::SigV4(_) => Some(KeyPlace::Header("Authorization", "AWS4-HMAC-SHA256 ", "")),
            Self::Placeholder | Self::PassIn => None,
        }
    }

    /// The header that the key fills, if it fills one.
    pub fn header(self) -> Option<&'a str> {
        if let KeyPlace::Header(name, ..) = self.place()? { Some(name) } else { None }
    }

    /// The query parameter that the key fills, if it fills one.
    pub fn parameter(self) -> Option<&'a str> {
        if let KeyPlace::Query(name) = self.place()? { Some(name) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_whether_it_is_a_secret() {
        for name in ["APP_PASSWORD", "DB_PASS", "CLIENT_SECRET", "APIKEY", "MFA_CODE", "SUBJECT_TOKEN", "USER_PIN"] {
            assert!(names_secret(name), "{name}");
        }
        for name in ["USER", "KEY_ID", "TOKEN_URL", "KEYCLOAK_USER", "SHIPPING_EMAIL", "COMPASS_TENANT"] {
            assert!(!names_secret(name), "{name}");
        }
        assert!(names_secret("APP_2FA") && names_one_time_code("APP_2FA") && !names_one_time_code("MFA_USER"));
    }
}
