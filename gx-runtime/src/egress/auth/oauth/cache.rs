//! Each caller's access tokens, fetched once however many calls wait for them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use tokio::time::Instant;

use super::client::{OAuthClient, Token};
use super::endpoint::Endpoint;
use super::refresh::{Refresher, TokenFailure};
use super::store::SharedStore;
use crate::egress::attempt::deadline::Deadline;
use crate::error::Error;
use crate::task::sync::lock;

/// Past this many, the token that has gone unused for longest is forgotten. It is fetched again when it is needed.
const MOST_TOKENS: usize = 10_000;

/// How far a key provider, or a call that has been running, may lag behind the newest refresh token.
const MOST_REMEMBERED: usize = 16;

type Fetched = Result<Arc<Token>, TokenFailure>;

/// A fetch that is under way. It is a task of its own, so that it ends well whichever calls are dropped.
type Flight = watch::Receiver<Option<Fetched>>;

#[derive(Default)]
pub(in crate::egress) struct Tokens {
    /// By client, without the value of its refresh token, which a key provider may keep up to date.
    slots: Mutex<HashMap<OAuthClient, Arc<Mutex<TokenSlot>>>>,
    refresher: Option<Arc<Refresher>>,
    /// Each renewal by the refresh grant holds a receiver.
    renewals: watch::Sender<()>,
}

struct TokenSlot {
    /// The looked-up refresh token that `token` and `flight` come from.
    granted_by: Option<String>,
    /// The refresh tokens of this grant, the newest last.
    chain: VecDeque<String>,
    token: Option<Arc<Token>>,
    flight: Option<Flight>,
    last_used: Instant,
}

impl Tokens {
    pub fn new(store: Option<SharedStore>) -> Self {
        Self { refresher: store.map(|store| Arc::new(Refresher::new(store))), ..Self::default() }
    }

    pub fn has_store(&self) -> bool {
        self.refresher.is_some()
    }

    pub async fn finish_renewals(&self) {
        self.renewals.closed().await;
        if let Some(refresher) = &self.refresher {
            refresher.save_held().await;
        }
    }

    /// A token for `client` that is not `refused`.
    pub async fn get(
        &self,
        client: &Arc<OAuthClient>,
        refused: Option<&Arc<Token>>,
        endpoint: &Endpoint,
        deadline: &Deadline,
    ) -> Result<Arc<Token>, Error> {
        let shared = self.slot(client);
        loop {
            let (mut flight, is_own, old) = {
                let mut slot = lock(&shared);
                slot.update(client, refused);
                if let Some(token) = slot.token.as_ref().filter(|token| token.is_fresh()) {
                    return Ok(Arc::clone(token));
                }
                let (is_own, granted_by) = (slot.flight.is_none(), slot.granted_by.clone());
                let flight = slot.flight.get_or_insert_with(|| self.start(client, granted_by, endpoint)).clone();
                (flight, is_own, slot.token.clone())
            };
            let _waiting = TokenWait { client, deadline };
            let landing = async { flight.wait_for(Option::is_some).await.ok().and_then(|fetched| fetched.clone()) };
            // While the old token lasts, an endpoint that hangs need not fail the call.
            let landed = match old.as_ref().filter(|old| old.is_valid()) {
                Some(old) => tokio::time::timeout(deadline.left() / 2, landing)
                    .await
                    .unwrap_or_else(|_| Some(Ok(Arc::clone(old)))),
                None => landing.await,
            };
            match landed.unwrap_or_else(|| Err(Error::Crashed { detail: "the token store panicked".into() }.into())) {
                // That was the timeout of an earlier call, and this one has time left.
                Err(TokenFailure::Other(Error::Timeout { .. })) if !is_own => {}
                Err(TokenFailure::Other(error)) => return old.filter(|old| old.is_valid()).ok_or(error),
                Err(TokenFailure::Unsaved(error)) => return Err(error),
                Ok(token) => return Ok(token),
            }
        }
    }

    fn slot(&self, client: &OAuthClient) -> Arc<Mutex<TokenSlot>> {
        let key =
            OAuthClient { refresh: client.refresh.as_ref().map(|(name, _)| (*name, String::new())), ..client.clone() };
        let mut slots = lock(&self.slots);
        if slots.len() >= MOST_TOKENS && !slots.contains_key(&key) {
            let idle = slots.iter().filter(|(_, slot)| Arc::strong_count(slot) == 1);
            if let Some(oldest) = idle.min_by_key(|(_, slot)| lock(slot).last_used).map(|(key, _)| key.clone()) {
                slots.remove(&oldest);
            }
        }
        let new = || {
            Arc::new(Mutex::new(TokenSlot {
                granted_by: None,
                chain: VecDeque::new(),
                token: None,
                flight: None,
                last_used: Instant::now(),
            }))
        };
        Arc::clone(slots.entry(key).or_insert_with(new))
    }

