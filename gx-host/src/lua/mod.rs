//! Tools and scripts in Lua 5.4, which need no rebuild.
//!
//! `require("tool")` has `register`, `execute`, `names`, `array` and `null`; `require("agent")` has `create`.
//! A script is trusted as the program is: it has Lua's `io` and `os`, and no network policy binds it.

#[cfg(feature = "agent")]
mod agent;
mod engine;
mod json;
mod state;
mod tool;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine::Settings;
use gx_runtime::Registry;
use state::{Job, Registries, lock};
use tokio::sync::{mpsc, oneshot};

/// One Lua state, on a thread of its own. It ends when this and the registries with its tools are dropped.
#[derive(Clone)]
pub struct Scripts {
    jobs: mpsc::UnboundedSender<Job>,
    registries: Arc<Registries>,
}

/// The settings of [`Scripts`].
#[must_use]
pub struct ScriptsBuilder {
    registry: Registry,
    settings: Settings,
}

impl ScriptsBuilder {
    /// Sets how long one call of a Lua tool may take: 30 seconds unless set.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = timeout;
        self
    }

    /// Sets the model that `agent.create` starts from: a local Ollama unless set.
    #[cfg(feature = "agent")]
    pub fn model(mut self, model: crate::agent::Model) -> Self {
        self.settings.model = model;
        self
    }

    /// Starts the state.
    ///
    /// # Errors
    /// Outside a Tokio runtime, or if no thread can be started.
    pub fn start(self) -> Result<Scripts, ScriptError> {
        let runtime = tokio::runtime::Handle::try_current().map_err(|why| ScriptError(why.to_string()))?;
        let (jobs, queue) = mpsc::unbounded_channel();
        let registries = Arc::new(Registries { visible: Mutex::new(self.registry), own: Mutex::default() });
        let (shared, sender) = (Arc::clone(&registries), jobs.downgrade());
        let thread = std::thread::Builder::new().name("gx-lua".into()).stack_size(16 << 20);
        let spawned = thread.spawn(move || engine::serve(self.settings, &runtime, shared, sender, queue));
        spawned.map_err(|why| ScriptError(format!("no thread could be started for Lua: {why}")))?;
        Ok(Scripts { jobs, registries })
    }
}

impl Scripts {
    /// Starts the settings of a state whose scripts can call the tools of `registry`.
    pub fn builder(registry: Registry) -> ScriptsBuilder {
        let settings = Settings {
            timeout: gx_core::DEFAULT_TIMEOUT,
            #[cfg(feature = "agent")]
            model: crate::agent::Model::new(crate::agent::Model::OLLAMA, crate::agent::Model::DEFAULT_NAME),
        };
        ScriptsBuilder { registry, settings }
    }

    /// Runs a script to its end, with no time limit.
    ///
    /// # Errors
    /// If it cannot be read or raises an error.
    pub async fn run(&self, path: impl AsRef<Path>) -> Result<(), ScriptError> {
        let (name, source) =
            (path.as_ref().display().to_string(), crate::text_file::read(path.as_ref()).map_err(ScriptError)?);
        let (done, outcome) = oneshot::channel();
        _ = self.jobs.send(Job::Run { name, source, done });
        outcome.await.unwrap_or_else(|_| Err("Lua has stopped".into())).map_err(ScriptError)
    }

    /// The tools that scripts have registered so far, to merge into a registry.
    pub fn tools(&self) -> Registry {
        // The tools hold the state weakly, since it holds them. This hook, which merging keeps, holds it for them.
        let state = self.jobs.clone();
        lock(&self.registries.own).clone().before_call(move |_| {
            std::future::ready(if state.is_closed() { Err("Lua has stopped".into()) } else { Ok(()) })
        })
    }

    /// Replaces the tools that scripts can call.
    pub fn set_registry(&self, registry: Registry) {
        *lock(&self.registries.visible) = registry;
    }
}

/// Why a script did not run to its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptError(String);

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ScriptError {}
