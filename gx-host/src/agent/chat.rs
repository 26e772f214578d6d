//! One conversation, in the messages of either chat API.

use gx_core::text::abridged;
use gx_runtime::{Provider, Registry, ToolResult, ordered};
use reqwest::Url;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::error::AgentError;
use super::model::{Model, Protocol};
use super::post::post;
use crate::http::redactor;

pub(super) struct Chat<'a> {
    model: &'a Model,
    protocol: Protocol,
    url: Url,
    client: reqwest::Client,
    tools: ordered::Value,
    fields: Map<String, Value>,
    messages: Vec<Value>,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: &'a [Value],
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<&'a ordered::Value>,
    #[serde(flatten)]
    fields: &'a Map<String, Value>,
}

pub(super) struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
}

pub(super) struct ToolCall {
    pub id: String,
    pub name: String,
    /// Or what is wrong with them.
    pub arguments: Result<Value, String>,
}

impl<'a> Chat<'a> {
    pub fn new(model: &'a Model, tools: &Registry, system: Option<&str>, prompt: &str) -> Result<Self, AgentError> {
        let (url, protocol) = model.route().map_err(AgentError::Model)?;
        let mut fields = model.fields().map_err(AgentError::Model)?;
        let provider = match protocol {
            // Any server may be behind that API, and this form suits them all.
            Protocol::OpenAi => Provider::LlamaCpp,
            Protocol::Ollama => {
                add_ollama_fields(&mut fields, model.context);
                Provider::Ollama
            }
        };
        let system = system.map(|text| json!({"role": "system", "content": text}));
        let messages = system.into_iter().chain([json!({"role": "user", "content": prompt})]).collect();
        let (client, tools) = (model.client().map_err(AgentError::Model)?, tools.definitions(provider, false)?);
        Ok(Self { model, protocol, url, client, tools, fields, messages })
    }

    /// Asks for the model's next message, and adds it to the conversation.
    pub async fn ask(&mut self) -> Result<Reply, AgentError> {
        self.exchange().await.map_err(|why| {
            let why = abridged(&redactor(self.model.key.as_slice(), &[]).message(&why), 1000);
            AgentError::Model(format!("the model's server at {} {why}", self.url.origin().ascii_serialization()))
        })
    }

    pub fn add_result(&mut self, call: &ToolCall, result: ToolResult) {
        let mut content = if result.success { result.content } else { format!("Error: {}", result.content) };
        result.metadata["note"].as_str().into_iter().for_each(|note| content.extend(["\n", note]));
        let mut message = json!({"role": "tool", "tool_call_id": call.id, "content": content});
        if self.protocol == Protocol::Ollama {
            message["tool_name"] = call.name.clone().into();
        }
        self.messages.push(message);
    }

    async fn exchange(&mut self) -> Result<Reply, String> {
        let tools = Some(&self.tools).filter(|tools| tools.as_array().is_some_and(|tools| !tools.is_empty()));
        let body = Body { model: &self.model.name, messages: &self.messages, tools, fields: &self.fields };
        let text = post(&self.client, &self.url, self.model, serde_json::to_string(&body).unwrap_or_default()).await?;
        self.fields.retain(|name, value| name != "tool_choice" || !forces_a_call(value));

        let body: Value = serde_json::from_str(&text).unwrap_or_default();
        let (message, reason) = match self.protocol {
            Protocol::OpenAi => (&body["choices"][0]["message"], &body["choices"][0]["finish_reason"]),
            Protocol::Ollama => (&body["message"], &body["done_reason"]),
        };
        if !message.is_object() {
            return Err(format!("did not answer with a chat completion: {}", text.trim()));
        }
        let reply = self.add_reply(message.clone());
        match reason.as_str() {
            // The calls of such a reply may be cut short too, so none is run.
            Some("length") => Err(format!("cut the answer off at its length limit: {}", reply.text)),
            Some("content_filter") => Err(format!("stopped the answer with its content filter: {}", reply.text)),
            // Ollama answers so when it has dropped a call that it could not parse.
            _ if reply.calls.is_empty() && reply.text.trim().is_empty() => {
                Err("answered with neither text nor a tool call".into())
            }
            _ => Ok(reply),
        }
    }

    /// Reads an assistant's message, and fixes it where a server would refuse to take it back.
    fn add_reply(&mut self, mut message: Value) -> Reply {
        let text = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().or(message["refusal"].as_str()).unwrap_or_default().to_owned(),
        };
        message["role"] = "assistant".into();
        let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten();
        let calls = calls.enumerate().map(|(index, call)| self.read_call(call, index)).collect();
        self.messages.push(message);
        Reply { text, calls }
    }

    fn read_call(&self, call: &mut Value, index: usize) -> ToolCall {
        let id = call["id"].as_str().filter(|id| !id.is_empty());
        let id = id.map_or_else(|| format!("call_{}_{index}", self.messages.len()), str::to_owned);
        let name = call["function"]["name"].as_str().unwrap_or("unnamed").to_owned();
        let arguments = match &call["function"]["arguments"] {
            Value::String(text) if text.trim().is_empty() => Ok(Value::Null),
            Value::String(text) => serde_json::from_str(text)
                .map_err(|why| format!("the arguments are not valid JSON ({why}): {}", abridged(text, 500))),
            other => Ok(other.clone()),
        };
        let repeated = arguments.clone().ok().filter(Value::is_object).unwrap_or_else(|| json!({}));
        let repeated = if self.protocol == Protocol::Ollama { repeated } else { repeated.to_string().into() };
        // Some servers add fields that must come back, so the rest of the call is kept.
        let mut fixed = call.as_object().cloned().unwrap_or_default();
        fixed.extend([
            ("id".into(), id.clone().into()),
            ("type".into(), "function".into()),
            ("function".into(), json!({"name": name, "arguments": repeated})),
        ]);
        *call = fixed.into();
        ToolCall { id, name, arguments }
    }
}

fn forces_a_call(choice: &Value) -> bool {
    choice == "required" || choice["type"] == "function" || choice["allowed_tools"]["mode"] == "required"
}

/// Left to itself, Ollama streams, takes a small context, and drops the oldest messages when that is full.
fn add_ollama_fields(fields: &mut Map<String, Value>, context: u32) {
    for name in ["stream", "truncate", "shift"] {
        fields.entry(name).or_insert(false.into());
    }
    if let Value::Object(options) = fields.entry("options").or_insert_with(|| json!({})) {
        options.entry("num_ctx").or_insert(context.into());
    }
}
