//! OAuth 2 access tokens, by the client-credentials grant and by the refresh grant.

mod cache;
mod client;
mod endpoint;
mod refresh;
mod store;

pub(in crate::egress) use cache::Tokens;
pub(in crate::egress) use client::{OAuthClient, Token};
pub(in crate::egress) use endpoint::Endpoint;
pub(crate) use store::SharedStore;
pub use store::{StoreError, TokenId, TokenStore};