    fn start(&self, client: &Arc<OAuthClient>, granted_by: Option<String>, endpoint: &Endpoint) -> Flight {
        let (client, endpoint, refresher) = (Arc::clone(client), endpoint.clone(), self.refresher.clone());
        let ((sender, flight), renewing) =
            (watch::channel(None), client.refresh.as_ref().map(|_| self.renewals.subscribe()));
        tokio::spawn(async move {
            let token = match (&client.refresh, granted_by, refresher) {
                (Some((name, _)), Some(first), Some(refresher)) => {
                    refresher.renew(&client, name, &first, &endpoint).await
                }
                _ => {
                    let deadline = Deadline::new(endpoint.timeout);
                    let answer = deadline.bound(endpoint.ask(&client, None, &deadline)).await;
                    answer.and_then(|answer| answer.token()).map_err(TokenFailure::Other)
                }
            };
            sender.send_replace(Some(token.map(Arc::new)));
            drop(renewing);
        });
        flight
    }
}

impl TokenSlot {
    /// Takes in a fetch that has ended, and forgets a token that `client` must not use.
    fn update(&mut self, client: &OAuthClient, refused: Option<&Arc<Token>>) {
        self.last_used = Instant::now();
        let has_ended = |flight: &mut Flight| flight.has_changed().is_err() || flight.borrow().is_some();
        if let Some(Ok(token)) = self.flight.take_if(has_ended).and_then(|flight| flight.borrow().clone()) {
            self.chain.extend(token.refresh.clone().filter(|newest| self.chain.back() != Some(newest)));
            self.chain.drain(..self.chain.len().saturating_sub(MOST_REMEMBERED));
            self.token = Some(token);
        }
        match client.refresh.as_ref().map(|(_, first)| first) {
            None => {}
            Some(own) if self.granted_by.as_ref() == Some(own) => {}
            // The provider has caught up with the store.
            Some(own) if self.chain.back() == Some(own) => self.granted_by = Some(own.clone()),
            // It has been spent, so the store must be asked under the same id as before.
            Some(own) if self.chain.contains(own) => {}
            // Another grant, perhaps to another account.
            Some(own) => {
                (self.token, self.flight) = (None, None);
                (self.granted_by, self.chain) = (Some(own.clone()), VecDeque::from([own.clone()]));
            }
        }
        self.token.take_if(|token| refused.is_some_and(|refused| Arc::ptr_eq(token, refused)));
    }
}

/// Logs what a call was waiting for when it timed out, since its error cannot say.
struct TokenWait<'a> {
    client: &'a OAuthClient,
    deadline: &'a Deadline,
}

impl Drop for TokenWait<'_> {
    fn drop(&mut self) {
        if self.deadline.left().is_zero() {
            tracing::warn!(key = self.client.key, "no token came from {} in time", self.client.origin);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::egress::policy::origin::Origin;
    use crate::egress::policy::reach::Reach;
    use crate::egress::transport::carrier::Transport;

    fn nobody() -> OAuthClient {
        let (url, origin) = Origin::of("https://login.example.com/token".parse()).unwrap();
        let (id, secret) = (String::new(), String::new());
        OAuthClient { key: "K", caller: None, url, origin, id, secret, scopes: &[], in_body: false, refresh: None }
    }

    #[tokio::test]
    async fn a_token_that_is_due_is_used_while_its_renewal_fails() {
        let (tokens, client, hour) = (Tokens::default(), Arc::new(nobody()), Duration::from_hours(1));
        let offline = Transport::canned(None);
        let reach = Reach { spelled_out: true, is_plain: false, listed: Vec::new() };
        let endpoint = Endpoint { transport: Arc::new(offline), reach, pin: None, timeout: hour };
        for (left, is_used) in [(hour, true), (Duration::ZERO, false)] {
            let times = Some((Instant::now(), Instant::now() + left));
            let old = Token { access: "old".into(), header: 0.into(), refresh: None, times };
            lock(&tokens.slot(&client)).token = Some(Arc::new(old));
            assert_eq!(tokens.get(&client, None, &endpoint, &Deadline::new(hour)).await.is_ok(), is_used);
            assert!(lock(&tokens.slot(&client)).flight.is_some(), "a renewal was tried");
        }
    }

    #[test]
    fn the_callers_that_are_remembered_are_bounded() {
        let nobody = nobody();
        let tokens = Tokens::default();
        let in_use = tokens.slot(&nobody);
        for caller in 0..MOST_TOKENS + 5 {
            tokens.slot(&OAuthClient { caller: Some(caller.to_string().into()), ..nobody.clone() });
        }
        assert_eq!(lock(&tokens.slots).len(), MOST_TOKENS);
        assert!(Arc::ptr_eq(&in_use, &tokens.slot(&nobody)));
    }
}
