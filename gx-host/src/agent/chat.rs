//! One request to a chat API.

use std::fmt;
use std::time::Duration;

use gx_core::host::Host;
use gx_core::text::abridged;
use gx_runtime::ordered;
use reqwest::Url;
use serde::Serialize;
use serde_json::{Value, json};

use super::error::AgentError;
use crate::http::{HttpOptions, redactor, root_cause};

const LARGEST_REPLY: usize = 16 << 20;

/// A model behind an OpenAI-compatible chat API.
#[derive(Clone)]
#[must_use]
pub struct Model {
    pub(crate) endpoint: String,
    pub(crate) name: String,
    pub(crate) key: Option<String>,
    timeout: Duration,
    http: HttpOptions,
}

impl Model {
    /// Where a local Ollama listens.
    pub const OLLAMA: &str = "http://localhost:11434/v1";

    /// The model that `ask` uses unless told.
    pub const DEFAULT_NAME: &str = "ministral-3:14b";

    /// The model `name` at `endpoint`, which is a base URL such as `https://api.openai.com/v1`.
    pub fn new(endpoint: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            endpoint: endpoint.into(),
            name: name.into(),
            key: None,
            timeout: Duration::from_mins(5),
            http: HttpOptions::default(),
        }
    }

    /// Sets the API's key. It is sent only over HTTPS or to loopback.
    pub fn key(self, key: impl AsRef<str>) -> Self {
        Self { key: Some(key.as_ref().trim().to_owned()).filter(|key| !key.is_empty()), ..self }
    }

    /// Sets how long one reply may take: 5 minutes unless set.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets roots, a proxy or stand-ins.
    pub fn http(self, http: HttpOptions) -> Self {
        Self { http, ..self }
    }

    fn url(&self) -> Result<Url, String> {
        let url = Url::parse(&self.endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("the model's endpoint must be a URL that starts with http:// or https://")?;
        if self.key.is_some() && is_exposed(&url) {
            return Err("the API's key would travel without TLS; use https://, or unset the key".into());
        }
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{}/chat/completions", if url.path() == "/" { "/v1" } else { base }));
        Ok(url)
    }
}

/// Whether what is sent to `url` could be read on its way there.
fn is_exposed(url: &Url) -> bool {
    url.scheme() != "https"
        && match Host::of(url) {
            Some(Host::Address(address)) => !address.is_loopback(),
            Some(Host::Name(name)) => name != "localhost",
            None => true,
        }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("name", &self.name).finish_non_exhaustive()
    }
}

pub(super) struct Chat<'a> {
    model: &'a Model,
    url: Url,
    client: reqwest::Client,
    tools: ordered::Value,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: &'a [Value],
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<&'a ordered::Value>,
}

pub(super) struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The reply as the next request must repeat it.
    pub message: Value,
}

pub(super) struct ToolCall {
    pub id: String,
    pub name: String,
    /// Or what is wrong with them.
    pub arguments: Result<Value, String>,
}

impl<'a> Chat<'a> {
    pub fn new(model: &'a Model, tools: ordered::Value) -> Result<Self, AgentError> {
        Ok(Self {
            model,
            url: model.url().map_err(AgentError::Model)?,
            client: model.http.client().map_err(AgentError::Model)?,
            tools,
        })
    }

    pub async fn ask(&self, messages: &[Value]) -> Result<Reply, AgentError> {
        self.exchange(messages).await.map_err(|why| {
            let why = abridged(&redactor(self.model.key.as_slice(), &[]).message(&why), 1000);
            AgentError::Model(format!("the model's server at {} {why}", self.url.origin().ascii_serialization()))
        })
    }

    async fn exchange(&self, messages: &[Value]) -> Result<Reply, String> {
        let failed = |error: reqwest::Error| {
            if error.is_timeout() {
                format!("gave no reply within {:?}", self.model.timeout)
            } else {
                format!("cannot be reached: {}", root_cause(&error.without_url()))
            }
        };
        let tools = Some(&self.tools).filter(|tools| tools.as_array().is_some_and(|tools| !tools.is_empty()));
        let body = serde_json::to_vec(&Body { model: &self.model.name, messages, tools }).unwrap_or_default();
        let request =
            self.client.post(self.url.clone()).timeout(self.model.timeout).header("content-type", "application/json");
        let request = self.model.key.iter().fold(request, reqwest::RequestBuilder::bearer_auth);
        let (mut response, mut body) = (request.body(body).send().await.map_err(failed)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_REPLY {
                return Err(format!("sent more than {} MiB", LARGEST_REPLY >> 20));
            }
        }
        let text = String::from_utf8_lossy(&body);
        if !response.status().is_success() {
            return Err(format!("answered HTTP {}: {}", response.status(), text.trim()));
        }
        let reply: Value = serde_json::from_str(&text).unwrap_or_default();
        let choice = &reply["choices"][0];
        if !choice["message"].is_object() {
            return Err(format!("did not answer with a chat completion: {}", text.trim()));
        }
        let reply = read(choice["message"].clone(), messages.len());
        if reply.calls.is_empty() && choice["finish_reason"] == "length" {
            return Err(format!("cut the answer off at its length limit: {}", reply.text));
        }
        // Ollama answers so when it has dropped a call that it could not parse.
        if reply.calls.is_empty() && reply.text.trim().is_empty() {
            return Err("answered with neither text nor a tool call".into());
        }
        Ok(reply)
    }
}

/// Reads an assistant's message, and fixes it where a server would refuse to take it back.
fn read(mut message: Value, position: usize) -> Reply {
    let text = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().or(message["refusal"].as_str()).unwrap_or_default().to_owned(),
    };
    message["role"] = "assistant".into();
    let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten();
    let calls = calls.enumerate().map(|(index, call)| {
        let id = call["id"]
            .as_str()
            .filter(|id| !id.is_empty())
            .map_or_else(|| format!("call_{position}_{index}"), str::to_owned);
        let name = call["function"]["name"].as_str().unwrap_or("unnamed").to_owned();
        let arguments = match &call["function"]["arguments"] {
            Value::String(text) if text.trim().is_empty() => Ok(Value::Null),
            Value::String(text) => serde_json::from_str(text)
                .map_err(|why| format!("the arguments are not valid JSON ({why}): {}", abridged(text, 500))),
            other => Ok(other.clone()),
        };
        let repeated =
            arguments.as_ref().ok().filter(|arguments| arguments.is_object()).map_or("{}".into(), Value::to_string);
        // Some servers add fields that must come back, so the rest of the call is kept.
        let mut fixed = call.as_object().cloned().unwrap_or_default();
        fixed.extend([
            ("id".into(), id.clone().into()),
            ("type".into(), "function".into()),
            ("function".into(), json!({"name": name, "arguments": repeated})),
        ]);
        *call = fixed.into();
        ToolCall { id, name, arguments }
    });
    Reply { text, calls: calls.collect(), message }
}
