//! Which model is asked, and how it is reached.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gx_core::host::Host;
use gx_core::text::listed;
use reqwest::Url;
use serde_json::{Map, Value};

use crate::http::HttpOptions;

const OLLAMA_PORT: u16 = 11434;

/// The fields of a request that the agent writes itself.
const OWN_FIELDS: [&str; 4] = ["model", "messages", "tools", "stream"];

/// A model behind an OpenAI-compatible chat API, or Ollama's own. Its clones share their connections.
#[derive(Clone)]
#[must_use]
pub struct Model {
    pub(crate) endpoint: String,
    pub(crate) name: String,
    pub(crate) key: Option<String>,
    pub(super) timeout: Duration,
    pub(super) context: u32,
    fields: Map<String, Value>,
    http: HttpOptions,
    client: Arc<OnceLock<Result<reqwest::Client, String>>>,
}

/// The chat API that an endpoint speaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Protocol {
    OpenAi,
    /// Ollama serves OpenAI's API too, but that one cannot set the context, and drops what does not fit.
    Ollama,
}

impl Model {
    /// Where a local Ollama listens.
    pub const OLLAMA: &str = "http://localhost:11434/api";

    /// The model that `ask` uses unless told.
    pub const DEFAULT_NAME: &str = "ministral-3:14b";

    /// The tokens of context that Ollama is asked for, unless [`context`](Self::context) says otherwise.
    pub const CONTEXT: u32 = 32_768;

    /// The model `name` at `endpoint`, which is a base URL such as `https://api.openai.com/v1`.
    ///
    /// Ollama's own API is used on port 11434, and for a URL that ends in `/api/chat`.
    /// A URL that ends in `/chat/completions` is always OpenAI's.
    pub fn new(endpoint: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            endpoint: endpoint.into(),
            name: name.into(),
            key: None,
            timeout: Duration::from_mins(5),
            context: Self::CONTEXT,
            fields: Map::new(),
            http: HttpOptions::default(),
            client: Arc::default(),
        }
    }

    /// Sets the API's key. It is sent only over HTTPS or to loopback.
    pub fn key(self, key: impl AsRef<str>) -> Self {
        Self { key: Some(key.as_ref().trim().to_owned()).filter(|key| !key.is_empty()), ..self }
    }

    /// Sets how long one reply may take, with its retries: 5 minutes unless set.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets the tokens of context that Ollama is asked for. A conversation that outgrows them is an error.
    pub fn context(self, tokens: u32) -> Self {
        Self { context: tokens, ..self }
    }

    /// Adds a field to the body of each request, such as `reasoning_effort`. A `tool_choice` that forces a call
    /// goes with the first request only, since the model could otherwise never answer.
    pub fn field(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.fields.insert(name.into(), value.into());
        self
    }

    /// Sets roots, a proxy or stand-ins.
    pub fn http(self, http: HttpOptions) -> Self {
        Self { http, client: Arc::default(), ..self }
    }

    pub(super) fn client(&self) -> Result<reqwest::Client, String> {
        self.client.get_or_init(|| self.http.client()).clone()
    }

    pub(super) fn fields(&self) -> Result<Map<String, Value>, String> {
        match OWN_FIELDS.iter().find(|own| self.fields.contains_key(**own)) {
            Some(own) => Err(format!("the field `{own}` cannot be set, since gx writes {}", listed(OWN_FIELDS))),
            None => Ok(self.fields.clone()),
        }
    }

    /// Where chat requests go.
    pub(super) fn route(&self) -> Result<(Url, Protocol), String> {
        let url = Url::parse(&self.endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("the model's endpoint must be a URL that starts with http:// or https://")?;
        if self.key.is_some() && is_exposed(&url) {
            return Err("the API's key would travel without TLS; use https://, or unset the key".into());
        }
        let (path, protocol) = match url.path().trim_end_matches('/') {
            path if path.ends_with("/chat/completions") => (path.into(), Protocol::OpenAi),
            path if path.ends_with("/api/chat") => (path.into(), Protocol::Ollama),
            "" | "/v1" | "/api" if url.port() == Some(OLLAMA_PORT) => ("/api/chat".into(), Protocol::Ollama),
            "" => ("/v1/chat/completions".into(), Protocol::OpenAi),
            base => (format!("{base}/chat/completions"), Protocol::OpenAi),
        };
        url.set_path(&path);
        Ok((url, protocol))
    }
}

/// Whether what is sent to `url` could be read on its way there.
fn is_exposed(url: &Url) -> bool {
    url.scheme() != "https" && !Host::of(url).is_some_and(|host| host.is_loopback())
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_endpoint_chooses_the_protocol() {
        for (endpoint, path, protocol) in [
            (Model::OLLAMA, "/api/chat", Protocol::Ollama),
            ("http://gpu:11434/v1/", "/api/chat", Protocol::Ollama),
            ("https://example.com/ollama/api/chat", "/ollama/api/chat", Protocol::Ollama),
            ("http://localhost:11434/v1/chat/completions", "/v1/chat/completions", Protocol::OpenAi),
            ("http://localhost:8080", "/v1/chat/completions", Protocol::OpenAi),
            ("https://example.com/api", "/api/chat/completions", Protocol::OpenAi),
        ] {
            let (url, chosen) = Model::new(endpoint, "m").route().unwrap();
            assert_eq!((url.path(), chosen), (path, protocol), "{endpoint}");
        }
    }
}
