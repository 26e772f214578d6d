//! The refresh grant, which must never lose a replaced token or use one twice.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::client::{OAuthClient, Token};
use super::endpoint::Endpoint;
use super::store::{SharedStore, StoreError, TokenId};
use crate::egress::attempt::deadline::Deadline;
use crate::egress::transport::tls::fingerprint;
use crate::error::Error;
use crate::redact::{Redactor, Secret};
use crate::task::sync::lock;

/// How long past the tool's timeout an answer is waited for, since it may hold the only valid refresh token.
const GRACE: Duration = Duration::from_secs(10);

/// One grant's turn to be used, with the newest token if the store has yet to take it.
type Turn = Arc<tokio::sync::Mutex<Option<String>>>;

/// Why no token came.
#[derive(Clone)]
pub(super) enum TokenFailure {
    /// A new refresh token is not in the store. No call may pass over that.
    Unsaved(Error),
    Other(Error),
}

impl From<Error> for TokenFailure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

pub(super) struct Refresher {
    store: SharedStore,
    /// The grants that are in use or hold an unsaved token, by the key of their [`TokenId`].
    turns: Mutex<HashMap<String, (TokenId, Turn)>>,
}

impl Refresher {
    pub fn new(store: SharedStore) -> Self {
        Self { store, turns: Mutex::default() }
    }

    /// Renews `client`'s token. `name` and `first` are those of the refresh token that was looked up.
    pub async fn renew(
        &self,
        client: &OAuthClient,
        name: &'static str,
        first: &str,
        endpoint: &Endpoint,
    ) -> Result<Token, TokenFailure> {
        let digest = fingerprint([client.url.as_str(), &client.id, first].join("\0").as_bytes());
        let key = digest.0.iter().map(|byte| format!("{byte:02x}")).collect();
        let id = TokenId { key, name, caller: client.caller.clone() };
        let (turn, waiting) = (self.turn(&id), Deadline::new(endpoint.timeout));
        let mut unsaved = waiting.bound(async { Ok(turn.lock().await) }).await?;
        let _locked =
            waiting.bound(async { self.store.lock(&id).await.map_err(failed(name, "locked", first)) }).await?;
        // Until the store takes the last one, another would be lost as well.
        self.save(&id, &mut unsaved, &waiting).await.map_err(TokenFailure::Unsaved)?;
        let stored = waiting.bound(async { self.store.load(&id).await.map_err(failed(name, "read", first)) }).await?;
        let used = stored.as_deref().map(str::trim).filter(|own| !own.is_empty()).unwrap_or(first);

        let patient = Deadline::new(endpoint.timeout + GRACE);
        let answer = patient.bound(endpoint.ask(client, Some(used), &patient)).await?;
        *unsaved = answer.new_refresh_token().map(str::to_owned);
        patient.restart();
        self.save(&id, &mut unsaved, &patient).await.map_err(TokenFailure::Unsaved)?;
        Ok(answer.token()?)
    }

    /// Offers the store each token that it has failed to take. A failure is logged.
    pub async fn save_held(&self) {
        let (turns, deadline) = (Vec::from_iter(lock(&self.turns).values().cloned()), Deadline::new(GRACE));
        for (id, turn) in turns {
            let Ok(mut unsaved) = turn.try_lock() else { continue };
            let Some(token) = unsaved.clone() else { continue };
            let locking = async { self.store.lock(&id).await.map_err(failed(id.name, "locked", &token)) };
            if let Ok(_locked) = deadline.bound(locking).await {
                _ = self.save(&id, &mut unsaved, &deadline).await;
            }
        }
    }

    fn turn(&self, id: &TokenId) -> Turn {
        let mut turns = lock(&self.turns);
        turns.retain(|_, (_, turn)| {
            Arc::strong_count(turn) > 1 || turn.try_lock().is_ok_and(|unsaved| unsaved.is_some())
        });
        Arc::clone(&turns.entry(id.key.clone()).or_insert_with(|| (id.clone(), Turn::default())).1)
    }

    async fn save(&self, id: &TokenId, unsaved: &mut Option<String>, deadline: &Deadline) -> Result<(), Error> {
        if let Some(token) = unsaved {
            deadline
                .bound(async { self.store.save(id, token).await.map_err(failed(id.name, "written", token)) })
                .await?;
        }
        *unsaved = None;
        Ok(())
    }
}

/// Logs why the store failed, without `token`, and gives an error that is fit for a model.
fn failed(name: &'static str, verb: &'static str, token: &str) -> impl FnOnce(StoreError) -> Error {
    move |cause| {
        let cause = Redactor::new([Secret::key(name, token)]).message(&cause.to_string());
        tracing::error!(key = name, "the token store could not be {verb}: {cause}");
        Error::MissingKey { name: name.into(), problem: format!("cannot be used: the token store could not be {verb}") }
    }
}
