//! OAuth 2 access tokens, by the client-credentials grant and by the refresh grant.

mod cache;
mod client;
mod endpoint;
mod refresh;
mod store;

pub(super) use cache::Tokens;
pub(super) use client::{OAuthClient, Token};
pub(super) use endpoint::Endpoint;
pub(crate) use store::SharedStore;
pub use store::{StoreError, TokenId, TokenStore};
