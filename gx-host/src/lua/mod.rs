//! Tools and scripts in Lua 5.4, which need no rebuild.
//!
//! `require("tool")` has `register`, `execute`, `names`, `array` and `null`; `require("agent")` has `create`.
//! A script is trusted as the program is: it has Lua's `io` and `os`, and no network policy binds it.

#[cfg(feature = "agent")]
mod agent;
mod engine;
mod json;
mod library;
mod memory;
mod state;
mod tool;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine::Settings;
use gx_runtime::Registry;
use state::{Job, Registries, lock};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

/// Runs scripts, each in a Lua state and on a thread of its own, so that none can hold up or starve another.
/// They end when this and the registries with their tools are dropped.
#[derive(Clone)]
pub struct Scripts {
    settings: Settings,
    runtime: Handle,
    registries: Arc<Registries>,
    /// A script's thread ends when its sender is dropped.
    threads: Arc<Mutex<Vec<mpsc::UnboundedSender<Job>>>>,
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

    /// Finishes the settings.
    ///
    /// # Errors
    /// Outside a Tokio runtime.
    pub fn start(self) -> Result<Scripts, ScriptError> {
        let runtime = Handle::try_current().map_err(|why| ScriptError(why.to_string()))?;
        let registries = Arc::new(Registries { visible: Mutex::new(self.registry), own: Mutex::default() });
        Ok(Scripts { settings: self.settings, runtime, registries, threads: Arc::default() })
    }
}

impl Scripts {
    /// Starts the settings of scripts that can call the tools of `registry`.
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
    /// If it cannot be read or raises an error, or if no thread can be started.
    pub async fn run(&self, path: impl AsRef<Path>) -> Result<(), ScriptError> {
        let (name, source) =
            (path.as_ref().display().to_string(), crate::text_file::read(path.as_ref()).map_err(ScriptError)?);
        let (jobs, (done, ran)) = (self.start_thread()?, oneshot::channel());
        lock(&self.threads).push(jobs.clone());
        _ = jobs.send(Job::Run { name, source, done });
        let ran = ran.await.map_err(|_| ScriptError("Lua has stopped".into()))?;
        if !ran.has_tools {
            lock(&self.threads).retain(|other| !other.same_channel(&jobs));
        }
        ran.outcome.map_err(ScriptError)
    }

    fn start_thread(&self) -> Result<mpsc::UnboundedSender<Job>, ScriptError> {
        let (jobs, queue) = mpsc::unbounded_channel();
        let (Self { settings, runtime, registries, .. }, sender) = (self.clone(), jobs.downgrade());
        let thread = std::thread::Builder::new().name("gx-lua".into()).stack_size(16 << 20);
        let spawned = thread.spawn(move || engine::serve(settings, &runtime, registries, sender, queue));
        spawned.map(|_| jobs).map_err(|why| ScriptError(format!("no thread could be started for Lua: {why}")))
    }

    /// The tools that scripts have registered so far, to merge into a registry.
    pub fn tools(&self) -> Registry {
        // A tool holds its thread weakly, since that holds the tool. This hook, which merging keeps, holds the threads.
        let threads = Arc::clone(&self.threads);
        lock(&self.registries.own).clone().before_call(move |_| {
            let _held = &threads;
            std::future::ready(Ok(()))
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
