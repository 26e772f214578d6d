//! Lets a model use tools, through Ollama's chat API or the OpenAI-compatible one that llama.cpp also serves.
//!
//! ```no_run
//! # async fn ask(registry: gx_runtime::Registry) -> Result<(), Box<dyn std::error::Error>> {
//! use gx_host::agent::{Agent, Model};
//!
//! let model = Model::new(Model::OLLAMA, "ministral-3:14b");
//! let answer = Agent::new(model, registry.only(["echo"])?).max_turns(4).run("Echo hello.").await?;
//! # Ok(()) }
//! ```

mod chat;
mod error;
mod model;
mod post;

use std::fmt;
use std::sync::Arc;

use chat::Chat;
pub use error::AgentError;
use gx_core::text::abridged;
use gx_runtime::{Registry, ToolResult};
pub use model::Model;
use serde_json::Value;

type Observer = Arc<dyn Fn(Step<'_>) + Send + Sync>;

/// A model and the tools that it may use.
#[derive(Clone)]
#[must_use]
pub struct Agent {
    model: Model,
    tools: Registry,
    system: Option<String>,
    max_turns: usize,
    observer: Observer,
}

impl Agent {
    /// How often the model is asked, unless [`max_turns`](Self::max_turns) says otherwise.
    pub const MAX_TURNS: usize = 10;

    /// An agent that may use every tool that `tools` lists, and no other.
    pub fn new(model: Model, tools: Registry) -> Self {
        Self { model, tools, system: None, max_turns: Self::MAX_TURNS, observer: Arc::new(|_| {}) }
    }

    /// Sets instructions that come before the prompt.
    pub fn system(self, instructions: impl Into<String>) -> Self {
        Self { system: Some(instructions.into()), ..self }
    }

    /// Sets the most times that the model is asked.
    pub fn max_turns(self, max_turns: usize) -> Self {
        Self { max_turns, ..self }
    }

    /// Tells `observer` of each step as it happens.
    pub fn on_step(self, observer: impl Fn(Step<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Arc::new(observer), ..self }
    }

    /// Asks the model, runs the calls that it makes in order, and asks again, until it answers.
    ///
    /// # Errors
    /// If the model cannot be reached, is cut off or runs out of turns. A failed call is no error: the model reads it.
    pub async fn run(&self, prompt: &str) -> Result<String, AgentError> {
        let tools = self.tools.only(self.tools.specs().map(|spec| &spec.name))?;
        let mut chat = Chat::new(&self.model, &tools, self.system.as_deref(), prompt)?;
        for turn in 1..=self.max_turns {
            let reply = chat.ask().await?;
            if reply.calls.is_empty() {
                return Ok(reply.text);
            }
            if !reply.text.trim().is_empty() {
                (self.observer)(Step::Said(&reply.text));
            }
            // No model would read the results of these calls, so their effects must not happen.
            if turn == self.max_turns {
                break;
            }
            for call in reply.calls {
                let result = match &call.arguments {
                    Ok(arguments) => {
                        (self.observer)(Step::Call { name: &call.name, arguments });
                        tools.execute(&call.name, arguments.clone()).await
                    }
                    Err(why) => {
                        let mut refusal = ToolResult::error(why);
                        refusal.tool_name.clone_from(&call.name);
                        refusal
                    }
                };
                (self.observer)(Step::Result(&result));
                chat.add_result(&call, result);
            }
        }
        Err(AgentError::OutOfTurns(self.max_turns))
    }
}

/// Something that an [`Agent`] has done. `Display` gives one line.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Step<'a> {
    /// The model said this beside its calls.
    Said(&'a str),
    /// A call starts.
    Call {
        /// The tool, as the model named it.
        name: &'a str,
        /// The arguments.
        arguments: &'a Value,
    },
    /// A call has ended.
    Result(&'a ToolResult),
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self {
            Self::Said(text) => format!("model: {}", text.trim()),
            Self::Call { name, arguments } => format!("-> {name} {arguments}"),
            Self::Result(result) if result.success => format!("<- {}", result.content),
            Self::Result(result) => format!("<- error: {}", result.content),
        };
        f.write_str(&abridged(&line, 300).replace(char::is_control, " "))
    }
}
